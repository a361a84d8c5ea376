import PitRef.Model.Learn
import PitRef.Search.Skeleton

/-! # Proposition 1: PIT asks a subsequence of PC's questions

The two run in step. When PC finds a separating set at level `m`, no smaller one exists among the
neighbours, so every member lies on a path to `y` and PIT proposes the same set.
-/

namespace PitRef

open List

variable {n m : Nat} {G : Dag n} {g : Graph n} {algorithm wide narrow : Algorithm} {s t : State n}
  {x y : Fin n}

/-- No edge that is left can be cut by fewer than `m` neighbours. -/
def Exhausted (G : Dag n) (m : Nat) (g : Graph n) (x y : Fin n) : Prop :=
  g x y = true → ∀ U, U <+ otherNeighbours g x y → U.length < m → ¬ DSeparated G x y (· ∈ U)

theorem Exhausted.subgraph {h : Graph n} (exhausted : Exhausted G m h x y)
    (le : ∀ a b, g a b = true → h a b = true) : Exhausted G m g x y :=
  fun edge U sub => exhausted (le _ _ edge) U (sub.trans (otherNeighbours_sublist le))

/-- `wide` is PC and `narrow` is PIT, both stable or both not. -/
def Counterparts (wide narrow : Algorithm) : Prop :=
  wide = .pc ∧ narrow = .pit ∨ wide = .pcStable ∧ narrow = .pitStable

theorem Counterparts.proposed_pc (h : Counterparts wide narrow) :
    proposed wide {} m g s x y = subsets m (otherNeighbours g x y) := by
  rcases h with ⟨rfl, -⟩ | ⟨rfl, -⟩ <;> exact proposed_nothing.trans Candidates.sets_plain

theorem Counterparts.proposed_pit (h : Counterparts wide narrow) :
    proposed narrow {} m g s x y = subsets m (pathNeighbours g x y) := by
  rcases h with ⟨-, rfl⟩ | ⟨-, rfl⟩ <;> exact proposed_nothing.trans Candidates.sets_plain

theorem view_between {frozen : State n} (le : ∀ a b, s.graph a b = true → frozen.graph a b = true) :
    (∀ a b, s.graph a b = true → algorithm.view frozen s a b = true) ∧
      ∀ a b, algorithm.view frozen s a b = true → frozen.graph a b = true := by
  rcases view_cases algorithm frozen s with h | h <;> rw [h] <;> grind

theorem exhausted_searchLevel (h : Counterparts wide narrow) (before : Exhausted G m s.graph x y) :
    Exhausted G (m + 1) (searchLevel wide (oracle G) {} m s).graph x y := by
  intro edge
  refine (searchLevel_induction (fun done t => (∀ a b, t.graph a b = true → s.graph a b = true) ∧
    ((x, y) ∈ done → Exhausted G (m + 1) t.graph x y)) (by simp) ?_).2
    (by simpa [mem_orderedPairs] using graph_ne edge) edge
  rintro done t a b ⟨le, ih⟩
  refine ⟨fun _ _ edge => le _ _ (visit_shrinks edge), fun mem => ?_⟩
  rcases mem_cons.1 mem with ⟨⟨⟩⟩ | mem
  case inr => exact (ih mem).subgraph fun _ _ => visit_shrinks
  intro survives U sub small separated
  have edge := visit_shrinks survives
  have sub := sub.trans (otherNeighbours_sublist fun _ _ => visit_shrinks)
  have size := mt (before.subgraph le edge U sub) (not_not_intro separated)
  simp only [visit, edge, if_true] at survives
  have refused := refused_of_survives survives U (h.proposed_pc ▸
    mem_subsets.2 ⟨sub.trans (otherNeighbours_sublist (view_between le).1), by omega⟩)
  simp [oracle_iff.2 separated] at refused

/-- A smallest separating set of neighbours lies within PIT's candidates. -/
theorem smallest_within_paths {U : List (Fin n)} (covers : Covers g G) (edge : g x y = true)
    (exhausted : Exhausted G m g x y) (mem : U ∈ subsets m (otherNeighbours g x y))
    (separated : DSeparated G x y (· ∈ U)) : U.all (· ∈ pathNeighbours g x y) = true := by
  obtain ⟨sub, rfl⟩ := mem_subsets.1 mem
  have fewer : DSeparated G x y (· ∈ U.filter (· ∈ pathNeighbours g x y)) :=
    separated.restrict (by grind) fun v path mem => by
      simp [mem, mem_pathNeighbours_of_reaches covers (sub.subset mem) path]
  simpa using mt (exhausted edge _ (filter_sublist.trans sub)) (not_not_intro fewer)

