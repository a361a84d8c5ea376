import PitRef.Model.Learn

/-! # The model as a program, for the differential test

`model ALGORITHM` reads one DAG a line: its nodes in a topological order, a bar, and its edges,
as in `0 2 1 | 0>1 2>1`. Knowledge may follow after two more bars, the forbidden arrows and then
the required ones, as in `0 1 2 | 0>1 1>2 | 2>0 | 0>1`. For each line it prints one of JSON. The
oracle, the search and the orientation are the very definitions that the theorems are about.
-/

open PitRef

def algorithms : List (String × Algorithm) :=
  [("pc", .pc), ("pc-stable", .pcStable), ("pit", .pit), ("pit-stable", .pitStable),
   ("bpit", .bpit), ("opt-bpit", .optBpit),
   ("bpit-printed", .bpitPrinted), ("opt-bpit-printed", .optBpitPrinted)]

def words (text : String) : List String :=
  (text.splitOn " ").filter (· != "")

def parseNode (n : Nat) (word : String) : Option (Fin n) := do
  let v ← word.toNat?
  if inRange : v < n then some ⟨v, inRange⟩ else none

def parseEdge (n : Nat) (word : String) : Option (Fin n × Fin n) := do
  let [a, b] := word.splitOn ">" | none
  return (← parseNode n a, ← parseNode n b)

def parseEdges (n : Nat) (words : List String) : Option (Table n Bool) := do
  let edges ← words.mapM (parseEdge n)
  return edges.foldl (fun table (a, b) => table.set a b true) (Table.filled false)

def parseKnowledge (n : Nat) : List (List String) → Option (Knowledge n)
  | [] => some {}
  | [forbidden, required] => return ⟨(← parseEdges n forbidden).get, (← parseEdges n required).get⟩
  | _ => none

def parseCase (line : String) : Option ((n : Nat) × Dag n × Knowledge n) := do
  let nodes :: arrows :: knowledge := (line.splitOn "|").map words | none
  let n := nodes.length
  let order ← nodes.mapM (parseNode n)
  let table ← parseEdges n arrows
  if sorted : ∀ a b, table.get a b = true → order.idxOf a < order.idxOf b then
    return ⟨n, ⟨table.get, order.idxOf, sorted⟩, ← parseKnowledge n knowledge⟩
  else none

def report {n : Nat} (result : Result n) : String :=
  let pairs := (orderedPairs n).filter fun (a, b) => a < b
  let asked := result.asked.map fun q => s!"[{q.x}, {q.y}, {q.given}]"
  let sepsets := pairs.filterMap fun (a, b) => (result.sepsets.get a b).map (s!"[{a}, {b}, {·}]")
  let edges (list : List (Fin n × Fin n)) := list.map fun (a, b) => [a, b]
  s!"\{\"asked\": {asked}, \"sepsets\": {sepsets}, \"arrows\": {edges result.arrows}, \
    \"skeleton\": {edges (pairs.filter result.skeleton.uncurry)}}"

def main (arguments : List String) : IO Unit := do
  let some algorithm := algorithms.lookup (" ".intercalate arguments)
    | throw (.userError s!"name one algorithm of {algorithms.map (·.1)}")
  for line in ← (← IO.getStdin).lines do
    let some ⟨_, G, K⟩ := parseCase line
      | throw (.userError s!"expected nodes in a topological order | edges, \
        then | forbidden | required or nothing: {line}")
    IO.println (report (learn algorithm (oracle G) K))
