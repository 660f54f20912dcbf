/-
Copyright (c) 2027 The expmech project. All rights reserved.
Released under Apache 2.0 license as described in the file LICENSE.
Authors: The expmech project
-/
module

public import ExpMech.Fast.Bounds
public import Oracle.Fast.Lookup

/-!
# What is looked up is right

* `Oracle.Fast.bisect_spec`, `Oracle.Fast.Memo.get_of`, `Oracle.Fast.holds_tailSums`.
* `Oracle.Fast.SumTree.Holds.sum`: a tree holds the sum of any range of its terms.
-/

@[expose] public section

open Finset

namespace Oracle.Fast

theorem bisect_spec (test : ℕ → Bool) {lo hi : ℕ} (h : lo ≤ hi) :
    lo ≤ bisect test lo hi ∧ bisect test lo hi ≤ hi ∧
      (bisect test lo hi = lo ∨ test (bisect test lo hi - 1)) ∧
      (bisect test lo hi = hi ∨ ¬test (bisect test lo hi)) := by
  fun_induction bisect test lo hi <;> grind

@[simp] theorem Memo.get_of {α : Type} (f : ℕ → α) (start stop i : ℕ) :
    (Memo.of f start stop).get i = f i := by
  unfold Memo.get
  split_ifs with kept
  · have le : start ≤ i := kept.1
    simp [Memo.of, le]
  · rfl

theorem Memo.sharing_eq {α β : Type} (key : ℕ → ℕ) (prepare : ℕ → β) (finish : β → ℕ → α)
    (start stop : ℕ) :
    sharing key prepare finish start stop = of (fun i ↦ finish (prepare (key i)) i) start stop := by
  have filled (count i last values) :
      (fill key prepare finish count i last (prepare last) values).toList =
      values.toList ++ (List.range' i count).map fun i ↦ finish (prepare (key i)) i := by
    induction count generalizing i last values with
    | zero => simp [fill]
    | succ count ih =>
      rw [fill, ite_eq_right_iff.2 fun same ↦ by rw [same]]
      simp [ih, List.range'_succ]
  refine congrArg (mk _ _) (Array.toList_inj.1 ?_)
  rw [filled]
  exact List.ext_getElem (by simp) (by simp)

theorem length_tailSums {p : ℕ} (term : ℕ → Bounds p) (start count : ℕ) (sum : Bounds p)
    (sums : List (Bounds p)) :
    (tailSums term start count sum sums).length = count + sums.length + 1 := by
  fun_induction tailSums term start count sum sums <;> grind

theorem holds_tailSums {p start count : ℕ} {term : ℕ → Bounds p} {tail : ℕ → ℝ} {sum : Bounds p}
    {sums : List (Bounds p)}
    (terms : ∀ i < count, (term (start + i)).Holds (tail (start + i) - tail (start + i + 1)))
    (known : ∀ i : ℕ, ∀ x ∈ (sum :: sums)[i]?, x.Holds (tail (start + count + i))) :
    ∀ i : ℕ, ∀ x ∈ (tailSums term start count sum sums)[i]?, x.Holds (tail (start + i)) := by
  induction count generalizing sum sums with
  | zero => exact known
  | succ count ih =>
    refine ih (fun i hi ↦ terms i (by omega)) ?_
    rintro (_ | i) x found
    · exact Option.some.inj found ▸
        ((terms count count.lt_succ_self).add (known 0 sum rfl)).congr (sub_add_cancel ..)
    · exact (known i x found).congr (congrArg tail (by omega))

namespace SumTree

variable {p lo hi middle : ℕ} {g : ℕ → ℝ} {tree left right : SumTree p}

/-- Each bound in the tree holds the sum of its range of the terms `g`. -/
def Holds (g : ℕ → ℝ) : SumTree p → (lo hi : ℕ) → Prop
  | leaf total, lo, hi => total.Holds (∑ i ∈ Ico lo hi, g i)
  | node total middle left right, lo, hi => total.Holds (∑ i ∈ Ico lo hi, g i) ∧
    lo ≤ middle ∧ middle ≤ hi ∧ left.Holds g lo middle ∧ right.Holds g middle hi

theorem Holds.total (h : tree.Holds g lo hi) : tree.total.Holds (∑ i ∈ Ico lo hi, g i) := by
  cases tree
  exacts [h, h.1]

theorem Holds.join (hl : left.Holds g lo middle) (hr : right.Holds g middle hi) (low : lo ≤ middle)
    (high : middle ≤ hi) : (join middle left right).Holds g lo hi :=
  ⟨(hl.total.add hr.total).congr (sum_Ico_consecutive g low high), low, high, hl, hr⟩

theorem holds_of {term : ℕ → Bounds p} (h : ∀ i, lo ≤ i → i < hi → (term i).Holds (g i)) :
    (of term lo hi).Holds g lo hi := by
  fun_induction of term lo hi with
  | case1 lo hi empty => exact Bounds.holds_zero.congr (by rw [Ico_eq_empty_of_le empty, sum_empty])
  | case2 lo => exact (h lo le_rfl lo.lt_succ_self).congr (by simp)
  | case3 lo hi _ _ left right =>
    exact .join (left fun i _ _ ↦ h i (by omega) (by omega))
      (right fun i _ _ ↦ h i (by omega) (by omega)) (by omega) (by omega)

theorem Holds.sum (h : tree.Holds g lo hi) (nonneg : ∀ i, lo ≤ i → i < hi → 0 ≤ g i) (a b : ℕ) :
    (tree.sum lo hi a b).Holds (∑ i ∈ Ico (max lo a) (min hi b), g i) := by
  fun_induction SumTree.sum tree lo hi a b with
  | case1 _ _ _ empty =>
    exact Bounds.holds_zero.congr (by rw [Ico_eq_empty_of_le empty, sum_empty])
  | case2 _ _ _ _ all => exact h.total.congr (by rw [max_eq_left all.1, min_eq_left all.2])
  | case3 =>
    exact Bounds.Holds.upTo h (sum_nonneg fun i hi ↦ nonneg i (by grind) (by grind))
      (sum_le_sum_of_subset_of_nonneg (Ico_subset_Ico (le_max_left ..) (min_le_left ..))
        fun i hi _ ↦ nonneg i (mem_Ico.1 hi).1 (mem_Ico.1 hi).2)
  | case4 _ _ _ _ _ _ _ _ left right =>
    obtain ⟨-, low, high, hl, hr⟩ := h
    refine ((left hl fun i _ _ ↦ nonneg i (by omega) (by omega)).add
      (right hr fun i _ _ ↦ nonneg i (by omega) (by omega))).congr ?_
    rw [← sum_union (disjoint_left.2 (by grind))]
    exact sum_congr (by grind) fun _ _ ↦ rfl

end SumTree

end Oracle.Fast
