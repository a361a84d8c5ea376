import PitRef.Separation.Separators

/-! # Verma and Pearl: the skeleton and the immoralities fix the d-separations

Reversing a *covered* edge, whose ends have the same other parents, changes no d-separation. Of
two different equivalent DAGs, one has a covered edge that the other reverses (Chickering's
argument), so such reversals lead from one to the other.
-/

namespace PitRef

variable {n : Nat} {G H : Dag n} {Z : Fin n → Prop} {a b v x y : Fin n} {into : Bool}

/-- `a → b`, and the other parents of `b` are the parents of `a`. -/
structure Covered (G : Dag n) (a b : Fin n) : Prop where
  edge : G.edge a b = true
  parents : ∀ p, p ≠ a → G.edge p b = G.edge p a

/-- `G` with the covered edge turned round. `b` moves to just below `a` in the ranking. -/
def Covered.reversed (covered : Covered G a b) : Dag n where
  edge u v := if u = a ∧ v = b then false else if u = b ∧ v = a then true else G.edge u v
  acyclic := by
    obtain ⟨rank, up⟩ := G.acyclic
    refine ⟨fun v => if v = b then 2 * rank a else 2 * rank v + 1, fun u v => ?_⟩
    have := up a b covered.edge; have := up u v; have := up u a; have := covered.parents u
    grind

namespace Covered

theorem reversed_edge (covered : Covered G a b) (u v : Fin n) : covered.reversed.edge u v =
    if u = a ∧ v = b then false else if u = b ∧ v = a then true else G.edge u v := rfl

theorem reversed_equivalent (covered : Covered G a b) : Equivalent G covered.reversed := by
  have := covered.edge; have := G.not_edge_back this
  refine ⟨by grind [Adjacent, reversed_edge], fun x z y => ?_⟩
  have := covered.parents x; have := covered.parents y
  simp only [Immorality, Adjacent, reversed_edge]
  grind (splits := 30)

/-- A walk in `H` can leave one of the two ends upwards. -/
private def Rises (H : Dag n) (Z : Fin n → Prop) (x a b : Fin n) : Prop :=
  ∃ u into, (u = a ∨ u = b) ∧ OpenWalk H Z x u into ∧ (Z u ↔ into = true)

/-- An open walk that comes to one end by an arrow can come to the other end too, unless the arrow
was their own. -/
private theorem enters_both (covered : Covered G a b) {u : Fin n} (ends : u = a ∨ u = b)
    (walk : OpenWalk covered.reversed Z x u into) (arrow : into = true) :
    OpenWalk covered.reversed Z x a true ∧ OpenWalk covered.reversed Z x b true ∨
      u = a ∧ ¬ Z b ∧ ∃ into, OpenWalk covered.reversed Z x b into := by
  cases walk with
  | start => cases arrow
  | @step p _ _ before _ agree =>
    have free : ¬ Z p := by simpa [covered.reversed.not_edge_back arrow] using agree
    have := covered.parents p; have := @Dag.not_edge_back n G p p
    by_cases own : p = b
    · exact .inr ⟨by grind [reversed_edge], own ▸ free, _, own ▸ before⟩
    · exact .inl ⟨before.down (by grind [reversed_edge]) free,
        before.down (by grind [reversed_edge]) free⟩

/-- Away from the edge, an open walk carries over. At its ends, so do the ways to go on. -/
private theorem simulate (covered : Covered G a b) (walk : OpenWalk G Z x v into) :
    OpenWalk covered.reversed Z x v into ∨ (v = a ∨ v = b) ∧
      (¬ Z v → ∃ into, OpenWalk covered.reversed Z x v into) ∧
      ((Z v ↔ into = true) → Rises covered.reversed Z x a b) := by
  have ab := covered.edge
  have back := G.not_edge_back ab
  have ba : covered.reversed.edge b a = true := by grind [reversed_edge]
  induction walk with
  | start => exact .inl .start
  | @step v w into _ link agree ih =>
    have present : ¬ Z v → ∃ into, OpenWalk covered.reversed Z x v into := by grind
    rcases link with down | up
    · have free : ¬ Z v := by simpa [G.not_edge_back down] using agree
      obtain ⟨arrow, there⟩ := present free
      rw [down]
      by_cases own : v = a ∧ w = b
      case neg => exact .inl (there.down (by grind [reversed_edge]) free)
      obtain ⟨rfl, rfl⟩ := own
      cases arrow
      · exact .inr ⟨.inr rfl, fun _ => ⟨_, there.up ba (by simpa)⟩,
          fun _ => ⟨v, false, .inl rfl, there, by simpa⟩⟩
      · have := covered.enters_both (.inl rfl) there rfl; grind
    · have agree : Z v ↔ into = true := by simpa [up] using agree
      rw [G.not_edge_back up]
      by_cases own : w = a ∧ v = b
      case neg =>
        rcases ih with same | ⟨ends, -, rises⟩
        · exact .inl (same.up (by grind [reversed_edge]) agree)
        · obtain ⟨u, arrow, either, there, agree⟩ := rises agree
          have := covered.parents w; have := G.not_edge_back up
          exact .inl (there.up (by grind [reversed_edge]) agree)
      obtain ⟨rfl, rfl⟩ := own
      have rises : Rises covered.reversed Z x w v :=
        ih.elim (fun same => ⟨v, into, .inr rfl, same, agree⟩) (·.2.2 agree)
      refine .inr ⟨.inl rfl, fun _ => ?_, fun _ => rises⟩
      obtain ⟨u, arrow, rfl | rfl, there, agree⟩ := rises
      · exact ⟨_, there⟩
      · by_cases seen : Z u
        · have := covered.enters_both (.inr rfl) there (agree.1 seen); grind
        · exact ⟨_, there.down ba seen⟩

