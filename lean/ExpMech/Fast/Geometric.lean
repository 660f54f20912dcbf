/-
Copyright (c) 2027 The expmech project. All rights reserved.
Released under Apache 2.0 license as described in the file LICENSE.
Authors: The expmech project
-/
module

public import ExpMech.Fast.Attempt
public import ExpMech.Fast.SameLaw
public import ExpMech.Noise.Running
public import Oracle.Fast.Geometric

/-!
# The quick sampler of geometric noise has the plain one's law
-/

@[expose] public section

open MeasureTheory Filter Oracle Draws ExpMech

namespace Oracle.Fast

variable {rate : ℚ}

theorem attemptPlace_sound (hη : 0 ≤ rate) : Sound (attemptPlace rate) (place rate) := by
  intro U bytes n h hU
  have test := List.find?_some h
  obtain ⟨below, above⟩ := of_decide_eq_true test
  rw [← Rat.cast_lt (K := ℝ)] at below above
  push_cast at below above
  have error (n) := abs_le.1 (abs_placeTail_sub_le hη (precision bytes) n)
  exact place_eq (mod_cast hη)
    ⟨by linarith [(error (n + 1)).1, hU.1], by linarith [(error n).2, hU.2]⟩

/-- The quick sampler of geometric noise has the law of the plain one. -/
theorem drawGeometrics_sameLaw (hη : 0 < rate) (centres : List ℤ) :
    (drawGeometrics rate centres).SameLaw (centres.mapM (drawGeometric rate)) := by
  have sound : Sound (samplePlace rate) (place rate) := fun _ _ _ ↦ samplePlace_sound hη.le
  refine .mapM fun _ _ ↦ .map (sameLaw_iff.2 ?_) _
  rw [law_ofSampler, law_ofSampler,
    samplerLaw_attempting (attemptPlace_sound hη.le) sound (samplePlace_ends hη),
    samplerLaw_eq_map sound ((samplePlace_ends hη).mono fun _ ↦ Eventually.exists)]

end Oracle.Fast
