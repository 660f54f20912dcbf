/-
Copyright (c) 2027 The expmech project. All rights reserved.
Released under Apache 2.0 license as described in the file LICENSE.
Authors: The expmech project
-/
module

public import ExpMech.Fast.Quantile.Pieces
public import Oracle.Fast.Quantile.Completions

/-!
# The weight of the completions of a tuple, as a real number

* `Oracle.Fast.Quantile.pile`: some points join one block of cells, and the rest lie beyond it.
* `Oracle.Fast.Quantile.Pieces.weight`: that, a cell at a time.
* `Oracle.Fast.Quantile.Pieces.Valid.weight_eq_pile`: a run of empty cells counts as one cell, by
  the binomial theorem.
* `Oracle.Fast.Quantile.Pieces.Valid.stay_le`: the crude bound for all that is outside a window.
-/

@[expose] public section

open Finset
open scoped Nat

namespace Oracle.Fast.Quantile

variable {η d t x : ℚ} {μ ν : ℝ} {lo hi k n a b c r : ℕ} {f : List ℚ → ℚ → ℝ} {ts : List ℚ}

/-- The factor for a move by `x`. Only a move up costs. -/
noncomputable def decay (η x : ℚ) : ℝ := grow η (-max 0 x)

theorem decay_pos (η x : ℚ) : 0 < decay η x := grow_pos ..

theorem decay_of_nonpos (h : x ≤ 0) : decay η x = 1 := by simp [decay, h]

theorem decay_of_nonneg (h : 0 ≤ x) : decay η x = grow η (-x) := by simp [decay, h]

/-- The weight of the points for some targets, from the offset `d`, if the first few join `k` others
in a block of mass `μ` that spans the ranks from `lo` to `hi`. `beyond` weighs the rest. -/
noncomputable def pile (η : ℚ) (μ : ℝ) (lo hi : ℕ) (beyond : List ℚ → ℚ → ℝ) :
    List ℚ → (k : ℕ) → (d : ℚ) → ℝ
  | [], _, d => beyond [] d
  | t :: ts, k, d => beyond (t :: ts) d +
    μ * (1 / (k + 1)) * decay η (lo - t - d) * pile η μ lo hi beyond ts (k + 1) (moved lo hi t d)

/-- The same, if just `j` points are in the block, and without their mass. -/
private noncomputable def exit (η : ℚ) (lo hi : ℕ) (beyond : List ℚ → ℚ → ℝ) :
    (j : ℕ) → List ℚ → ℚ → ℝ
  | 0, ts, d => beyond ts d
  | _ + 1, [], _ => 0
  | j + 1, t :: ts, d => decay η (lo - t - d) * exit η lo hi beyond j ts (moved lo hi t d)

