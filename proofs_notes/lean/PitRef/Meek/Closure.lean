import PitRef.Meek.Forced
import PitRef.Meek.Sweeps
import PitRef.Separation.Paths

/-! # The rules are sound, and draw every forced arrow -/

namespace PitRef.Meek

variable {n : Nat} {G : Dag n} {adj : Fin n → Fin n → Bool} {arrows : Arrows n} {a b : Fin n}
  {rules : Rule n} {tier : Fin n → Nat}

/-- `G` extends the arrows: it has them all, and no immorality that they do not show. -/
structure Extension (G : Dag n) (arrows : Arrows n) : Prop where
  edge : ∀ a b, (a, b) ∈ arrows → G.edge a b = true
  colliders : ∀ x z y, Immorality G x z y → (x, z) ∈ arrows

theorem threeRules_iff : threeRules adj arrows a b = true ↔
    (∃ c, (c, a) ∈ arrows ∧ ¬ adj c b = true) ∨ (∃ c, (a, c) ∈ arrows ∧ (c, b) ∈ arrows) ∨
    ∃ c, (undirected adj arrows a c = true ∧ (c, b) ∈ arrows) ∧
      ∃ d, (undirected adj arrows a d = true ∧ (d, b) ∈ arrows) ∧ c ≠ d ∧ ¬ adj c d = true := by
  simp [threeRules, rule1, rule2, rule3, or_assoc]

theorem fourRules_iff : fourRules adj arrows a b = true ↔ threeRules adj arrows a b = true ∨
    ∃ c, (adj a c = true ∧ (c, b) ∈ arrows) ∧
      ∃ d, (adj a d = true ∧ (d, c) ∈ arrows) ∧ ¬ adj d b = true := by
  simp [fourRules, rule4]

theorem Closed.three (closed : Closed adj (fourRules adj) arrows) :
    Closed adj (threeRules adj) arrows :=
  fun a b pending => (Bool.or_eq_false_iff.1 (closed a b pending)).1

namespace Extension

variable (extension : Extension G arrows) (skeleton : ∀ a b, adj a b = true ↔ Adjacent G a b)
include extension skeleton

/-- One use of a rule is sound: the reverse arrow would make a cycle or a new immorality. -/
theorem step (pending : undirected adj arrows a b = true) (rule : fourRules adj arrows a b = true) :
    Extension G ((a, b) :: arrows) := by
  obtain ⟨edge, colliders⟩ := extension
  suffices G.edge a b = true from ⟨by grind, by grind⟩
  simp only [fourRules_iff, threeRules_iff, undirected_iff, skeleton] at pending rule
  obtain ⟨ab, -, no_ba⟩ := pending
  refine ab.resolve_right fun ba => ?_
  have into {c} (ac : Adjacent G a c) (above : Descendant G c b) : G.edge c a = true :=
    ac.resolve_left (above.tail ba).not_parent
  have parent {c d} (cd : (c, d) ∈ arrows) : Descendant G c d := .head (edge c d cd) .refl
  obtain (⟨c, ca, apart⟩ | ⟨c, ac, cb⟩ | ⟨c, ⟨ac, cb⟩, d, ⟨ad, db⟩, distinct, apart⟩) |
    ⟨c, ⟨-, cb⟩, d, ⟨ad, dc⟩, apart⟩ := rule
  · exact no_ba (colliders b a c ⟨ba, edge c a ca, by grind, mt Or.symm apart⟩)
  · exact ((parent ac).trans (parent cb)).not_parent ba
  · exact ac.2.2 (colliders c a d ⟨into ac.1 (parent cb), into ad.1 (parent db), distinct, apart⟩)
  · exact no_ba (colliders b a d ⟨ba, into ad ((parent dc).trans (parent cb)),
      fun same => (parent cb).not_parent (same ▸ edge d c dc), mt Or.symm apart⟩)

theorem step_three (pending : undirected adj arrows a b = true)
    (rule : threeRules adj arrows a b = true) : Extension G ((a, b) :: arrows) :=
  extension.step skeleton pending (fourRules_iff.2 (.inl rule))

