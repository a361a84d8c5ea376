import PitRef.Dag

/-! # Background knowledge -/

namespace PitRef

/-- What is known of each arrow `a → b` before any test. `{}` knows nothing. -/
structure Knowledge (n : Nat) where
  forbidden : Fin n → Fin n → Bool := fun _ _ => false
  required : Fin n → Fin n → Bool := fun _ _ => false

variable {n : Nat}

/-- `a → b` is not ruled out. A required `b → a` rules it out. -/
def Knowledge.possible (K : Knowledge n) (a b : Fin n) : Bool :=
  !K.forbidden a b && !K.required b a

/-- Every node has a tier, and no arrow may run from a later tier to an earlier one. -/
def Knowledge.ofTiers (tier : Fin n → Nat) : Knowledge n :=
  { forbidden a b := tier b < tier a }

/-- All the arrows of `G` are possible, and it has all the required ones. -/
def Fits (G : Dag n) (K : Knowledge n) : Prop :=
  ∀ a b, (G.edge a b = true → K.possible a b = true) ∧ (K.required a b = true → G.edge a b = true)

/-- Every DAG that is equivalent to `G` and fits the knowledge has `a → b`. -/
def Shared (G : Dag n) (K : Knowledge n) (a b : Fin n) : Prop :=
  ∀ H : Dag n, Equivalent G H → Fits H K → H.edge a b = true

instance (G : Dag n) (K : Knowledge n) : Decidable (Fits G K) :=
  inferInstanceAs (Decidable (∀ _ _, _))

theorem fits_nothing {G : Dag n} : Fits G {} := by simp [Fits, Knowledge.possible]

theorem shared_nothing {G : Dag n} {a b : Fin n} : Shared G {} a b ↔ Compelled G a b := by
  simp [Shared, Compelled, fits_nothing]

end PitRef
