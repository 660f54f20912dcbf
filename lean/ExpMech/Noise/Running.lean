/-
Copyright (c) 2027 The expmech project. All rights reserved.
Released under Apache 2.0 license as described in the file LICENSE.
Authors: The expmech project
-/
module

public import ExpMech.Noise.Places
public import ExpMech.Running.DigitBytes

/-!
# The running sampler is two-sided geometric noise

`ExpMech.law_drawGeometric`: on uniform bytes, `Oracle.drawGeometric` has the law
`ExpMech.geometric`.
-/

@[expose] public section

open MeasureTheory Oracle Draws

namespace ExpMech

variable {η : ℝ} {rate : ℚ}

theorem measurable_place (η : ℝ) : Measurable (place η) :=
  measurable_least fun _ ↦ measurableSet_Ici

private theorem ae_place_spec (hη : 0 < η) :
    ∀ᵐ U ∂uniform, U ∈ Set.Ioo (placeChance η (place η U + 1)) (placeChance η (place η U)) := by
  filter_upwards [ae_mem_uniform, ae_ne_uniform 0,
    ae_all_iff.2 fun n : ℕ ↦ ae_ne_uniform (placeChance η n)] with U hU pos off
  have spec := place_spec hη ⟨hU.1.lt_of_ne' pos, hU.2⟩
  exact ⟨spec.1.lt_of_ne' (off _), spec.2⟩

private theorem map_place_singleton (hη : 0 < η) (n : ℕ) :
    uniform.map (place η) {n} = ENNReal.ofReal (geometricMass η (zigzag n)) := by
  rw [Measure.map_apply (measurable_place η) (measurableSet_singleton n), ← placeChance_sub,
    ← uniform_Ico (placeChance_pos η _).le
      ((placeChance_antitone hη.le n.zero_le).trans_eq (placeChance_zero η))]
  refine measure_congr (Filter.eventuallyEq_set.2 ((ae_place_spec hη).mono fun U spec ↦ ?_))
  exact ⟨fun (h : place η U = n) ↦ h ▸ ⟨spec.1.le, spec.2⟩, place_eq hη.le⟩

theorem _root_.Oracle.samplePlace_ends (hη : 0 < rate) :
    ∀ᵐ U ∂uniform, ∀ᶠ m in Filter.atTop, (samplePlace rate (digits U m)).isSome := by
  filter_upwards [ae_mem_uniform, ae_place_spec (Rat.cast_pos.2 hη)] with U hU spec
  exact (samplePlace_terminates hη.le hU spec).mono fun _ ↦ Option.isSome_of_eq_some

/-- On uniform random bytes, the sampler of noise answers with probability 1, and its answer is the
centre plus two-sided geometric noise, exactly. -/
theorem law_drawGeometric (hη : 0 < rate) (centre : ℤ) :
    (drawGeometric rate centre).law = geometric rate centre := by
  have pos : (0 : ℝ) < rate := mod_cast hη
  have places : samplerLaw (samplePlace rate) = uniform.map (place rate) :=
    samplerLaw_eq_map (fun _ _ _ h hU ↦ samplePlace_sound hη.le h hU)
      ((samplePlace_ends hη).mono fun _ h ↦ h.exists)
  refine Measure.ext_of_singleton fun x ↦ ?_
  obtain ⟨n, hn⟩ := zigzag_bijective.2 (x - centre)
  rw [drawGeometric, law_map_apply, law_ofSampler, places, geometric_singleton, ← hn,
    ← map_place_singleton pos]
  congr 1 with m
  simp only [Set.mem_preimage, Set.mem_singleton_iff, ← zigzag_bijective.1.eq_iff (a := m)]
  omega

end ExpMech
