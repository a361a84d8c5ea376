import PitRef.Search.Cpdag
import PitRef.Search.FewerTests
import PitRef.Search.Forests
import PitRef.Separation.Equivalence
import PitRef.Witnesses

/-! # What is proved, in the paper's numbering

The terms are defined in `Dag.lean`, `Definitions.lean`, `Knowledge.lean`, `Model/` and
`Meek/Rules.lean`. By the paper's Assumption 1, independence is d-separation in a DAG `G`, here on
any number `n` of nodes. A run that is given no knowledge has none.
-/

namespace PitRef

variable {n d s : Nat} {G H : Dag n} {algorithm : Algorithm} {x y z : Fin n} {t : List (Fin n)}
  {S Z : Fin n → Prop} {K : Knowledge n} {g : Graph n} {inSepset : Fin n → Fin n → Fin n → Bool}

/-! ## Definition 5 -/

/-- Separation by trails is separation by walks. -/
theorem dSeparated_iff_no_open_walk :
    DSeparated G x y Z ↔ ¬ Z x ∧ ¬ Z y ∧ ∀ into, ¬ OpenWalk G Z x y into :=
  dSeparated_iff_walks

theorem oracle_decides_dSeparation (given : List (Fin n)) :
    oracle G x y given = true ↔ DSeparated G x y (· ∈ given) :=
  oracle_iff

/-- Verma and Pearl: the P-maps of one distribution are the DAGs that share a skeleton and
immoralities. -/
theorem equivalent_iff_same_dSeparations :
    Equivalent G H ↔ ∀ x y Z, DSeparated G x y Z ↔ DSeparated H x y Z :=
  ⟨fun same _ _ _ => ⟨Equivalent.dSeparated (by grind [Equivalent]), same.dSeparated⟩,
    equivalent_of_same_dSeparations⟩

/-! ## Lemmas 1 and 2 -/

theorem nonadjacent_iff_some_set_separates (ne : x ≠ y) :
    ¬ Adjacent G x y ↔ ∃ Z, DSeparated G x y Z :=
  not_adjacent_iff_separable ne

theorem nonadjacent_iff_parents_separate (ne : x ≠ y) :
    ¬ Adjacent G x y ↔ DSeparated G x y (G.edge · x) ∨ DSeparated G y x (G.edge · y) :=
  not_adjacent_iff_of (separated := fun x y => DSeparated G x y (G.edge · x)) ne
    (fun _ _ h => h.not_adjacent)
    fun _ _ ne apart above => dSeparated_of_parents ne apart above (fun _ => id) fun _ h => h.1

/-- Section 3.1: Lemma 2 with only the essential parents. -/
theorem nonadjacent_iff_essential_parents_separate (ne : x ≠ y) : ¬ Adjacent G x y ↔
    DSeparated G x y (EssentialParent G x y) ∨ DSeparated G y x (EssentialParent G y x) :=
  not_adjacent_iff_of (separated := fun x y => DSeparated G x y (EssentialParent G x y)) ne
    (fun _ _ h => h.not_adjacent)
    fun _ _ ne apart above => dSeparated_of_parents ne apart above (fun _ h => h.1) fun _ => id

/-- Section 3.1 defines the essential parents twice, and the definitions agree. -/
theorem essential_iff_parent_on_covering_trail :
    EssentialParent G x y z ↔ G.edge z x = true ∧ ∃ t, Trail G x y t ∧ Interior x y t z :=
  essentialParent_iff

/-! ## Lemma 3 -/

/-- A long covering trail is inactive once (i) one well-chosen interior node, (ii) any two
consecutive ones or (iii) all of them are observed, whatever else is. -/
theorem long_trails_can_be_blocked (trail : Trail G x y t) (long : 4 ≤ t.length) :
    (∃ v, Interior x y t v ∧ ∀ Z, Z v → ¬ Active G Z t) ∧
    (∀ Z, HoldsLink (fun v => Interior x y t v ∧ Z v) t → ¬ Active G Z t) ∧
    (∀ Z, (∀ v, Interior x y t v → Z v) → ¬ Active G Z t) := by
  obtain ⟨v, interior, blocks⟩ := trail.exists_interior_blocker long
  exact ⟨⟨v, interior, blocks⟩,
    fun _ ⟨_, _, link, a, b⟩ =>
      not_active_of_link trail link (by grind [Interior]) (by grind [Interior]) a.2 b.2,
    fun Z all => blocks Z (all v interior)⟩

