import PitRef.Meek.Complete
import PitRef.Meek.Sweeps

/-! # From the true skeleton and colliders, `orient` returns the CPDAG -/

namespace PitRef.Meek

variable {n : Nat} {G : Dag n} {adj : Fin n → Fin n → Bool} {arrows : Arrows n} {a b : Fin n}
  {inSepset : Fin n → Fin n → Fin n → Bool}

/-- The arrows include the immoralities, and the rules derive each of them. -/
structure Justified (G : Dag n) (arrows : Arrows n) : Prop where
  colliders : ∀ x z y, Immorality G x z y → (x, z) ∈ arrows
  forced : ∀ a b, (a, b) ∈ arrows → Forced G a b

theorem someRule_iff : someRule adj arrows a b = true ↔
    (∃ c, (c, a) ∈ arrows ∧ ¬ adj c b = true) ∨ (∃ c, (a, c) ∈ arrows ∧ (c, b) ∈ arrows) ∨
    ∃ c, (undirected adj arrows a c = true ∧ (c, b) ∈ arrows) ∧
      ∃ d, (undirected adj arrows a d = true ∧ (d, b) ∈ arrows) ∧ c ≠ d ∧ ¬ adj c d = true := by
  simp [someRule, rule1, rule2, rule3, or_assoc]

variable (skeleton : ∀ a b, adj a b = true ↔ Adjacent G a b)
include skeleton

/-- One use of a rule is sound. -/
theorem Justified.step (justified : Justified G arrows) (pending : undirected adj arrows a b = true)
    (rule : someRule adj arrows a b = true) : Justified G ((a, b) :: arrows) := by
  obtain ⟨colliders, forced⟩ := justified
  suffices Forced G a b from ⟨by grind, by grind⟩
  simp only [someRule_iff, undirected_iff, skeleton] at pending rule
  obtain ⟨ab, -, no_ba⟩ := pending
  obtain ⟨c, ca, apart⟩ | ⟨c, ac, cb⟩ | ⟨c, ⟨ac, cb⟩, d, ⟨ad, db⟩, distinct, apart⟩ := rule
  · exact .rule1 (forced _ _ ca) ab (fun same => no_ba (same ▸ ca)) apart
      fun h => no_ba (colliders _ _ _ (immorality_symm h))
  · exact .rule2 (forced _ _ ac) (forced _ _ cb) ab
  · exact .rule3 (forced _ _ cb) (forced _ _ db) distinct apart ab ac.1 ad.1
      fun h => ac.2.2 (colliders _ _ _ h)

/-- Once no rule applies, every derivable arrow is there. -/
theorem Justified.mem_of_forced (justified : Justified G arrows) (closed : Closed adj arrows)
    (forced : Forced G a b) : (a, b) ∈ arrows := by
  have edge a b h := (justified.forced a b h).edge
  have fires {a b} (ab : G.edge a b = true) (rule : someRule adj arrows a b = true) :
      (a, b) ∈ arrows := by
    obtain ⟨rank, ascends⟩ := G.acyclic
    grind [closed a b, undirected_iff, Adjacent]
  simp only [someRule_iff, undirected_iff, skeleton] at fires
  have ab := forced.edge
  induction forced with
  | collider h => exact justified.colliders _ _ _ h
  | rule1 ca _ _ apart _ ih => exact fires ab (.inl ⟨_, ih ca.edge, apart⟩)
  | rule2 ac cb _ ihac ihcb => exact fires ab (.inr (.inl ⟨_, ihac ac.edge, ihcb cb.edge⟩))
  | @rule3 a b c d cb db distinct apart _ ac ad noCollider ihc ihd =>
    -- Rule 2 applies if `a → c` or `a → d`. If not, rule 1 shows that both edges are undirected.
    refine fires ab (.inr (Classical.or_iff_not_imp_left.2 fun no_rule2 => ?_))
    have no_ac : (a, c) ∉ arrows := fun h => no_rule2 ⟨c, h, ihc cb.edge⟩
    have no_ad : (a, d) ∉ arrows := fun h => no_rule2 ⟨d, h, ihd db.edge⟩
    have no_ca : (c, a) ∉ arrows := fun ca => no_ad <| fires
      (ad.resolve_right fun da => noCollider ⟨edge _ _ ca, da, distinct, apart⟩)
      (.inl ⟨c, ca, apart⟩)
    have no_da : (d, a) ∉ arrows := fun da => no_ac <| fires
      (ac.resolve_right fun ca => noCollider ⟨ca, edge _ _ da, distinct, apart⟩)
      (.inl ⟨d, da, mt Or.symm apart⟩)
    exact ⟨c, ⟨⟨ac, no_ac, no_ca⟩, ihc cb.edge⟩,
      d, ⟨⟨ad, no_ad, no_da⟩, ihd db.edge⟩, distinct, apart⟩

