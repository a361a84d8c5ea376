import PitRef.Search.Sets
import PitRef.Separation.Separators

/-! # Algorithm 4 is right on every graph that contains the skeleton -/

namespace PitRef

variable {n : Nat} {G : Dag n} {g : Graph n} {a b p u v x y : Fin n} {t : List (Fin n)}

theorem trigger_of_sameComponent (covers : Covers g G) (mem : a ∈ triggers g x y)
    (same : SameComponent G x y a b) : b ∈ triggers g x y := by
  obtain ⟨z, common, path⟩ := mem_triggers.1 mem
  exact mem_triggers.2 ⟨z, common, path.trans (same.mono covers fun _ => id)⟩

theorem trigger_ne (mem : v ∈ triggers g x y) : v ≠ x ∧ v ≠ y :=
  (mem_triggers.1 mem).elim fun _ h => h.2.last

theorem Trail.sameComponent (trail : Trail G x y (x :: u :: t)) (mem : v ∈ x :: u :: t)
    (interior : v ≠ x ∧ v ≠ y) : SameComponent G x y u v := by
  obtain ⟨-, -, new, rest⟩ := trail_cons.1 trail
  exact rest.reaches_before_last (by grind) interior.2 (by grind)

/-- On a trail to `y` that avoids `x` and `W`, the last neighbour of `x` enters `B`, and so does
the node after it. -/
private theorem beyond_or_blocked (covers : Covers g G) (trail : Trail G u y t)
    (avoids : ∀ v ∈ t, v ≠ x ∧ v ∉ triggers g x y) : Beyond g x y u ∨
      ∃ z w, [z, w] <:+: t ∧ g x z = true ∧ z ∈ blockers g x y ∧ w ∈ blockers g x y := by
  induction trail using Trail.induction with
  | single => exact .inl (.refl ⟨(avoids y (by simp)).2, .inr rfl⟩)
  | cons a b t _ rest link new ih =>
    have ha : Blockable g x y a := by have := rest.last_mem; grind [Blockable]
    have back := covers _ _ (adjacent_symm link)
    rcases ih (by grind) with beyond | ⟨z, w, inside, found⟩
    · cases neighbour : g x a
      · exact .inl (beyond.tail back ⟨ha.2.2, .inl neighbour⟩)
      · have : b ≠ y := fun same =>
          ha.2.2 (mem_triggers.2 ⟨a, ⟨neighbour, same ▸ back⟩, .refl ⟨ha.1, ha.2.1⟩⟩)
        have hb : Blockable g x y b := by grind [Blockable]
        have forth := covers _ _ link
        exact .inr ⟨a, b, ⟨[], t, rfl⟩, neighbour,
          mem_blockers.2 ⟨ha, a, ⟨ha, neighbour, b, hb, forth, beyond⟩, .inl rfl⟩,
          mem_blockers.2 ⟨hb, a, ⟨ha, neighbour, b, hb, forth, beyond⟩, .inr forth⟩⟩
    · exact .inr ⟨z, w, List.infix_cons inside, found⟩

/-- `B` holds a neighbour of `x` and the next node on every covering trail that starts outside
`W`. -/
theorem exists_blocked_link (covers : Covers g G) (trail : Trail G x y (x :: u :: t))
    (ne : u ≠ y) (outside : u ∉ triggers g x y) :
    ∃ z w, [z, w] <:+: x :: u :: t ∧ g x z = true ∧ z ∈ blockers g x y ∧ w ∈ blockers g x y := by
  obtain ⟨-, link, new, rest⟩ := trail_cons.1 trail
  have avoids (v) (mem : v ∈ u :: t) : v ≠ x ∧ v ∉ triggers g x y :=
    ⟨by grind, fun h => outside (trigger_of_sameComponent covers h
      (Reaches.symm (trail.sameComponent (.tail _ mem) (trigger_ne h))))⟩
  rcases beyond_or_blocked covers rest avoids with beyond | ⟨z, w, inside, found⟩
  · have := beyond.last; have := covers _ _ link; grind
  · exact ⟨z, w, List.infix_cons inside, found⟩

