import PitRef.Model.Learn
import PitRef.Search.Skeleton

/-! # Table 1: how many questions PC and PIT ask when no pair has many candidates -/

namespace PitRef

open List

variable {n m k top : Nat} {G : Dag n} {g : Graph n} {algorithm : Algorithm} {s : State n}
  {x y : Fin n}

theorem length_subsets {α : Type} (size : Nat) (l : List α) :
    (subsets size l).length = choose l.length size := by
  fun_induction subsets size l <;> simp_all [choose]

theorem choose_eq_zero (few : k < m) : choose k m = 0 := by
  fun_induction choose k m <;> omega

theorem choose_mono (le : k ≤ n) : choose k m ≤ choose n m := by
  induction le with
  | refl => exact Nat.le_refl _
  | step _ ih => cases m <;> simp only [choose] at * <;> omega

theorem choose_le_pow (k m : Nat) : choose k m ≤ k ^ m := by
  fun_induction choose k m with
  | case1 | case2 => simp
  | case3 k m smaller larger =>
    calc _ ≤ k ^ m * (k + 1) := by rw [Nat.mul_succ, ← Nat.pow_succ]; grind
      _ ≤ _ := Nat.mul_le_mul_right _ (Nat.pow_le_pow_left (Nat.le_succ k) m)

theorem sum_choose_le_pow (k top : Nat) :
    ((range (top + 1)).map (choose k)).sum ≤ (k + 1) ^ top := by
  induction top with
  | zero => simp [choose]
  | succ top ih =>
    have := Nat.le_trans (choose_le_pow k (top + 1))
      (Nat.mul_le_mul_right k (Nat.pow_le_pow_left (Nat.le_succ k) top))
    rw [range_succ, map_append, sum_append, Nat.pow_succ, Nat.mul_succ]
    simp only [map_cons, map_nil, sum_cons, sum_nil, Nat.succ_eq_add_one] at this ⊢; omega

theorem questionsUpTo_le_pow (n top : Nat) : questionsUpTo n top ≤ n ^ (top + 2) := by
  rcases Nat.eq_zero_or_pos n with rfl | _
  · simp [questionsUpTo]
  rw [Nat.add_comm, Nat.pow_add, Nat.pow_two]
  exact Nat.mul_le_mul (Nat.mul_le_mul_left n (Nat.sub_le n 1))
    (Nat.le_trans (sum_choose_le_pow _ top) (Nat.pow_le_pow_left (by omega) top))

theorem length_otherNeighbours_le (ne : x ≠ y) : (otherNeighbours s.graph x y).length ≤ n - 2 := by
  have all := length_nodesWhere_without (p := (· != x)) (v := y) (by simpa using ne.symm)
  have : otherNeighbours s.graph x y <+ nodesWhere fun z => z != x && z != y :=
    nodesWhere_sublist (by grind [State.graph])
  have := this.length_le
  rw [length_nodesWhere_ne] at all; omega

theorem length_otherNeighbours_le_degree :
    (otherNeighbours (Adjacent G · ·) x y).length ≤ degree G x :=
  countP_eq_length_filter ▸ countP_mono_left (by grind)

theorem tests_eq : tests algorithm G = (search algorithm (oracle G)).asked.length := length_reverse

/-- A level asks at most `cost` questions for each ordered pair if no search proposes more. -/
theorem length_asked_searchLevel {cost : Nat} (sound : Sound G s)
    (cheap : ∀ t x y earlier, Sound G t → (∀ a b, t.graph a b = true → s.graph a b = true) →
      s.graph x y = true → ((candidates algorithm t.graph x y earlier).sets m).length ≤ cost) :
    (searchLevel algorithm (oracle G) {} m s).asked.length ≤
      s.asked.length + n * (n - 1) * cost := by
  have asked {α : Type} (l : List α) (yes : α → Bool) :
      (l.takeWhile (!yes ·) ++ (l.find? yes).toList).length ≤ l.length := by
    induction l with
    | nil => simp
    | cons a l ih => cases h : yes a <;> simp_all
  rw [← length_orderedPairs, ← length_reverse (as := orderedPairs n)]
  refine (searchLevel_induction (fun done t => Sound G t ∧
    (∀ a b, t.graph a b = true → s.graph a b = true) ∧
    t.asked.length ≤ s.asked.length + done.length * cost) ⟨sound, by simp⟩ ?_).2.2
  rintro done t x y ⟨still, le, count⟩
  refine ⟨sound.visit still, fun _ _ edge => le _ _ (visit_shrinks edge), ?_⟩
  rw [length_cons, Nat.succ_mul, visit]
  split
  next edge =>
    have : (proposed algorithm {} m (algorithm.view s t) t x y).length ≤ cost := by
      rcases view_cases algorithm s t with h | h <;> rw [h, proposed_nothing]
      · exact cheap s x y _ sound (fun _ _ => id) (le _ _ edge)
      · exact cheap t x y _ still le (le _ _ edge)
    have := Nat.le_trans (asked _ (oracle G x y)) this
    simp only [searchPair, length_append, length_map, length_reverse] at this ⊢; omega
  next => omega

