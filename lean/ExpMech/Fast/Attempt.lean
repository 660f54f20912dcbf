/-
Copyright (c) 2027 The expmech project. All rights reserved.
Released under Apache 2.0 license as described in the file LICENSE.
Authors: The expmech project
-/
module

public import ExpMech.Running.Stages
public import Oracle.Fast.Attempt

/-!
# A quick attempt keeps the law

* `ExpMech.Sound`: a sampler answers only with the value of a function of the real.
* `ExpMech.samplerLaw_attempting`: a sound attempt before a sampler changes nothing in its law.
* `Oracle.Problem.law_attempting`: so it is for the exponential mechanism.
-/

@[expose] public section

open MeasureTheory Filter Oracle Oracle.Fast Draws

namespace ExpMech

variable {attempt plain : List UInt8 → Option ℕ} {f : ℝ → ℕ}

/-- The sampler answers only with the value of `f` at every real that starts with its bytes. -/
def Sound (sampler : List UInt8 → Option ℕ) (f : ℝ → ℕ) : Prop :=
  ∀ U bytes i, sampler bytes = some i → StartsWith U bytes → f U = i

/-- Let an attempt and a plain sampler both answer only with the value of `f`, and let the plain one
answer for almost every real. Together they have the law of `f` at a uniform real. -/
theorem samplerLaw_attempting (quick : Sound attempt f) (sound : Sound plain f)
    (ends : ∀ᵐ U ∂uniform, ∀ᶠ m in atTop, (plain (digits U m)).isSome) :
    samplerLaw (attempting attempt plain) = uniform.map f := by
  refine samplerLaw_eq_map (fun U bytes i h ↦ ?_) (ends.mono fun U h ↦ ?_)
  · simp only [attempting] at h
    split_ifs at h
    exacts [sound U bytes i h, quick U bytes i h]
  · obtain ⟨m, answers, long⟩ := (h.and (eventually_gt_atTop 1024)).exists
    exact ⟨m, by simpa only [attempting, length_digits, long, if_true]⟩

/-- A sound attempt at a draw of the exponential mechanism keeps its law. -/
theorem _root_.Oracle.Problem.law_attempting {P : Problem} (hP : P.Valid)
    (quick : Sound attempt (outcome P.size P.weight)) :
    (Draws.ofSampler (attempting attempt P.sample)).law = P.draw.law := by
  rw [law_draw hP, law_ofSampler, ← Problem.map_outcome_weight hP]
  exact samplerLaw_attempting quick (fun _ _ _ ↦ sampler_sound hP)
    ((sampler_terminates_ae hP).mono fun _ h ↦ h.mono fun _ ↦ Option.isSome_of_eq_some)

end ExpMech
