/-! # A perfect order can start at any clique

The one fact about chordal graphs that completeness needs.
-/

namespace PitRef.Meek

variable {n : Nat} {linked : Fin n → Fin n → Prop} {rank order : Fin n → Nat} {K C : Fin n → Prop}

def Clique (linked : Fin n → Fin n → Prop) (K : Fin n → Prop) : Prop :=
  ∀ a b, K a → K b → a ≠ b → linked a b

/-- Directing each edge up the order makes no immorality: earlier neighbours form a clique. -/
structure Perfect (linked : Fin n → Fin n → Prop) (order : Fin n → Nat) : Prop where
  no_tie : ∀ a b, linked a b → order a ≠ order b
  earlier_clique : ∀ b, Clique linked fun a => linked a b ∧ order a < order b

/-- No edge enters `K` from outside when each edge is directed up the order. -/
def StartsAt (linked : Fin n → Fin n → Prop) (order : Fin n → Nat) (K : Fin n → Prop) : Prop :=
  ∀ a b, linked a b → K a → ¬ K b → order a < order b

/-- The subgraph on the nodes ranked under `m`. -/
def Below (linked : Fin n → Fin n → Prop) (rank : Fin n → Nat) (m : Nat) (a b : Fin n) : Prop :=
  linked a b ∧ rank a < m ∧ rank b < m

theorem exists_bound (f : Fin n → Nat) : ∃ bound, ∀ a, f a < bound :=
  ⟨((List.finRange n).map f).max?.getD 0 + 1, fun a =>
    Nat.lt_succ_of_le (List.le_max?_getD_of_mem (List.mem_map_of_mem (List.mem_finRange a)))⟩

/-- A clique grows to one that holds every earlier neighbour of its node of rank `m`, if any. -/
theorem exists_clique_around_top (symm : ∀ a b, linked a b → linked b a)
    (perfect : Perfect linked rank) (clique : Clique linked K) {m : Nat}
    (low : ∀ a, K a → rank a ≤ m) :
    ∃ C, Clique linked C ∧ (∀ a, K a → C a) ∧
      ∀ v a, K v → rank v = m → linked a v → rank a < m → C a := by
  have ⟨no_tie, earlier_clique⟩ := perfect
  by_cases top : ∃ v, K v ∧ rank v = m
  · obtain ⟨v, inK, top⟩ := top
    have := earlier_clique v
    refine ⟨fun a => a = v ∨ linked a v ∧ rank a < m, ?_, fun a => ?_, fun w a => ?_⟩
    · grind [Clique]
    · grind [clique a v]
    · grind [clique w v]
  · exact ⟨K, clique, fun _ => id, by grind⟩

/-- Add the nodes rank by rank. Order the lower ones from the grown clique `C`, then move `K` to the
front and put the other new nodes last. -/
theorem exists_perfect_below (symm : ∀ a b, linked a b → linked b a)
    (perfect : Perfect linked rank) (m : Nat) (clique : Clique linked K)
    (low : ∀ a, K a → rank a < m) :
    ∃ order, Perfect (Below linked rank m) order ∧ StartsAt (Below linked rank m) order K := by
  classical
  induction m generalizing K with
  | zero => exact ⟨rank, ⟨by simp [Below], by simp [Clique, Below]⟩, by simp [StartsAt, Below]⟩
  | succ m ih =>
    obtain ⟨C, cliqueC, grown, around⟩ :=
      exists_clique_around_top symm perfect clique fun a h => Nat.le_of_lt_succ (low a h)
    obtain ⟨old, perfectOld, starts⟩ := ih (K := fun a => C a ∧ rank a < m)
      (fun a b ha hb => cliqueC a b ha.1 hb.1) fun _ h => h.2
    simp only [StartsAt, Below] at starts
    clear ih
    obtain ⟨last, bounded⟩ := exists_bound old
    refine ⟨fun a => if K a then rank a else m + 1 + if rank a < m then old a else last,
      ⟨fun a b => ?_, fun b a c ⟨ab, ha⟩ ⟨cb, hc⟩ distinct => ⟨?_, ab.2.1, cb.2.1⟩⟩, fun a b => ?_⟩
    · grind [Below, perfect.no_tie a b, perfectOld.no_tie a b]
    · by_cases inK : K b
      · exact clique a c (by grind) (by grind) distinct
      by_cases new : rank b = m
      · have earlier x (xb : Below linked rank (m + 1) x b) : linked x b ∧ rank x < rank b := by
          grind [Below, perfect.no_tie x b]
        exact perfect.earlier_clique b a c (earlier a ab) (earlier c cb) distinct
      by_cases inC : C b
      · exact cliqueC a c (by grind [Below]) (by grind [Below]) distinct
      · exact (perfectOld.earlier_clique b a c (by grind [Below]) (by grind [Below]) distinct).1
    · grind

/-- A graph with a perfect order has one that starts at any chosen clique. -/
theorem exists_perfect_starting_at (symm : ∀ a b, linked a b → linked b a)
    (perfect : Perfect linked rank) (clique : Clique linked K) :
    ∃ order, Perfect linked order ∧ StartsAt linked order K := by
  obtain ⟨m, low⟩ := exists_bound rank
  have whole : Below linked rank m = linked := by funext a b; simp [Below, low]
  exact whole ▸ exists_perfect_below symm perfect m clique fun a _ => low a

end PitRef.Meek
