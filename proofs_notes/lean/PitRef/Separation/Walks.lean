import PitRef.Separation.Paths

/-! # Open walks and active trails connect the same nodes

A trail becomes a walk by a detour from each collider down to an observed descendant and back.
A walk becomes a trail by cutting out its loops. Trails are read backwards here, from the current
node to `x`, so that a step is a `cons`.
-/

namespace PitRef

variable {n : Nat} {G : Dag n} {Z : Fin n → Prop} {a b v w x y : Fin n} {t : List (Fin n)}
  {into : Bool}

/-- `v` has an observed descendant, so a collider at `v` is open. -/
def Opened (G : Dag n) (Z : Fin n → Prop) (v : Fin n) : Prop :=
  ∃ d, Descendant G v d ∧ Z d

theorem Opened.of_descendant (h : Opened G Z w) (down : Descendant G v w) : Opened G Z v :=
  h.imp fun _ d => ⟨down.trans d.1, d.2⟩

/-- Definition 5 at one node, given whether the arrow on each side points at it. -/
def Passes (G : Dag n) (Z : Fin n → Prop) (v : Fin n) (left right : Bool) : Prop :=
  if left = true ∧ right = true then Opened G Z v else ¬ Z v

theorem active_cons : Active G Z (a :: v :: b :: t) ↔
    Passes G Z v (G.edge a v) (G.edge b v) ∧ Active G Z (v :: b :: t) := by
  refine ⟨fun h => ⟨h a v b ⟨[], t, rfl⟩, fun _ _ _ k => h _ _ _ (List.infix_cons k)⟩, ?_⟩
  rintro ⟨passes, rest⟩ a' v' b' h
  rcases List.infix_cons_iff.1 h with h | h
  · obtain ⟨rfl, rfl, rfl⟩ : a' = a ∧ v' = v ∧ b' = b := by simpa using h
    exact passes
  · exact rest _ _ _ h

theorem active_of_short (short : t.length < 3) : Active G Z t :=
  fun _ _ _ h => by have := h.length_le; simp at this; omega

theorem Active.reverse (h : Active G Z t) : Active G Z t.reverse := fun a v b k => by
  simpa only [and_comm] using h b v a (by simpa using List.reverse_infix.2 k)

theorem DSeparated.symm (h : DSeparated G x y Z) : DSeparated G y x Z :=
  ⟨h.2.1, h.1, fun _ trail active => h.2.2 _ trail.reverse active.reverse⟩

/-- Whether the first arrow of `t` points at its first node. -/
def arrives (G : Dag n) : List (Fin n) → Bool
  | v :: b :: _ => G.edge b v
  | _ => false

/-- Putting `w` before a trail keeps it active when its first node lets `w` pass. -/
theorem active_step (free : ¬ Z x) (trail : Trail G v x t) :
    Active G Z (w :: t) ↔ Passes G Z v (G.edge w v) (arrives G t) ∧ Active G Z t := by
  cases trail using Trail.induction with
  | single => simp [active_of_short, Passes, arrives, free]
  | cons => exact active_cons

/-! ## From trails to walks -/

theorem OpenWalk.down (h : OpenWalk G Z x v into) (e : G.edge v w = true) (free : ¬ Z v) :
    OpenWalk G Z x w true :=
  e ▸ h.step (.inl e) (by simp [free, G.not_edge_back e])

theorem OpenWalk.up (h : OpenWalk G Z x v into) (e : G.edge w v = true) (agree : Z v ↔ into) :
    OpenWalk G Z x w false :=
  G.not_edge_back e ▸ h.step (.inr e) (by simp [agree, e])

/-- From an open collider a walk can go on to any parent, if need be after a detour. -/
theorem OpenWalk.turn (h : OpenWalk G Z x v true) (opened : Opened G Z v)
    (e : G.edge w v = true) : OpenWalk G Z x w false := by
  obtain ⟨d, down, observed⟩ := opened
  induction down generalizing w with
  | refl => exact h.up e (by simpa)
  | @head v c _ vc _ ih =>
    by_cases seen : Z v
    · exact h.up e (by simpa)
    · exact (ih (h.down vc seen) vc observed).up e (by simpa)

