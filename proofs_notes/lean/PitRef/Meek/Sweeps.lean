import PitRef.Meek.Rules

/-! # What the loops of `orient` do on any input -/

namespace PitRef.Meek

variable {n : Nat} {adj : Fin n → Fin n → Bool} {wanted rules : Rule n}
  {candidates arrows : Arrows n} {a b : Fin n} {P : Arrows n → Prop}

theorem mem_allPairs (pair : Fin n × Fin n) : pair ∈ allPairs n := by
  simp [allPairs, Prod.ext_iff]

theorem undirected_iff :
    undirected adj arrows a b = true ↔ adj a b = true ∧ (a, b) ∉ arrows ∧ (b, a) ∉ arrows := by
  simp [undirected, and_assoc]

/-- A sweep keeps whatever each single orientation keeps. -/
theorem sweep_preserves (start : P arrows)
    (step : ∀ arrows a b, (a, b) ∈ candidates → undirected adj arrows a b = true →
      wanted arrows a b = true → P arrows → P ((a, b) :: arrows)) :
    P (sweep adj wanted candidates arrows) := by
  fun_induction sweep adj wanted candidates arrows <;> grind

theorem close_preserves (start : P arrows)
    (step : ∀ arrows a b, undirected adj arrows a b = true → rules arrows a b = true →
      P arrows → P ((a, b) :: arrows)) :
    P (close adj rules arrows) := by
  unfold close
  generalize (allPairs n).length = passes
  fun_induction applyRules adj rules passes arrows with
  | case1 | case2 => exact start
  | case3 _ _ _ _ ih => exact ih (sweep_preserves start fun arrows a b _ => step arrows a b)

theorem sweep_extends : arrows <:+ sweep adj wanted candidates arrows :=
  sweep_preserves List.suffix_rfl fun _ _ _ _ _ _ h => h.trans (List.suffix_cons ..)

/-- A sweep that wants every candidate leaves none of them undirected. -/
theorem sweep_orients_all (candidate : (a, b) ∈ candidates) :
    undirected adj (sweep adj (fun _ _ _ => true) candidates arrows) a b = false := by
  fun_induction sweep adj (fun _ _ _ => true) candidates arrows with
  | case1 => contradiction
  | case2 c d rest arrows =>
    have := (@sweep_extends n adj (fun _ _ _ => true) rest ((c, d) :: arrows)).subset
    grind [undirected]
  | case3 c d rest arrows =>
    have := (@sweep_extends n adj (fun _ _ _ => true) rest arrows).subset
    grind [undirected]

/-- A sweep that adds nothing had nothing to add. -/
theorem idle_sweep (idle : (sweep adj wanted candidates arrows).length = arrows.length)
    (candidate : (a, b) ∈ candidates) (pending : undirected adj arrows a b = true) :
    wanted arrows a b = false := by
  fun_induction sweep adj wanted candidates arrows with
  | case1 => contradiction
  | case2 c d rest arrows => grind [(@sweep_extends n adj wanted rest ((c, d) :: arrows)).length_le]
  | case3 => grind

theorem sweep_nodup (nodup : arrows.Nodup) : (sweep adj wanted candidates arrows).Nodup :=
  sweep_preserves nodup fun _ _ _ _ pending _ h =>
    List.nodup_cons.2 ⟨(undirected_iff.1 pending).2.1, h⟩

/-- Each pass but the last adds a new arrow, and there are no more arrows than pairs. -/
theorem applyRules_closed {passes : Nat} (nodup : arrows.Nodup)
    (enough : (allPairs n).length ≤ passes + arrows.length) :
    Closed adj rules (applyRules adj rules passes arrows) := by
  fun_induction applyRules adj rules passes arrows with
  | case1 arrows =>
    intro a b pending
    have more := List.nodup_cons.2 ⟨(undirected_iff.1 pending).2.1, nodup⟩
    grind [more.length_le_of_subset fun pair _ => mem_allPairs pair]
  | case2 _ _ _ idle => exact fun a b => idle_sweep idle (mem_allPairs _)
  | case3 _ arrows next _ ih =>
    have : arrows.length ≤ next.length := sweep_extends.length_le
    exact ih (sweep_nodup nodup) (by omega)

theorem close_nodup (nodup : arrows.Nodup) : (close adj rules arrows).Nodup :=
  close_preserves nodup fun _ _ _ pending _ h =>
    List.nodup_cons.2 ⟨(undirected_iff.1 pending).2.1, h⟩

theorem close_extends : arrows ⊆ close adj rules arrows :=
  close_preserves (List.Subset.refl _) fun _ _ _ _ _ => List.subset_cons_of_subset _

/-- On any input, `close` runs until no rule applies. -/
theorem close_closed (nodup : arrows.Nodup) : Closed adj rules (close adj rules arrows) :=
  applyRules_closed nodup (Nat.le_add_right ..)

end PitRef.Meek