/-- The candidates of PC or of PIT, stable or not. -/
def plainPool (algorithm : Algorithm) (g : Graph n) (x y : Fin n) : List (Fin n) :=
  (candidates algorithm g x y []).pool

theorem sets_of_plain (plain : ¬ algorithm.Blocks) (earlier : List (Fin n)) :
    (candidates algorithm g x y earlier).sets m = subsets m (plainPool algorithm g x y) := by
  cases algorithm <;> simp [Algorithm.Blocks] at plain <;> exact Candidates.sets_plain

theorem plainPool_between (plain : ¬ algorithm.Blocks) :
    pathNeighbours g x y <+ plainPool algorithm g x y ∧
      plainPool algorithm g x y <+ otherNeighbours g x y := by
  cases algorithm <;> simp [Algorithm.Blocks] at plain <;>
    simp [plainPool, candidates, pathNeighbours_sublist]

/-- Level `top` leaves the true skeleton, where no pair has candidates enough for a later level. -/
theorem tests_le_questionsUpTo (plain : ¬ algorithm.Blocks)
    (few : ∀ x y, x ≠ y → (plainPool algorithm (Adjacent G · ·) x y).length ≤ top) :
    tests algorithm G ≤ questionsUpTo n top := by
  rw [tests_eq]
  let spent (m : Nat) := ((range m).map (choose (n - 2))).sum
  have spent_succ (m) : spent (m + 1) = spent m + choose (n - 2) m := by simp [spent, range_succ]
  obtain ⟨m, ⟨-, count⟩, -⟩ := search_induction (algorithm := algorithm) (test := oracle G)
    (K := {})
    (fun m s => Progress algorithm G m s ∧ s.asked.length ≤ n * (n - 1) * spent (min m (top + 1)))
    ⟨progress_start, Nat.zero_le _⟩ fun m s ⟨progress, count⟩ => by
      refine ⟨progress.searchLevel (absurd · (by grind)) fits_nothing, ?_⟩
      by_cases early : m ≤ top
      · rw [Nat.min_eq_left (by omega)] at count ⊢
        rw [spent_succ, Nat.mul_add]
        refine Nat.le_trans (length_asked_searchLevel progress.1 ?_) (Nat.add_le_add_right count _)
        intro t x y earlier _ _ edge
        rw [sets_of_plain plain, length_subsets]
        exact choose_mono (Nat.le_trans (plainPool_between plain).2.length_le
          (length_otherNeighbours_le (graph_ne edge)))
      · rw [Nat.min_eq_right (by omega)] at count ⊢
        refine Nat.le_trans (length_asked_searchLevel (cost := 0) progress.1 ?_) count
        intro t x y earlier sound le edge
        have real {a b} := progress.adjacent (x := a) (y := b) fun x y edge => by
          have parents := essentialParents_sublist (G := G) (g := (Adjacent G · ·)) (x := x)
            (y := y) (by simp [Covers])
          have := (parents.trans (plainPool_between plain).1).length_le
          have := few x y (graph_ne edge); omega
        have skeleton : t.graph = fun a b => decide (Adjacent G a b) := by
          ext a b; have := sound.covers a b; grind
        have := few x y (graph_ne edge)
        rw [sets_of_plain plain, length_subsets, skeleton, choose_eq_zero (by omega)]
        exact Nat.le_refl _
  have grows {a b} (le : a ≤ b) : spent a ≤ spent b := by induction le <;> grind
  exact Nat.le_trans count (Nat.mul_le_mul_left _ (grows (Nat.min_le_right ..)))

end PitRef
