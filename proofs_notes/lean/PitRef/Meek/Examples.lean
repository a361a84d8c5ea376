import PitRef.Meek.Correct

/-! # The hypotheses can be met for every DAG, and each rule gets used -/

namespace PitRef.Meek

variable {n : Nat}

/-- The arrows that `orient` draws when it is told the skeleton and immoralities of `G`. -/
def trueArrows (G : Dag n) (K : Knowledge n := {}) : Arrows n :=
  orient (fun a b => Adjacent G a b) (fun x y z => ¬ Immorality G x z y) K

theorem mem_trueArrows {G : Dag n} {K : Knowledge n} (fits : Fits G K) (a b : Fin n) :
    (a, b) ∈ trueArrows G K ↔ Shared G K a b :=
  Reveals.mem_orient ⟨by simp, by simp⟩ fits

/-- The DAG with the listed edges, each from a lower to a higher node. -/
private def ascending (n : Nat) (edges : List (Nat × Nat)) : Dag n where
  edge a b := a < b ∧ (a.val, b.val) ∈ edges
  acyclic := ⟨Fin.val, fun _ _ h => (of_decide_eq_true h).1⟩

/-- A chain has no compelled edge. -/
example : trueArrows (ascending 3 [(0, 1), (1, 2)]) = [] := by decide +kernel

/-- Rule 1 adds `2 → 3`. -/
example : trueArrows (ascending 4 [(0, 2), (1, 2), (2, 3)]) = [(2, 3), (1, 2), (0, 2)] := by
  decide +kernel

/-- Rule 2 adds `0 → 3`, after rule 1 has added `2 → 3`. -/
example : trueArrows (ascending 4 [(0, 2), (1, 2), (2, 3), (0, 3)]) =
    [(0, 3), (2, 3), (1, 2), (0, 2)] := by decide +kernel

/-- Rule 3 adds `0 → 3`, and leaves `0 – 1` and `0 – 2` undirected. -/
example : trueArrows (ascending 4 [(0, 1), (0, 2), (0, 3), (1, 3), (2, 3)]) =
    [(0, 3), (2, 3), (1, 3)] := by decide +kernel

/-- Once `1 → 2` is required, rule 1 adds `2 → 3` and rule 4 adds `0 → 3`. -/
example : trueArrows (ascending 4 [(0, 1), (0, 2), (0, 3), (1, 2), (2, 3)])
    { required a b := (a, b) = (1, 2) } = [(0, 3), (2, 3), (1, 2)] := by decide +kernel

end PitRef.Meek