theorem dSeparated (covered : Covered G a b) (h : DSeparated covered.reversed x y Z) :
    DSeparated G x y Z := by
  rw [dSeparated_iff_walks] at h ⊢
  exact ⟨h.1, h.2.1, fun into walk => by have := covered.simulate walk; grind⟩

end Covered

private theorem exists_least {α : Type} {p : α → Prop} (size : α → Nat) {a : α} (h : p a) :
    ∃ least, p least ∧ ∀ b, p b → size least ≤ size b := by
  induction k : size a using Nat.strongRecOn generalizing a with
  | ind k' ih =>
    by_cases smaller : ∃ b, p b ∧ size b < size a
    · obtain ⟨b, hb, lt⟩ := smaller; exact ih _ (k ▸ lt) hb rfl
    · exact ⟨a, h, by grind⟩

/-- Of the edges that `H` reverses, take the lowest head and then its highest tail. -/
theorem exists_covered (same : Equivalent G H) (inG : G.edge x y = true) (inH : H.edge y x = true) :
    ∃ a b, Covered G a b ∧ H.edge b a = true := by
  obtain ⟨rank, up⟩ := G.acyclic
  obtain ⟨b, ⟨_, flipped⟩, lowest⟩ :=
    exists_least (p := fun b => ∃ a, G.edge a b = true ∧ H.edge b a = true) rank ⟨x, inG, inH⟩
  obtain ⟨a, ⟨ab, ba⟩, highest⟩ :=
    exists_least (p := fun a => G.edge a b = true ∧ H.edge b a = true) (rank b - rank ·) flipped
  refine ⟨a, b, ⟨ab, fun p ne => Bool.eq_iff_iff.2 ⟨fun pb => ?_, fun pa => ?_⟩⟩, ba⟩
  · have married : Adjacent G p a := Decidable.byContradiction fun apart => by
      simpa [H.not_edge_back ba] using ((same.2 p b a).1 ⟨pb, ab, ne, apart⟩).2.1
    refine married.resolve_right fun ap => ?_
    have := up p b pb; have := up a p ap
    have pbH := ((same.1 p b).1 (.inl pb)).resolve_right fun h => by
      have := highest p ⟨pb, h⟩; omega
    have apH := ((same.1 a p).1 (.inl ap)).resolve_right fun h => by
      have := lowest p ⟨a, ap, h⟩; omega
    exact (Descendant.head apH (.head pbH .refl)).not_parent ba
  · have := up a b ab; have := up p a pa
    have paH := ((same.1 p a).1 (.inl pa)).resolve_right fun h => by
      have := lowest a ⟨p, pa, h⟩; omega
    have married : Adjacent H p b := Decidable.byContradiction fun apart => by
      simpa [G.not_edge_back ab] using ((same.2 p a b).2 ⟨paH, ba, by grind, apart⟩).2.1
    exact ((same.1 p b).2 married).resolve_right fun bp => by have := up b p bp; omega

theorem Equivalent.dSeparated (same : Equivalent G H) (h : DSeparated H x y Z) :
    DSeparated G x y Z := by
  suffices ∀ (pending : List (Fin n × Fin n)) G, Equivalent G H →
      (∀ a b, G.edge a b = true → H.edge b a = true → (a, b) ∈ pending) → DSeparated G x y Z from
    this ((List.finRange n).flatMap fun a => (List.finRange n).map (a, ·)) G same (by simp)
  intro pending
  induction k : pending.length using Nat.strongRecOn generalizing pending with | ind _ ih
  intro G same listed
  by_cases differ : ∃ a b, G.edge a b = true ∧ H.edge b a = true
  · obtain ⟨_, _, inG, inH⟩ := differ
    obtain ⟨a, b, covered, ba⟩ := exists_covered same inG inH
    have mem := listed a b covered.edge ba
    have step := covered.reversed_equivalent
    refine covered.dSeparated (ih _ ?_ (pending.erase (a, b)) rfl _
      ⟨fun _ _ => (step.1 ..).symm.trans (same.1 ..),
        fun _ _ _ => (step.2 ..).symm.trans (same.2 ..)⟩ ?_)
    · have := List.length_pos_of_mem mem; rw [List.length_erase_of_mem mem]; omega
    · have := H.not_edge_back ba; grind [Covered.reversed_edge]
  · have edges : G.edge = H.edge := funext fun a => funext fun b => by
      have := same.1 a b; grind [Adjacent]
    cases G; cases H; cases edges; exact h

theorem equivalent_of_same_dSeparations (same : ∀ x y Z, DSeparated G x y Z ↔ DSeparated H x y Z) :
    Equivalent G H := by
  have skeleton (a b) : Adjacent G a b ↔ Adjacent H a b := by
    by_cases ne : a = b
    · exact iff_of_false (adjacent_ne · ne) (adjacent_ne · ne)
    · exact Decidable.not_iff_not.1 (by simp only [not_adjacent_iff_separable ne, same])
  refine ⟨skeleton, fun x z y => ?_⟩
  by_cases triple : x ≠ y ∧ ¬ Adjacent G x y ∧ Adjacent G x z ∧ Adjacent G y z
  · obtain ⟨ne, apart, xz, yz⟩ := triple
    obtain ⟨Z, h⟩ := (not_adjacent_iff_separable ne).1 apart
    exact Decidable.not_iff_not.1 ((h.holds_iff_not_immorality xz yz).symm.trans
      (((same ..).1 h).holds_iff_not_immorality ((skeleton ..).1 xz) ((skeleton ..).1 yz)))
  · have := skeleton x y; have := skeleton x z; have := skeleton y z
    grind [Immorality, Adjacent]

end PitRef