/-- From forced arrows, rules 1-3 draw only forced arrows. -/
theorem forced_of_rule (forced : ∀ a b, (a, b) ∈ arrows → Forced G tier a b)
    (pending : undirected adj arrows a b = true) (rule : threeRules adj arrows a b = true) :
    Forced G tier a b := by
  have colliders := extension.colliders
  simp only [threeRules_iff, undirected_iff, skeleton] at pending rule
  obtain ⟨ab, -, no_ba⟩ := pending
  obtain ⟨c, ca, apart⟩ | ⟨c, ac, cb⟩ | ⟨c, ⟨ac, cb⟩, d, ⟨ad, db⟩, distinct, apart⟩ := rule
  · exact .rule1 (forced _ _ ca) ab (fun same => no_ba (same ▸ ca)) apart
      fun h => no_ba (colliders _ _ _ (immorality_symm h))
  · exact .rule2 (forced _ _ ac) (forced _ _ cb) ab
  · exact .rule3 (forced _ _ cb) (forced _ _ db) distinct apart ab ac.1 ad.1
      fun h => ac.2.2 (colliders _ _ _ h)

theorem mem_of_rule (closed : Closed adj rules arrows) (ab : G.edge a b = true)
    (rule : rules arrows a b = true) : (a, b) ∈ arrows := by
  grind [closed a b, undirected_iff, Adjacent, G.not_edge_back ab, extension.edge b a]

/-- Once rules 1-3 add nothing, every forced arrow is there. -/
theorem mem_of_forced (closed : Closed adj (threeRules adj) arrows)
    (ordered : ∀ a b, G.edge a b = true → tier a ≤ tier b)
    (known : ∀ a b, G.edge a b = true → tier a < tier b → (a, b) ∈ arrows)
    (forced : Forced G tier a b) : (a, b) ∈ arrows := by
  have edge := extension.edge
  have fires {a b} := extension.mem_of_rule skeleton closed (a := a) (b := b)
  simp only [threeRules_iff, undirected_iff, skeleton] at fires
  have ab := forced.edge ordered
  induction forced with
  | tiers _ earlier => exact known _ _ ab earlier
  | collider h => exact extension.colliders _ _ _ h
  | rule1 ca _ _ apart _ ih => exact fires ab (.inl ⟨_, ih (ca.edge ordered), apart⟩)
  | rule2 ac cb _ ihac ihcb =>
    exact fires ab (.inr (.inl ⟨_, ihac (ac.edge ordered), ihcb (cb.edge ordered)⟩))
  | @rule3 a b c d cb db distinct apart _ ac ad noCollider ihc ihd =>
    -- Rule 2 applies if `a → c` or `a → d`. If not, rule 1 shows that both edges are undirected.
    refine fires ab (.inr (Classical.or_iff_not_imp_left.2 fun no_rule2 => ?_))
    have no_ac : (a, c) ∉ arrows := fun h => no_rule2 ⟨c, h, ihc (cb.edge ordered)⟩
    have no_ad : (a, d) ∉ arrows := fun h => no_rule2 ⟨d, h, ihd (db.edge ordered)⟩
    have no_ca : (c, a) ∉ arrows := fun ca => no_ad <| fires
      (ad.resolve_right fun da => noCollider ⟨edge _ _ ca, da, distinct, apart⟩)
      (.inl ⟨c, ca, apart⟩)
    have no_da : (d, a) ∉ arrows := fun da => no_ac <| fires
      (ac.resolve_right fun ca => noCollider ⟨ca, edge _ _ da, distinct, apart⟩)
      (.inl ⟨d, da, mt Or.symm apart⟩)
    exact ⟨c, ⟨⟨ac, no_ac, no_ca⟩, ihc (cb.edge ordered)⟩,
      d, ⟨⟨ad, no_ad, no_da⟩, ihd (db.edge ordered)⟩, distinct, apart⟩

end Extension

/-- Rule 4 adds nothing to the forced arrows: were `a – b` free, `d ⇒ c ⇒ b` would give `c ⇒ a`,
then `d ⇒ a`, and `d` would be adjacent to `b`. -/
theorem closed_under_rule4 (skeleton : ∀ a b, adj a b = true ↔ Adjacent G a b)
    (closed : Closed adj (threeRules adj) arrows)
    (forced : ∀ a b, (a, b) ∈ arrows ↔ Forced G tier a b) : Closed adj (fourRules adj) arrows := by
  intro a b pending
  simp only [Bool.eq_false_iff, ne_eq, fourRules_iff, closed a b pending, skeleton, forced]
  simp only [undirected_iff, skeleton, forced] at pending
  rintro (⟨⟨⟩⟩ | ⟨c, ⟨-, cb⟩, d, ⟨ad, dc⟩, apart⟩)
  have free : Free G tier a b := ⟨pending.1, pending.2.1, pending.2.2⟩
  exact apart ((Forced.rule2 dc (cb.across_free free.symm) ad.symm).adjacent_of_free free)

end PitRef.Meek
