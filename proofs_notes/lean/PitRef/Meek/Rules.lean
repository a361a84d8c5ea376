import PitRef.Knowledge

/-! # The orientation phase: known arrows and colliders, then Meek's rules

An executable model that visits the edges in the same order as `pit_ref`. The order matters only
when the skeleton or the separating sets are wrong.
-/

namespace PitRef.Meek

/-- The oriented edges, newest first. `(a, b)` stands for `a → b`. -/
abbrev Arrows (n : Nat) := List (Fin n × Fin n)

/-- `rule arrows a b` says that the edge `a – b` must be `a → b`. -/
abbrev Rule (n : Nat) := Arrows n → Fin n → Fin n → Bool

/-- Every ordered pair of nodes, in ascending order. -/
def allPairs (n : Nat) : List (Fin n × Fin n) :=
  (List.finRange n).flatMap fun a => (List.finRange n).map fun b => (a, b)

variable {n : Nat} (adj : Fin n → Fin n → Bool)

/-- `a – b` is in the skeleton and has no arrow yet. -/
def undirected (arrows : Arrows n) (a b : Fin n) : Bool :=
  adj a b && !arrows.contains (a, b) && !arrows.contains (b, a)

/-- Some `c → a` has `c` not adjacent to `b`, so `b → a` would make a new collider. -/
def rule1 (arrows : Arrows n) (a b : Fin n) : Bool :=
  (List.finRange n).any fun c => arrows.contains (c, a) && !adj c b

/-- Some `a → c → b` exists, so `b → a` would close a cycle. -/
def rule2 (arrows : Arrows n) (a b : Fin n) : Bool :=
  (List.finRange n).any fun c => arrows.contains (a, c) && arrows.contains (c, b)

/-- `a – c → b` and `a – d → b` for two non-adjacent nodes, so `b → a` would force `c → a ← d`. -/
def rule3 (arrows : Arrows n) (a b : Fin n) : Bool :=
  let between := (List.finRange n).filter fun c =>
    undirected adj arrows a c && arrows.contains (c, b)
  between.any fun c => between.any fun d => c != d && !adj c d

/-- `d → c → b` with both adjacent to `a` and `d` not to `b`, so `b → a` would force
`d → a ← b`. -/
def rule4 (arrows : Arrows n) (a b : Fin n) : Bool :=
  (List.finRange n).any fun c => adj a c && arrows.contains (c, b) &&
    (List.finRange n).any fun d => adj a d && arrows.contains (d, c) && !adj d b

def threeRules (arrows : Arrows n) (a b : Fin n) : Bool :=
  rule1 adj arrows a b || rule2 arrows a b || rule3 adj arrows a b

def fourRules (arrows : Arrows n) (a b : Fin n) : Bool :=
  threeRules adj arrows a b || rule4 adj arrows a b

/-- Take the candidates in turn, and orient at once each that is still undirected and `wanted`. -/
def sweep (wanted : Rule n) : List (Fin n × Fin n) → Arrows n → Arrows n
  | [], arrows => arrows
  | (a, b) :: rest, arrows =>
    if undirected adj arrows a b && wanted arrows a b then sweep wanted rest ((a, b) :: arrows)
    else sweep wanted rest arrows

/-- `x → z` and `y → z` for each unshielded `x – z – y` whose `z` is outside Sepset(x, y). -/
def colliderArrows (inSepset : Fin n → Fin n → Fin n → Bool) : List (Fin n × Fin n) :=
  (List.finRange n).flatMap fun z => (allPairs n).flatMap fun (x, y) =>
    if x < y && adj x z && adj y z && !adj x y && !inSepset x y z then [(x, z), (y, z)] else []

/-- The arrows that are possible while their reverse is not. -/
def knownArrows (K : Knowledge n) : List (Fin n × Fin n) :=
  (allPairs n).filter fun (a, b) => K.possible a b && !K.possible b a

/-- Draw the known arrows, then those of the colliders. Where two conflict, the first one stays. -/
def orientColliders (inSepset : Fin n → Fin n → Fin n → Bool) (K : Knowledge n) : Arrows n :=
  sweep adj (fun _ _ _ => true) (knownArrows K ++ colliderArrows adj inSepset) []

/-- Sweep the rules over all pairs until nothing changes, at most `passes` times. -/
def applyRules (rules : Rule n) : (passes : Nat) → Arrows n → Arrows n
  | 0, arrows => arrows
  | passes + 1, arrows =>
    let next := sweep adj rules (allPairs n) arrows
    if next.length = arrows.length then arrows else applyRules rules passes next

/-- The limit on passes never cuts the work short: see `close_closed`. -/
def close (rules : Rule n) (arrows : Arrows n) : Arrows n :=
  applyRules adj rules (allPairs n).length arrows

/-- The arrows that rules 1-3 put on the skeleton `adj`. `inSepset x y z` says that `z` is in
Sepset(x, y), and is read only for `x < y`. -/
def orientWithoutRule4 (inSepset : Fin n → Fin n → Fin n → Bool) (K : Knowledge n := {}) :
    Arrows n :=
  close adj (threeRules adj) (orientColliders adj inSepset K)

/-- Rule 4 joins in last, and only if the knowledge rules some arrow out. -/
def orient (inSepset : Fin n → Fin n → Fin n → Bool) (K : Knowledge n) : Arrows n :=
  let arrows := orientWithoutRule4 adj inSepset K
  if (allPairs n).all K.possible.uncurry then arrows else close adj (fourRules adj) arrows

/-- `adj` is the skeleton of `G`, and `inSepset` tells its colliders from its other unshielded
triples. -/
structure Reveals (G : Dag n) (adj : Fin n → Fin n → Bool)
    (inSepset : Fin n → Fin n → Fin n → Bool) : Prop where
  skeleton : ∀ a b, adj a b = true ↔ Adjacent G a b
  sepsets : ∀ x y z, x < y → Adjacent G x z → Adjacent G y z → ¬ Adjacent G x y →
    (inSepset x y z = false ↔ Immorality G x z y)

/-- No rule applies to any edge that is still undirected. -/
def Closed (rules : Rule n) (arrows : Arrows n) : Prop :=
  ∀ a b, undirected adj arrows a b = true → rules arrows a b = false

end PitRef.Meek
