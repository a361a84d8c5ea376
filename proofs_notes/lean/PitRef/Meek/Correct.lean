import PitRef.Meek.Complete

/-! # From the true skeleton and colliders, `orient` draws the arrows that fitting DAGs share -/

namespace PitRef.Meek

variable {n : Nat} {G H : Dag n} {K : Knowledge n} {adj : Fin n → Fin n → Bool} {arrows : Arrows n}
  {a b : Fin n} {inSepset : Fin n → Fin n → Fin n → Bool} {tier : Fin n → Nat}

theorem mem_knownArrows :
    (a, b) ∈ knownArrows K ↔ K.possible a b = true ∧ K.possible b a = false := by
  simp [knownArrows, mem_allPairs]

/-- An equivalent DAG fits if it keeps each arrow whose reverse is ruled out. -/
theorem fits_of_known (fits : Fits G K) (same : Equivalent G H)
    (known : ∀ a b, G.edge a b = true → K.possible b a = false → H.edge a b = true) : Fits H K := by
  intro a b
  grind [same.1 a b, fits a b, known a b, known b a, @Dag.not_edge_back n H a b, Adjacent,
    Knowledge.possible]

theorem Reveals.equivalent (truth : Reveals G adj inSepset) (same : Equivalent G H) :
    Reveals H adj inSepset := by
  constructor <;> simp only [← same.1, ← same.2]
  · exact truth.skeleton
  · exact truth.sepsets

namespace Reveals

variable (truth : Reveals G adj inSepset)
include truth

theorem mem_colliderArrows_iff :
    (a, b) ∈ colliderArrows adj inSepset ↔ ∃ c, Immorality G a b c := by
  have test x y z : (x < y && adj x z && adj y z && !adj x y && !inSepset x y z) = true ↔
      x < y ∧ Immorality G x z y := by
    have := truth.skeleton
    grind [truth.sepsets x y z, Immorality, Adjacent]
  simp only [colliderArrows, List.mem_flatMap, List.mem_finRange, mem_allPairs, true_and, test,
    List.mem_ite_nil_right, Prod.exists]
  constructor
  · grind [immorality_symm]
  · intro ⟨c, h⟩
    rcases Fin.lt_or_lt_of_ne h.2.2.1 with up | down
    · exact ⟨b, a, c, ⟨up, h⟩, by simp⟩
    · exact ⟨b, c, a, ⟨down, immorality_symm h⟩, by simp⟩

/-- The first step draws just the known arrows and the immoralities: none is in another's way. -/
theorem mem_orientColliders (fits : Fits G K) : (a, b) ∈ orientColliders adj inSepset K ↔
    G.edge a b = true ∧ (K.possible b a = false ∨ ∃ c, Immorality G a b c) := by
  have candidate {a b} : (a, b) ∈ knownArrows K ++ colliderArrows adj inSepset ∧ adj a b = true ↔
      G.edge a b = true ∧ (K.possible b a = false ∨ ∃ c, Immorality G a b c) := by
    simp only [List.mem_append, mem_knownArrows, truth.mem_colliderArrows_iff, truth.skeleton]
    grind [fits a b, fits b a, Adjacent, Immorality]
  have only : ∀ pair ∈ orientColliders adj inSepset K,
      pair ∈ knownArrows K ++ colliderArrows adj inSepset ∧ adj pair.1 pair.2 = true := by
    unfold orientColliders
    generalize knownArrows K ++ colliderArrows adj inSepset = listed
    exact sweep_preserves (P := fun arrows => ∀ e ∈ arrows, e ∈ listed ∧ adj e.1 e.2 = true)
      (by simp) (by grind [undirected_iff])
  refine ⟨fun drawn => candidate.1 (only _ drawn), fun h => ?_⟩
  have ⟨mem, link⟩ := candidate.2 h
  have oriented : undirected adj (orientColliders adj inSepset K) a b = false :=
    sweep_orients_all mem
  have no_ba : (b, a) ∉ orientColliders adj inSepset K := fun drawn =>
    Bool.eq_false_iff.1 (G.not_edge_back h.1) (candidate.1 (only _ drawn)).1
  simpa [undirected, link, no_ba] using oriented

