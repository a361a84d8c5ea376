import PitRef.Meek.Chordal

/-! # A perfect order that follows the arrows can start at the ancestors of any clique

The one fact about chordal graphs that completeness needs.
-/

namespace PitRef.Meek

variable {n m : Nat} {linked arrow : Fin n → Fin n → Prop} {rank : Fin n → Nat} {K : Fin n → Prop}
  {a b : Fin n}

/-- No edge enters `K` from outside when each edge is directed up the order. -/
def StartsAt (linked : Fin n → Fin n → Prop) (order : Fin n → Nat) (K : Fin n → Prop) : Prop :=
  ∀ a b, linked a b → K a → ¬ K b → order a < order b

/-- The subgraph on the nodes ranked under `m`. -/
def Below (linked : Fin n → Fin n → Prop) (rank : Fin n → Nat) (m : Nat) (a b : Fin n) : Prop :=
  linked a b ∧ rank a < m ∧ rank b < m

theorem exists_bound (f : Fin n → Nat) : ∃ bound, ∀ a, f a < bound :=
  ⟨((List.finRange n).map f).max?.getD 0 + 1, fun a =>
    Nat.lt_succ_of_le (List.le_max?_getD_of_mem (List.mem_map_of_mem (List.mem_finRange a)))⟩

/-- `J` can take the place of `I` among the nodes ranked under `m`. -/
structure StandsFor (linked : Fin n → Fin n → Prop) (rank : Fin n → Nat) (m : Nat)
    (J I : Fin n → Prop) : Prop where
  lower : ∀ a, I a → rank a < m → J a
  around_top : ∀ v a, I v → rank v = m → linked a v → rank a < m → J a
  added : ∀ d, J d → ¬ I d → Clique linked fun a => linked a d ∧ (I a ∨ J a)

namespace Saturated

variable (sat : Saturated linked arrow rank)
include sat

