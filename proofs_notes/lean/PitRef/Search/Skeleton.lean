import PitRef.Search.Loop
import PitRef.Search.Window

/-! # Under the oracle, the search returns the skeleton and the immoralities -/

namespace PitRef

variable {n m : Nat} {G : Dag n} {algorithm : Algorithm} {frozen s : State n} {x y z : Fin n}
  {pair : Fin n × Fin n} {K : Knowledge n}

/-- What every algorithm maintains, the printed ones too. -/
structure Sound (G : Dag n) (s : State n) : Prop where
  separates : ∀ x y Z, s.sepsets.get x y = some Z → DSeparated G x y (· ∈ Z)
  symm : ∀ x y, s.sepsets.get x y = s.sepsets.get y x
  whole : ∀ x y, WholeComponents G x y (s.earlier.get x y)

theorem Sound.covers (sound : Sound G s) : Covers s.graph G := fun a b link => by
  have := fun Z h => (sound.separates a b Z h).not_adjacent link
  simpa [State.graph, adjacent_ne link, Option.eq_none_iff_forall_ne_some]

theorem Sound.view_covers (before : Sound G frozen) (sound : Sound G s) :
    Covers (algorithm.view frozen s) G := by
  rcases view_cases algorithm frozen s with h | h <;> rw [h]
  · exact before.covers
  · exact sound.covers

theorem sound_start : Sound G {} := by constructor <;> simp [WholeComponents]

theorem Sound.visit (before : Sound G frozen) (sound : Sound G s) :
    Sound G (visit algorithm (oracle G) K m frozen s pair) := by
  unfold PitRef.visit
  split
  case isFalse => exact sound
  refine ⟨fun a b Z => ?_, fun a b => ?_, fun a b => ?_⟩
  · rw [searchPair_sepsets]
    split
    next same =>
      rw [Option.or_eq_some_iff]
      rintro (found | ⟨-, old⟩)
      · have separated := oracle_iff.1 (List.find?_some found)
        rcases same with ⟨rfl, rfl⟩ | ⟨rfl, rfl⟩
        · exact separated
        · exact separated.symm
      · exact sound.separates a b Z old
    next => exact sound.separates a b Z
  · simp only [searchPair_sepsets, sound.symm a b]; grind
  · rw [searchPair_earlier]
    split
    next same =>
      exact same.1 ▸ same.2.1 ▸ fun _ _ => trigger_of_sameComponent (before.view_covers sound)
    next => exact sound.whole a b

theorem Sound.searchLevel (sound : Sound G s) : Sound G (searchLevel algorithm (oracle G) K m s) :=
  searchLevel_induction (fun _ => Sound G) sound fun _ _ _ _ => sound.visit

theorem search_sound (algorithm : Algorithm) (G : Dag n) :
    Sound G (search algorithm (oracle G) K) :=
  (search_induction (fun _ => Sound G) sound_start fun _ _ => Sound.searchLevel).elim fun _ => (·.1)

/-- If `x - y` is a false edge and `x` is no ancestor of `y`, at least `m` parents are owed. -/
def Owing (algorithm : Algorithm) (G : Dag n) (m : Nat) (s : State n) (x y : Fin n) : Prop :=
  s.graph x y = true → ¬ Adjacent G x y → ¬ Descendant G x y →
    m ≤ owed algorithm G x y (s.earlier.get x y)

/-- Knowledge that the DAG fits never hides a set of parents from a pair that is apart. -/
theorem mem_proposed {view : Graph n} {U : List (Fin n)} (fits : Fits G K)
    (apart : ¬ Adjacent G x y)
    (offered : (candidates algorithm view x y (s.earlier.get x y)).Offers m U)
    (parents : ∀ p ∈ U, G.edge p x = true) :
    (candidates algorithm view x y (s.earlier.get x y)).always ++ U ∈
      proposed algorithm K m view s x y := by
  have kept : U.filter (K.possible · x) = U :=
    List.filter_eq_self.2 fun p mem => (fits p x).1 (parents p mem)
  rw [proposed, if_neg (by grind [fits x y, fits y x, Adjacent])]
  exact Candidates.mem_sets.2 ⟨U, ⟨kept ▸ offered.1.filter _, offered.2⟩, rfl⟩

