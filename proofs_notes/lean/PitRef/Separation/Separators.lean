import PitRef.Separation.Walks

/-! # Which sets separate two nodes: the lemmas behind the algorithms -/

namespace PitRef

variable {n : Nat} {G : Dag n} {S U Z : Fin n → Prop} {a b d u v x y z : Fin n} {t : List (Fin n)}

theorem trail_edge (link : Adjacent G x y) : Trail G x y [x, y] :=
  .cons link (by simpa using adjacent_ne link) (trail_singleton.2 ⟨rfl, rfl⟩)

theorem DSeparated.not_adjacent (h : DSeparated G x y Z) : ¬ Adjacent G x y :=
  fun link => h.2.2 _ (trail_edge link) (active_of_short (by simp))

theorem DSeparated.ne (h : DSeparated G x y Z) : x ≠ y :=
  fun same => h.2.2 [x] (trail_singleton.2 ⟨rfl, same⟩) (active_of_short (by simp))

/-- A separating set holds a common neighbour exactly when that neighbour is no collider. -/
theorem DSeparated.holds_iff_not_immorality (h : DSeparated G x y Z) (xz : Adjacent G x z)
    (yz : Adjacent G y z) : Z z ↔ ¬ Immorality G x z y := by
  have walk := (OpenWalk.start (Z := Z)).step xz (by simp [h.1])
  have blocked := mt (walk.step (adjacent_symm yz)) ((dSeparated_iff_walks.1 h).2.2 _)
  have := h.ne; have := h.not_adjacent
  grind [Immorality]

/-- Only the observed nodes that `y` reaches without passing `x` matter. -/
theorem DSeparated.restrict (h : DSeparated G x y Z) (fewer : ∀ v, U v → Z v)
    (kept : ∀ v, Reaches (Adjacent G) (· ≠ x) y v → Z v → U v) : DSeparated G x y U := by
  have blocked := (dSeparated_iff_walks.1 h.symm).2.2
  have same {v into} (walk : OpenWalk G U y v into) :
      OpenWalk G Z y v into ∧ Reaches (Adjacent G) (· ≠ x) y v := by
    induction walk with
    | start => exact ⟨.start, .refl h.ne.symm⟩
    | step _ link agree ih =>
      have next := ih.1.step link (by grind)
      exact ⟨next, ih.2.tail link fun same => blocked _ (same ▸ next)⟩
  exact .symm (dSeparated_iff_walks.2
    ⟨mt (fewer _) h.2.1, mt (fewer _) h.1, fun _ walk => blocked _ (same walk).1⟩)

/-- Of two consecutive interior nodes, at least one is no collider. -/
theorem exists_blocking_node (trail : Trail G x y t) (inside : [a, u, v, b] <:+: t) :
    (∀ Z, Z u → ¬ Active G Z t) ∨ (∀ Z, Z v → ¬ Active G Z t) := by
  have back := edge_back (trail.linked u v (.trans ⟨[a], [b], rfl⟩ inside))
  cases e : G.edge u v
  · exact .inr fun Z _ active => by have := active u v b (.trans ⟨[a], [], rfl⟩ inside); simp_all
  · exact .inl fun Z _ active => by have := active a u v (.trans ⟨[], [b], rfl⟩ inside); simp_all

/-- A stretch of a trail that holds neither end has a node on each side. -/
theorem Trail.widen {s : List (Fin n)} (trail : Trail G x y t) (inside : u :: s <:+: t)
    (notX : x ∉ u :: s) (notY : y ∉ u :: s) : ∃ a b, a :: u :: s ++ [b] <:+: t := by
  obtain ⟨before, after, rfl⟩ := inside
  rcases List.eq_nil_or_concat before with rfl | ⟨before, a, rfl⟩
  · have := trail.first; simp_all
  cases after with
  | nil =>
    have := trail.last
    rw [List.append_nil, List.getLast?_append, List.getLast?_cons, Option.some_or] at this
    exact (notY (List.mem_of_getLast? (List.getLast?_cons.trans this))).elim
  | cons b after => exact ⟨a, b, before, after, by simp⟩