/-- If `v` is the highest node of a clique, its earlier neighbours can stand for the clique. -/
theorem earlier_neighbours_stand_for {v : Fin n} (clique : Clique linked K) (inK : K v)
    (top : ∀ a, K a → rank a ≤ rank v) :
    StandsFor linked rank (rank v) (Ancestor arrow fun a => linked a v ∧ rank a < rank v)
      (Ancestor arrow K) := by
  let C a := linked a v ∧ rank a < rank v
  have near a (mem : K a) : a = v ∨ C a := by grind [clique a v, sat.no_tie a v]
  have lower {a} (h : Ancestor arrow K a) : a = v ∨ Ancestor arrow C a :=
    h.within (S := fun a => a = v ∨ Ancestor arrow C a) (fun k mem => (near k mem).imp id .self)
      fun _ _ ab h => .inr (h.elim (fun same => .self (sat.up (same ▸ ab))) (·.parent ab))
  -- By rule 1, arrows that enter `C` from outside lead on to `v`.
  have split {a} (h : Ancestor arrow C a) : C a ∨ Leads arrow a v :=
    h.within (S := fun a => C a ∨ Leads arrow a v) (fun _ => .inl) fun a b ab h => by
      rcases h with ⟨bv, early⟩ | path
      · by_cases av : linked a v
        · exact .inl ⟨av, Nat.lt_trans (sat.up ab).2 early⟩
        · exact .inr (.head ab (.tail .refl (sat.rule1 ab bv early av)))
      · exact .inr (path.head ab)
  refine ⟨fun a h _ => (lower h).resolve_left (by grind), fun w a h same aw early => ?_,
    fun d inJ outside => ?_⟩
  · rcases lower h with rfl | ⟨k, ⟨-, _⟩, path⟩
    · exact .self ⟨aw, early⟩
    · have := sat.rank_le path; omega
  have noPath : ¬ Leads arrow d v := fun path => outside ⟨v, inK, path⟩
  have beside {a} (h : linked a d ∧ (Ancestor arrow K a ∨ Ancestor arrow C a)) : a = v ∨ C a := by
    rcases h.2.elim lower .inr with same | inJ'
    · exact .inl same
    refine (split inJ').elim .inr fun path => ?_
    have := sat.linked_of_beside path (sat.symm h.1) ((split inJ).resolve_right noPath).1 noPath
    grind [sat.rank_le path, sat.no_tie a v]
  intro a c ha hc distinct
  rcases beside ha with rfl | ha <;> rcases beside hc with rfl | hc
  · exact (distinct rfl).elim
  · exact sat.symm hc.1
  · exact ha.1
  · exact sat.earlier_clique v a c ha hc distinct

theorem exists_lower_clique (clique : Clique linked K) (low : ∀ a, K a → rank a ≤ m) :
    ∃ C, Clique linked C ∧ (∀ a, C a → rank a < m) ∧
      StandsFor linked rank m (Ancestor arrow C) (Ancestor arrow K) := by
  by_cases top : ∃ v, K v ∧ rank v = m
  · obtain ⟨v, inK, rfl⟩ := top
    exact ⟨_, sat.earlier_clique v, fun _ h => h.2, sat.earlier_neighbours_stand_for clique inK low⟩
  · refine ⟨K, clique, by grind, fun _ h _ => h, fun v a ⟨k, _, path⟩ => ?_, fun _ => absurd⟩
    grind [sat.rank_le path]

/-- Add the nodes rank by rank. Order the lower ones from the clique that stands for `K`, then move
the ancestors of `K` to the front and put the other new nodes last. -/
theorem exists_perfect_below (m : Nat) (clique : Clique linked K) (low : ∀ a, K a → rank a < m) :
    ∃ order, Perfect (Below linked rank m) order ∧
      (∀ a b, arrow a b → rank b < m → order a < order b) ∧
      StartsAt (Below linked rank m) order (Ancestor arrow K) := by
  classical
  induction m generalizing K with
  | zero =>
    exact ⟨rank, ⟨by simp [Below], by simp [Clique, Below]⟩, by simp, by simp [StartsAt, Below]⟩
  | succ m ih =>
    obtain ⟨C, cliqueC, lowC, lower, around, added⟩ :=
      sat.exists_lower_clique clique fun a h => Nat.le_of_lt_succ (low a h)
    obtain ⟨old, perfectOld, follows, starts⟩ := ih cliqueC lowC
    have lowI a : Ancestor arrow K a → rank a ≤ m := fun ⟨k, mem, path⟩ =>
      Nat.le_trans (sat.rank_le path) (Nat.le_of_lt_succ (low k mem))
    have parent a b := @Ancestor.parent n arrow K a b
    have symm a b := sat.symm (a := a) (b := b)
    simp only [StartsAt, Below] at starts
    clear ih clique cliqueC low lowC
    generalize Ancestor arrow K = I, Ancestor arrow C = J at *
    obtain ⟨last, bounded⟩ := exists_bound old
    refine ⟨fun a => if I a then rank a else m + 1 + if rank a < m then old a else last,
      ⟨fun a b => ?_, fun b a c ⟨ab, ha⟩ ⟨cb, hc⟩ distinct => ⟨?_, ab.2.1, cb.2.1⟩⟩,
      fun a b ab => ?_, fun a b => ?_⟩
    · grind [Below, sat.no_tie a b, perfectOld.no_tie a b]
    · by_cases inI : I b
      · exact sat.earlier_clique b a c ⟨ab.1, by grind⟩ ⟨cb.1, by grind⟩ distinct
      by_cases new : rank b = m
      · have earlier x (xb : Below linked rank (m + 1) x b) : linked x b ∧ rank x < rank b := by
          grind [Below, sat.no_tie x b]
        exact sat.earlier_clique b a c (earlier a ab) (earlier c cb) distinct
      by_cases inJ : J b
      · exact added b inJ inI a c (by grind [Below]) (by grind [Below]) distinct
      · exact (perfectOld.earlier_clique b a c (by grind [Below]) (by grind [Below]) distinct).1
    · grind [sat.up ab]
    · grind

/-- An edge without the arrow `a → b` points the other way in some perfect order that follows the
arrows. -/
theorem exists_perfect_reversing (ab : linked a b) (undrawn : ¬ arrow a b) :
    ∃ order, Perfect linked order ∧ (∀ c d, arrow c d → order c < order d) ∧ order b < order a := by
  obtain ⟨m, low⟩ := exists_bound rank
  have whole : Below linked rank m = linked := by funext a b; simp [Below, low]
  obtain ⟨order, perfect, follows, starts⟩ :=
    whole ▸ sat.exists_perfect_below (K := (· = b)) m (by simp [Clique]) fun a _ => low a
  exact ⟨order, perfect, fun c d cd => follows c d cd (low d), starts b a (sat.symm ab) (.self rfl)
    fun ⟨_, same, path⟩ => undrawn (sat.shortcut (same ▸ path) ab)⟩

end Saturated

end PitRef.Meek
