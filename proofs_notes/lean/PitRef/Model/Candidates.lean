import PitRef.Model.Reachable

/-! # Line 7 of each algorithm: the conditioning sets proposed for a pair -/

namespace PitRef

variable {n : Nat}

/-- An undirected graph: `g a b` says that the edge `a - b` is present. -/
abbrev Graph (n : Nat) := Fin n → Fin n → Bool

/-- The nodes that satisfy `p`, in ascending order. -/
@[inline] def nodesWhere (p : Fin n → Bool) : List (Fin n) :=
  (List.finRange n).filter p

/-- `Adj(X) ∖ {Y}`: the candidates of PC. -/
def otherNeighbours (g : Graph n) (x y : Fin n) : List (Fin n) :=
  nodesWhere fun z => g x z && z != y

/-- `P`, the candidates of PIT: those of PC that `y` reaches without passing `x`. -/
def pathNeighbours (g : Graph n) (x y : Fin n) : List (Fin n) :=
  let reached := reachable g (nodesWhere (· != x)) (· == y)
  (otherNeighbours g x y).filter (· ∈ reached)

/-- `W`, Algorithm 4, lines 2-3: what the common neighbours reach without passing `x` or `y`. -/
def triggers (g : Graph n) (x y : Fin n) : List (Fin n) :=
  reachable g (nodesWhere fun v => v != x && v != y) fun z => g x z && g y z

/-- `B`, Algorithm 4, lines 4-8, which run once, after `W` is complete. -/
@[inline] def blockers (g : Graph n) (x y : Fin n) : List (Fin n) :=
  let W := triggers g x y
  let C := nodesWhere fun v => v != x && v != y && v ∉ W
  let R := reachable g (nodesWhere fun v => v ∉ W && !(g x v && v != y)) (· == y)
  let entries := C.filter fun z => g x z && C.any fun v => g z v && v ∈ R
  C.filter fun v => entries.any fun z => v == z || g z v

inductive Algorithm
  | pc | pcStable | pit | pitStable | bpit | optBpit | bpitPrinted | optBpitPrinted
  deriving DecidableEq

/-- Algorithms 2 and 5 with the size window as the paper prints it. -/
abbrev Algorithm.Printed (algorithm : Algorithm) : Prop :=
  algorithm = .bpitPrinted ∨ algorithm = .optBpitPrinted

/-- The two forms of Opt-BPIT, which remember `W` from one search of a pair to the next. -/
abbrev Algorithm.Remembers (algorithm : Algorithm) : Prop :=
  algorithm = .optBpit ∨ algorithm = .optBpitPrinted

/-- The four forms of BPIT. -/
abbrev Algorithm.Blocks (algorithm : Algorithm) : Prop :=
  algorithm = .bpit ∨ algorithm = .optBpit ∨ algorithm.Printed

/-- At level `m`, ask `always ∪ U` for each `U ⊆ pool` of size `m - credit` to `m`. -/
structure Candidates (n : Nat) where
  always : List (Fin n) := []
  pool : List (Fin n)
  credit : Nat := 0

/-- The rule of each algorithm. `earlier` is `W̄`, the `W` of the pair's previous search. -/
def candidates (algorithm : Algorithm) (g : Graph n) (x y : Fin n) (earlier : List (Fin n)) :
    Candidates n :=
  let N := otherNeighbours g x y
  match algorithm with
  | .pc | .pcStable => { pool := N }
  | .pit | .pitStable => { pool := pathNeighbours g x y }
  | _ =>
    let W := triggers g x y
    let B := blockers g x y
    let credit := match algorithm with
      | .bpitPrinted => N.countP (· ∈ B)
      | .optBpitPrinted => N.countP fun v => v ∈ B && v ∈ earlier
      | .optBpit => (pathNeighbours g x y).countP fun v => v ∉ W && v ∈ earlier
      | _ => (pathNeighbours g x y).countP (· ∉ W)
    { always := B, pool := N.filter (· ∈ W), credit }

/-- The sublists of a given length, in lexicographic order. -/
def subsets {α : Type} : Nat → List α → List (List α)
  | 0, _ => [[]]
  | _ + 1, [] => []
  | size + 1, a :: rest => (subsets size rest).map (a :: ·) ++ subsets (size + 1) rest

/-- The conditioning sets of level `m`, by size and then lexicographically. -/
def Candidates.sets (c : Candidates n) (m : Nat) : List (List (Fin n)) :=
  (List.range' (m - c.credit) (min m c.credit + 1)).flatMap fun size =>
    (subsets size c.pool).map (c.always ++ ·)

end PitRef