private theorem pile_eq_sum (h : ts.length < n) :
    pile η μ lo hi f ts k d = ∑ j ∈ range n, μ ^ j * k ! / (k + j)! * exit η lo hi f j ts d := by
  induction ts generalizing n k d with
  | nil =>
    obtain ⟨n, rfl⟩ := Nat.exists_eq_add_one.2 h
    simp [sum_range_succ', pile, exit, Nat.factorial_ne_zero]
  | cons t ts ih =>
    obtain ⟨n, rfl⟩ := Nat.exists_eq_add_one.2 (Nat.zero_lt_of_lt h)
    rw [sum_range_succ', pile, ih (Nat.lt_of_succ_lt_succ h), mul_sum, add_comm]
    refine congrArg₂ _ (sum_congr rfl fun j _ ↦ ?_) (by simp [exit, Nat.factorial_ne_zero])
    rw [exit, Nat.factorial_succ, show k + 1 + j = k + (j + 1) by omega]
    push_cast
    field_simp
    ring

private theorem exit_pile (h : ts.length < n) (j : ℕ) :
    exit η lo hi (pile η ν lo hi f · 0) j ts d =
      ∑ l ∈ range (n - j), ν ^ l / l ! * exit η lo hi f (j + l) ts d := by
  induction j generalizing n ts d with
  | zero => simpa [exit] using pile_eq_sum (k := 0) h
  | succ j ih =>
    simp only [Nat.add_right_comm j 1]
    rcases ts with _ | ⟨t, ts⟩
    · simp [exit]
    obtain ⟨n, rfl⟩ := Nat.exists_eq_add_one.2 (Nat.zero_lt_of_lt h)
    simp only [exit, ih (Nat.lt_of_succ_lt_succ h), Nat.add_sub_add_right, mul_sum, mul_left_comm]

/-- Two blocks that span the same ranks are one. -/
theorem pile_pile :
    pile η μ lo hi (pile η ν lo hi f · 0) ts 0 d = pile η (μ + ν) lo hi f ts 0 d := by
  have long := ts.length.lt_succ_self
  rw [pile_eq_sum long, pile_eq_sum long]
  simp only [exit_pile long, mul_sum]
  rw [← sum_range_diag_flip]
  refine sum_congr rfl fun m _ ↦ ?_
  simp only [add_pow, sum_mul, sum_div, zero_add]
  refine sum_congr rfl fun j hj ↦ ?_
  have le := mem_range_succ_iff.1 hj
  have := Nat.choose_pos le
  rw [Nat.add_sub_cancel' le, ← Nat.choose_mul_factorial_mul_factorial le]
  push_cast
  field_simp

theorem pile_nonneg (hμ : 0 ≤ μ) (h : ∀ ts d, 0 ≤ f ts d) : 0 ≤ pile η μ lo hi f ts k d := by
  induction ts generalizing k d with
  | nil => exact h ..
  | cons t ts ih =>
    have := decay_pos η (lo - t - d)
    exact add_nonneg (h ..) (mul_nonneg (by positivity) ih)

/-- A walk must rise at least to 0, and the masses of the tuples add up to at most a power. -/
theorem pile_le (hη : 0 ≤ η) (hμ : 0 ≤ μ) (hν : 0 ≤ ν)
    (h : ∀ ts d, f ts d ≤ ν ^ ts.length * decay η (-d)) :
    pile η μ lo hi f ts k d ≤ (μ + ν) ^ ts.length * decay η (-d) := by
  induction ts generalizing k d with
  | nil => exact h ..
  | cons t ts ih =>
    have steps : decay η (lo - t - d) * decay η (-moved lo hi t d) ≤ decay η (-d) := by
      rw [decay, decay, ← grow_add]
      exact grow_le_grow hη (by unfold moved; grind)
    have := decay_pos η (lo - t - d)
    have := decay_pos η (-moved lo hi t d)
    have := decay_pos η (-d)
    have share : (1 / (k + 1) : ℝ) ≤ 1 := div_le_one_of_le₀ (by simp) (by positivity)
    calc _ ≤ ν ^ (ts.length + 1) * decay η (-d) + μ * (1 / (k + 1)) * decay η (lo - t - d) *
          ((μ + ν) ^ ts.length * decay η (-moved lo hi t d)) :=
          add_le_add (h ..) (mul_le_mul_of_nonneg_left ih (by positivity))
      _ = ν * ν ^ ts.length * decay η (-d) + μ * (1 / (k + 1)) * (μ + ν) ^ ts.length *
          (decay η (lo - t - d) * decay η (-moved lo hi t d)) := by ring
      _ ≤ ν * (μ + ν) ^ ts.length * decay η (-d) + μ * 1 * (μ + ν) ^ ts.length * decay η (-d) := by
          gcongr
          linarith
      _ = _ := by rw [List.length_cons]; ring

namespace Pieces

variable {P : Pieces}

/-- The weight of the points for some targets, from an offset, if none is before cell `c`. -/
noncomputable def weight (P : Pieces) (η : ℚ) (c : ℕ) : List ℚ → ℚ → ℝ :=
  if c < P.size then
    (pile η (P.mass c (c + 1)) (P.below c) (P.below (c + 1)) (P.weight η (c + 1)) · 0)
  else fun ts d ↦ if ts = [] then decay η (-d) else 0
termination_by P.size - c

/-- The same, from piece `r` on, if that holds `k` earlier points. -/
noncomputable def stay (P : Pieces) (η : ℚ) (r : ℕ) : List ℚ → (k : ℕ) → ℚ → ℝ :=
  pile η (P.mass (P.first r) (P.first (r + 1))) (P.rank r) (P.rank (r + 1))
    (P.weight η (P.first (r + 1)))

theorem weight_nil (c : ℕ) : P.weight η c [] d = decay η (-d) := by
  fun_induction weight P η c with
  | case1 _ _ ih => exact ih
  | case2 => rfl

theorem weight_cons_of_size_le (h : P.size ≤ c) : P.weight η c (t :: ts) d = 0 := by
  rw [weight, if_neg h.not_gt]
  rfl

theorem weight_nonneg (c : ℕ) : ∀ ts d, 0 ≤ P.weight η c ts d := by
  fun_induction weight P η c with
  | case1 _ _ ih => exact fun _ _ ↦ pile_nonneg (Nat.cast_nonneg _) ih
  | case2 => exact fun _ _ ↦ ite_nonneg (decay_pos ..).le le_rfl

theorem stay_nonneg : 0 ≤ P.stay η r ts k d := pile_nonneg (Nat.cast_nonneg _) (weight_nonneg _)

namespace Valid

variable (hP : P.Valid)
include hP

private theorem mass_add (low : a ≤ b) (high : b ≤ c) :
    (P.mass a b + P.mass b c : ℝ) = P.mass a c := by
  rw [hP.cast_mass low, hP.cast_mass high, hP.cast_mass (low.trans high), sub_add_sub_cancel']

theorem weight_le (hη : 0 ≤ η) (c : ℕ) :
    ∀ ts d, P.weight η c ts d ≤ P.mass c P.size ^ ts.length * decay η (-d) := by
  fun_induction weight P η c with
  | case1 c h ih =>
    rw [← hP.mass_add c.le_succ h]
    exact fun _ _ ↦ pile_le hη (Nat.cast_nonneg _) (Nat.cast_nonneg _) ih
  | case2 =>
    rintro (_ | _) d
    · simp
    · exact mul_nonneg (by positivity) (decay_pos ..).le

/-- The weight is at most the whole mass for each point, times the factor for any rise `x` that the
walk must still make. -/
theorem stay_le (hη : 0 ≤ η) (h : x ≤ max 0 (-d)) :
    P.stay η r ts k d ≤ P.mass (P.first 0) (P.first P.count) ^ ts.length * grow η (-x) := by
  refine (pile_le hη (Nat.cast_nonneg _) (Nat.cast_nonneg _) (hP.weight_le hη _)).trans
    (mul_le_mul (pow_le_pow_left₀ (by positivity) ?_ _) (grow_le_grow hη (neg_le_neg h))
      (decay_pos ..).le (by positivity))
  rw [hP.mass_add (hP.isPiece r).le (hP.first_le _), first_of_count_le le_rfl,
    ← hP.mass_add (hP.first_mono r.zero_le) (hP.first_le r)]
  exact le_add_of_nonneg_left (Nat.cast_nonneg _)

theorem weight_eq_pile (piece : P.IsPiece a b) (h : b ≤ P.size) :
    P.weight η a ts d = pile η (P.mass a b) (P.below a) (P.below b) (P.weight η b) ts 0 d := by
  have run (le : a ≤ b) (empty : P.below a = P.below b) :
      P.weight η a ts d = pile η (P.mass a b) (P.below a) (P.below a) (P.weight η b) ts 0 d := by
    clear piece
    induction b, le using Nat.le_induction with
    | base => cases ts <;> simp [pile, mass]
    | succ b le ih =>
      have same : P.below a = P.below b := (hP.below le).antisymm (empty ▸ hP.below b.le_succ)
      rw [ih (by omega) same, weight, if_pos (show b < P.size from h), ← same, ← empty, pile_pile,
        hP.mass_add le b.le_succ]
  rcases piece with rfl | rfl | ⟨-, lt, -, empty⟩
  · exact run le_rfl rfl
  · rw [weight, if_pos (show a < P.size from h)]
  · exact empty ▸ run lt.le empty

/-- The weight from a piece on is a sum over the piece of the first point. -/
theorem weight_eq_sum (r : ℕ) : P.weight η (P.first r) (t :: ts) d =
    ∑ s ∈ Ico r P.count, P.mass (P.first s) (P.first (s + 1)) * (decay η (P.rank s - t - d) *
      P.stay η s ts 1 (moved (P.rank s) (P.rank (s + 1)) t d)) := by
  induction h : P.count - r generalizing r with
  | zero =>
    rw [Ico_eq_empty_of_le (by omega), sum_empty,
      weight_cons_of_size_le (first_of_count_le (by omega)).ge]
  | succ n ih =>
    rw [sum_eq_sum_Ico_succ_bot (by omega), ← ih (r + 1) (by omega),
      hP.weight_eq_pile (hP.isPiece r) (hP.first_le _), pile, stay, hP.rank, hP.rank]
    push_cast
    ring

end Valid

end Pieces

end Oracle.Fast.Quantile
