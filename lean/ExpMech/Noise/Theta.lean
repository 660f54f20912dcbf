/-
Copyright (c) 2027 The expmech project. All rights reserved.
Released under Apache 2.0 license as described in the file LICENSE.
Authors: The expmech project
-/
module

public import Mathlib.Analysis.SpecificLimits.Basic
public import Mathlib.Topology.Algebra.InfiniteSum.NatInt
public import ExpMech.Privacy.Defs

/-!
# The total weight of a shifted Gaussian on the integers

`ExpMech.theta_le`: the sum of `exp (-r * (x + t) ^ 2)` over the integers is greatest at `t = 0`.

The usual proof is by Poisson summation. This one splits pairs of integers by the parity of their
sum (`ExpMech.theta_mul`). Cauchy–Schwarz then gives `θ t ^ 4 ≤ θ (2 * t) * θ 0 ^ 3`, so the
supremum of `θ` is at most `θ 0`.
-/

@[expose] public section

open Real
open scoped ENNReal

namespace ExpMech

variable {r : ℝ}

/-- The sum of `exp (-r * (x + t) ^ 2)` over all the integers `x`. -/
noncomputable def theta (r t : ℝ) : ℝ≥0∞ := ∑' x : ℤ, ENNReal.ofReal (exp (-(r * (x + t) ^ 2)))

theorem theta_add_int (r t : ℝ) (n : ℤ) : theta r (t + n) = theta r t := by
  rw [theta, theta, ← (Equiv.subRight n).tsum_eq]
  simp

theorem theta_ne_zero (r t : ℝ) : theta r t ≠ 0 := fun h ↦
  (ENNReal.ofReal_pos.2 (exp_pos _)).ne' (ENNReal.tsum_eq_zero.1 h 0)

theorem iSup_theta_ne_top (hr : 0 < r) : ⨆ t, theta r t ≠ ∞ := by
  have series : Summable fun n : ℕ ↦ exp (-r) ^ n :=
    summable_geometric_of_lt_one (exp_pos (-r)).le (exp_lt_one_iff.2 (neg_neg_of_pos hr))
  have both : Summable fun x : ℤ ↦ exp (-r) ^ x.natAbs := by
    apply Summable.of_nat_of_neg <;> simp only [Int.natAbs_neg, Int.natAbs_natCast, series]
  refine ne_top_of_le_ne_top (both.mul_left (exp (2 * r))).tsum_ofReal_ne_top (iSup_le fun t ↦ ?_)
  rw [← Int.fract_add_floor t, theta_add_int, theta]
  refine ENNReal.tsum_le_tsum fun x ↦ ENNReal.ofReal_le_ofReal ?_
  rw [← exp_nat_mul, ← exp_add, exp_le_exp, Nat.cast_natAbs, Int.cast_abs]
  have far : |(x : ℝ)| - 2 ≤ (x + Int.fract t) ^ 2 := by
    rcases abs_cases (x : ℝ) with ⟨h, -⟩ | ⟨h, -⟩ <;>
      nlinarith [Int.fract_nonneg t, Int.fract_lt_one t, sq_nonneg (x + Int.fract t - 1 / 2),
        sq_nonneg (x + Int.fract t + 1 / 2)]
  nlinarith

theorem theta_ne_top (hr : 0 < r) (t : ℝ) : theta r t ≠ ∞ :=
  ne_top_of_le_ne_top (iSup_theta_ne_top hr) (le_iSup (theta r) t)

/-- Pairs of integers, by their half sum, their half difference, and the parity of those. -/
theorem theta_mul (r u v : ℝ) : theta r (u + v) * theta r (u - v) =
    theta (2 * r) u * theta (2 * r) v + theta (2 * r) (u + 1 / 2) * theta (2 * r) (v + 1 / 2) := by
  have product (r s t : ℝ) : theta r s * theta r t =
      ∑' p : ℤ × ℤ, ENNReal.ofReal (exp (-(r * (p.1 + s) ^ 2) + -(r * (p.2 + t) ^ 2))) := by
    simp only [ofReal_exp_add, ENNReal.tsum_prod', ENNReal.tsum_mul_left, ENNReal.tsum_mul_right,
      theta]
  let pair (p : Fin 2 × ℤ × ℤ) : ℤ × ℤ := (p.2.1 + p.2.2 + (p.1 : ℕ), p.2.1 - p.2.2)
  have bijective : pair.Bijective := by
    constructor
    · rintro ⟨e, a, b⟩ ⟨e', a', b'⟩ h
      simp only [pair, Prod.mk.injEq] at h ⊢
      omega
    · rintro ⟨x, y⟩
      refine ⟨(⟨((x + y) % 2).toNat, by omega⟩, (x + y) / 2, (x - y) / 2), ?_⟩
      simp only [pair, Prod.mk.injEq]
      omega
  simp only [product]
  rw [← (Equiv.ofBijective pair bijective).tsum_eq, ENNReal.tsum_prod', tsum_fintype,
    Fin.sum_univ_two]
  congr 1 <;> refine tsum_congr fun p ↦ congrArg _ (congrArg _ ?_) <;>
    simp only [Equiv.ofBijective_apply, pair, Fin.val_zero, Fin.val_one] <;> push_cast <;> ring

theorem theta_pow_four_le (hr : 0 < r) (t : ℝ) :
    theta r t ^ 4 ≤ theta r (2 * t) * theta r 0 ^ 3 := by
  have finite (t) := theta_ne_top hr t
  have finite' (t) := theta_ne_top (mul_pos two_pos hr) t
  have real (u v) := congrArg ENNReal.toReal (theta_mul r u v)
  simp only [ENNReal.toReal_add (ENNReal.mul_ne_top (finite' _) (finite' _))
    (ENNReal.mul_ne_top (finite' _) (finite' _)), ENNReal.toReal_mul] at real
  have mixed := real t 0
  have far := real t t
  have near := real 0 0
  simp only [add_zero, sub_zero, sub_self, ← two_mul, mul_zero] at mixed far near
  rw [← ENNReal.toReal_le_toReal (ENNReal.pow_ne_top (finite _))
    (ENNReal.mul_ne_top (finite _) (ENNReal.pow_ne_top (finite _)))]
  simp only [ENNReal.toReal_mul, ENNReal.toReal_pow]
  have schwarz (a b c d : ℝ) : (a * c + b * d) ^ 2 ≤ (a * a + b * b) * (c * c + d * d) := by
    nlinarith [sq_nonneg (a * d - b * c)]
  have bound := schwarz (theta (2 * r) t).toReal (theta (2 * r) (t + 1 / 2)).toReal
    (theta (2 * r) 0).toReal (theta (2 * r) (0 + 1 / 2)).toReal
  rw [← mixed, ← far, ← near] at bound
  linarith

/-- The total weight is greatest when the Gaussian is centred on an integer. -/
theorem theta_le (hr : 0 < r) (t : ℝ) : theta r t ≤ theta r 0 := by
  have le := le_iSup (theta r)
  have top : (⨆ t, theta r t) ^ 4 ≤ (⨆ t, theta r t) * theta r 0 ^ 3 := by
    rw [ENNReal.iSup_pow]
    exact iSup_le fun t ↦ (theta_pow_four_le hr t).trans (by gcongr; exact le _)
  rw [pow_succ' _ 3, ENNReal.mul_le_mul_iff_right
    (ne_bot_of_le_ne_bot (theta_ne_zero r 0) (le 0)) (iSup_theta_ne_top hr)] at top
  exact (le t).trans ((ENNReal.pow_le_pow_left_iff three_ne_zero).1 top)

end ExpMech