theorem openWalk_of_active (free : ¬ Z x) (trail : Trail G v x t) (active : Active G Z t) :
    OpenWalk G Z x v (arrives G t) := by
  induction trail using Trail.induction with
  | single => exact .start
  | cons w v t _ rest link _ ih =>
    obtain ⟨passes, active⟩ := (active_step free rest).1 active
    have walk := ih active
    show OpenWalk G Z x w (G.edge v w)
    unfold Passes at passes
    split at passes
    next collider =>
      exact G.not_edge_back collider.1 ▸ (collider.2 ▸ walk).turn passes collider.1
    next => exact walk.step (adjacent_symm link) (by grind)

/-! ## From walks to trails -/

/-- Cut the active trail `w :: t` back to an earlier visit to `u`. If it arrived at `u` by an
arrow, it went on downwards, to an open collider or all the way to `w`. -/
theorem active_cut {u : Fin n} (free : ¬ Z x) (trail : Trail G v x t) (link : Adjacent G v w)
    (active : Active G Z (w :: t)) (mem : u ∈ t) :
    ∃ s, Trail G u x s ∧ Active G Z s ∧ (Z u → arrives G s) ∧
      (arrives G s → Opened G Z u ∨ Descendant G u v ∧ G.edge v w) := by
  have here : ∀ {v w t}, Trail G v x t → Adjacent G v w → Active G Z (w :: t) → Active G Z t ∧
      (Z v → arrives G t) ∧ (arrives G t → Opened G Z v ∨ Descendant G v v ∧ G.edge v w) := by
    intro v w t trail link active
    have := (active_step free trail).1 active
    grind [Passes, Adjacent, Descendant.refl]
  induction trail using Trail.induction generalizing w with
  | single trail => obtain rfl := List.mem_singleton.1 mem; exact ⟨_, trail, here trail link active⟩
  | cons v b t trail rest vb _ ih =>
    have atV := here trail link active
    rcases List.mem_cons.1 mem with rfl | mem
    · exact ⟨_, trail, atV⟩
    obtain ⟨s, shorter, stillActive, observed, onwards⟩ := ih (adjacent_symm vb) atV.1 mem
    refine ⟨s, shorter, stillActive, observed, fun arrow => ?_⟩
    rcases onwards arrow with opened | ⟨down, e⟩
    · exact .inl opened
    · exact (atV.2.2 e).imp (·.of_descendant (down.tail e)) fun h => ⟨down.tail e, h.2⟩

/-- An open walk yields an active trail that can go on wherever the walk can. -/
theorem active_of_openWalk (free : ¬ Z x) (walk : OpenWalk G Z x v into) :
    ∃ t, Trail G v x t ∧ Active G Z t ∧
      ∀ next, (Z v ↔ into = true ∧ next = true) → Passes G Z v next (arrives G t) := by
  induction walk with
  | start =>
    exact ⟨[x], trail_singleton.2 ⟨rfl, rfl⟩, active_of_short (by simp), by simp [Passes, arrives]⟩
  | @step v w into _ link agree ih =>
    obtain ⟨t, trail, active, passes⟩ := ih
    have longer := (active_step (w := w) free trail).2 ⟨passes _ agree, active⟩
    have self : Z w → Opened G Z w := fun h => ⟨w, .refl, h⟩
    by_cases mem : w ∈ t
    · obtain ⟨s, shorter, stillActive, observed, onwards⟩ := active_cut free trail link longer mem
      have := @Descendant.not_parent n G w v
      exact ⟨s, shorter, stillActive, by grind [Passes]⟩
    · refine ⟨w :: t, trail.cons (adjacent_symm link) mem, longer, ?_⟩
      obtain ⟨rest, rfl⟩ := trail.eq_cons
      grind [Passes, arrives]

theorem dSeparated_iff_walks :
    DSeparated G x y Z ↔ ¬ Z x ∧ ¬ Z y ∧ ∀ into, ¬ OpenWalk G Z x y into := by
  refine and_congr_right fun free => and_congr_right fun _ => ⟨fun h _ walk => ?_, ?_⟩
  · obtain ⟨t, trail, active, -⟩ := active_of_openWalk free walk
    exact h _ trail.reverse active.reverse
  · exact fun h t trail active => h _ (openWalk_of_active free trail.reverse active.reverse)

end PitRef
