import PitRef.Meek.Closure
import PitRef.Meek.PerfectOrder

/-! # Completeness: each edge that the rules leave undirected can point either way -/

namespace PitRef.Meek

variable {n : Nat} {G : Dag n} {a b : Fin n} {order rank : Fin n → Nat}
  {adj : Fin n → Fin n → Bool} {arrows : Arrows n}

/-- The DAG's own ranking is a perfect order of the free edges. -/
theorem free_edges_have_perfect_order (ascends : ∀ a b, G.edge a b = true → rank a < rank b) :
    Perfect (Free G oneTier) rank := by
  refine ⟨fun a b free => ?_, fun b a c ⟨ab, _⟩ ⟨cb, _⟩ distinct => ?_⟩
  · grind [Adjacent, free.adjacent]
  · refine ab.trans cb.symm (Decidable.byContradiction fun apart => ?_)
    have into x (xb : Free G oneTier x b) (_ : rank x < rank b) : G.edge x b = true := by
      grind [Adjacent, xb.adjacent]
    exact ab.not_forward (.collider ⟨into a ab ‹_›, into c cb ‹_›, distinct, apart⟩)

/-- Nodes have levels that rise along forced arrows and stay equal along free edges:
take one more than the highest rank of a forced parent. -/
theorem exists_levels (G : Dag n) : ∃ level : Fin n → Nat,
    (∀ a b, Forced G oneTier a b → level a < level b) ∧
      ∀ a b, Free G oneTier a b → level a = level b := by
  classical
  obtain ⟨rank, ascends⟩ := G.acyclic
  let above b := ((List.finRange n).filter (Forced G oneTier · b)).map (rank · + 1)
  refine ⟨fun b => (above b).max?.getD 0, fun a b ab => ?_, fun a b free => ?_⟩
  · have lower : (above a).max?.getD 0 ≤ rank a := by
      cases highest : (above a).max? with
      | none => simp
      | some top =>
        obtain ⟨c, ca, rfl⟩ := List.mem_map.1 (List.max?_mem highest)
        exact ascends c a (Forced.edge (by simpa using ca))
    exact Nat.lt_of_le_of_lt lower <| List.le_max?_getD_of_mem <|
      List.mem_map.2 ⟨a, by simpa using ab, rfl⟩
  · have same c : Forced G oneTier c a ↔ Forced G oneTier c b :=
      ⟨(·.across_free free), (·.across_free free.symm)⟩
    simp only [above, same]

open Classical in
/-- Keep the forced arrows and direct each free edge up `order`. Ranking the nodes by level, then by
`order`, shows that there is no cycle. -/
noncomputable def redirect (G : Dag n) (order : Fin n → Nat) : Dag n where
  edge a b := Forced G oneTier a b ∨ Free G oneTier a b ∧ order a < order b
  acyclic := by
    obtain ⟨level, rises, stays⟩ := exists_levels G
    obtain ⟨width, bounded⟩ := exists_bound order
    refine ⟨fun a => level a * width + order a, fun a b edge => ?_⟩
    rcases of_decide_eq_true edge with forced | ⟨free, up⟩
    · grind [Nat.mul_le_mul_right width (rises a b forced)]
    · simpa [stays a b free] using up

theorem redirect_edge :
    (redirect G order).edge a b = true ↔
      Forced G oneTier a b ∨ Free G oneTier a b ∧ order a < order b := by
  simp [redirect]

theorem redirect_keeps_skeleton (perfect : Perfect (Free G oneTier) order) (a b : Fin n) :
    Adjacent G a b ↔ Adjacent (redirect G order) a b := by
  have := perfect.no_tie a b
  simp only [Adjacent, redirect_edge]
  have edge a b (forced : Forced G oneTier a b) := forced.edge
  grind [Free, Adjacent]

