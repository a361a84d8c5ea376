import PitRef.Search.Blocking

/-! # The size window never skips the essential parents

A false edge survives level `m` only if more than `m` essential parents are still *owed*: all of
them, or for Opt-BPIT those in `W̄`. The window allows this whenever the credit covers each owed
parent that has left `W`. The repaired credits always do. The printed ones do when there is at
most one essential parent.
-/

namespace PitRef

open List

variable {n m : Nat} {G : Dag n} {g : Graph n} {algorithm : Algorithm} {p x y : Fin n}
  {earlier : List (Fin n)}

open Classical in
noncomputable def essentialParents (G : Dag n) (x y : Fin n) : List (Fin n) :=
  nodesWhere (EssentialParent G x y ·)

@[simp] theorem mem_essentialParents : p ∈ essentialParents G x y ↔ EssentialParent G x y p := by
  simp [essentialParents]

theorem mem_pathNeighbours_of_reaches (covers : Covers g G) (mem : p ∈ otherNeighbours g x y)
    (path : Reaches (Adjacent G) (· ≠ x) y p) : p ∈ pathNeighbours g x y :=
  mem_pathNeighbours.2 ⟨mem, path.mono covers fun _ => id⟩

theorem essentialParents_sublist (covers : Covers g G) :
    essentialParents G x y <+ pathNeighbours g x y := by
  have inside (p) (h : EssentialParent G x y p) : p ∈ pathNeighbours g x y :=
    mem_pathNeighbours_of_reaches covers
      (mem_otherNeighbours.2 ⟨covers _ _ (.inr h.1), h.2.1⟩) h.2.2
  simp only [pathNeighbours, otherNeighbours, filter_nodesWhere, mem_nodesWhere] at inside ⊢
  exact nodesWhere_sublist fun p h => inside p (by simpa using h)

/-- Whether an essential parent counts as owed. -/
def Algorithm.owes (algorithm : Algorithm) (earlier : List (Fin n)) (p : Fin n) : Bool :=
  match algorithm with
  | .optBpit | .optBpitPrinted => p ∈ earlier
  | _ => true

noncomputable def owed (algorithm : Algorithm) (G : Dag n) (x y : Fin n) (earlier : List (Fin n)) :=
  (essentialParents G x y).countP (algorithm.owes earlier)

/-- The runs for which the argument works. -/
def Creditworthy (algorithm : Algorithm) (G : Dag n) : Prop :=
  algorithm.Printed → ∀ x y, (essentialParents G x y).length ≤ 1

/-- `nodes` is a union of components of the skeleton without `x` and `y`. -/
def WholeComponents (G : Dag n) (x y : Fin n) (nodes : List (Fin n)) : Prop :=
  ∀ a b, a ∈ nodes → SameComponent G x y a b → b ∈ nodes

private theorem countP_le_of_short {α : Type} {l k : List α} {p q : α → Bool} (short : l.length ≤ 1)
    (matched : ∀ a ∈ l, p a → ∃ b ∈ k, q b) : l.countP p ≤ k.countP q := by
  have := countP_le_length (p := p) (l := l)
  have := countP_pos_iff (p := p) (l := l)
  have := countP_pos_iff (p := q) (l := k)
  grind

theorem credit_covers_departures (covers : Covers g G) (worthy : Creditworthy algorithm G)
    (whole : WholeComponents G x y earlier) (blocks : algorithm.Blocks) :
    (essentialParents G x y).countP (fun p => p ∉ triggers g x y && algorithm.owes earlier p) ≤
      (candidates algorithm g x y earlier).credit := by
  have repaired := essentialParents_sublist (x := x) (y := y) covers
  have printed (p) := exists_blocker_neighbour (x := x) (y := y) (p := p) covers
  rcases blocks with rfl | rfl | rfl | rfl
  · simpa [candidates, Algorithm.owes] using repaired.countP_le
  · exact repaired.countP_le
  · exact countP_le_of_short (worthy (.inl rfl) x y) (by grind [mem_essentialParents])
  · refine countP_le_of_short (worthy (.inr rfl) x y) fun p mem departed => ?_
    simp [Algorithm.owes] at mem departed
    obtain ⟨z, neighbour, blocker, same⟩ := printed p mem departed.1
    exact ⟨z, neighbour, by simp [blocker, whole p z departed.2 same]⟩

private theorem countP_le_split {α : Type} (l : List α) (p q : α → Bool) :
    l.countP q ≤ l.countP p + l.countP fun a => !p a && q a := by
  induction l <;> grind

/-- Either level `m` proposes a separating set whose candidates are parents of `x`, or more than `m`
parents are owed afterwards. -/
theorem separates_or_owes_more (covers : Covers g G) (worthy : Creditworthy algorithm G)
    (whole : WholeComponents G x y earlier) (ne : x ≠ y) (apart : ¬ Adjacent G x y)
    (above : ¬ Descendant G x y) (owing : m ≤ owed algorithm G x y earlier) :
    (∃ U, (candidates algorithm g x y earlier).Offers m U ∧ (∀ p ∈ U, G.edge p x = true) ∧
      DSeparated G x y (· ∈ (candidates algorithm g x y earlier).always ++ U)) ∨
      m < owed algorithm G x y (triggers g x y) := by
  refine (Nat.lt_or_ge m _).symm.imp (fun few => ?_) id
  have inP := essentialParents_sublist (x := x) (y := y) covers
  have inN := inP.trans pathNeighbours_sublist
  by_cases blocks : algorithm.Blocks
  · let U := (essentialParents G x y).filter (· ∈ triggers g x y)
    refine ⟨U, ⟨?_, ?_, ?_⟩, fun _ mem => (mem_essentialParents.1 (mem_filter.1 mem).1).1, ?_⟩
    · rcases blocks with rfl | rfl | rfl | rfl <;> exact inN.filter _
    · have credited := credit_covers_departures covers worthy whole blocks
      have := countP_le_split (essentialParents G x y) (· ∈ triggers g x y) (algorithm.owes earlier)
      simp only [decide_not, owed, U, ← countP_eq_length_filter] at *; omega
    · rw [← countP_eq_length_filter]
      exact Nat.le_trans (countP_mono_left (by grind [Algorithm.owes])) few
    · rcases blocks with rfl | rfl | rfl | rfl <;>
        exact dSeparated_by_blockers covers ne apart above (by simp [U])
  · have parents p (mem : p ∈ essentialParents G x y) := (mem_essentialParents.1 mem).1
    have separated := dSeparated_of_parents ne apart above parents (by simp)
    have all (W) : owed algorithm G x y W = (essentialParents G x y).length :=
      countP_eq_length.2 (by grind [Algorithm.owes])
    have size : (essentialParents G x y).length = m := by grind
    cases algorithm <;> simp [Algorithm.Blocks] at blocks <;>
      exact ⟨_, ⟨‹_›, Nat.le_of_eq size.symm, Nat.le_of_eq size⟩, parents, separated⟩

end PitRef
