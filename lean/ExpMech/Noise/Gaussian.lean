/-
Copyright (c) 2027 The expmech project. All rights reserved.
Released under Apache 2.0 license as described in the file LICENSE.
Authors: The expmech project
-/
module

public import ExpMech.Noise.Theta
public import ExpMech.Privacy.Composition

/-!
# The discrete Gaussian

The exponential mechanism on the integers, with the score `-(x - centre) ^ 2`. At the rate `r`, the
σ² of the usual notation is `1 / (2 * r)`.

* `ExpMech.gaussian`: the measure.
* `ExpMech.gaussian_isZCDP`: moving the centre by `Δ` costs `ρ = r * Δ ^ 2`.
* `ExpMech.gaussian_Ici_le`, `ExpMech.le_theta`: the chance of a large error.
-/

@[expose] public section

open MeasureTheory Real Finset
open scoped ENNReal

namespace ExpMech

variable {D : Type*} {adj : D → D → Prop} {r Δ : ℝ}

/-- The law that gives the integer `x` a chance in proportion to `exp (-r * (x - centre) ^ 2)`. -/
noncomputable def gaussian (r : ℝ) (centre : ℤ) : Measure ℤ :=
  .sum fun x : ℤ ↦ ((theta r 0)⁻¹ * ENNReal.ofReal (exp (-(r * (x - centre) ^ 2)))) • .dirac x

theorem gaussian_singleton (r : ℝ) (c x : ℤ) :
    gaussian r c {x} = (theta r 0)⁻¹ * ENNReal.ofReal (exp (-(r * (x - c) ^ 2))) :=
  Measure.sum_smul_dirac_singleton

theorem lintegral_gaussian (r : ℝ) (c : ℤ) (f : ℤ → ℝ) :
    ∫⁻ x, ENNReal.ofReal (exp (f x)) ∂gaussian r c =
      (theta r 0)⁻¹ * ∑' x : ℤ, ENNReal.ofReal (exp (f x + -(r * (x - c) ^ 2))) := by
  simp only [lintegral_countable', gaussian_singleton, ← ENNReal.tsum_mul_left, ofReal_exp_add,
    mul_left_comm]

theorem isProbabilityMeasure_gaussian (hr : 0 < r) (c : ℤ) :
    IsProbabilityMeasure (gaussian r c) := by
  have total := lintegral_gaussian r c fun _ ↦ 0
  have shifted := theta_add_int r 0 (-c)
  simp only [zero_add, Int.cast_neg] at shifted
  simp only [exp_zero, ENNReal.ofReal_one, lintegral_one, zero_add, sub_eq_add_neg] at total
  exact ⟨total.trans ((congrArg _ shifted).trans
    (ENNReal.inv_mul_cancel (theta_ne_zero r 0) (theta_ne_top hr 0)))⟩

theorem gaussian_renyiClose (hr : 0 < r) (a b : ℤ) :
    RenyiClose ℤ (r * (a - b) ^ 2) (gaussian r a) (gaussian r b) := by
  have := isProbabilityMeasure_gaussian hr b
  refine ⟨isProbabilityMeasure_gaussian hr a, this, fun α _ ↦ ?_⟩
  let loss (x : ℤ) : ℝ := r * (x - b) ^ 2 - r * (x - a) ^ 2
  have density : gaussian r a = (gaussian r b).withDensity (ENNReal.ofReal <| exp <| loss ·) := by
    refine Measure.ext_of_singleton fun x ↦ ?_
    rw [withDensity_apply _ .of_discrete, lintegral_singleton, gaussian_singleton,
      gaussian_singleton, mul_left_comm, ← ofReal_exp_add]
    congr 3
    ring
  -- Completing the square leaves a Gaussian whose centre need not be an integer.
  have square (x : ℤ) : loss x * α + -(r * (x - b) ^ 2) =
      (α - 1) * (r * (a - b) ^ 2 * α) + -(r * (x + (α * (b - a) - b)) ^ 2) := by ring
  rw [density]
  refine ⟨withDensity_absolutelyContinuous _ _, ?_⟩
  rw [lintegral_congr_ae (g := fun x ↦ ENNReal.ofReal (exp (loss x * α)))
    ((Measure.rnDeriv_withDensity _ (.of_discrete (f := (ENNReal.ofReal <| exp <| loss ·)))).mono
      fun x h ↦ by simp only [h, ENNReal.ofReal_rpow_of_pos (exp_pos _), ← exp_mul]),
    lintegral_gaussian]
  simp only [square]
  simp only [ofReal_exp_add, ENNReal.tsum_mul_left]
  rw [mul_left_comm]
  exact mul_le_of_le_one_right' ((mul_le_mul' le_rfl (theta_le hr _)).trans
    (ENNReal.inv_mul_le_one _))

