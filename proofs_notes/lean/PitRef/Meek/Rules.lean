/-! # The orientation phase: colliders, then Meek's rules

An executable model that visits the edges in the same order as `pit_ref`. The order matters only
when the skeleton or the separating sets are wrong.
-/

namespace PitRef.Meek

/-- The oriented edges, newest first. `(a, b)` stands for `a → b`. -/
abbrev Arrows (n : Nat) := List (Fin n × Fin n)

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

/-- One of Meek's rules 1-3 asks for `a → b`. -/
def someRule (arrows : Arrows n) (a b : Fin n) : Bool :=
  rule1 adj arrows a b || rule2 arrows a b || rule3 adj arrows a b

/-- Take the candidates in turn, and orient at once each that is still undirected and `wanted`. -/
def sweep (wanted : Arrows n → Fin n → Fin n → Bool) : List (Fin n × Fin n) → Arrows n → Arrows n
  | [], arrows => arrows
  | (a, b) :: rest, arrows =>
    if undirected adj arrows a b && wanted arrows a b then sweep wanted rest ((a, b) :: arrows)
    else sweep wanted rest arrows

/-- `x → z` and `y → z` for each unshielded `x – z – y` whose `z` is outside Sepset(x, y). -/
def colliderArrows (inSepset : Fin n → Fin n → Fin n → Bool) : List (Fin n × Fin n) :=
  (List.finRange n).flatMap fun z => (allPairs n).flatMap fun (x, y) =>
    if x < y && adj x z && adj y z && !adj x y && !inSepset x y z then [(x, z), (y, z)] else []

/-- Draw the collider arrows. Where two of them conflict, the first one stays. -/
def orientColliders (inSepset : Fin n → Fin n → Fin n → Bool) : Arrows n :=
  sweep adj (fun _ _ _ => true) (colliderArrows adj inSepset) []

/-- Sweep the rules over all pairs until nothing changes, at most `passes` times. -/
def applyRules : (passes : Nat) → Arrows n → Arrows n
  | 0, arrows => arrows
  | passes + 1, arrows =>
    let next := sweep adj (someRule adj) (allPairs n) arrows
    if next.length = arrows.length then arrows else applyRules passes next

/-- The arrows put on the skeleton `adj`. `inSepset x y z` says that `z` is in Sepset(x, y), and is
read only for `x < y`. The limit on passes never cuts the work short: see `orient_closed`. -/
def orient (inSepset : Fin n → Fin n → Fin n → Bool) : Arrows n :=
  applyRules adj (allPairs n).length (orientColliders adj inSepset)

/-- No rule applies to any edge that is still undirected. -/
def Closed (arrows : Arrows n) : Prop :=
  ∀ a b, undirected adj arrows a b = true → someRule adj arrows a b = false

end PitRef.Meek