/-- Directing the free edges along a perfect order gives an equivalent DAG. -/
theorem redirect_equivalent (perfect : Perfect (Free G oneTier) order) :
    Equivalent G (redirect G order) := by
  refine ⟨redirect_keeps_skeleton perfect, fun x z y => ?_⟩
  rw [Immorality.eq_1 (redirect G order), ← redirect_keeps_skeleton perfect, redirect_edge,
    redirect_edge]
  constructor
  · exact fun h => ⟨.inl (.collider h), .inl (.collider (immorality_symm h)), h.2.2⟩
  · rintro ⟨xz | xz, yz | yz, distinct, apart⟩
    · exact ⟨xz.edge, yz.edge, distinct, apart⟩
    · exact absurd (xz.adjacent_of_free yz.1.symm) apart
    · exact absurd (yz.adjacent_of_free xz.1.symm).symm apart
    · exact absurd (perfect.earlier_clique z x y xz yz distinct).adjacent apart

variable (skeleton : ∀ a b, adj a b = true ↔ Adjacent G a b) (extension : Extension G arrows)
  (closed : Closed adj (fourRules adj) arrows)
include skeleton extension closed

/-- The arrows on free edges are closed under the rules of the chordal graph of those edges. -/
theorem free_arrows_saturated (ascends : ∀ a b, G.edge a b = true → rank a < rank b) :
    Saturated (Free G oneTier) (fun a b => Free G oneTier a b ∧ (a, b) ∈ arrows) rank := by
  have up {a b} (drawn : (a, b) ∈ arrows) := ascends a b (extension.edge a b drawn)
  have fires {a b} (free : Free G oneTier a b) (_ : rank a < rank b)
      (rule : fourRules adj arrows a b = true) : Free G oneTier a b ∧ (a, b) ∈ arrows :=
    ⟨free, extension.mem_of_rule skeleton closed (by grind [Adjacent, free.adjacent]) rule⟩
  simp only [fourRules_iff, threeRules_iff, skeleton] at fires
  exact {
    toPerfect := free_edges_have_perfect_order ascends
    symm := Free.symm
    up := fun ab => ⟨ab.1, up ab.2⟩
    rule1 := fun ca ab early apart =>
      fires ab early (.inl (.inl ⟨_, ca.2, mt (ca.1.trans ab) apart⟩))
    rule2 := fun ac cb ab =>
      fires ab (Nat.lt_trans (up ac.2) (up cb.2)) (.inl (.inr (.inl ⟨_, ac.2, cb.2⟩)))
    rule4 := fun dc cb ab early ac ad apart =>
      fires ab early (.inr ⟨_, ⟨ac.adjacent, cb.2⟩, _, ⟨ad.adjacent, dc.2⟩,
        mt (dc.1.trans cb.1) apart⟩) }

/-- Once rules 1-4 add nothing, some equivalent DAG has all the arrows drawn and lacks any chosen
one that is not. -/
theorem exists_extension_without (undrawn : (a, b) ∉ arrows) :
    ∃ H, Equivalent G H ∧ (∀ c d, (c, d) ∈ arrows → H.edge c d = true) ∧ ¬ H.edge a b = true := by
  by_cases ab : G.edge a b = true
  case neg => exact ⟨G, by simp [Equivalent], extension.edge, ab⟩
  have free {c d} (cd : G.edge c d = true) (unforced : ¬ Forced G oneTier c d) :
      Free G oneTier c d :=
    ⟨.inl cd, unforced, fun dc => Bool.eq_false_iff.1 (G.not_edge_back cd) dc.edge⟩
  have unforced : ¬ Forced G oneTier a b :=
    mt (extension.mem_of_forced skeleton closed.three (by simp) (by simp)) undrawn
  obtain ⟨rank, ascends⟩ := G.acyclic
  obtain ⟨order, perfect, follows, reversed⟩ :=
    (free_arrows_saturated skeleton extension closed ascends).exists_perfect_reversing
      (free ab unforced) (undrawn ·.2)
  refine ⟨redirect G order, redirect_equivalent perfect, fun c d drawn => ?_, ?_⟩
  · refine redirect_edge.2 ((Classical.em _).imp_right fun unforced => ?_)
    have cd := free (extension.edge c d drawn) unforced
    exact ⟨cd, follows c d ⟨cd, drawn⟩⟩
  · grind [redirect_edge]

end PitRef.Meek
