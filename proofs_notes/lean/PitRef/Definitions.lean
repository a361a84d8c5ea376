import PitRef.Dag

/-! # The paper's vocabulary

`Statements.lean` rests on this file, `Dag.lean` and the executable model. A set of nodes is a
predicate, and `[a, b] <:+: t` says that `a` and `b` are consecutive in the list `t`.
-/

namespace PitRef

variable {n : Nat}

/-- `Descendant G a b`: a directed path, possibly empty, leads from `a` to `b`. -/
inductive Descendant (G : Dag n) : Fin n → Fin n → Prop
  | refl {a} : Descendant G a a
  | head {a b c} : G.edge a b = true → Descendant G b c → Descendant G a c

/-- `Reaches linked allowed a b`: links lead from `a` to `b` through allowed nodes only. -/
inductive Reaches {α : Type} (linked : α → α → Prop) (allowed : α → Prop) : α → α → Prop
  | refl {a} : allowed a → Reaches linked allowed a a
  | tail {a b c} : Reaches linked allowed a b → linked b c → allowed c → Reaches linked allowed a c

/-! ## d-separation -/

/-- `t` lists distinct nodes from `x` to `y`, each adjacent to the next. -/
structure Trail (G : Dag n) (x y : Fin n) (t : List (Fin n)) : Prop where
  first : t.head? = some x
  last : t.getLast? = some y
  linked : ∀ a b, [a, b] <:+: t → Adjacent G a b
  distinct : t.Nodup

/-- `v` lies on the trail `t` and is neither of its ends `x` and `y`. -/
def Interior (x y : Fin n) (t : List (Fin n)) (v : Fin n) : Prop :=
  v ∈ t ∧ v ≠ x ∧ v ≠ y

/-- Definition 5: every collider on `t` has a descendant in `Z`, and no other interior node is
in `Z`. -/
def Active (G : Dag n) (Z : Fin n → Prop) (t : List (Fin n)) : Prop :=
  ∀ a v b, [a, v, b] <:+: t →
    if G.edge a v = true ∧ G.edge b v = true then ∃ d, Descendant G v d ∧ Z d else ¬ Z v

/-- Definition 5: `Z` holds neither `x` nor `y`, and no trail between them is active. -/
def DSeparated (G : Dag n) (x y : Fin n) (Z : Fin n → Prop) : Prop :=
  ¬ Z x ∧ ¬ Z y ∧ ∀ t, Trail G x y t → ¬ Active G Z t

/-- `OpenWalk G Z x v into`: a walk from `x`, free to repeat nodes, has come to `v`, and `into`
says whether its last arrow points at `v`. It passes a node exactly when being observed agrees
with being a collider, so descendants play no part. -/
inductive OpenWalk (G : Dag n) (Z : Fin n → Prop) (x : Fin n) : Fin n → Bool → Prop
  | start : OpenWalk G Z x x false
  | step {v w into} : OpenWalk G Z x v into → Adjacent G v w →
      (Z v ↔ into = true ∧ G.edge w v = true) → OpenWalk G Z x w (G.edge v w)

/-! ## Separators -/

/-- `Pa_{X,Y}`: the parents of `x`, other than `y`, that `y` reaches without passing `x`. -/
def EssentialParent (G : Dag n) (x y p : Fin n) : Prop :=
  G.edge p x = true ∧ p ≠ y ∧ Reaches (Adjacent G) (· ≠ x) y p

/-- `a` and `b` lie in one component of the skeleton without `x` and `y`. -/
def SameComponent (G : Dag n) (x y a b : Fin n) : Prop :=
  Reaches (Adjacent G) (fun v => v ≠ x ∧ v ≠ y) a b

/-- Definition 2, `W_{XY}`: `v` shares its component with a common neighbour of `x` and `y`. -/
def Trigger (G : Dag n) (x y v : Fin n) : Prop :=
  ∃ z, Adjacent G x z ∧ Adjacent G y z ∧ SameComponent G x y z v

/-- Definition 3: a long covering path that avoids `W_{XY}`. -/
def BlockablePath (G : Dag n) (x y : Fin n) (t : List (Fin n)) : Prop :=
  Trail G x y t ∧ 4 ≤ t.length ∧ ∀ v ∈ t, ¬ Trigger G x y v

/-- Definition 3, `O_{XY}`: blockable nodes that lie on no trail between `x` and `y`. -/
def OffPath (G : Dag n) (x y : Fin n) (O : Fin n → Prop) : Prop :=
  ∀ v, O v → v ≠ x ∧ v ≠ y ∧ ¬ Trigger G x y v ∧ ∀ t, Trail G x y t → v ∉ t

/-- `S` holds two consecutive nodes of `t`. -/
def HoldsLink (S : Fin n → Prop) (t : List (Fin n)) : Prop :=
  ∃ a b, [a, b] <:+: t ∧ S a ∧ S b

/-- What the corrected Lemma 4 asks of a set that is always observed: it avoids `x` and `y`, and
holds two consecutive nodes of every trail between them that runs through a component it meets. -/
def Blocking (G : Dag n) (x y : Fin n) (S : Fin n → Prop) : Prop :=
  ¬ S x ∧ ¬ S y ∧
    ∀ t, Trail G x y t → ∀ v ∈ t, ∀ s, S s → SameComponent G x y v s → HoldsLink S t

/-- The undirected graph `g` has every edge of the skeleton of `G`. -/
def Covers (g : Fin n → Fin n → Bool) (G : Dag n) : Prop :=
  ∀ a b, Adjacent G a b → g a b = true

/-- The skeleton has no cycle: the only trail between adjacent nodes is their edge. -/
def Forest (G : Dag n) : Prop :=
  ∀ x y t, Adjacent G x y → Trail G x y t → t = [x, y]

/-! ## Counting -/

/-- The number of neighbours of `x`. -/
def degree (G : Dag n) (x : Fin n) : Nat :=
  (List.finRange n).countP (Adjacent G x ·)

/-- The binomial coefficient, by Pascal's rule. -/
def choose : Nat → Nat → Nat
  | _, 0 => 1
  | 0, _ + 1 => 0
  | k + 1, m + 1 => choose k m + choose k (m + 1)

/-- `N(N − 1) Σ C(N − 2, m)` over `m ≤ top`: each ordered pair with each set of at most `top`
other nodes. -/
def questionsUpTo (n top : Nat) : Nat :=
  n * (n - 1) * ((List.range (top + 1)).map (choose (n - 2))).sum

end PitRef
