import PitRef.Model.Candidates
import PitRef.Separation.Decision

/-! # What the lists of the candidate rules contain -/

namespace PitRef

open List

variable {n m : Nat} {α : Type} {g h : Graph n} {p q : Fin n → Bool} {v x y : Fin n}

@[simp] theorem mem_nodesWhere : v ∈ nodesWhere p ↔ p v = true := by simp [nodesWhere]

theorem nodesWhere_sublist (le : ∀ v, p v = true → q v = true) : nodesWhere p <+ nodesWhere q := by
  have : nodesWhere p = (nodesWhere q).filter p := by
    simp only [nodesWhere, filter_filter]
    exact filter_congr fun v _ => by simpa using le v
  exact this ▸ filter_sublist

theorem filter_nodesWhere : (nodesWhere p).filter q = nodesWhere fun v => q v && p v :=
  filter_filter

theorem length_nodesWhere_without (holds : p v = true) :
    (nodesWhere fun z => p z && z != v).length + 1 = (nodesWhere p).length := by
  have mem : v ∈ nodesWhere p := by simpa
  have erased : (nodesWhere p).erase v = nodesWhere fun z => p z && z != v := by
    rw [Nodup.erase_eq_filter (l := nodesWhere p) ((nodup_finRange n).filter _), filter_nodesWhere]
    simp only [Bool.and_comm]
  have := length_pos_of_mem mem
  rw [← erased, length_erase_of_mem mem]; omega

theorem length_nodesWhere_le : (nodesWhere p).length ≤ n := by
  simpa [nodesWhere] using length_filter_le p (finRange n)

theorem length_nodesWhere_ne : (nodesWhere (· != x)).length = n - 1 := by
  have := length_nodesWhere_without (p := fun _ => true) (v := x) rfl
  have all : (nodesWhere fun _ : Fin n => true) = finRange n := by simp [nodesWhere]
  simp [all] at this; omega

@[simp] theorem mem_otherNeighbours : v ∈ otherNeighbours g x y ↔ g x v = true ∧ v ≠ y := by
  simp [otherNeighbours]

theorem otherNeighbours_sublist (le : ∀ a b, g a b = true → h a b = true) :
    otherNeighbours g x y <+ otherNeighbours h x y :=
  nodesWhere_sublist (by grind)

theorem mem_pathNeighbours : v ∈ pathNeighbours g x y ↔
    v ∈ otherNeighbours g x y ∧ Reaches (g · ·) (· ≠ x) y v := by
  simp [pathNeighbours, mem_reachable]

theorem pathNeighbours_sublist : pathNeighbours g x y <+ otherNeighbours g x y := filter_sublist

theorem mem_triggers : v ∈ triggers g x y ↔
    ∃ z, (g x z = true ∧ g y z = true) ∧ Reaches (g · ·) (fun v => v ≠ x ∧ v ≠ y) z v := by
  simp [triggers, mem_reachable]

/-- `v ∈ C`, Algorithm 4, line 4. -/
def Blockable (g : Graph n) (x y v : Fin n) : Prop :=
  v ≠ x ∧ v ≠ y ∧ v ∉ triggers g x y

/-- `v ∈ R'_Y`, Algorithm 4, line 5. -/
def Beyond (g : Graph n) (x y v : Fin n) : Prop :=
  Reaches (g · ·) (fun v => v ∉ triggers g x y ∧ (g x v = false ∨ v = y)) y v

theorem mem_blockers : v ∈ blockers g x y ↔ Blockable g x y v ∧
    ∃ z, (Blockable g x y z ∧ g x z = true ∧
      ∃ w, Blockable g x y w ∧ g z w = true ∧ Beyond g x y w) ∧ (v = z ∨ g z v = true) := by
  simp [blockers, Blockable, Beyond, mem_reachable, and_assoc, -any_filter]

theorem mem_subsets {U l : List α} {size : Nat} :
    U ∈ subsets size l ↔ U <+ l ∧ U.length = size := by
  fun_induction subsets size l generalizing U with
  | case1 => simp; rintro rfl; simp
  | case2 => simp; rintro rfl; simp
  | case3 size a rest ih₁ ih₂ => simp only [mem_append, mem_map, ih₁, ih₂, sublist_cons_iff]; grind

theorem subsets_filter (p : α → Bool) (size : Nat) (l : List α) :
    subsets size (l.filter p) = (subsets size l).filter (·.all p) := by
  fun_induction subsets size l with
  | case1 | case2 => simp [subsets, filter]
  | case3 size a rest ih₁ ih₂ =>
    cases h : p a <;> simp [h, subsets, ih₁, ih₂, filter_map, Function.comp_def]

theorem length_subsets_one (l : List α) : (subsets 1 l).length = l.length := by
  induction l <;> simp_all [subsets]

/-- `U` is drawn from the pool, and its size lies in the window of level `m`. -/
def Candidates.Offers (c : Candidates n) (m : Nat) (U : List (Fin n)) : Prop :=
  U <+ c.pool ∧ m ≤ U.length + c.credit ∧ U.length ≤ m

theorem Candidates.mem_sets {c : Candidates n} {Z : List (Fin n)} :
    Z ∈ c.sets m ↔ ∃ U, c.Offers m U ∧ c.always ++ U = Z := by
  simp only [Offers, sets, mem_flatMap, mem_map, mem_subsets, mem_range'_1]
  exact ⟨fun ⟨_, _, U, _, _⟩ => ⟨U, by grind⟩, fun ⟨U, _⟩ => ⟨U.length, by omega, U, by grind⟩⟩

@[simp] theorem Candidates.sets_plain {pool : List (Fin n)} :
    sets { pool } m = subsets m pool := by
  simp [sets]

end PitRef