/-- If an integer query moves by at most Δ between neighbours, then adding discrete Gaussian noise
of rate r, which is 1/(2σ²), releases it with rΔ²-zCDP. Source: Canonne, Kamath and Steinke
(2020). -/
theorem gaussian_isZCDP {f : D → ℤ} (hr : 0 < r) (hf : ∀ z z', adj z z' → |(f z - f z' : ℝ)| ≤ Δ) :
    IsZCDP adj (fun z ↦ gaussian r (f z)) (r * Δ ^ 2) := fun z z' hz ↦
  (composes_renyiClose.mono (gaussian_renyiClose hr (f z) (f z'))
    (by rw [← sq_abs]; gcongr; exact hf z z' hz)).le

/-- Of the weights from `m` on, all but the first `n` are at most those of a geometric series. -/
theorem gaussian_Ici_le (hr : 0 < r) (m n : ℕ) : gaussian r 0 (Set.Ici (m : ℤ)) ≤
    (theta r 0)⁻¹ * ENNReal.ofReal (∑ i ∈ range n, exp (-(r * (m + i) ^ 2)) +
      exp (-(r * (m + n) ^ 2)) / (1 - exp (-(r * (2 * (m + n) + 1))))) := by
  have cover : Set.Ici (m : ℤ) ⊆ ⋃ i : ℕ, {(m + i : ℤ)} := fun x (h : _ ≤ x) ↦
    Set.mem_iUnion.2 ⟨(x - m).toNat, Set.mem_singleton_iff.2 (by omega)⟩
  have less : 0 < 1 - exp (-(r * (2 * (m + n) + 1))) :=
    sub_pos.2 (exp_lt_one_iff.2 (neg_neg_of_pos (by positivity)))
  refine (measure_mono cover).trans ((measure_iUnion_le _).trans ?_)
  simp only [gaussian_singleton, ENNReal.tsum_mul_left]
  refine mul_le_mul' le_rfl ?_
  rw [← Summable.sum_add_tsum_nat_add' (k := n) ENNReal.summable,
    ENNReal.ofReal_add (by positivity) (by positivity),
    ENNReal.ofReal_sum_of_nonneg fun _ _ ↦ (exp_pos _).le, ENNReal.ofReal_div_of_pos less,
    ENNReal.ofReal_sub _ (exp_pos _).le, ENNReal.ofReal_one, div_eq_mul_inv,
    ← ENNReal.tsum_geometric, ← ENNReal.tsum_mul_left]
  refine add_le_add (by simp) (ENNReal.tsum_le_tsum fun i ↦ ?_)
  rw [← ENNReal.ofReal_pow (exp_pos _).le, ← exp_nat_mul, ← ofReal_exp_add]
  have : (i : ℝ) ≤ i * i := mod_cast i.le_mul_self
  gcongr
  push_cast
  nlinarith

/-- On each side of 0, let each of some blocks of integers count as if all had the weight of its
last. That is at most the total weight. -/
theorem le_theta (hr : 0 ≤ r) (width blocks : ℕ) : ENNReal.ofReal
    (1 + 2 * width * ∑ j ∈ range blocks, exp (-(r * ((j + 1) * width) ^ 2))) ≤ theta r 0 := by
  have side : width * ∑ j ∈ range blocks, exp (-(r * ((j + 1) * width) ^ 2)) ≤
      ∑ i ∈ range (blocks * width), exp (-(r * (i + 1) ^ 2)) := by
    induction blocks with
    | zero => simp
    | succ n ih =>
      rw [sum_range_succ, mul_add, Nat.succ_mul, sum_range_add]
      refine add_le_add ih (le_of_eq_of_le (by simp) (card_nsmul_le_sum _ _
        (exp (-(r * ((n + 1) * width) ^ 2))) fun i hi ↦ ?_))
      have : (i + 1 : ℝ) ≤ width := mod_cast mem_range.1 hi
      gcongr
      push_cast
      linarith
  have half := (ENNReal.ofReal_le_ofReal side).trans <|
    (ENNReal.ofReal_sum_of_nonneg fun _ _ ↦ (exp_pos _).le).trans_le (ENNReal.sum_le_tsum _)
  rw [theta, tsum_of_nat_of_neg_add_one ENNReal.summable ENNReal.summable,
    tsum_eq_zero_add' ENNReal.summable, mul_assoc, two_mul, ← add_assoc]
  refine ENNReal.ofReal_add_le.trans (add_le_add (ENNReal.ofReal_add_le.trans
    (add_le_add (by simp) (half.trans_eq (by simp)))) (half.trans_eq ?_))
  simp only [add_zero, Int.cast_neg, neg_sq, Int.cast_add, Int.cast_natCast, Int.cast_one]

end ExpMech
