/-
Copyright (c) 2027 The expmech project. All rights reserved.
Released under Apache 2.0 license as described in the file LICENSE.
Authors: The expmech project
-/
module

public import ExpMech.Fast.Locate
public import ExpMech.Fast.SameLaw
public import ExpMech.Noise.Running
public import Oracle.Fast.Geometric

/-!
# The quick sampler of geometric noise has the plain one's law
-/

@[expose] public section

open MeasureTheory Filter Real Oracle Draws ExpMech

namespace Oracle.Fast

variable {rate : ℚ}

theorem encloses_scaledReal {U : ℝ} {bytes : List UInt8} (h : StartsWith U bytes) (bits : ℕ) :
    Encloses (scaledReal bits bytes).1 (scaledReal bits bytes).2 (2 ^ bits * U) := by
  obtain ⟨low, high⟩ := h
  rw [cast_lower_eq, div_le_iff₀ (by positivity)] at low
  rw [cast_upper_eq, lt_div_iff₀ (by positivity)] at high
  simp only [scaledReal]
  split_ifs with enough
  · obtain ⟨s, split⟩ := Nat.exists_eq_add_of_le enough
    rw [split, pow_add] at low high
    have next : (numeral bytes + 1 : ℝ) ≤ 2 ^ s * ((numeral bytes / 2 ^ s : ℕ) + 1) :=
      mod_cast Nat.lt_mul_div_succ (numeral bytes) (Nat.two_pow_pos s)
    rw [split, Nat.add_sub_cancel_left]
    refine ⟨(encloses_shiftRight _ s).low.trans ((div_le_iff₀ (by positivity)).2 (by linarith)),
      le_of_mul_le_mul_left ?_ (by positivity : (0 : ℝ) < 2 ^ s)⟩
    rw [Nat.shiftRight_eq_div_pow, Nat.cast_one]
    linarith
  · obtain ⟨s, rfl⟩ := Nat.exists_eq_add_of_le (not_le.1 enough).le
    have pos : (0 : ℝ) ≤ 2 ^ s := by positivity
    rw [Nat.add_sub_cancel_left, pow_add]
    constructor <;> push_cast <;>
      linarith [mul_le_mul_of_nonneg_right low pos, mul_le_mul_of_nonneg_right high.le pos]

theorem attemptPlace_sound (hη : 0 ≤ rate) (bits guess : ℕ) :
    Sound (attemptPlace (.of rate bits) guess) (place rate) := by
  intro U bytes n h hU
  have power (m : ℕ) : Encloses ((Powers.of rate bits).get m) (Powers.of rate bits).error
      (2 ^ bits * exp (-rate) ^ m) := by
    simpa only [← exp_nat_mul, mul_comm (m : ℝ), neg_mul] using Powers.encloses_get hη bits m
  have own := encloses_scaledReal hU bits
  have real := own.add (own.mul (power 1) hU.mem_Ico.2.le (by simpa)).shiftRight
  have tail (n : ℕ) := (power ((n + 1) / 2)).add (power (n / 2 + 1))
  simp only [attemptPlace, Powers.bits_of] at h
  obtain ⟨below, above⟩ := of_decide_eq_true <|
    (ite_eq_iff.1 h).elim (fun h ↦ Option.some.inj h.2 ▸ h.1) fun h ↦ (List.find?_some h.2 :)
  have left := ((tail (n + 1)).high.trans (mod_cast below)).trans real.low
  have right := (real.high.trans_lt (mod_cast above)).trans_le (tail n).low
  rw [← mul_add, ← mul_add, pow_one, ← mul_one_add] at left right
  exact place_eq (mod_cast hη)
    ⟨(div_le_iff₀ (by positivity)).2 (le_of_mul_le_mul_left left (by positivity)),
      (lt_div_iff₀ (by positivity)).2 (lt_of_mul_lt_mul_left right (by positivity))⟩

/-- The quick sampler of geometric noise has the law of the plain one. -/
theorem drawGeometrics_sameLaw (hη : 0 < rate) (centres : List ℤ) :
    (drawGeometrics rate centres).SameLaw (centres.mapM (drawGeometric rate)) := by
  have sound : Sound (samplePlace rate) (place rate) := fun _ _ _ ↦ samplePlace_sound hη.le
  simp only [drawGeometrics, drawGeometricsBy, Decay.powers_of, Decay.coarse_of, Powers.rate_of]
  refine .mapM fun _ _ ↦ .map (sameLaw_iff.2 ?_) _
  rw [law_ofSampler, law_ofSampler,
    samplerLaw_eq_map sound ((samplePlace_ends hη).mono fun _ ↦ Eventually.exists)]
  exact samplerLaw_attempting (fun U bytes ↦ attemptPlace_sound hη.le _ _ U bytes) sound
    (samplePlace_ends hη)

end Oracle.Fast
