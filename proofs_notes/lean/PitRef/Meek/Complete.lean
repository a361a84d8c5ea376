import PitRef.Meek.Forced
import PitRef.Meek.PerfectOrder

/-! # Completeness: an edge that the rules leave free points either way in some equivalent DAG -/

namespace PitRef.Meek

variable {n : Nat} {G : Dag n} {a b : Fin n} {order : Fin n → Nat}

/-- The DAG's own ranking is a perfect order of the free edges. -/
theorem free_edges_have_perfect_order (G : Dag n) : ∃ rank, Perfect (Free G) rank := by
  obtain ⟨rank, ascends⟩ := G.acyclic
  refine ⟨rank, fun a b free => ?_, fun b a c ⟨ab, _⟩ ⟨cb, _⟩ distinct => ?_⟩
  · grind [Adjacent, free.adjacent]
  · refine ⟨Decidable.byContradiction fun apart => ?_,
      fun ac => ab.not_forward (ac.across_free cb), fun ca => cb.not_forward (ca.across_free ab)⟩
    have into x (xb : Free G x b) (_ : rank x < rank b) : G.edge x b = true := by
      grind [Adjacent, xb.adjacent]
    exact ab.not_forward (.collider ⟨into a ab ‹_›, into c cb ‹_›, distinct, apart⟩)

/-- Nodes have levels that rise along forced arrows and stay equal along free edges:
take one more than the highest rank of a forced parent. -/
theorem exists_levels (G : Dag n) : ∃ level : Fin n → Nat,
    (∀ a b, Forced G a b → level a < level b) ∧ ∀ a b, Free G a b → level a = level b := by
  classical
  obtain ⟨rank, ascends⟩ := G.acyclic
  let above b := ((List.finRange n).filter (Forced G · b)).map (rank · + 1)
  refine ⟨fun b => (above b).max?.getD 0, fun a b ab => ?_, fun a b free => ?_⟩
  · have lower : (above a).max?.getD 0 ≤ rank a := by
      cases highest : (above a).max? with
      | none => simp
      | some top =>
        obtain ⟨c, ca, rfl⟩ := List.mem_map.1 (List.max?_mem highest)
        exact ascends c a (Forced.edge (by simpa using ca))
    exact Nat.lt_of_le_of_lt lower <| List.le_max?_getD_of_mem <|
      List.mem_map.2 ⟨a, by simpa using ab, rfl⟩
  · have same c : Forced G c a ↔ Forced G c b := ⟨(·.across_free free), (·.across_free free.symm)⟩
    simp only [above, same]

open Classical in
/-- Keep the forced arrows and direct each free edge up `order`. Ranking the nodes by level, then by
`order`, shows that there is no cycle. -/
noncomputable def redirect (G : Dag n) (order : Fin n → Nat) : Dag n where
  edge a b := Forced G a b ∨ Free G a b ∧ order a < order b
  acyclic := by
    obtain ⟨level, rises, stays⟩ := exists_levels G
    obtain ⟨width, bounded⟩ := exists_bound order
    refine ⟨fun a => level a * width + order a, fun a b edge => ?_⟩
    rcases of_decide_eq_true edge with forced | ⟨free, up⟩
    · grind [Nat.mul_le_mul_right width (rises a b forced)]
    · simpa [stays a b free] using up

theorem redirect_edge :
    (redirect G order).edge a b = true ↔ Forced G a b ∨ Free G a b ∧ order a < order b := by
  simp [redirect]

theorem redirect_keeps_skeleton (perfect : Perfect (Free G) order) (a b : Fin n) :
    Adjacent G a b ↔ Adjacent (redirect G order) a b := by
  have := perfect.no_tie a b
  simp only [Adjacent, redirect_edge]
  grind [Free, Adjacent, Forced.edge]

/-- Directing the free edges along a perfect order gives an equivalent DAG. -/
theorem redirect_equivalent (perfect : Perfect (Free G) order) :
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

/-- The rules derive exactly the compelled arrows. -/
theorem forced_iff_compelled : Forced G a b ↔ Compelled G a b := by
  refine ⟨Forced.compelled, fun compelled => ?_⟩
  obtain ⟨rank, perfect⟩ := free_edges_have_perfect_order G
  obtain ⟨order, perfect, starts⟩ :=
    exists_perfect_starting_at (K := (· = b)) (fun _ _ => Free.symm) perfect (by simp [Clique])
  refine (redirect_edge.1 (compelled _ (redirect_equivalent perfect))).resolve_right ?_
  intro ⟨free, up⟩
  have down := starts b a free.symm rfl (by grind)
  omega

end PitRef.Meek