/-! ## Lemma 4 -/

/-- Refuted: the essential parents with an off-path set are a separator by Definition 4, and they
can fail to separate from both ends. -/
theorem off_path_separator_can_fail : ∃ (G : Dag 5) (x y : Fin 5) (O : Fin 5 → Prop),
    x ≠ y ∧ ¬ Adjacent G x y ∧ OffPath G x y O ∧ OffPath G y x O ∧
    ¬ DSeparated G x y (fun v => EssentialParent G x y v ∨ O v) ∧
    ¬ DSeparated G y x (fun v => EssentialParent G y x v ∨ O v) :=
  open Witness in
  ⟨openedCollider, 0, 3, (· = 4), by decide, by decide,
    openedCollider_offPath (by decide), openedCollider_offPath (by decide),
    openedCollider_connected (by decide), openedCollider_connected (by decide)⟩

/-- Corrected: from an end that is no ancestor of the other, the essential parents separate
together with any blocking set. -/
theorem essential_parents_with_blocking_set_separate (ne : x ≠ y) (apart : ¬ Adjacent G x y)
    (above : ¬ Descendant G x y) (blocking : Blocking G x y S) :
    DSeparated G x y fun v => EssentialParent G x y v ∨ S v :=
  dSeparated_of_blocking ne apart above blocking (fun _ => .inr) (fun _ h => h.symm.imp id (·.1))
    fun _ _ _ essential => .inl (.inl essential)

/-- The same in the form of the paper's Lemma 4. -/
theorem nonadjacent_iff_corrected_separators_separate (ne : x ≠ y) : ¬ Adjacent G x y ↔
    (∀ S, Blocking G x y S → DSeparated G x y fun v => EssentialParent G x y v ∨ S v) ∨
    (∀ S, Blocking G y x S → DSeparated G y x fun v => EssentialParent G y x v ∨ S v) :=
  not_adjacent_iff_of ne
    (separated := fun x y =>
      ∀ S, Blocking G x y S → DSeparated G x y fun v => EssentialParent G x y v ∨ S v)
    (fun _ _ h => (h _ blocking_empty).not_adjacent)
    fun _ _ ne apart above _ => essential_parents_with_blocking_set_separate ne apart above

/-! ## Algorithm 4 -/

/-- On any skeleton it finds the `W` of Definition 2, and so `C`, the rest but `x` and `y`. -/
theorem algorithm4_finds_the_triggers : z ∈ triggers (Adjacent G · ·) x y ↔ Trigger G x y z :=
  mem_triggers_skeleton

/-- Its `B` lies in `C` and holds two consecutive nodes of every blockable path. -/
theorem algorithm4_blocks_every_blockable_path :
    (∀ v ∈ blockers (Adjacent G · ·) x y, v ≠ x ∧ v ≠ y ∧ ¬ Trigger G x y v) ∧
      ∀ t, BlockablePath G x y t → HoldsLink (· ∈ blockers (Adjacent G · ·) x y) t :=
  ⟨fun _ mem => by simpa only [Blockable, mem_triggers_skeleton] using (mem_blockers.1 mem).1,
    fun _ => blockers_holdLink_of_blockablePath⟩

/-- Its `B` is a blocking set, however many false edges are left. -/
theorem algorithm4_finds_blocking_set {g : Graph n} (covers : Covers g G) :
    Blocking G x y (· ∈ blockers g x y) :=
  blockers_blocking covers

/-! ## Theorem 1 -/

/-- The model's limit of `n` levels never cuts a search short: only line 4 stops it. -/
theorem search_stops_by_the_degree_rule (test : Test n) (extra : Nat) :
    searchFrom algorithm test K (extra + n) 0 {} = search algorithm test K :=
  searchFrom_more_fuel (Nat.le_refl n) extra

/-- Soundness, for all eight algorithms. -/
theorem true_edges_are_kept (edge : Adjacent G x y) :
    (learn algorithm (oracle G)).skeleton x y = true :=
  (search_sound algorithm G).covers x y edge

/-- Completeness, for PC, PIT, their stable forms, and the repaired BPIT and Opt-BPIT. -/
theorem false_edges_are_removed (repaired : ¬ algorithm.Printed) (apart : ¬ Adjacent G x y) :
    (learn algorithm (oracle G)).skeleton x y = false :=
  Bool.eq_false_iff.2 (mt (search_graph_iff (absurd · repaired) fits_nothing).1 apart)

