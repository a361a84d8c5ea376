/-! # Graph search, for the oracle and for the candidate rules -/

namespace PitRef

variable {α : Type}

/-- Visit the nodes of `todo` in turn, and queue the nodes of `unseen` that each is linked to. -/
@[specialize] def explore (linked : α → α → Bool) : (fuel : Nat) → (todo unseen : List α) → List α
  | fuel + 1, a :: todo, unseen =>
    let found := unseen.filter (linked a)
    -- Most visits find nothing, and then need no second pass.
    let rest := if found.isEmpty then unseen else unseen.filter (!linked a ·)
    a :: explore linked fuel (found ++ todo) rest
  | _, _, _ => []

/-- The members of `nodes` that links lead to from a `start` node, without leaving `nodes`. -/
@[inline] def reachable (linked : α → α → Bool) (nodes : List α) (start : α → Bool) : List α :=
  explore linked nodes.length (nodes.filter start) (nodes.filter (!start ·))

end PitRef
