/-
Copyright (c) 2027 The expmech project. All rights reserved.
Released under Apache 2.0 license as described in the file LICENSE.
Authors: The expmech project
-/
module

public import ExpMech.Fast.Geometric
public import ExpMech.Fast.Select
public import ExpMech.Noise.Gaussian
public import ExpMech.Running.Rejection

/-!
# The running sampler is the discrete Gaussian

`ExpMech.law_drawGaussian`: on uniform bytes, `Oracle.drawGaussian` has the law `ExpMech.gaussian`.
-/

@[expose] public section

open MeasureTheory Real Oracle Draws

namespace ExpMech

variable {rate : ℚ}

/-- On uniform random bytes, the sampler of Gaussian noise answers with probability 1, and its
answer has exactly the law of the discrete Gaussian. -/
theorem law_drawGaussian (hr : 0 < rate) : (drawGaussian rate).law = gaussian rate 0 := by
  have pos : (0 : ℝ) < rate := mod_cast hr
  rw [drawGaussian]
  generalize Nat.sqrt _ = k
  have hη : 0 < rate * (2 * k + 1) := by positivity
  have proposal : ((·.headD 0) <$> Fast.drawGeometrics (rate * (2 * k + 1)) [0]).law =
      geometric (rate * (2 * k + 1) : ℚ) 0 := by
    rw [sameLaw_iff.1 ((Fast.drawGeometrics_sameLaw hη _).map _), ← law_drawGeometric hη]
    simp
  have coin (gap : ℕ) (S : Set ℕ) := Fast.bind_sampleCoin hr.le 31 gap .dirac S
  simp only [Measure.bind_dirac] at coin
  have := isProbabilityMeasure_gaussian pos 0
  have rare : 0 < geometricMass (rate * (2 * k + 1) : ℚ) 0 := by
    have : 0 < 1 - exp (-(rate * (2 * k + 1) : ℚ) : ℝ) :=
      sub_pos.2 (exp_lt_one_iff.2 (neg_neg_of_pos (Rat.cast_pos.2 hη)))
    unfold geometricMass
    positivity
  refine law_untilSome (κ := ENNReal.ofReal (geometricMass (rate * (2 * k + 1) : ℚ) 0 *
    exp (-(rate * k * (k + 1)))) * theta rate 0) ?_
    (mul_ne_zero (ENNReal.ofReal_pos.2 (by positivity)).ne' (theta_ne_zero _ _)) fun y ↦ ?_
  · refine isProbabilityMeasure_law_bind
      (proposal ▸ isProbabilityMeasure_geometric (Rat.cast_pos.2 hη) 0) (.of_forall fun y ↦ ⟨?_⟩)
    rw [law_map_apply, law_ofSampler, coin, Set.preimage_univ, measure_univ, measure_univ, mul_one,
      mul_one, ← ENNReal.ofReal_add (exp_pos _).le
        (sub_nonneg.2 (exp_le_one_iff.2 (neg_nonpos.2 (by positivity)))), add_sub_cancel,
      ENNReal.ofReal_one]
  rw [gaussianRound, law_bind_eq_tsum, proposal, tsum_eq_single y fun other ne ↦ by
    simp [law_map_apply, Set.preimage, ne]]
  rw [law_map_apply, law_ofSampler, coin, Measure.dirac_apply_of_mem (by simp),
    Measure.dirac_apply, Set.indicator_of_notMem (by simp), mul_one, mul_zero, add_zero,
    geometric_singleton, gaussian_singleton, mul_assoc,
    ENNReal.mul_inv_cancel_left (theta_ne_zero _ _) (theta_ne_top pos 0),
    ← ENNReal.ofReal_mul' (exp_pos _).le, ← ENNReal.ofReal_mul' (exp_pos _).le,
    ← Int.cast_natCast (Int.toNat _), Int.toNat_of_nonneg (mul_nonneg_iff.2 (by omega))]
  simp only [geometricMass, ← exp_nat_mul, mul_assoc, ← exp_add, sub_zero]
  congr 3
  push_cast [Nat.cast_natAbs]
  linear_combination (-rate : ℝ) * sq_abs (y : ℝ)

end ExpMech
