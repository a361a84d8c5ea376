import PitRef.Model.Learn
import PitRef.Separation.Decision
import PitRef.Separation.Separators

/-! # The counterexamples

`decide +kernel` has the kernel itself run the model, so no compiler is trusted.
-/

namespace PitRef

/-- The DAG with the given edges. `order` lists the nodes so that each edge points forwards. -/
def Dag.ofEdges {n : Nat} (edges : List (Fin n × Fin n)) (order : List (Fin n))
    (sorted : ∀ e ∈ edges, order.idxOf e.1 < order.idxOf e.2 := by decide) : Dag n where
  edge a b := (a, b) ∈ edges
  acyclic := ⟨order.idxOf, fun a b h => sorted (a, b) (of_decide_eq_true h)⟩

namespace Witness

/-- Against Theorem 1: the printed forms of BPIT keep the false edge `5 - 6`. -/
def falseEdge : Dag 7 :=
  .ofEdges [(0, 5), (1, 0), (1, 4), (2, 0), (2, 3), (3, 5), (4, 0), (6, 4)] [1, 2, 6, 3, 4, 0, 5]

/-- Against Proposition 1: each form of BPIT runs one test more than PC. -/
def extraTest : Dag 5 :=
  .ofEdges [(1, 3), (1, 2), (2, 0), (0, 4)] [1, 2, 3, 0, 4]

/-- The same in distinct questions. -/
def extraQuestion : Dag 4 :=
  .ofEdges [(2, 1), (1, 0), (0, 3)] [2, 1, 0, 3]

/-- Against Lemma 4: `0 → 1 → 2 ← 3` and `2 → 4`. Node 4 is off the path, yet opens the collider. -/
def openedCollider : Dag 5 :=
  .ofEdges [(0, 1), (1, 2), (3, 2), (2, 4)] [0, 1, 3, 2, 4]

/-- For rule 4: `1 → 2 → 3`, and a common parent `0`. -/
def fan : Dag 4 :=
  .ofEdges [(0, 1), (0, 2), (0, 3), (1, 2), (2, 3)] [0, 1, 2, 3]

/-- Node 1 is in an earlier tier than node 2, and the others are in none. -/
def oneBeforeTwo : Knowledge 4 :=
  { forbidden a b := (a, b) = (2, 1) }

/-- Against knowledge as a sure saving: `0 → 1`, which branches to 2 and 3. -/
def fork : Dag 4 :=
  .ofEdges [(0, 1), (1, 2), (1, 3)] [0, 1, 2, 3]

/-- Node 0 may no longer condition on node 1, so its false edges wait for their other ends. -/
def zeroBeforeOne : Knowledge 4 :=
  { forbidden a b := (a, b) = (1, 0) }

theorem fork_costs_more (algorithm : Algorithm) :
    tests algorithm fork < tests algorithm fork zeroBeforeOne := by
  cases algorithm <;> decide +kernel

theorem falseEdge_kept {algorithm : Algorithm} (printed : algorithm.Printed) :
    (learn algorithm (oracle falseEdge)).skeleton 5 6 = true := by
  rcases printed with rfl | rfl <;> decide +kernel

theorem extraTest_baseline : tests .pc extraTest = 41 ∧ tests .pit extraTest = 41 := by
  decide +kernel

theorem extraTest_count {algorithm : Algorithm} (blocks : algorithm.Blocks) :
    tests algorithm extraTest = 42 := by
  rcases blocks with rfl | rfl | rfl | rfl <;> decide +kernel

theorem extraQuestion_baseline :
    distinctTests .pc extraQuestion = 14 ∧ distinctTests .pit extraQuestion = 14 := by
  decide +kernel

theorem extraQuestion_count {algorithm : Algorithm} (blocks : algorithm.Blocks) :
    distinctTests algorithm extraQuestion = 15 := by
  rcases blocks with rfl | rfl | rfl | rfl <;> decide +kernel

theorem openedCollider_offPath {x y : Fin 5} (ends : x = 0 ∧ y = 3 ∨ x = 3 ∧ y = 0) :
    OffPath openedCollider x y (· = 4) := by
  rintro _ rfl
  have noCommon : ∀ z, ¬ (Adjacent openedCollider 0 z ∧ Adjacent openedCollider 3 z) := by decide
  have leaf : ∀ a, Adjacent openedCollider 4 a → a = 2 := by decide
  refine ⟨by grind, by grind, by grind [Trigger], fun t trail mem => ?_⟩
  obtain ⟨before, after, split⟩ := List.append_of_mem mem
  obtain ⟨a, b, inside⟩ :=
    trail.widen (u := 4) (s := []) ⟨before, after, by simp [split]⟩ (by grind) (by grind)
  obtain rfl := leaf a (adjacent_symm (trail.linked a 4 (.trans ⟨[], [b], rfl⟩ inside)))
  obtain rfl := leaf b (trail.linked 4 b (.trans ⟨[2], [], rfl⟩ inside))
  simpa using trail.distinct.sublist inside.sublist

theorem openedCollider_connected {x y : Fin 5} (ends : x = 0 ∧ y = 3 ∨ x = 3 ∧ y = 0) :
    ¬ DSeparated openedCollider x y fun v => EssentialParent openedCollider x y v ∨ v = 4 := by
  have ⟨root, connected⟩ :
      (∀ p, openedCollider.edge p x = false) ∧ ¬ oracle openedCollider x y [4] = true := by
    rcases ends with ⟨rfl, rfl⟩ | ⟨rfl, rfl⟩ <;> decide +kernel
  simpa [EssentialParent, root, oracle_iff] using connected

end Witness

end PitRef
