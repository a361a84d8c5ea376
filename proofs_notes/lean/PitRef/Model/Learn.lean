import PitRef.Meek.Rules
import PitRef.Model.Search

/-! # A whole run: the search, then the orientation rules -/

namespace PitRef

variable {n : Nat}

/-- What a run returns. An edge of the skeleton without an arrow is undirected. -/
structure Result (n : Nat) where
  skeleton : Graph n
  arrows : List (Fin n × Fin n)
  sepsets : Table n (Option (List (Fin n)))
  asked : List (Question n)

def learn (algorithm : Algorithm) (test : Test n) (K : Knowledge n := {}) : Result n :=
  let s := search algorithm test K
  { skeleton := s.graph, arrows := Meek.orient s.graph s.inSepset K,
    sepsets := s.sepsets, asked := s.asked.reverse }

/-- The result has the skeleton of `G`, and just the arrows that all equivalent DAGs share. -/
def Result.IsCpdagOf (result : Result n) (G : Dag n) : Prop :=
  (∀ a b, result.skeleton a b = true ↔ Adjacent G a b) ∧
    ∀ a b, (a, b) ∈ result.arrows ↔ Compelled G a b

/-- The same for the equivalent DAGs that fit the knowledge. -/
def Result.IsRightUnder (result : Result n) (G : Dag n) (K : Knowledge n) : Prop :=
  (∀ a b, result.skeleton a b = true ↔ Adjacent G a b) ∧
    ∀ a b, (a, b) ∈ result.arrows ↔ Shared G K a b

/-- The number of tests that the algorithm runs under the oracle of `G`. -/
def tests (algorithm : Algorithm) (G : Dag n) (K : Knowledge n := {}) : Nat :=
  (learn algorithm (oracle G) K).asked.length

/-- The pair and the conditioning set, each in ascending order. -/
def Question.sorted (q : Question n) : List (Fin n) × List (Fin n) :=
  (nodesWhere (· ∈ [q.x, q.y]), nodesWhere (· ∈ q.given))

/-- The number of tests when a question counts once, however often and from whichever end it is
asked. -/
def distinctTests (algorithm : Algorithm) (G : Dag n) : Nat :=
  ((learn algorithm (oracle G)).asked.map (·.sorted)).eraseDups.length

end PitRef
