import PitRef.Definitions

/-! # Descendants, reachability and trails -/

namespace PitRef

variable {n : Nat} {G : Dag n} {a b c v x y : Fin n} {t : List (Fin n)}

theorem Dag.not_edge_back (h : G.edge a b = true) : G.edge b a = false := by
  obtain ⟨rank, up⟩ := G.acyclic
  have := up a b; have := up b a; grind

theorem adjacent_symm (h : Adjacent G a b) : Adjacent G b a := Or.symm h

theorem adjacent_ne (h : Adjacent G a b) : a ≠ b := by
  have := @Dag.not_edge_back n G a b; grind [Adjacent]

/-- An edge of the skeleton points exactly one way. -/
theorem edge_back (h : Adjacent G a b) : G.edge b a = !G.edge a b := by
  have := @Dag.not_edge_back n G a b; grind [Adjacent]

theorem Descendant.trans (h : Descendant G a b) (k : Descendant G b c) : Descendant G a c := by
  induction h with
  | refl => exact k
  | head e _ ih => exact .head e (ih k)

theorem Descendant.tail (h : Descendant G a b) (e : G.edge b c = true) : Descendant G a c :=
  h.trans (.head e .refl)

theorem Descendant.not_parent (h : Descendant G a b) : ¬ G.edge b a = true := by
  obtain ⟨rank, up⟩ := G.acyclic
  have : rank a ≤ rank b := by
    induction h with
    | refl => omega
    | head e _ ih => have := up _ _ e; omega
  have := up b a; grind

theorem not_descendant_or (ne : x ≠ y) : ¬ Descendant G x y ∨ ¬ Descendant G y x := by
  apply Classical.not_and_iff_not_or_not.1
  rintro ⟨_ | ⟨e, down⟩, back⟩
  · exact ne rfl
  · exact (down.trans back).not_parent e

namespace Reaches

variable {α : Type} {R S : α → α → Prop} {p q : α → Prop} {a b c : α}

theorem first (h : Reaches R p a b) : p a := by induction h <;> assumption

theorem last (h : Reaches R p a b) : p b := by cases h <;> assumption

theorem trans (h : Reaches R p a b) (k : Reaches R p b c) : Reaches R p a c := by
  induction k with
  | refl => exact h
  | tail _ r allowed ih => exact ih.tail r allowed

theorem head (allowed : p a) (r : R a b) (h : Reaches R p b c) : Reaches R p a c :=
  ((refl allowed).tail r h.first).trans h

theorem mono (h : Reaches R p a b) (links : ∀ a b, R a b → S a b) (nodes : ∀ a, p a → q a) :
    Reaches S q a b := by
  induction h with
  | refl allowed => exact .refl (nodes _ allowed)
  | tail _ r allowed ih => exact ih.tail (links _ _ r) (nodes _ allowed)

theorem symm {p : Fin n → Prop} {a b} (h : Reaches (Adjacent G) p a b) :
    Reaches (Adjacent G) p b a := by
  induction h with
  | refl allowed => exact .refl allowed
  | tail _ r allowed ih => exact ih.head allowed (adjacent_symm r)

end Reaches

theorem trail_singleton : Trail G x y [v] ↔ v = x ∧ v = y := by
  refine ⟨fun h => ⟨by simpa using h.first, by simpa using h.last⟩, ?_⟩
  rintro ⟨rfl, rfl⟩
  exact ⟨rfl, rfl, fun _ _ h => by simpa using h.length_le, by simp⟩

theorem trail_cons :
    Trail G x y (a :: b :: t) ↔ a = x ∧ Adjacent G a b ∧ a ∉ b :: t ∧ Trail G b y (b :: t) := by
  constructor
  · rintro ⟨first, last, linked, distinct⟩
    rw [List.nodup_cons] at distinct
    exact ⟨by simpa using first, linked _ _ ⟨[], t, rfl⟩, distinct.1, rfl, by simpa using last,
      fun _ _ h => linked _ _ (List.infix_cons h), distinct.2⟩
  · rintro ⟨rfl, link, new, rest⟩
    refine ⟨rfl, by simpa using rest.last, fun u w h => ?_, List.nodup_cons.2 ⟨new, rest.distinct⟩⟩
    rcases List.infix_cons_iff.1 h with h | h
    · simp_all
    · exact rest.linked _ _ h