theorem not_active_of_link (trail : Trail G x y t) (link : [u, v] <:+: t) (notX : x ∉ [u, v])
    (notY : y ∉ [u, v]) (zu : Z u) (zv : Z v) : ¬ Active G Z t := by
  obtain ⟨a, b, inside⟩ := trail.widen link notX notY
  exact (exists_blocking_node trail inside).elim (· Z zu) (· Z zv)

theorem Trail.exists_interior_blocker (trail : Trail G x y t) (long : 4 ≤ t.length) :
    ∃ v, Interior x y t v ∧ ∀ Z, Z v → ¬ Active G Z t := by
  match t, long with
  | a :: u :: v :: b :: rest, _ =>
    have either := exists_blocking_node trail ⟨[], rest, rfl⟩
    obtain ⟨rfl, -, _, trail⟩ := trail_cons.1 trail
    obtain ⟨-, -, _, trail⟩ := trail_cons.1 trail
    obtain ⟨-, -, _, trail⟩ := trail_cons.1 trail
    have := trail.last_mem
    exact either.elim (⟨u, by grind [Interior], ·⟩) (⟨v, by grind [Interior], ·⟩)

/-- An active trail that starts downwards goes down to its end or to an open collider. -/
theorem Active.descends (trail : Trail G v y t) (active : Active G Z (a :: t))
    (e : G.edge a v = true) : Descendant G v y ∨ ∃ c ∈ t, Descendant G v c ∧ Opened G Z c := by
  induction trail using Trail.induction generalizing a with
  | single => exact .inl .refl
  | cons v b t _ _ link _ ih =>
    obtain ⟨passes, active⟩ := active_cons.1 active
    rcases link with down | up
    · exact (ih active down).imp (.head down)
        fun ⟨c, mem, below, opened⟩ => ⟨c, .tail _ mem, .head down below, opened⟩
    · exact .inr ⟨v, by simp, .refl, by simpa [Passes, e, up] using passes⟩

/-- A directed path below a child of `x` meets neither `x` nor a non-descendant `y` of `x`. -/
theorem Descendant.sameComponent (h : Descendant G v d) (e : G.edge x u = true)
    (below : Descendant G u v) (above : ¬ Descendant G x y) : SameComponent G x y v d := by
  have avoids {w} (k : Descendant G u w) : w ≠ x ∧ w ≠ y :=
    ⟨fun same => k.not_parent (same ▸ e), fun same => above (same ▸ .head e k)⟩
  induction h with
  | refl => exact .refl (avoids below)
  | head step _ ih => exact .head (avoids below) (.inl step) (ih (below.tail step))

/-- The second node of a covering trail is an essential parent if it is a parent. -/
theorem Trail.essentialParent (trail : Trail G x y (x :: u :: t)) (ne : u ≠ y)
    (e : G.edge u x = true) : EssentialParent G x y u := by
  obtain ⟨-, -, new, rest⟩ := trail_cons.1 trail
  exact ⟨e, ne, (rest.reaches (by grind)).symm⟩

theorem essentialParent_iff : EssentialParent G x y u ↔
    G.edge u x = true ∧ ∃ t, Trail G x y t ∧ Interior x y t u := by
  refine and_congr_right fun e =>
    ⟨fun ⟨ne, path⟩ => ?_, fun ⟨t, trail, mem, notX, notY⟩ => ⟨notY, ?_⟩⟩
  · obtain ⟨t, rest, avoids⟩ := path.exists_trail
    exact ⟨_, rest.cons (.inr e) fun mem => avoids x mem rfl,
      .tail _ (List.mem_of_head? rest.first), path.last, ne⟩
  · exact trail.reverse.reaches_before_last (List.mem_reverse.2 mem) notX fun _ _ => id

