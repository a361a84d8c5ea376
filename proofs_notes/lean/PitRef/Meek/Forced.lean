import PitRef.Dag

/-! # The arrows that Meek's rules derive, and why they are compelled -/

namespace PitRef.Meek

variable {n : Nat} {G : Dag n} {a b c d : Fin n}

/-- The arrows derivable from the immoralities by rules 1-3. Where a rule asks for undirected edges,
this asks only that they are no immorality, so that a derivation stays valid as arrows are added. -/
inductive Forced (G : Dag n) : Fin n → Fin n → Prop
  | collider {a b c : Fin n} : Immorality G a b c → Forced G a b
  | rule1 {a b c : Fin n} : Forced G c a → Adjacent G a b → c ≠ b → ¬ Adjacent G c b →
      ¬ Immorality G c a b → Forced G a b
  | rule2 {a b c : Fin n} : Forced G a c → Forced G c b → Adjacent G a b → Forced G a b
  | rule3 {a b c d : Fin n} : Forced G c b → Forced G d b → c ≠ d → ¬ Adjacent G c d →
      Adjacent G a b → Adjacent G a c → Adjacent G a d → ¬ Immorality G c a d → Forced G a b

/-- Soundness: reversing a derived arrow would make a cycle or a new immorality. -/
theorem Forced.compelled (forced : Forced G a b) : Compelled G a b := by
  intro H ⟨skeleton, colliders⟩
  obtain ⟨rank, ascends⟩ := H.acyclic
  induction forced <;> simp only [skeleton, colliders] at * <;> clear skeleton colliders <;>
    grind [Adjacent, Immorality]

theorem Forced.edge (forced : Forced G a b) : G.edge a b = true :=
  forced.compelled G ⟨fun _ _ => .rfl, fun _ _ _ => .rfl⟩

theorem immorality_symm (h : Immorality G a b c) : Immorality G c b a := by
  grind [Adjacent, Immorality]

/-- An edge that the rules leave undirected. -/
structure Free (G : Dag n) (a b : Fin n) : Prop where
  adjacent : Adjacent G a b
  not_forward : ¬ Forced G a b
  not_backward : ¬ Forced G b a

theorem Free.symm (free : Free G a b) : Free G b a :=
  ⟨free.adjacent.symm, free.not_backward, free.not_forward⟩

/-- `a → b – c` is shielded, or else rule 1 or an immorality would orient `b – c`. -/
theorem Forced.adjacent_of_free (ab : Forced G a b) (bc : Free G b c) : Adjacent G a c :=
  Decidable.byContradiction fun apart => bc.not_forward <|
    .rule1 ab bc.adjacent (fun same => bc.not_backward (same ▸ ab)) apart
      fun collider => bc.not_backward (.collider (immorality_symm collider))

/-- In `a → b – c`, the edge between `a` and `c` is `a → c` or free: rule 2 excludes `c → a`. -/
theorem Forced.forced_or_free (ab : Forced G a b) (bc : Free G b c) : Forced G a c ∨ Free G a c :=
  (Classical.em _).imp_right fun unforced =>
    ⟨ab.adjacent_of_free bc, unforced, fun ca => bc.not_backward (.rule2 ca ab bc.adjacent.symm)⟩

/-- `a → b – c` gives `a → c`: the two ends of a free edge have the same forced parents. -/
theorem Forced.across_free (ab : Forced G a b) (bc : Free G b c) : Forced G a c := by
  induction ab generalizing c with
  | @collider a b d collider =>
    have ab := Forced.collider collider
    have db := Forced.collider (immorality_symm collider)
    obtain ⟨-, -, distinct, apart⟩ := collider
    refine (ab.forced_or_free bc).resolve_right fun ac => ?_
    rcases db.forced_or_free bc with dc | dc
    · exact apart (dc.adjacent_of_free ac.symm).symm
    · exact bc.not_backward <| .rule3 ab db distinct apart bc.adjacent.symm ac.adjacent.symm
        dc.adjacent.symm fun collider => ac.not_forward (.collider collider)
  | rule1 da ab distinct apart noCollider ih =>
    refine ((Forced.rule1 da ab distinct apart noCollider).forced_or_free bc).resolve_right ?_
    exact fun ac => apart ((ih ac).adjacent_of_free bc.symm)
  | rule2 ad db ab _ ih =>
    exact .rule2 ad (ih bc) ((Forced.rule2 ad db ab).adjacent_of_free bc)
  | rule3 db eb distinct apart ab ad ae noCollider ihd ihe =>
    have ac := (Forced.rule3 db eb distinct apart ab ad ae noCollider).adjacent_of_free bc
    exact .rule3 (ihd bc) (ihe bc) distinct apart ac ad ae noCollider

end PitRef.Meek
