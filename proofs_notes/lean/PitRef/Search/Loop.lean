import PitRef.Model.Search
import PitRef.Search.Sets

/-! # How the loop changes its state, whatever the test answers -/

namespace PitRef

variable {n m : Nat} {α : Type} {algorithm : Algorithm} {test : Test n} {view : Graph n}
  {frozen s : State n} {a b x y : Fin n} {pair : Fin n × Fin n} {K : Knowledge n}

@[simp] theorem Table.get_filled {value : α} : (filled value).get x y = value := by
  simp [filled, get]

theorem Table.get_set {table : Table n α} {value : α} :
    (table.set x y value).get a b = if a = x ∧ b = y then value else table.get a b := by
  simp only [get, set, Fin.getElem_fin, Vector.getElem_set]
  grind

theorem graph_ne (edge : s.graph x y = true) : x ≠ y := by grind [State.graph]

theorem mem_orderedPairs : (x, y) ∈ orderedPairs n ↔ x ≠ y := by
  simp [orderedPairs]; grind

theorem length_orderedPairs : (orderedPairs n).length = n * (n - 1) := by
  simp [orderedPairs, length_nodesWhere_ne, List.map_const']

theorem view_cases (algorithm : Algorithm) (frozen s : State n) :
    algorithm.view frozen s = frozen.graph ∨ algorithm.view frozen s = s.graph := by
  cases algorithm <;> simp [Algorithm.view]

@[simp] theorem proposed_nothing : proposed algorithm {} m view s x y =
    (candidates algorithm view x y (s.earlier.get x y)).sets m := by
  simp [proposed, Knowledge.possible, List.filter_eq_self.2]

theorem searchPair_sepsets : (searchPair algorithm test K m view s x y).sepsets.get a b =
    if a = x ∧ b = y ∨ a = y ∧ b = x
    then ((proposed algorithm K m view s x y).find? (test x y)).or (s.sepsets.get a b)
    else s.sepsets.get a b := by
  simp only [searchPair]
  cases List.find? _ _ <;> simp [Table.get_set]
  grind

theorem searchPair_earlier : (searchPair algorithm test K m view s x y).earlier.get a b =
    if a = x ∧ b = y ∧ algorithm.Remembers then triggers view x y else s.earlier.get a b := by
  grind [searchPair, Table.get_set]

/-- An edge outlives its search only if the test refuses every set. -/
theorem refused_of_survives (edge : (searchPair algorithm test K m view s x y).graph x y = true) :
    ∀ Z ∈ proposed algorithm K m view s x y, test x y Z = false := by
  simp [State.graph, searchPair_sepsets] at edge
  exact edge.2.1

theorem visit_shrinks (edge : (visit algorithm test K m frozen s pair).graph a b = true) :
    s.graph a b = true := by
  unfold visit at edge
  split at edge
  · simp only [State.graph, searchPair_sepsets] at edge ⊢
    split at edge <;> simp_all
  · exact edge

theorem searchLevel_shrinks :
    (searchLevel algorithm test K m s).graph a b = true → s.graph a b = true :=
  List.foldlRecOn (motive := fun t : State n => t.graph a b = true → s.graph a b = true) _ _ id
    fun _ ih _ _ edge => ih (visit_shrinks edge)

/-- Induction over one level, with the pairs that have had their turn. -/
theorem searchLevel_induction (motive : List (Fin n × Fin n) → State n → Prop) (start : motive [] s)
    (step : ∀ done t x y, motive done t →
      motive ((x, y) :: done) (visit algorithm test K m s t (x, y))) :
    motive (orderedPairs n).reverse (searchLevel algorithm test K m s) := by
  rw [searchLevel, List.foldl_eq_foldr_reverse]
  induction (orderedPairs n).reverse with
  | nil => exact start
  | cons pair done ih => exact step _ _ _ _ ih

theorem degreeExceeds_false (enough : n ≤ m) : degreeExceeds view m = false :=
  List.any_eq_false.2 fun x _ => by simpa using Nat.le_trans length_nodesWhere_le enough

theorem searchFrom_more_fuel {fuel : Nat} (enough : n ≤ fuel + m) (extra : Nat) :
    searchFrom algorithm test K (extra + fuel) m s = searchFrom algorithm test K fuel m s := by
  induction fuel generalizing m s with
  | zero => cases extra <;> simp [searchFrom, degreeExceeds_false (show n ≤ m by omega)]
  | succ fuel ih => rw [← Nat.add_assoc, searchFrom, searchFrom, ih (by omega)]

/-- Induction over the levels, up to the one at which the paper's rule stops the search. -/
theorem search_induction (motive : Nat → State n → Prop) (start : motive 0 {})
    (step : ∀ m s, motive m s → motive (m + 1) (searchLevel algorithm test K m s)) :
    ∃ m, motive m (search algorithm test K) ∧
      degreeExceeds (search algorithm test K).graph m = false := by
  suffices ∀ fuel m s, n ≤ fuel + m → motive m s →
      ∃ k, motive k (searchFrom algorithm test K fuel m s) ∧
        degreeExceeds (searchFrom algorithm test K fuel m s).graph k = false from
    this n 0 _ (by omega) start
  intro fuel m s enough holds
  fun_induction searchFrom algorithm test K fuel m s with
  | case1 m s => exact ⟨m, holds, degreeExceeds_false (by omega)⟩
  | case2 fuel m s _ ih => exact ih (by omega) (step m s holds)
  | case3 fuel m s stop => exact ⟨m, holds, by simpa using stop⟩

end PitRef