theorem Owing.own_visit (worthy : Creditworthy algorithm G) (fits : Fits G K)
    (before : Sound G frozen) (sound : Sound G s) (owing : Owing algorithm G m s x y) :
    Owing algorithm G (m + 1) (visit algorithm (oracle G) K m frozen s (x, y)) x y := by
  intro survives apart above
  have edge := visit_shrinks survives
  simp only [visit, edge, if_true] at survives ⊢
  rcases separates_or_owes_more (before.view_covers (algorithm := algorithm) sound) worthy
    (sound.whole x y) (graph_ne edge) apart above (owing edge apart above) with
    ⟨U, offered, parents, yes⟩ | more
  · simpa [oracle_iff.2 yes] using
      refused_of_survives survives _ (mem_proposed fits apart offered parents)
  · rw [searchPair_earlier]
    cases algorithm <;> simp [Algorithm.Remembers] <;> exact more

theorem Owing.other_visit {k : Nat} (owing : Owing algorithm G k s x y) (other : (x, y) ≠ pair) :
    Owing algorithm G k (visit algorithm (oracle G) K m frozen s pair) x y := by
  have same :
      (visit algorithm (oracle G) K m frozen s pair).earlier.get x y = s.earlier.get x y := by
    grind [visit, searchPair_earlier]
  exact fun survives => same ▸ owing (visit_shrinks survives)

/-- The invariant at the start of level `m`. -/
def Progress (algorithm : Algorithm) (G : Dag n) (m : Nat) (s : State n) : Prop :=
  Sound G s ∧ ∀ x y, Owing algorithm G m s x y

theorem progress_start : Progress algorithm G 0 {} :=
  ⟨sound_start, fun _ _ _ _ _ => Nat.zero_le _⟩

theorem Progress.searchLevel (worthy : Creditworthy algorithm G) (fits : Fits G K)
    (h : Progress algorithm G m s) :
    Progress algorithm G (m + 1) (searchLevel algorithm (oracle G) K m s) := by
  refine ⟨h.1.searchLevel, fun x y edge => ?_⟩
  have := searchLevel_induction (algorithm := algorithm) (test := oracle G) (K := K) (m := m)
    (fun done t => Sound G t ∧ Owing algorithm G (if (x, y) ∈ done then m + 1 else m) t x y)
    ⟨h.1, h.2 x y⟩ fun done t a b ⟨sound, owing⟩ => ⟨h.1.visit sound, ?_⟩
  · simpa [mem_orderedPairs, graph_ne edge] using this.2 edge
  by_cases same : (x, y) = (a, b)
  · cases same
    simpa using Owing.own_visit worthy fits h.1 sound (m := m) (x := x) (y := y) (by grind [Owing])
  · simpa only [List.mem_cons, same, false_or] using owing.other_visit same

/-- No false edge is left once the level exceeds the essential parents of every pair joined. -/
theorem Progress.adjacent (h : Progress algorithm G m s)
    (few : ∀ x y, s.graph x y = true → (essentialParents G x y).length < m)
    (edge : s.graph x y = true) : Adjacent G x y := by
  have gone {x y} (edge : s.graph x y = true) (above : ¬ Descendant G x y) : Adjacent G x y :=
    Decidable.byContradiction fun apart => Nat.not_le.2 (few x y edge)
      (Nat.le_trans (h.2 x y edge apart above) List.countP_le_length)
  have back : s.graph y x = true := by have := h.1.symm x y; grind [State.graph]
  exact (not_descendant_or (graph_ne edge)).elim (gone edge) (adjacent_symm ∘ gone back)

theorem search_graph_iff (worthy : Creditworthy algorithm G) (fits : Fits G K) :
    (search algorithm (oracle G) K).graph x y = true ↔ Adjacent G x y := by
  obtain ⟨m, progress, stopped⟩ := search_induction (Progress algorithm G) progress_start
    fun _ _ => Progress.searchLevel worthy fits
  refine ⟨progress.adjacent fun x y edge => ?_, progress.1.covers x y⟩
  have degree := List.any_eq_false.1 stopped x (List.mem_finRange x)
  have others := length_nodesWhere_without edge
  have inP := essentialParents_sublist (x := x) (y := y) progress.1.covers
  have parents := (inP.trans pathNeighbours_sublist).length_le
  simp only [otherNeighbours, decide_eq_true_eq] at degree parents
  omega

theorem Sound.inSepset_iff (sound : Sound G s) (ne : x ≠ y) (removed : s.graph x y = false)
    (xz : Adjacent G x z) (yz : Adjacent G y z) :
    s.inSepset x y z = true ↔ ¬ Immorality G x z y := by
  cases h : s.sepsets.get x y with
  | none => simp [State.graph, h, ne] at removed
  | some Z =>
    simpa [State.inSepset, h] using (sound.separates x y Z h).holds_iff_not_immorality xz yz

end PitRef