theorem extension_colliders (fits : Fits G K) : Extension G (orientColliders adj inSepset K) :=
  ⟨fun _ _ drawn => ((truth.mem_orientColliders fits).1 drawn).1,
    fun _ _ y h => (truth.mem_orientColliders fits).2 ⟨h.1, .inr ⟨y, h⟩⟩⟩

theorem extension_withoutRule4 (fits : Fits G K) :
    Extension G (orientWithoutRule4 adj inSepset K) :=
  close_preserves (truth.extension_colliders fits)
    fun _ _ _ pending rule h => h.step_three truth.skeleton pending rule

/-- Arrows that hold the first step's, are sound and are closed under rules 1-4 are the shared ones,
in whatever order they were found. -/
theorem mem_iff_shared_of_closed (fits : Fits G K) (first : orientColliders adj inSepset K ⊆ arrows)
    (sound : ∀ H, Reveals H adj inSepset → Fits H K → Extension H arrows)
    (closed : Closed adj (fourRules adj) arrows) : (a, b) ∈ arrows ↔ Shared G K a b := by
  refine ⟨fun drawn H same fits => (sound H (truth.equivalent same) fits).edge a b drawn,
    fun shared => Decidable.byContradiction fun undrawn => ?_⟩
  obtain ⟨H, same, keeps, lacks⟩ :=
    exists_extension_without truth.skeleton (sound G truth fits) closed undrawn
  exact lacks <| shared H same <| fits_of_known fits same fun c d cd known =>
    keeps c d (first ((truth.mem_orientColliders fits).2 ⟨cd, .inl known⟩))

/-- When the knowledge is a tier for every node, rules 1-3 are enough. -/
theorem mem_orientWithoutRule4 (fits : Fits G K)
    (tiered : ∀ a b, K.possible a b = decide (tier a ≤ tier b)) :
    (a, b) ∈ orientWithoutRule4 adj inSepset K ↔ Shared G K a b := by
  have closed : Closed adj (threeRules adj) (orientWithoutRule4 adj inSepset K) :=
    close_closed (sweep_nodup List.nodup_nil)
  have first {a b} := truth.mem_orientColliders fits (a := a) (b := b)
  have ⟨extension, forced⟩ :=
    close_preserves (adj := adj) (rules := threeRules adj)
      (P := fun arrows => Extension G arrows ∧ ∀ a b, (a, b) ∈ arrows → Forced G tier a b)
      ⟨truth.extension_colliders fits, fun a b drawn => (first.1 drawn).2.elim
        (fun known => .tiers (.inl (first.1 drawn).1) (by simpa [tiered] using known))
        fun ⟨_, h⟩ => .collider h⟩
      fun _ _ _ pending rule ⟨h, forced⟩ => ⟨h.step_three truth.skeleton pending rule, by
        grind [h.forced_of_rule truth.skeleton forced pending rule]⟩
  refine truth.mem_iff_shared_of_closed fits close_extends (fun _ => extension_withoutRule4)
    (closed_under_rule4 truth.skeleton closed fun a b => ⟨forced a b, ?_⟩)
  exact extension.mem_of_forced truth.skeleton closed
    (fun a b ab => by simpa [tiered] using (fits a b).1 ab)
    fun a b ab earlier => close_extends (first.2 ⟨ab, .inl (by simpa [tiered])⟩)

/-- Rules 1-4 are sound and complete under knowledge that the DAG fits. -/
theorem mem_orient (fits : Fits G K) : (a, b) ∈ orient adj inSepset K ↔ Shared G K a b := by
  unfold orient
  split
  next nothing =>
    exact truth.mem_orientWithoutRule4 (tier := oneTier) fits
      fun a b => List.all_eq_true.1 nothing (a, b) (mem_allPairs _)
  next =>
    exact truth.mem_iff_shared_of_closed fits (List.Subset.trans close_extends close_extends)
      (fun _ truth fits => close_preserves (truth.extension_withoutRule4 fits)
        fun _ _ _ pending rule h => h.step truth.skeleton pending rule)
      (close_closed (close_nodup (sweep_nodup List.nodup_nil)))

end Reveals

end PitRef.Meek
