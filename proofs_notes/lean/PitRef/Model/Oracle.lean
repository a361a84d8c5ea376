import PitRef.Dag
import PitRef.Model.Reachable

/-! # The d-separation oracle: a search over the states of an open walk -/

namespace PitRef

variable {n : Nat}

/-- An independence test: `test x y given` answers whether `x ⟂ y | given`. -/
abbrev Test (n : Nat) := Fin n → Fin n → List (Fin n) → Bool

/-- A node, and whether the last arrow of the walk points at it. -/
abbrev WalkState (n : Nat) := Fin n × Bool

def walkStates (n : Nat) : List (WalkState n) :=
  (List.finRange n).flatMap fun v => [(v, false), (v, true)]

/-- One step of an open walk, along an arrow or against one. -/
def walkStep (G : Dag n) (given : List (Fin n)) : WalkState n → WalkState n → Bool
  | (v, _), (w, true) => G.edge v w && !given.contains v
  | (v, into), (w, false) => G.edge w v && given.contains v == into

/-- The test that answers by d-separation in `G`. -/
def oracle (G : Dag n) : Test n := fun x y given =>
  !given.contains x && !given.contains y &&
    (reachable (walkStep G given) (walkStates n) (· == (x, false))).all (·.1 != y)

end PitRef
