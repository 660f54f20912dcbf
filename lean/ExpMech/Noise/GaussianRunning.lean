/-
Copyright (c) 2027 The expmech project. All rights reserved.
Released under Apache 2.0 license as described in the file LICENSE.
Authors: The expmech project
-/
module

public import ExpMech.Fast.Geometric
public import ExpMech.Noise.Gaussian
public import ExpMech.Running.Flip
public import ExpMech.Running.Rejection

/-!
# The running sampler is the discrete Gaussian

`ExpMech.law_drawGaussian`: on uniform bytes, `Oracle.drawGaussian` has the law `ExpMech.gaussian`.
-/

@[expose] public section

open MeasureTheory Real Oracle Draws

namespace ExpMech

variable {rate x : ℚ}

theorem _root_.Oracle.law_drawCoin (hx : 0 ≤ x) (S : Set Bool) :
    (drawCoin x).law S = uniform {U | decide (U < exp (-x)) ∈ S} := by
  have measurable : Measurable fun U : ℝ ↦ decide (U < exp (-x)) :=
    measurable_to_bool <| by
      simpa only [Set.preimage, Set.mem_singleton_iff, decide_eq_true_eq, Set.Iio_def] using
        measurableSet_Iio (a := exp (-x : ℝ))
  rw [drawCoin, law_map_apply, law_ofSampler,
    samplerLaw_eq_map (f := Bool.toNat ∘ fun U ↦ decide (U < exp (-x))),
    Measure.map_apply (Measurable.of_discrete.comp measurable) .of_discrete]
  · congr 1 with U
    by_cases h : U < exp (-x) <;> simp [h]
  · intro U bytes i h hU
    obtain ⟨b, answers, rfl⟩ := Option.map_eq_some_iff.1 h
    exact congrArg _ (coin_sound hx answers hU).symm
  · filter_upwards [ae_mem_uniform, ae_ne_uniform (exp (-x))] with U hU off
    simpa only [Option.isSome_map] using (coin_terminates hx hU off).exists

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
  have gap (y : ℤ) : 0 ≤ rate * ((y.natAbs - k) * (y.natAbs - k - 1) : ℤ) :=
    mul_nonneg hr.le (Int.cast_nonneg (mul_nonneg_iff.2 (by omega)))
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
    rw [law_map_apply, law_drawCoin (gap y)]
    exact measure_univ
  rw [gaussianRound, law_bind_eq_tsum, proposal, tsum_eq_single y fun other ne ↦ by
    simp [law_map_apply, Set.preimage, ne]]
  rw [law_map_apply, law_drawCoin (gap y), geometric_singleton, gaussian_singleton, mul_assoc,
    ENNReal.mul_inv_cancel_left (theta_ne_zero _ _) (theta_ne_top pos 0)]
  simp only [Set.mem_preimage, Set.mem_singleton_iff, decide_eq_true_eq, ite_eq_left_iff,
    reduceCtorEq, imp_false, not_not]
  rw [Set.Iio_def, uniform_Iio (exp_le_one_iff.2 (neg_nonpos.2 (Rat.cast_nonneg.2 (gap y)))),
    ← ENNReal.ofReal_mul' (exp_pos _).le, ← ENNReal.ofReal_mul' (exp_pos _).le]
  simp only [geometricMass, ← exp_nat_mul, mul_assoc, ← exp_add, sub_zero]
  congr 3
  push_cast [Nat.cast_natAbs]
  linear_combination (-rate : ℝ) * sq_abs (y : ℝ)

end ExpMech
