import PitRef.Model.Oracle
import PitRef.Separation.Walks

/-! # Graph search finds what is reachable, so the oracle decides d-separation -/

namespace PitRef

section Search

variable {α : Type} {linked : α → α → Bool} {nodes todo unseen : List α} {start : α → Bool}
  {fuel : Nat} {a b : α}

private theorem length_split (p : α → Bool) (l : List α) :
    (l.filter p).length + (l.filter (!p ·)).length = l.length := by
  induction l <;> grind

private theorem unlinked_eq {p : α → Bool} {l : List α} :
    (if (l.filter p).isEmpty then l else l.filter (!p ·)) = l.filter (!p ·) := by
  split
  next none => exact (List.filter_eq_self.2 (by simpa using none)).symm
  next => rfl

/-- The search stays within any set that holds `todo` and is closed under links into `unseen`. -/
theorem explore_sound (good : α → Prop) (queued : ∀ a ∈ todo, good a)
    (closed : ∀ a, good a → ∀ b ∈ unseen, linked a b → good b) :
    ∀ b ∈ explore linked fuel todo unseen, good b := by
  fun_induction explore linked fuel todo unseen with
  | case1 fuel a todo unseen found rest ih =>
    have same : rest = unseen.filter (!linked a ·) := unlinked_eq
    have := ih (by grind) (by grind); grind
  | case2 => simp

/-- With enough fuel, the result holds `todo` and is closed under links into `unseen`. -/
theorem explore_complete (enough : todo.length + unseen.length ≤ fuel) :
    (∀ a ∈ todo, a ∈ explore linked fuel todo unseen) ∧
      ∀ a ∈ explore linked fuel todo unseen, ∀ b ∈ unseen, linked a b →
        b ∈ explore linked fuel todo unseen := by
  fun_induction explore linked fuel todo unseen with
  | case1 fuel a todo unseen found rest ih =>
    have same : rest = unseen.filter (!linked a ·) := unlinked_eq
    have := length_split (linked a) unseen
    obtain ⟨queued, closed⟩ := ih (by simp [same, found] at enough ⊢; omega)
    refine ⟨by grind, fun c mem b new link => ?_⟩
    by_cases linked a b <;> grind
  | case2 fuel todo unseen stuck =>
    match fuel, todo with
    | _, [] => simp
    | 0, _ :: _ => simp at enough
    | _ + 1, _ :: _ => exact (stuck _ _ _ rfl rfl).elim

theorem mem_reachable : b ∈ reachable linked nodes start ↔
    ∃ a, start a ∧ Reaches (linked · ·) (· ∈ nodes) a b := by
  constructor
  · refine explore_sound (fun b => ∃ a, start a ∧ Reaches (linked · ·) (· ∈ nodes) a b) ?_ ?_ b
    · exact fun a mem => ⟨a, by grind, .refl (by grind)⟩
    · exact fun _ ⟨a, first, path⟩ _ mem link => ⟨a, first, path.tail link (by grind)⟩
  · rintro ⟨a, first, path⟩
    obtain ⟨queued, closed⟩ :=
      explore_complete (linked := linked) (Nat.le_of_eq (length_split start nodes))
    induction path with
    | refl mem => exact queued _ (by grind)
    | @tail _ c _ link mem ih =>
      by_cases start c
      · exact queued _ (by grind)
      · exact closed _ ih _ (by grind) link

end Search

variable {n : Nat} {G : Dag n} {given : List (Fin n)} {x y : Fin n}

theorem mem_walkStates (state : WalkState n) : state ∈ walkStates n := by
  rcases state with ⟨v, _ | _⟩ <;> simp [walkStates]

theorem openWalk_iff_reaches {state : WalkState n} : OpenWalk G (· ∈ given) x state.1 state.2 ↔
    Reaches (walkStep G given · ·) (· ∈ walkStates n) (x, false) state := by
  constructor
  · obtain ⟨v, into⟩ := state
    intro (walk : OpenWalk G _ x v into)
    induction walk with
    | start => exact .refl (mem_walkStates _)
    | @step v w into _ link agree ih =>
      refine ih.tail ?_ (mem_walkStates _)
      have := edge_back link
      cases h : G.edge v w <;> cases into <;> simp_all [walkStep]
  · intro path
    induction path with
    | refl => exact .start
    | @tail state next _ link _ ih =>
      obtain ⟨v, into⟩ := state
      rcases next with ⟨w, _ | _⟩ <;> simp [walkStep] at link
      · exact ih.up link.1 (by simp [← link.2])
      · exact ih.down link.1 link.2

theorem oracle_iff : oracle G x y given = true ↔ DSeparated G x y (· ∈ given) := by
  have found (v into) :=
    openWalk_iff_reaches (G := G) (given := given) (x := x) (state := (v, into))
  simp only [dSeparated_iff_walks, oracle, Bool.and_eq_true, List.all_eq_true, mem_reachable,
    beq_iff_eq, exists_eq_left, Prod.forall, ← found]
  grind

end PitRef
