import PitRef.Knowledge
import PitRef.Model.Candidates
import PitRef.Model.Oracle

/-! # The search loop that all the algorithms share -/

namespace PitRef

variable {n : Nat} {α : Type}

/-- One value for each ordered pair of nodes. -/
structure Table (n : Nat) (α : Type) where
  rows : Vector (Vector α n) n

def Table.filled (value : α) : Table n α :=
  ⟨.replicate n (.replicate n value)⟩

@[inline] def Table.get (table : Table n α) (x y : Fin n) : α :=
  table.rows[x][y]

def Table.set (table : Table n α) (x y : Fin n) (value : α) : Table n α :=
  ⟨table.rows.set x (table.rows[x].set y value)⟩

/-- One evaluation of line 8: is `x ⟂ y | given`? -/
structure Question (n : Nat) where
  (x y : Fin n)
  given : List (Fin n)

structure State (n : Nat) where
  /-- `Sepset(X, Y)` for each removed edge. -/
  sepsets : Table n (Option (List (Fin n))) := .filled none
  /-- `W̄` for each ordered pair. Only the two forms of Opt-BPIT keep it. -/
  earlier : Table n (List (Fin n)) := .filled []
  /-- Every question so far, newest first. -/
  asked : List (Question n) := []

/-- The current graph: an edge is present until its pair has a separating set. -/
@[inline] def State.graph (s : State n) : Graph n := fun x y =>
  x != y && (s.sepsets.get x y).isNone

/-- The graph that the rule reads: for a stable algorithm, the one at the start of the level. -/
@[inline] def Algorithm.view (algorithm : Algorithm) (frozen live : State n) : Graph n :=
  match algorithm with
  | .pcStable | .pitStable => frozen.graph
  | _ => live.graph

/-- Line 7 under the knowledge. The ends of a required arrow are not searched, and only the
possible parents of `x` stay candidates. -/
def proposed (algorithm : Algorithm) (K : Knowledge n) (m : Nat) (view : Graph n) (s : State n)
    (x y : Fin n) : List (List (Fin n)) :=
  if K.required x y || K.required y x then [] else
    let c := candidates algorithm view x y (s.earlier.get x y)
    { c with pool := c.pool.filter (K.possible · x) }.sets m

/-- Lines 7-10: ask each proposed set in turn, and remove the edge at the first yes. -/
def searchPair (algorithm : Algorithm) (test : Test n) (K : Knowledge n) (m : Nat) (view : Graph n)
    (s : State n) (x y : Fin n) : State n :=
  let sets := proposed algorithm K m view s x y
  let found := sets.find? (test x y)
  { sepsets := if found.isSome then (s.sepsets.set x y found).set y x found else s.sepsets
    earlier := if algorithm.Remembers then s.earlier.set x y (triggers view x y) else s.earlier
    asked := (sets.takeWhile (!test x y ·) ++ found.toList).reverse.map (⟨x, y, ·⟩) ++ s.asked }

/-- Every ordered pair of distinct nodes, in lexicographic order. -/
def orderedPairs (n : Nat) : List (Fin n × Fin n) :=
  (List.finRange n).flatMap fun x => (nodesWhere (· != x)).map (x, ·)

/-- Line 6: a pair is searched only if its edge is still there. -/
def visit (algorithm : Algorithm) (test : Test n) (K : Knowledge n) (m : Nat) (frozen s : State n)
    (pair : Fin n × Fin n) : State n :=
  if s.graph pair.1 pair.2 then
    searchPair algorithm test K m (algorithm.view frozen s) s pair.1 pair.2
  else s

/-- Lines 5-10: one level. -/
def searchLevel (algorithm : Algorithm) (test : Test n) (K : Knowledge n) (m : Nat) (s : State n) :
    State n :=
  (orderedPairs n).foldl (visit algorithm test K m s) s

/-- Line 4: the maximum degree is greater than `m`. -/
def degreeExceeds (g : Graph n) (m : Nat) : Bool :=
  (List.finRange n).any fun x => m < (nodesWhere (g x)).length

/-- Lines 4-11, from level `m`. No degree exceeds `n`, so `n` levels of fuel never run out. -/
def searchFrom (algorithm : Algorithm) (test : Test n) (K : Knowledge n) :
    (fuel m : Nat) → State n → State n
  | 0, _, s => s
  | fuel + 1, m, s =>
    if degreeExceeds s.graph m then
      searchFrom algorithm test K fuel (m + 1) (searchLevel algorithm test K m s)
    else s

/-- Lines 1-11: the search for the skeleton, from the complete graph. -/
def search (algorithm : Algorithm) (test : Test n) (K : Knowledge n := {}) : State n :=
  searchFrom algorithm test K n 0 {}

/-- Whether `z ∈ Sepset(x, y)`. -/
def State.inSepset (s : State n) (x y z : Fin n) : Bool :=
  (s.sepsets.get x y).any (z ∈ ·)

end PitRef