/-- The middle of an unshielded triple is outside the separating set just when it is a collider. -/
theorem sepsets_reveal_colliders (repaired : ¬ algorithm.Printed) (ne : x ≠ y)
    (xz : Adjacent G x z) (yz : Adjacent G y z) (apart : ¬ Adjacent G x y) :
    (search algorithm (oracle G)).inSepset x y z = false ↔ Immorality G x z y :=
  search_inSepset_iff ne xz yz (mt (search_graph_iff (absurd · repaired) fits_nothing).1 apart)

/-- Meek's rules 1-3 are sound and complete: from the true skeleton and colliders they draw just the
arrows that all equivalent DAGs share. -/
theorem meek_rules_draw_the_compelled_arrows (truth : Meek.Reveals G g inSepset) :
    (x, y) ∈ Meek.orientWithoutRule4 g inSepset ↔ Compelled G x y :=
  (truth.mem_orientWithoutRule4 (tier := Meek.oneTier) fits_nothing fun _ _ => rfl).trans
    shared_nothing

/-- Orientation, for all eight algorithms: a run that finds the true skeleton returns the CPDAG. -/
theorem true_skeleton_gives_the_cpdag
    (skeleton : ∀ a b, (learn algorithm (oracle G)).skeleton a b = true ↔ Adjacent G a b) :
    (learn algorithm (oracle G)).IsCpdagOf G :=
  (learn_isRight_of_skeleton fits_nothing skeleton).isCpdag

/-- Theorem 1, whole, for PC, PIT, their stable forms, and the repaired BPIT and Opt-BPIT. -/
theorem output_is_the_cpdag (repaired : ¬ algorithm.Printed) :
    (learn algorithm (oracle G)).IsCpdagOf G :=
  (learn_isRight (absurd · repaired) fits_nothing).isCpdag

/-- On a forest, the printed forms are right too. -/
theorem output_is_the_cpdag_on_forests (forest : Forest G) :
    (learn algorithm (oracle G)).IsCpdagOf G :=
  (learn_isRight forest.creditworthy fits_nothing).isCpdag

/-- Refuted for BPIT and Opt-BPIT as printed. -/
theorem printed_bpit_keeps_a_false_edge (printed : algorithm.Printed) :
    ¬ Adjacent Witness.falseEdge 5 6 ∧
      (learn algorithm (oracle Witness.falseEdge)).skeleton 5 6 = true :=
  ⟨by decide, Witness.falseEdge_kept printed⟩

/-! ## Proposition 1 -/

/-- PIT's questions are a subsequence of PC's, and the two record the same separating sets. -/
theorem pit_only_skips_questions_of_pc :
    (learn .pit (oracle G)).sepsets = (learn .pc (oracle G)).sepsets ∧
      (learn .pit (oracle G)).asked.Sublist (learn .pc (oracle G)).asked :=
  (search_inStep (.inl ⟨rfl, rfl⟩) G).imp id (·.reverse)

theorem pit_tests_no_more_than_pc : tests .pit G ≤ tests .pc G :=
  pit_only_skips_questions_of_pc.2.length_le

theorem stable_pit_tests_no_more_than_stable_pc : tests .pitStable G ≤ tests .pcStable G :=
  (search_inStep (.inr ⟨rfl, rfl⟩) G).2.reverse.length_le

theorem pit_asks_no_more_distinct_questions : distinctTests .pit G ≤ distinctTests .pc G :=
  Counterparts.distinctTests_le (.inl ⟨rfl, rfl⟩)

theorem stable_pit_asks_no_more_distinct_questions :
    distinctTests .pitStable G ≤ distinctTests .pcStable G :=
  Counterparts.distinctTests_le (.inr ⟨rfl, rfl⟩)

/-- Refuted for all four forms of BPIT, which can also test more than PIT. -/
theorem bpit_can_test_more_than_pc (blocks : algorithm.Blocks) :
    tests algorithm Witness.extraTest = 42 ∧
      tests .pc Witness.extraTest = 41 ∧ tests .pit Witness.extraTest = 41 :=
  ⟨Witness.extraTest_count blocks, Witness.extraTest_baseline⟩