namespace Trail

theorem eq_cons (h : Trail G x y t) : ∃ rest, t = x :: rest := List.head?_eq_some_iff.1 h.first

theorem last_mem (h : Trail G x y t) : y ∈ t := List.mem_of_getLast? h.last

theorem cons (link : Adjacent G a x) (new : a ∉ t) (h : Trail G x y t) : Trail G a y (a :: t) := by
  obtain ⟨rest, rfl⟩ := h.eq_cons
  exact trail_cons.2 ⟨rfl, link, new, h⟩

/-- A trail is a single node, or a new node before a trail. -/
theorem induction {motive : ∀ x t, Trail G x y t → Prop} (single : ∀ h, motive y [y] h)
    (cons : ∀ a b t h (rest : Trail G b y (b :: t)), Adjacent G a b → a ∉ b :: t →
      motive b (b :: t) rest → motive a (a :: b :: t) h)
    (h : Trail G x y t) : motive x t h := by
  obtain ⟨t, rfl⟩ := h.eq_cons
  induction t generalizing x with
  | nil => obtain ⟨-, rfl⟩ := trail_singleton.1 h; exact single h
  | cons b t ih =>
    obtain ⟨-, link, new, rest⟩ := trail_cons.1 h
    exact cons _ _ _ h rest link new (ih rest)

theorem reverse (h : Trail G x y t) : Trail G y x t.reverse where
  first := by simpa using h.last
  last := by simpa using h.first
  linked a b ab := adjacent_symm (h.linked b a (by simpa using List.reverse_infix.2 ab))
  distinct := List.pairwise_reverse.2 (h.distinct.imp Ne.symm)

/-- The part of a trail from one of its nodes onwards is a trail. -/
theorem suffix (h : Trail G x y t) (mem : v ∈ t) : ∃ s, s <:+ t ∧ Trail G v y s := by
  induction h using Trail.induction with
  | single h => exact ⟨_, List.suffix_refl _, by simp_all⟩
  | cons a b t h _ _ _ ih =>
    rcases List.mem_cons.1 mem with rfl | mem
    · exact ⟨_, List.suffix_refl _, h⟩
    · obtain ⟨s, suffix, trail⟩ := ih mem
      exact ⟨s, suffix.trans (List.suffix_cons _ _), trail⟩

theorem reaches {p : Fin n → Prop} (h : Trail G x y t) (allowed : ∀ v ∈ t, p v) :
    Reaches (Adjacent G) p x y := by
  induction h using Trail.induction with
  | single => exact .refl (by simpa using allowed)
  | cons a b t _ _ link _ ih => exact .head (by grind) link (ih (by grind))

/-- Short of its last node, a trail stays within one component. -/
theorem reaches_before_last {p : Fin n → Prop} (h : Trail G x y t) (mem : v ∈ t) (ne : v ≠ y)
    (allowed : ∀ v ∈ t, v ≠ y → p v) : Reaches (Adjacent G) p x v := by
  induction h using Trail.induction with
  | single => simp_all
  | cons a b t _ rest link new ih =>
    have : p a := allowed a (by simp) (by have := rest.last_mem; grind)
    rcases List.mem_cons.1 mem with rfl | mem
    · exact .refl this
    · exact .head this link (ih mem (by grind))

end Trail

/-- Cutting the loops out of a walk leaves a trail. -/
theorem Reaches.exists_trail {p : Fin n → Prop} (h : Reaches (Adjacent G) p y x) :
    ∃ t, Trail G x y t ∧ ∀ v ∈ t, p v := by
  induction h with
  | refl allowed => exact ⟨[y], trail_singleton.2 ⟨rfl, rfl⟩, by simpa⟩
  | @tail b c _ link allowed ih =>
    obtain ⟨t, trail, inside⟩ := ih
    by_cases mem : c ∈ t
    · obtain ⟨s, suffix, shorter⟩ := trail.suffix mem
      exact ⟨s, shorter, fun v h => inside v (suffix.subset h)⟩
    · exact ⟨c :: t, trail.cons (adjacent_symm link) mem, by grind⟩

end PitRef