/-- The one argument behind Lemmas 2 and 4. `Z` consists of a blocking set and of parents of `x`,
among them each essential parent that starts a trail which the blocking set leaves alone. -/
theorem dSeparated_of_blocking (ne : x ≠ y) (apart : ¬ Adjacent G x y) (above : ¬ Descendant G x y)
    (blocking : Blocking G x y S) (blocked : ∀ v, S v → Z v)
    (parents : ∀ v, Z v → S v ∨ G.edge v x = true)
    (needed : ∀ p t, Trail G x y (x :: p :: t) → EssentialParent G x y p →
      Z p ∨ HoldsLink S (x :: p :: t)) : DSeparated G x y Z := by
  obtain ⟨sx, sy, blocks⟩ := blocking
  refine ⟨fun h => (parents x h).elim sx Descendant.refl.not_parent,
    fun h => (parents y h).elim sy fun e => apart (.inr e), fun t trail active => ?_⟩
  have noLink : ¬ HoldsLink S t := fun ⟨u, v, link, su, sv⟩ =>
    not_active_of_link trail link (by grind) (by grind) (blocked _ su) (blocked _ sv) active
  cases trail using Trail.induction with
  | single => exact ne rfl
  | cons x u t trail rest link =>
    rcases link with down | up
    · rcases active.descends rest down with h | ⟨c, mem, below, d, further, observed⟩
      · exact above (.head down h)
      · have inS := (parents d observed).resolve_right
          (Descendant.head down (below.trans further)).not_parent
        exact noLink (blocks _ trail c (.tail _ mem) d inS (further.sameComponent down below above))
    · have essential := trail.essentialParent (fun same => apart (.inr (same ▸ up))) up
      have observed := (needed u t trail essential).resolve_right noLink
      cases rest using Trail.induction with
      | single => exact essential.2.1 rfl
      | cons => simpa [Passes, G.not_edge_back up, observed] using (active_cons.1 active).1

theorem blocking_empty : Blocking G x y fun _ => False := by simp [Blocking]

/-- Any set of parents that includes the essential ones separates. -/
theorem dSeparated_of_parents (ne : x ≠ y) (apart : ¬ Adjacent G x y) (above : ¬ Descendant G x y)
    (parents : ∀ v, Z v → G.edge v x = true) (needed : ∀ p, EssentialParent G x y p → Z p) :
    DSeparated G x y Z :=
  dSeparated_of_blocking ne apart above blocking_empty (by simp) (by simpa)
    fun p _ _ essential => .inl (needed p essential)

/-- To separate a non-adjacent pair it is enough to do so from the end that is no ancestor. -/
theorem not_adjacent_iff_of {separated : Fin n → Fin n → Prop} (ne : x ≠ y)
    (sound : ∀ x y, separated x y → ¬ Adjacent G x y)
    (complete : ∀ x y, x ≠ y → ¬ Adjacent G x y → ¬ Descendant G x y → separated x y) :
    ¬ Adjacent G x y ↔ separated x y ∨ separated y x :=
  ⟨fun apart => (not_descendant_or ne).imp (complete x y ne apart)
      (complete y x ne.symm (mt adjacent_symm apart)),
    fun h => h.elim (sound x y) fun h => mt adjacent_symm (sound y x h)⟩

theorem not_adjacent_iff_separable (ne : x ≠ y) : ¬ Adjacent G x y ↔ ∃ Z, DSeparated G x y Z := by
  rw [not_adjacent_iff_of (separated := fun x y => ∃ Z, DSeparated G x y Z) ne
    (fun _ _ ⟨_, h⟩ => h.not_adjacent) fun x y ne apart above =>
      ⟨_, dSeparated_of_parents ne apart above (fun _ h => h.1) fun _ => id⟩]
  exact or_iff_left_of_imp fun ⟨Z, h⟩ => ⟨Z, h.symm⟩

end PitRef
