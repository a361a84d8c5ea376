/-! # Directed acyclic graphs and their equivalence classes -/

namespace PitRef

/-- A directed acyclic graph on the nodes `0, …, n - 1`. `edge a b` says that `a → b`. -/
structure Dag (n : Nat) where
  edge : Fin n → Fin n → Bool
  /-- The nodes can be ranked so that every edge points upwards. -/
  acyclic : ∃ rank : Fin n → Nat, ∀ a b, edge a b = true → rank a < rank b

variable {n : Nat}

/-- `a → b` or `b → a`: the two nodes are joined in the skeleton. -/
def Adjacent (G : Dag n) (a b : Fin n) : Prop :=
  G.edge a b = true ∨ G.edge b a = true

/-- `x → z ← y` with `x` and `y` distinct and not adjacent: an unshielded collider. -/
def Immorality (G : Dag n) (x z y : Fin n) : Prop :=
  G.edge x z = true ∧ G.edge y z = true ∧ x ≠ y ∧ ¬ Adjacent G x y

/-- The two DAGs have the same skeleton and the same immoralities. -/
def Equivalent (G H : Dag n) : Prop :=
  (∀ a b, Adjacent G a b ↔ Adjacent H a b) ∧ (∀ x z y, Immorality G x z y ↔ Immorality H x z y)

/-- Every DAG equivalent to `G` has `a → b`. These are the arrows of the CPDAG of `G`. -/
def Compelled (G : Dag n) (a b : Fin n) : Prop :=
  ∀ H : Dag n, Equivalent G H → H.edge a b = true

instance (G : Dag n) (a b : Fin n) : Decidable (Adjacent G a b) :=
  inferInstanceAs (Decidable (_ ∨ _))

instance (G : Dag n) (x z y : Fin n) : Decidable (Immorality G x z y) :=
  inferInstanceAs (Decidable (_ ∧ _))

end PitRef