/-- Skipping only sets that would be refused changes nothing but the number of refusals. -/
private theorem skip_refused {α : Type} {yes kept : α → Bool} {l : List α}
    (h : ∀ a ∈ l, yes a → kept a) : (l.filter kept).find? yes = l.find? yes ∧
      (l.filter kept).takeWhile (!yes ·) <+ l.takeWhile (!yes ·) := by
  induction l with
  | nil => simp
  | cons a l ih =>
    obtain ⟨found, refused⟩ := ih (by grind)
    have := h a (by simp)
    cases k : kept a <;> cases y : yes a <;> simp_all [-find?_filter]

/-- PIT, in state `t`, has PC's graph and separating sets and has asked no more. -/
def InStep (s t : State n) : Prop :=
  t.sepsets = s.sepsets ∧ t.asked <+ s.asked

theorem InStep.graph (h : InStep s t) : t.graph = s.graph := by unfold State.graph; rw [h.1]

theorem InStep.searchPair (h : Counterparts wide narrow) (inStep : InStep s t) (covers : Covers g G)
    (edge : g x y = true) (exhausted : Exhausted G m g x y) :
    InStep (searchPair wide (oracle G) {} m g s x y)
      (searchPair narrow (oracle G) {} m g t x y) := by
  have narrowed :
      pathNeighbours g x y = (otherNeighbours g x y).filter (· ∈ pathNeighbours g x y) :=
    filter_congr fun v mem => by simp only [pathNeighbours, mem_filter, mem]; simp
  obtain ⟨found, refused⟩ := skip_refused (yes := oracle G x y)
    fun U mem yes => smallest_within_paths covers edge exhausted mem (oracle_iff.1 yes)
  rw [← subsets_filter, ← narrowed] at found refused
  simp only [InStep, PitRef.searchPair, h.proposed_pc, h.proposed_pit, found, inStep.1, true_and]
  exact ((refused.append_right _).reverse.map _).append inStep.2

theorem InStep.searchLevel (h : Counterparts wide narrow) (inStep : InStep s t) (sound : Sound G s)
    (exhausted : ∀ x y, Exhausted G m s.graph x y) :
    InStep (searchLevel wide (oracle G) {} m s) (searchLevel narrow (oracle G) {} m t) := by
  refine (foldl_rel (r := fun s' t' => InStep s' t' ∧ Sound G s' ∧
    ∀ a b, s'.graph a b = true → s.graph a b = true) ⟨inStep, sound, fun _ _ => id⟩ ?_).1
  rintro ⟨x, y⟩ - s' t' ⟨still, sound', le⟩
  refine ⟨?_, sound.visit sound', fun _ _ edge => le _ _ (visit_shrinks edge)⟩
  have views : narrow.view t t' = wide.view s s' := by
    rcases h with ⟨rfl, rfl⟩ | ⟨rfl, rfl⟩ <;> simp [Algorithm.view, inStep.graph, still.graph]
  simp only [visit, still.graph, views]
  split
  next edge =>
    exact still.searchPair h (sound.view_covers sound') ((view_between le).1 _ _ edge)
      ((exhausted x y).subgraph (view_between le).2)
  next => exact still

theorem search_inStep (h : Counterparts wide narrow) (G : Dag n) :
    InStep (search wide (oracle G)) (search narrow (oracle G)) := by
  suffices ∀ fuel m s t, InStep s t → Sound G s → (∀ x y, Exhausted G m s.graph x y) →
      InStep (searchFrom wide (oracle G) {} fuel m s)
        (searchFrom narrow (oracle G) {} fuel m t) from
    this n 0 _ _ ⟨rfl, .refl _⟩ sound_start (by simp [Exhausted])
  intro fuel m s t inStep sound exhausted
  induction fuel generalizing m s t with
  | zero => exact inStep
  | succ fuel ih =>
    simp only [searchFrom, inStep.graph]
    split
    · exact ih _ _ _ (inStep.searchLevel h sound exhausted) sound.searchLevel
        fun x y => exhausted_searchLevel h (exhausted x y)
    · exact inStep

private theorem nodup_eraseDups {α : Type} [BEq α] [LawfulBEq α] :
    ∀ l : List α, l.eraseDups.Nodup
  | [] => by simp
  | a :: l => by simpa [eraseDups_cons] using nodup_eraseDups (l.filter (!· == a))
termination_by l => l.length
decreasing_by exact Nat.lt_succ_of_le (length_filter_le ..)

theorem Counterparts.distinctTests_le (h : Counterparts wide narrow) :
    distinctTests narrow G ≤ distinctTests wide G :=
  (nodup_eraseDups _).length_le_of_subset fun _ mem =>
    mem_eraseDups.2 (((search_inStep h G).2.reverse.map _).subset (mem_eraseDups.1 mem))

end PitRef
