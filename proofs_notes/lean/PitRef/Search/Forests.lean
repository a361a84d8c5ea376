import PitRef.Search.Counting

/-! # Proposition 2: on a forest, only levels 0 and 1 ask anything

A node of a forest has at most one essential parent, so level 1 leaves the true skeleton. There no
edge has a covering path, and PIT and the forms of BPIT have nothing to propose.
-/

namespace PitRef

open List

variable {n m : Nat} {G : Dag n} {g : Graph n} {algorithm : Algorithm} {s : State n}
  {v x y z : Fin n} {earlier : List (Fin n)}

theorem Forest.no_detour (forest : Forest G) (xy : Adjacent G x y) (xz : Adjacent G x z)
    (path : Reaches (Adjacent G) (· ≠ x) y z) : z = y := by
  obtain ⟨t, rest, avoids⟩ := path.exists_trail
  have short := forest x y _ xy (rest.cons xz fun mem => avoids x mem rfl)
  have := rest.first
  simp_all

/-- A test for forests that can be computed: PIT has no candidate for any edge. -/
theorem forest_of_no_pathNeighbours
    (none : ∀ x y, Adjacent G x y → pathNeighbours (Adjacent G · ·) x y = []) : Forest G := by
  intro x y t xy trail
  cases trail using Trail.induction with
  | single => exact (adjacent_ne xy rfl).elim
  | cons x z t _ rest xz new =>
    have : z = y := Decidable.byContradiction fun ne => not_mem_nil (none x y xy ▸
      mem_pathNeighbours_of_reaches (by simp [Covers]) (by simp [*]) (rest.reaches (by grind)).symm)
    cases rest using Trail.induction with
    | single => rfl
    | cons _ _ _ _ further _ again => exact (again (this ▸ further.last_mem)).elim

theorem Forest.one_essentialParent (forest : Forest G) : (essentialParents G x y).length ≤ 1 := by
  have distinct : (essentialParents G x y).Nodup := (nodup_finRange n).filter _
  have same : ∀ p ∈ essentialParents G x y, ∀ q ∈ essentialParents G x y, q = p := by
    simp only [mem_essentialParents]
    exact fun p hp q hq => forest.no_detour (.inr hp.1) (.inr hq.1) (hp.2.2.symm.trans hq.2.2)
  match h : essentialParents G x y with
  | [] | [_] => simp
  | p :: q :: _ => have := same p (by simp [h]) q (by simp [h]); simp_all

theorem Forest.creditworthy (forest : Forest G) : Creditworthy algorithm G :=
  fun _ _ _ => forest.one_essentialParent

/-- The pool and the credit draw on different neighbours. -/
theorem pool_add_credit_le : (candidates algorithm g x y earlier).pool.length +
    (candidates algorithm g x y earlier).credit ≤ (otherNeighbours g x y).length := by
  have split := length_eq_countP_add_countP (· ∈ triggers g x y) (l := otherNeighbours g x y)
  have outside {l} (sub : l <+ otherNeighbours g x y) (p : Fin n → Bool)
      (h : ∀ v, p v → v ∉ triggers g x y) :
      ((otherNeighbours g x y).filter (· ∈ triggers g x y)).length + l.countP p ≤
        (otherNeighbours g x y).length := by
    rw [split, ← countP_eq_length_filter]
    exact Nat.add_le_add_left (Nat.le_trans sub.countP_le (countP_mono_left (by grind))) _
  have blocker (v) (mem : v ∈ blockers g x y) := (mem_blockers.1 mem).1.2.2
  cases algorithm
  case pc | pcStable => exact Nat.le_refl _
  case pit | pitStable => exact pathNeighbours_sublist.length_le
  case bpit | optBpit => exact outside pathNeighbours_sublist _ (by grind)
  case bpitPrinted | optBpitPrinted => exact outside (.refl _) _ (by grind)

theorem length_sets_zero (c : Candidates n) : (c.sets 0).length = 1 := by
  simp [Candidates.sets, subsets]

