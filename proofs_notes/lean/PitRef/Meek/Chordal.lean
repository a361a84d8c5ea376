/-! # Arrows on a chordal graph that are closed under Meek's rules

A chordal graph is one that has a perfect order.
-/

namespace PitRef.Meek

variable {n : Nat} {linked arrow : Fin n → Fin n → Prop} {rank : Fin n → Nat} {K : Fin n → Prop}
  {a b d : Fin n}

def Clique (linked : Fin n → Fin n → Prop) (K : Fin n → Prop) : Prop :=
  ∀ a b, K a → K b → a ≠ b → linked a b

/-- Directing each edge up the order makes no immorality: earlier neighbours form a clique. -/
structure Perfect (linked : Fin n → Fin n → Prop) (order : Fin n → Nat) : Prop where
  no_tie : ∀ a b, linked a b → order a ≠ order b
  earlier_clique : ∀ b, Clique linked fun a => linked a b ∧ order a < order b

/-- Some edges have arrows, all up the perfect order `rank`, and the rules add none.
Rule 3 is absent because it needs an immorality. -/
structure Saturated (linked arrow : Fin n → Fin n → Prop) (rank : Fin n → Nat) : Prop
    extends Perfect linked rank where
  symm : ∀ {a b}, linked a b → linked b a
  up : ∀ {a b}, arrow a b → linked a b ∧ rank a < rank b
  rule1 : ∀ {a b c}, arrow c a → linked a b → rank a < rank b → ¬ linked c b → arrow a b
  rule2 : ∀ {a b c}, arrow a c → arrow c b → linked a b → arrow a b
  rule4 : ∀ {a b c d}, arrow d c → arrow c b → linked a b → rank a < rank b → linked a c →
    linked a d → ¬ linked d b → arrow a b

/-- `Leads arrow a b`: a path of arrows, possibly empty, leads from `a` to `b`. -/
inductive Leads (arrow : Fin n → Fin n → Prop) (a : Fin n) : Fin n → Prop
  | refl : Leads arrow a a
  | tail {b c} : Leads arrow a b → arrow b c → Leads arrow a c

/-- `K` and the nodes from which arrows lead into it. -/
def Ancestor (arrow : Fin n → Fin n → Prop) (K : Fin n → Prop) (a : Fin n) : Prop :=
  ∃ k, K k ∧ Leads arrow a k

theorem Leads.head {c : Fin n} (ab : arrow a b) (path : Leads arrow b c) : Leads arrow a c := by
  induction path with
  | refl => exact .tail .refl ab
  | tail _ last ih => exact ih.tail last

theorem Ancestor.self (mem : K a) : Ancestor arrow K a := ⟨a, mem, .refl⟩

theorem Ancestor.parent (h : Ancestor arrow K b) (ab : arrow a b) : Ancestor arrow K a :=
  h.imp fun _ k => ⟨k.1, k.2.head ab⟩

/-- A set that holds `K` and the parents of its members holds the ancestors of `K`. -/
theorem Ancestor.within {S : Fin n → Prop} (h : Ancestor arrow K a) (holds : ∀ k, K k → S k)
    (closed : ∀ a b, arrow a b → S b → S a) : S a := by
  obtain ⟨k, mem, path⟩ := h
  replace mem := holds k mem
  induction path with
  | refl => exact mem
  | tail _ last ih => exact ih (closed _ _ last mem)

namespace Saturated

variable (sat : Saturated linked arrow rank)
include sat

theorem rank_le (path : Leads arrow a b) : rank a ≤ rank b := by
  induction path with
  | refl => omega
  | tail _ last ih => have := (sat.up last).2; omega

/-- Rule 2 for paths of any length. -/
theorem shortcut (path : Leads arrow a b) (ab : linked a b) : arrow a b := by
  induction path with
  | refl => exact (sat.no_tie a a ab rfl).elim
  | @tail c b path cb ih =>
    by_cases same : a = c
    · exact same ▸ cb
    have := sat.rank_le path
    have up := sat.up cb
    exact sat.rule2 (ih (sat.earlier_clique b a c ⟨ab, by omega⟩ up same)) cb ab

/-- Rule 4 for paths of any length: a node beside both ends of a path is an ancestor of the last,
unless the ends are equal or adjacent. -/
theorem linked_of_beside (path : Leads arrow a b) (da : linked d a) (db : linked d b)
    (outside : ¬ Leads arrow d b) : a = b ∨ linked a b := by
  induction path with
  | refl => exact .inl rfl
  | @tail c b path cb ih =>
    have := sat.rank_le path
    have up := sat.up cb
    right
    rcases Nat.lt_or_gt_of_ne (sat.no_tie d b db) with early | late
    · have dc := sat.earlier_clique b d c ⟨db, early⟩ up
        fun same => outside (.tail .refl (same ▸ cb))
      rcases ih dc fun h => outside (h.tail cb) with rfl | ac
      · exact up.1
      · exact Classical.byContradiction fun apart =>
          outside (.tail .refl (sat.rule4 (sat.shortcut path ac) cb db early dc da apart))
    · exact sat.earlier_clique d a b ⟨sat.symm da, by omega⟩ ⟨sat.symm db, late⟩ (by grind)

end Saturated

end PitRef.Meek
