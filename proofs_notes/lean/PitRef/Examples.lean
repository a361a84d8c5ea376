import PitRef.Statements

/-! # The hypotheses can be met, and the definitions can fail -/

namespace PitRef.Examples

/-- EARTHQUAKE: Burglary, Earthquake → Alarm → JohnCalls, MaryCalls. -/
def earthquake : Dag 5 := .ofEdges [(0, 2), (1, 2), (2, 3), (2, 4)] [0, 1, 2, 3, 4]

def chain : Dag 4 := .ofEdges [(0, 1), (1, 2), (2, 3)] [0, 1, 2, 3]

def triangle : Dag 3 := .ofEdges [(0, 1), (1, 2), (0, 2)] [0, 1, 2]

/-- The two causes are independent until a descendant of their collider is observed. -/
theorem collider_opens :
    DSeparated earthquake 0 1 (· ∈ []) ∧ ¬ DSeparated earthquake 0 1 (· ∈ [3]) := by
  simp only [← oracle_decides_dSeparation]; decide +kernel

/-- Lemma 3 has a long trail to speak of. -/
theorem long_trail : Trail chain 0 3 [0, 1, 2, 3] := by
  simp only [trail_cons, trail_singleton]; decide

/-- The corrected Lemma 4 applies with a blocking set that is not empty. -/
theorem blocking_set : DSeparated chain 3 0 fun v => EssentialParent chain 3 0 v ∨ v ∈ [1, 2] := by
  have found : blockers (Adjacent chain · ·) 3 0 = [1, 2] := by decide +kernel
  have zero_above : Descendant chain 0 2 := .head (b := 1) rfl (.head rfl .refl)
  exact essential_parents_with_blocking_set_separate (by decide) (by decide)
    (fun below => (below.trans zero_above).not_parent rfl)
    (found ▸ algorithm4_finds_blocking_set (by simp [Covers]))

/-- Some edges are compelled and some are not. -/
theorem some_edges_compelled : Compelled earthquake 2 3 ∧ ¬ Compelled chain 2 3 := by
  rw [← (output_is_the_cpdag (algorithm := .pit) (by decide)).2,
    ← (output_is_the_cpdag (algorithm := .pit) (by decide)).2]
  decide +kernel

/-- Proposition 1 can be strict. These are the paper's own counts, from Table 3. -/
theorem earthquake_counts : tests .pit earthquake = 31 ∧ tests .pc earthquake = 57 := by
  decide +kernel

theorem earthquake_is_forest : Forest earthquake := forest_of_no_pathNeighbours (by decide +kernel)

theorem triangle_is_no_forest : ¬ Forest triangle := fun forest => by
  simpa using forest 0 2 [0, 1, 2] (by decide) (by simp only [trail_cons, trail_singleton]; decide)

end PitRef.Examples