theorem length_sets_one (c : Candidates n) : (c.sets 1).length ≤ c.pool.length + c.credit := by
  rcases h : c.credit with _ | k <;> simp [Candidates.sets, h, subsets, length_subsets_one, range']

/-- `R'_Y` may pass `x`, but gains nothing else by it. -/
theorem Beyond.avoids (ne : y ≠ x) (h : Beyond g x y v) : v = x ∨ Reaches (g · ·) (· ≠ x) y v := by
  induction h with
  | refl => exact .inr (.refl ne)
  | @tail b c _ link allowed ih =>
    rcases ih with rfl | path
    · obtain rfl := allowed.2.resolve_left (by simp [link])
      exact .inr (.refl ne)
    · exact (Decidable.em (c = x)).imp id (path.tail link)

/-- On the skeleton of a forest, only PC has anything to propose beyond level 0. -/
theorem Forest.nothing_proposed (forest : Forest G)
    (skeleton : ∀ a b, g a b = true ↔ Adjacent G a b)
    (notPC : algorithm ≠ .pc ∧ algorithm ≠ .pcStable) (xy : Adjacent G x y) :
    (candidates algorithm g x y earlier).sets (m + 1) = [] := by
  have ne := (adjacent_ne xy).symm
  have alone {z} (xz : g x z = true) (path : Reaches (g · ·) (· ≠ x) y z) : z = y :=
    forest.no_detour xy ((skeleton _ _).1 xz) (path.mono (fun a b => (skeleton a b).1) fun _ => id)
  have noP : pathNeighbours g x y = [] := eq_nil_iff_forall_not_mem.2 fun z mem => by
    simp only [mem_pathNeighbours, mem_otherNeighbours] at mem
    exact mem.1.2 (alone mem.1.1 mem.2)
  have noW : triggers g x y = [] := eq_nil_iff_forall_not_mem.2 fun v mem => by
    obtain ⟨z, ⟨xz, yz⟩, path⟩ := mem_triggers.1 mem
    exact path.first.2 (alone xz (.tail (.refl ne) yz path.first.1))
  have noB : blockers g x y = [] := eq_nil_iff_forall_not_mem.2 fun v mem => by
    obtain ⟨-, z, ⟨hz, xz, w, hw, zw, beyond⟩, -⟩ := mem_blockers.1 mem
    have wz := (skeleton _ _).2 (adjacent_symm ((skeleton _ _).1 zw))
    exact hz.2.1 (alone xz (((beyond.avoids ne).resolve_left hw.1).tail wz hz.1))
  have none (l : List (Fin n)) : l.filter (fun _ => false) = [] := by simp
  cases algorithm <;> simp at notPC <;> simp [candidates, noP, noW, noB, none, subsets]

/-- The most questions that the first `m` levels ask of one ordered pair in a forest. -/
def spent (n : Nat) : (m : Nat) → Nat
  | 0 => 0
  | 1 => 1
  | _ + 2 => 1 + (n - 2)

theorem Forest.tests_le (forest : Forest G)
    (notPC : algorithm ≠ .pc ∧ algorithm ≠ .pcStable) :
    tests algorithm G ≤ n * (n - 1) ^ 2 := by
  rw [tests_eq]
  obtain ⟨m, ⟨-, count⟩, -⟩ := search_induction (algorithm := algorithm) (test := oracle G)
    (K := {})
    (fun m s => Progress algorithm G m s ∧ s.asked.length ≤ n * (n - 1) * spent n m)
    ⟨progress_start, Nat.le_refl _⟩ fun m s ⟨progress, count⟩ => by
      refine ⟨progress.searchLevel forest.creditworthy fits_nothing, ?_⟩
      have grows : spent n (m + 1) = spent n m + (spent n (m + 1) - spent n m) := by
        rcases m with _ | _ | m <;> simp [spent]
      rw [grows, Nat.mul_add]
      refine Nat.le_trans (length_asked_searchLevel progress.1 ?_) (Nat.add_le_add_right count _)
      intro t x y earlier sound le edge
      match m with
      | 0 => exact Nat.le_of_eq (length_sets_zero _)
      | 1 =>
        simpa [spent] using Nat.le_trans (length_sets_one _)
          (Nat.le_trans pool_add_credit_le (length_otherNeighbours_le (graph_ne edge)))
      | m + 2 =>
        have real {a b} := progress.adjacent (x := a) (y := b) fun _ _ _ =>
          Nat.lt_of_le_of_lt forest.one_essentialParent (by omega)
        have skeleton (a b) : t.graph a b ↔ Adjacent G a b := ⟨real ∘ le a b, sound.covers a b⟩
        simp [forest.nothing_proposed skeleton notPC (real edge)]
  rcases n with _ | _ | n
  · simpa using count
  · simpa using count
  · rw [Nat.pow_two, ← Nat.mul_assoc]
    exact Nat.le_trans count (Nat.mul_le_mul_left _ (by unfold spent; split <;> omega))

end PitRef
