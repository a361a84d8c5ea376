import PitRef.Meek.Correct
import PitRef.Model.Learn
import PitRef.Search.Skeleton

/-! # The search meets the hypotheses of the orientation phase -/

namespace PitRef

variable {n : Nat} {G : Dag n} {algorithm : Algorithm} {x y z : Fin n}

theorem search_inSepset_iff (worthy : Creditworthy algorithm G) (ne : x ≠ y) (xz : Adjacent G x z)
    (yz : Adjacent G y z) (apart : ¬ Adjacent G x y) :
    (search algorithm (oracle G)).inSepset x y z = false ↔ Immorality G x z y := by
  have removed := Bool.eq_false_iff.2 (mt (search_graph_iff worthy).1 apart)
  simp [Bool.eq_false_iff, (search_sound algorithm G).inSepset_iff ne removed xz yz]

theorem learn_isCpdag (worthy : Creditworthy algorithm G) :
    (learn algorithm (oracle G)).IsCpdagOf G :=
  ⟨fun _ _ => search_graph_iff worthy,
    Meek.mem_orient_iff_compelled (fun _ _ => search_graph_iff worthy)
      fun _ _ _ lt => search_inSepset_iff worthy (Fin.ne_of_lt lt)⟩

end PitRef
