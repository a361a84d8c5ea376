import PitRef.Meek.Correct
import PitRef.Model.Learn
import PitRef.Search.Skeleton

/-! # The search meets the hypotheses of the orientation phase -/

namespace PitRef

variable {n : Nat} {G : Dag n} {algorithm : Algorithm} {x y z : Fin n}

theorem search_inSepset_iff (ne : x ≠ y) (xz : Adjacent G x z) (yz : Adjacent G y z)
    (removed : ¬ (search algorithm (oracle G)).graph x y = true) :
    (search algorithm (oracle G)).inSepset x y z = false ↔ Immorality G x z y := by
  simp [Bool.eq_false_iff,
    (search_sound algorithm G).inSepset_iff ne (Bool.eq_false_iff.2 removed) xz yz]

theorem learn_isCpdag_of_skeleton
    (skeleton : ∀ a b, (search algorithm (oracle G)).graph a b = true ↔ Adjacent G a b) :
    (learn algorithm (oracle G)).IsCpdagOf G :=
  ⟨skeleton, Meek.mem_orient_iff_compelled skeleton fun x y _ lt xz yz apart =>
    search_inSepset_iff (Fin.ne_of_lt lt) xz yz (mt (skeleton x y).1 apart)⟩

theorem learn_isCpdag (worthy : Creditworthy algorithm G) :
    (learn algorithm (oracle G)).IsCpdagOf G :=
  learn_isCpdag_of_skeleton fun _ _ => search_graph_iff worthy

end PitRef