theorem blockers_holdLink (covers : Covers g G) (trail : Trail G x y (x :: u :: t))
    (ne : u ≠ y) (outside : u ∉ triggers g x y) : HoldsLink (· ∈ blockers g x y) (x :: u :: t) :=
  let ⟨z, w, inside, _, both⟩ := exists_blocked_link covers trail ne outside
  ⟨z, w, inside, both⟩

theorem blockers_blocking (covers : Covers g G) : Blocking G x y (· ∈ blockers g x y) := by
  refine ⟨fun h => (mem_blockers.1 h).1.1 rfl, fun h => (mem_blockers.1 h).1.2.1 rfl, ?_⟩
  intro t trail v mem s blocker same
  have interior := Reaches.first same
  cases trail using Trail.induction with
  | single => simp_all
  | cons x u t trail =>
    have path : SameComponent G x y u s := Reaches.trans (trail.sameComponent mem interior) same
    exact blockers_holdLink covers trail (Reaches.first path).2
      fun h => (mem_blockers.1 blocker).1.2.2 (trigger_of_sameComponent covers h path)

theorem mem_triggers_skeleton : v ∈ triggers (Adjacent G · ·) x y ↔ Trigger G x y v := by
  simp [mem_triggers, Trigger, SameComponent, and_assoc]

theorem blockers_holdLink_of_blockablePath (path : BlockablePath G x y t) :
    HoldsLink (· ∈ blockers (Adjacent G · ·) x y) t := by
  obtain ⟨trail, long, avoids⟩ := path
  match t, long with
  | _ :: u :: _ :: _, _ =>
    obtain ⟨rfl, -, -, rest⟩ := trail_cons.1 trail
    obtain ⟨-, -, new, further⟩ := trail_cons.1 rest
    exact blockers_holdLink (by simp [Covers]) trail (fun same => new (same ▸ further.last_mem))
      (mt mem_triggers_skeleton.1 (avoids u (by simp)))

/-- The set that BPIT has to find: `B`, with the essential parents inside `W`. -/
theorem dSeparated_by_blockers {U : List (Fin n)} (covers : Covers g G) (ne : x ≠ y)
    (apart : ¬ Adjacent G x y) (above : ¬ Descendant G x y)
    (exactly : ∀ p, p ∈ U ↔ EssentialParent G x y p ∧ p ∈ triggers g x y) :
    DSeparated G x y (· ∈ blockers g x y ++ U) := by
  refine dSeparated_of_blocking ne apart above (blockers_blocking covers) (by grind)
    (by grind [EssentialParent]) fun p t trail essential => ?_
  by_cases inside : p ∈ triggers g x y
  · exact .inl (by grind)
  · exact .inr (blockers_holdLink covers trail essential.2.1 inside)

/-- An essential parent outside `W` shares its component with a neighbour of `x` in `B`. -/
theorem exists_blocker_neighbour (covers : Covers g G) (essential : EssentialParent G x y p)
    (outside : p ∉ triggers g x y) :
    ∃ z ∈ otherNeighbours g x y, z ∈ blockers g x y ∧ SameComponent G x y p z := by
  obtain ⟨t, rest, avoids⟩ := essential.2.2.exists_trail
  have trail := rest.cons (.inr essential.1) fun mem => avoids x mem rfl
  obtain ⟨t, rfl⟩ := rest.eq_cons
  obtain ⟨z, w, inside, neighbour, blocker, -⟩ :=
    exists_blocked_link covers trail essential.2.1 outside
  obtain ⟨notX, notY, -⟩ := (mem_blockers.1 blocker).1
  exact ⟨z, by simp [*], blocker, trail.sameComponent (inside.subset (by simp)) ⟨notX, notY⟩⟩

end PitRef
