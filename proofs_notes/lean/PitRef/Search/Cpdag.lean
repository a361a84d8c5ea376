import PitRef.Meek.Correct
import PitRef.Model.Learn
import PitRef.Search.Skeleton

/-! # The search meets the hypotheses of the orientation phase -/

namespace PitRef

variable {n : Nat} {G : Dag n} {algorithm : Algorithm} {K : Knowledge n} {x y z : Fin n}

theorem search_inSepset_iff (ne : x ≠ y) (xz : Adjacent G x z) (yz : Adjacent G y z)
    (removed : ¬ (search algorithm (oracle G) K).graph x y = true) :
    (search algorithm (oracle G) K).inSepset x y z = false ↔ Immorality G x z y := by
  simp [Bool.eq_false_iff,
    (search_sound algorithm G).inSepset_iff ne (Bool.eq_false_iff.2 removed) xz yz]

theorem search_reveals
    (skeleton : ∀ a b, (search algorithm (oracle G) K).graph a b = true ↔ Adjacent G a b) :
    Meek.Reveals G (search algorithm (oracle G) K).graph (search algorithm (oracle G) K).inSepset :=
  ⟨skeleton, fun x y _ lt xz yz apart =>
    search_inSepset_iff (Fin.ne_of_lt lt) xz yz (mt (skeleton x y).1 apart)⟩

theorem learn_isRight_of_skeleton (fits : Fits G K)
    (skeleton : ∀ a b, (search algorithm (oracle G) K).graph a b = true ↔ Adjacent G a b) :
    (learn algorithm (oracle G) K).IsRightUnder G K :=
  ⟨skeleton, fun _ _ => (search_reveals skeleton).mem_orient fits⟩

theorem learn_isRight (worthy : Creditworthy algorithm G) (fits : Fits G K) :
    (learn algorithm (oracle G) K).IsRightUnder G K :=
  learn_isRight_of_skeleton fits fun _ _ => search_graph_iff worthy fits

theorem Result.IsRightUnder.isCpdag {result : Result n} (right : result.IsRightUnder G {}) :
    result.IsCpdagOf G :=
  ⟨right.1, fun a b => (right.2 a b).trans shared_nothing⟩

end PitRef
