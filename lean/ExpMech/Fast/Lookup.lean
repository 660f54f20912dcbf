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

* `Oracle.Fast.bisect_spec`, `Oracle.Fast.Memo.get_of`.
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
