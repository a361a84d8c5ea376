import PitRef.Dag

/-! # The arrows that rules 1-3 derive from the immoralities and from tiers -/

namespace PitRef.Meek

variable {n : Nat} {G : Dag n} {tier : Fin n → Nat} {a b c d : Fin n}

/-- Where a rule asks for undirected edges, this asks only that they are no immorality, so that a
derivation stays valid as arrows are added. -/
inductive Forced (G : Dag n) (tier : Fin n → Nat) : Fin n → Fin n → Prop
  | tiers {a b : Fin n} : Adjacent G a b → tier a < tier b → Forced G tier a b
  | collider {a b c : Fin n} : Immorality G a b c → Forced G tier a b
  | rule1 {a b c : Fin n} : Forced G tier c a → Adjacent G a b → c ≠ b → ¬ Adjacent G c b →
      ¬ Immorality G c a b → Forced G tier a b
  | rule2 {a b c : Fin n} : Forced G tier a c → Forced G tier c b → Adjacent G a b →
      Forced G tier a b
  | rule3 {a b c d : Fin n} : Forced G tier c b → Forced G tier d b → c ≠ d → ¬ Adjacent G c d →
      Adjacent G a b → Adjacent G a c → Adjacent G a d → ¬ Immorality G c a d → Forced G tier a b

/-- To know nothing is to put all the nodes in one tier. -/
abbrev oneTier : Fin n → Nat := fun _ => 0

/-- Reversing a derived arrow would make a cycle or a new immorality. -/
theorem Forced.edge (forced : Forced G tier a b)
    (ordered : ∀ a b, G.edge a b = true → tier a ≤ tier b := by simp) : G.edge a b = true := by
  obtain ⟨rank, ascends⟩ := G.acyclic
  induction forced <;> grind [Adjacent, Immorality]

theorem immorality_symm (h : Immorality G a b c) : Immorality G c b a := by
  grind [Adjacent, Immorality]

/-- An edge that the rules leave undirected. -/
structure Free (G : Dag n) (tier : Fin n → Nat) (a b : Fin n) : Prop where
  adjacent : Adjacent G a b
  not_forward : ¬ Forced G tier a b
  not_backward : ¬ Forced G tier b a

theorem Free.symm (free : Free G tier a b) : Free G tier b a :=
  ⟨free.adjacent.symm, free.not_backward, free.not_forward⟩

/-- `a → b – c` is shielded, or else rule 1 or an immorality would orient `b – c`. -/
theorem Forced.adjacent_of_free (ab : Forced G tier a b) (bc : Free G tier b c) : Adjacent G a c :=
  Decidable.byContradiction fun apart => bc.not_forward <|
    .rule1 ab bc.adjacent (fun same => bc.not_backward (same ▸ ab)) apart
      fun collider => bc.not_backward (.collider (immorality_symm collider))

/-- In `a → b – c`, the edge between `a` and `c` is `a → c` or free: rule 2 excludes `c → a`. -/
theorem Forced.forced_or_free (ab : Forced G tier a b) (bc : Free G tier b c) :
    Forced G tier a c ∨ Free G tier a c :=
  (Classical.em _).imp_right fun unforced =>
    ⟨ab.adjacent_of_free bc, unforced, fun ca => bc.not_backward (.rule2 ca ab bc.adjacent.symm)⟩

/-- `a → b – c` gives `a → c`: the two ends of a free edge have the same forced parents. -/
theorem Forced.across_free (ab : Forced G tier a b) (bc : Free G tier b c) : Forced G tier a c := by
  induction ab generalizing c with
  | tiers ab earlier =>
    exact .tiers ((Forced.tiers ab earlier).adjacent_of_free bc)
      (Nat.lt_of_lt_of_le earlier (Nat.not_lt.1 (mt (.tiers bc.adjacent.symm) bc.not_backward)))
  | @collider a b d collider =>
    have ab : Forced G tier a b := .collider collider
    have db : Forced G tier d b := .collider (immorality_symm collider)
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

/-- An edge between the ends of two free edges is free. -/
theorem Free.trans (ab : Free G tier a b) (bc : Free G tier b c) (ac : Adjacent G a c) :
    Free G tier a c :=
  ⟨ac, fun h => ab.not_forward (h.across_free bc.symm), fun h => bc.not_backward (h.across_free ab)⟩

end PitRef.Meek