/-- Refuted in distinct questions too. -/
theorem bpit_can_ask_more_distinct_questions (blocks : algorithm.Blocks) :
    distinctTests algorithm Witness.extraQuestion = 15 ∧
      distinctTests .pc Witness.extraQuestion = 14 ∧
      distinctTests .pit Witness.extraQuestion = 14 :=
  ⟨Witness.extraQuestion_count blocks, Witness.extraQuestion_baseline⟩

/-! ## Proposition 2 -/

/-- For PIT, its stable form and all four forms of BPIT. -/
theorem forests_take_cubically_many_tests (forest : Forest G)
    (notPC : algorithm ≠ .pc ∧ algorithm ≠ .pcStable) :
    tests algorithm G ≤ n * (n - 1) ^ 2 ∧ n * (n - 1) ^ 2 ≤ n ^ 3 :=
  ⟨forest.tests_le notPC,
    Nat.pow_succ' (m := n) ▸ Nat.mul_le_mul_left n (Nat.pow_le_pow_left (Nat.sub_le n 1) 2)⟩

/-! ## Table 1 -/

/-- PC with degrees up to `d`, on a forest or on any other DAG. -/
theorem pc_tests_are_bounded_by_degree (bounded : ∀ x, degree G x ≤ d) :
    tests .pc G ≤ questionsUpTo n d ∧ questionsUpTo n d ≤ n ^ (d + 2) :=
  ⟨tests_le_questionsUpTo (by decide) fun x _ _ =>
    Nat.le_trans length_otherNeighbours_le_degree (bounded x), questionsUpTo_le_pow n d⟩

/-- PIT, when at most `s` neighbours of any node `x` reach any other node `y` without passing `x`.
`y` itself is not counted. -/
theorem pit_tests_are_bounded_by_paths
    (bounded : ∀ x y, x ≠ y → (pathNeighbours (Adjacent G · ·) x y).length ≤ s) :
    tests .pit G ≤ questionsUpTo n s ∧ questionsUpTo n s ≤ n ^ (s + 2) :=
  ⟨tests_le_questionsUpTo (by decide) bounded, questionsUpTo_le_pow n s⟩

/-! ## Background knowledge, which the paper does not treat -/

/-- Meek's rules 1-4 are sound and complete under knowledge that the DAG fits: they draw just the
arrows shared by all the equivalent DAGs that fit it. -/
theorem meek_rules_draw_the_shared_arrows (truth : Meek.Reveals G g inSepset) (fits : Fits G K) :
    (x, y) ∈ Meek.orient g inSepset K ↔ Shared G K x y :=
  truth.mem_orient fits

/-- Theorem 1 with knowledge, for the same six algorithms. -/
theorem output_is_right_under_knowledge (repaired : ¬ algorithm.Printed) (fits : Fits G K) :
    (learn algorithm (oracle G) K).IsRightUnder G K :=
  learn_isRight (absurd · repaired) fits

/-- Rules 1-3 suffice when the knowledge is a tier for every node and nothing else. -/
theorem three_rules_suffice_when_tiers_cover_every_node {tier : Fin n → Nat}
    (truth : Meek.Reveals G g inSepset) (fits : Fits G (.ofTiers tier)) :
    (x, y) ∈ Meek.orientWithoutRule4 g inSepset (.ofTiers tier) ↔ Shared G (.ofTiers tier) x y :=
  truth.mem_orientWithoutRule4 (tier := tier) fits
    (by grind [Knowledge.possible, Knowledge.ofTiers])

/-- They do not when the tiers leave nodes out. -/
theorem rule4_is_needed : open Witness in
    let s := search .pit (oracle fan) oneBeforeTwo
    Fits fan oneBeforeTwo ∧ Meek.Reveals fan s.graph s.inSepset ∧ Shared fan oneBeforeTwo 0 3 ∧
      (0, 3) ∉ Meek.orientWithoutRule4 s.graph s.inSepset oneBeforeTwo :=
  have fits : Fits Witness.fan Witness.oneBeforeTwo := by decide
  have right := output_is_right_under_knowledge (algorithm := .pit) (by decide) fits
  ⟨fits, search_reveals right.1, (right.2 0 3).1 (by decide +kernel), by decide +kernel⟩

/-- True knowledge can add tests, for all eight algorithms. -/
theorem knowledge_can_cost_tests : open Witness in
    Fits fork zeroBeforeOne ∧ tests algorithm fork < tests algorithm fork zeroBeforeOne :=
  ⟨by decide, Witness.fork_costs_more algorithm⟩

end PitRef