/-- Sound arrows that include the immoralities and are closed under rules 1-3 are the CPDAG's,
in whatever order they were found. -/
theorem mem_iff_compelled_of_closed (colliders : ∀ x z y, Immorality G x z y → (x, z) ∈ arrows)
    (sound : ∀ a b, (a, b) ∈ arrows → Compelled G a b) (closed : Closed adj arrows) (a b : Fin n) :
    (a, b) ∈ arrows ↔ Compelled G a b := by
  simp only [← forced_iff_compelled] at sound ⊢
  exact ⟨sound a b, Justified.mem_of_forced skeleton ⟨colliders, sound⟩ closed⟩

variable (sepsets : ∀ x y z, x < y → Adjacent G x z → Adjacent G y z → ¬ Adjacent G x y →
  (inSepset x y z = false ↔ Immorality G x z y))
include sepsets

theorem mem_colliderArrows_iff :
    (a, b) ∈ colliderArrows adj inSepset ↔ ∃ c, Immorality G a b c := by
  have test x y z : (x < y && adj x z && adj y z && !adj x y && !inSepset x y z) = true ↔
      x < y ∧ Immorality G x z y := by
    grind [sepsets x y z, Immorality, Adjacent]
  simp only [colliderArrows, List.mem_flatMap, List.mem_finRange, mem_allPairs, true_and, test,
    List.mem_ite_nil_right, Prod.exists]
  constructor
  · grind [immorality_symm]
  · intro ⟨c, h⟩
    rcases Fin.lt_or_lt_of_ne h.2.2.1 with up | down
    · exact ⟨b, a, c, ⟨up, h⟩, by simp⟩
    · exact ⟨b, c, a, ⟨down, immorality_symm h⟩, by simp⟩

/-- The first step orients every immorality, and no wrong arrow gets in the way of one. -/
theorem colliders_justified : Justified G (orientColliders adj inSepset) := by
  have candidate {a b} := mem_colliderArrows_iff skeleton sepsets (a := a) (b := b)
  have forced : ∀ a b, (a, b) ∈ orientColliders adj inSepset → Forced G a b :=
    sweep_preserves (P := fun arrows => ∀ a b, (a, b) ∈ arrows → Forced G a b) (by simp)
      (by grind [Forced.collider])
  refine ⟨fun x z y h => ?_, forced⟩
  obtain ⟨rank, ascends⟩ := G.acyclic
  have oriented : undirected adj (orientColliders adj inSepset) x z = false :=
    sweep_orients_all (candidate.2 ⟨y, h⟩)
  grind [undirected, Adjacent, h.1, Forced.edge]

theorem orient_justified : Justified G (orient adj inSepset) :=
  applyRules_preserves (colliders_justified skeleton sepsets)
    fun _ _ _ pending rule justified => justified.step skeleton pending rule

/-- Every arrow that `orient` draws is shared by all equivalent DAGs. -/
theorem orient_sound (drawn : (a, b) ∈ orient adj inSepset) : Compelled G a b :=
  ((orient_justified skeleton sepsets).forced a b drawn).compelled

/-- Meek's rules are sound and complete: `orient` draws exactly the arrows of the CPDAG. -/
theorem mem_orient_iff_compelled (a b : Fin n) : (a, b) ∈ orient adj inSepset ↔ Compelled G a b :=
  mem_iff_compelled_of_closed skeleton (orient_justified skeleton sepsets).colliders
    (fun _ _ => orient_sound skeleton sepsets) (orient_closed adj inSepset) a b

end PitRef.Meek
