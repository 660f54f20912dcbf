/-
Copyright (c) 2027 The expmech project. All rights reserved.
Released under Apache 2.0 license as described in the file LICENSE.
Authors: The expmech project
-/
module

public import ExpMech.Budget.Concentrated
public import ExpMech.Privacy.Conversion

/-!
# Budgets in ρ and δ together

* `ExpMech.IsApproxZCDP`: δ-approximate zCDP, of Bun and Steinke (2016).
* `ExpMech.composes_approxRenyiClose`: its costs add up, so it has a filter and parallel
  composition.
* `ExpMech.IsApproxZCDP.isApproxPrivate`: its conversion to (ε, δ).
-/

@[expose] public section

open MeasureTheory Real

namespace ExpMech

variable {D O O' : Type*} [MeasurableSpace O] [MeasurableSpace O'] {adj : D → D → Prop}
  {M : D → Measure O} {P P' Q Q' : Measure O} {ρ ρ' δ δ' : ℝ}

/-- δ-approximate ρ-zCDP: on two neighbours the laws are, but for a weight δ, two probability
measures that obey the inequalities of ρ-zCDP. -/
def IsApproxZCDP (adj : D → D → Prop) (M : D → Measure O) (ρ δ : ℝ) : Prop :=
  ∀ z z', adj z z' → ∃ P Q : Measure O,
    ENNReal.ofReal (1 - δ) • P ≤ M z ∧ ENNReal.ofReal (1 - δ) • Q ≤ M z' ∧ RenyiClose O ρ P Q

/-- The same, between two measures. The cost is the pair of ρ and δ. -/
def ApproxRenyiClose (O : Type*) [MeasurableSpace O] (c : ℝ × ℝ) (P Q : Measure O) : Prop :=
  0 ≤ c.2 ∧ ∃ P' Q' : Measure O,
    ENNReal.ofReal (1 - c.2) • P' ≤ P ∧ ENNReal.ofReal (1 - c.2) • Q' ≤ Q ∧ RenyiClose O c.1 P' Q'

theorem IsApproxZCDP.close (h : IsApproxZCDP adj M ρ δ) (hδ : 0 ≤ δ) {z z' : D} (hz : adj z z') :
    ApproxRenyiClose O (ρ, δ) (M z) (M z') :=
  ⟨hδ, h z z' hz⟩

theorem part_le_of_le (h : ENNReal.ofReal (1 - δ) • P' ≤ P) (hδ : δ ≤ δ') :
    ENNReal.ofReal (1 - δ') • P' ≤ P := fun S ↦
  le_trans (mul_le_mul' (ENNReal.ofReal_le_ofReal (sub_le_sub_left hδ 1)) le_rfl) (h S)

/-- The weights that two steps leave out add up. -/
theorem part_bind_le [DiscreteMeasurableSpace O] {K K' : O → Measure O'} (hδ : 0 ≤ δ)
    (hδ' : 0 ≤ δ')
    (h : ENNReal.ofReal (1 - δ) • P' ≤ P) (h' : ∀ o, ENNReal.ofReal (1 - δ') • K' o ≤ K o) :
    ENNReal.ofReal (1 - (δ + δ')) • P'.bind K' ≤ P.bind K := by
  refine Measure.le_iff.2 fun S hS ↦ ?_
  rw [Measure.smul_apply, Measure.bind_apply hS .of_discrete, Measure.bind_apply hS .of_discrete]
  refine le_trans ?_ (lintegral_mono' h fun o ↦ h' o S)
  simp only [Measure.smul_apply, smul_eq_mul, lintegral_smul_measure,
    lintegral_const_mul' _ _ ENNReal.ofReal_ne_top, ← mul_assoc]
  refine mul_le_mul' ?_ le_rfl
  rcases le_total δ 1 with small | large
  · rw [mul_comm, ← ENNReal.ofReal_mul (sub_nonneg.2 small)]
    exact ENNReal.ofReal_le_ofReal (by linarith [mul_nonneg hδ hδ'])
  · exact (ENNReal.ofReal_of_nonpos (by linarith)).trans_le bot_le

theorem composes_approxRenyiClose.{u} : Composes.{u} ApproxRenyiClose where
  mono := fun ⟨hδ, P', Q', hP, hQ, h⟩ hc ↦ ⟨hδ.trans hc.2, P', Q', part_le_of_le hP hc.2,
    part_le_of_le hQ hc.2, composes_renyiClose.mono h hc.1⟩
  refl P _ := ⟨le_rfl, P, P, by simp, by simp, composes_renyiClose.refl P⟩
  bind := fun ⟨hδ, P', Q', hP, hQ, first⟩ h' ↦ by
    choose hδ' K' L' hK hL second using h'
    have := first.left
    obtain ⟨o⟩ := nonempty_of_isProbabilityMeasure P'
    exact ⟨add_nonneg hδ (hδ' o), _, _, part_bind_le hδ (hδ' o) hP hK,
      part_bind_le hδ (hδ' o) hQ hL, composes_renyiClose.bind first second⟩

/-- ρ-zCDP is 0-approximate ρ-zCDP. -/
theorem IsZCDP.isApproxZCDP (h : IsZCDP adj M ρ) (hM : IsMechanism M) : IsApproxZCDP adj M ρ 0 :=
  fun z z' hz ↦ ⟨M z, M z', by simp, by simp, h.close hM hz⟩

/-- A larger ρ or δ is a weaker claim. -/
@[gcongr]
theorem IsApproxZCDP.mono (h : IsApproxZCDP adj M ρ δ) (hρ : ρ ≤ ρ') (hδ : δ ≤ δ') :
    IsApproxZCDP adj M ρ' δ' := fun z z' hz ↦
  let ⟨P, Q, hP, hQ, close⟩ := h z z' hz
  ⟨P, Q, part_le_of_le hP hδ, part_le_of_le hQ hδ, composes_renyiClose.mono close hρ⟩

/-- A map of the database that takes neighbours to neighbours keeps ρ and δ. -/
theorem IsApproxZCDP.comap {D' : Type*} {adj' : D' → D' → Prop} {g : D' → D}
    (h : IsApproxZCDP adj M ρ δ) (hg : ∀ z z', adj' z z' → adj (g z) (g z')) :
    IsApproxZCDP adj' (fun z ↦ M (g z)) ρ δ := fun z z' hz ↦ h _ _ (hg z z' hz)

/-- What is left out adds at most its weight to any event. -/
theorem le_part_add [IsProbabilityMeasure P] [IsProbabilityMeasure P']
    (h : ENNReal.ofReal (1 - δ) • P' ≤ P) {S : Set O} (hS : MeasurableSet S) :
    P S ≤ ENNReal.ofReal (1 - δ) * P' S + ENNReal.ofReal δ := by
  refine ENNReal.le_of_add_le_add_right (a := ENNReal.ofReal (1 - δ) * P' Sᶜ) (by finiteness) ?_
  rw [add_right_comm, ← mul_add, prob_add_prob_compl hS, mul_one]
  refine (add_le_add le_rfl (h Sᶜ)).trans (le_trans ?_ ENNReal.ofReal_add_le)
  rw [prob_add_prob_compl hS, sub_add_cancel, ENNReal.ofReal_one]

/-- For every ε and every order α > 1, δ-approximate ρ-zCDP gives (ε, δ + δ′)-DP, where
δ′ = exp((α − 1)(αρ − ε))·(1 − 1/α)^α/(α − 1) is what ρ-zCDP gives.
Source: Bun and Steinke (2016); Canonne, Kamath and Steinke (2020). -/
theorem IsApproxZCDP.isApproxPrivate (h : IsApproxZCDP adj M ρ δ) (hM : IsMechanism M) (hδ : 0 ≤ δ)
    {α : ℝ} (hα : 1 < α) (ε : ℝ) :
    IsApproxPrivate adj M ε (δ + exp ((α - 1) * (α * ρ - ε)) / (α - 1) * (1 - 1 / α) ^ α) := by
  intro z z' hz S hS
  obtain ⟨P, Q, hP, hQ, close⟩ := h z z' hz
  have := hM z
  have := close.left
  have parts := close.pair.isApproxPrivate (isMechanism_cond close.left close.right) hα ε
    true false ⟨rfl, rfl⟩ S hS
  rw [ENNReal.ofReal_add hδ (mul_nonneg (div_nonneg (exp_pos _).le (sub_pos.2 hα).le)
    (rpow_nonneg (sub_nonneg.2 (div_le_one_of_le₀ hα.le (by linarith))) _)),
    add_comm (ENNReal.ofReal δ), ← add_assoc]
  refine (le_part_add hP hS).trans (add_le_add ((mul_le_mul' le_rfl parts).trans ?_) le_rfl)
  rw [mul_add, mul_left_comm]
  exact add_le_add (mul_le_mul' le_rfl (hQ S))
    (mul_le_of_le_one_left' (ENNReal.ofReal_le_one.2 (sub_le_self 1 hδ)))

variable {α β ι : Type} [MeasurableSpace α] [DiscreteMeasurableSpace α] [MeasurableSpace β]

/-- Run one mechanism, and then another that its answer chooses: their budgets ρ add up, and so do
their budgets δ. -/
theorem IsApproxZCDP.bind {M : D → Measure α} {N : α → D → Measure β} (h : IsApproxZCDP adj M ρ δ)
    (h' : ∀ a, IsApproxZCDP adj (N a) ρ' δ') (hδ : 0 ≤ δ) (hδ' : 0 ≤ δ') :
    IsApproxZCDP adj (fun z ↦ (M z).bind (N · z)) (ρ + ρ') (δ + δ') := fun _ _ hz ↦
  (composes_approxRenyiClose.bind (h.close hδ hz) fun a ↦ (h' a).close hδ' hz).2

/-- The privacy filter for ρ and δ together. Each step and its (ρ, δ) may be chosen after seeing the
earlier answers. If steps that would pass either total are refused, the whole run is approximately
zCDP at the totals. Source: Whitehouse, Ramdas, Rogers and Wu (2023). -/
theorem privacyFilter_isApproxZCDP {step : List (Option α) → D → Measure α}
    {cost : List (Option α) → ℝ × ℝ} (hρ : 0 ≤ ρ) (hδ : 0 ≤ δ) (nonneg : ∀ seen, 0 ≤ (cost seen).2)
    (h : ∀ seen, IsApproxZCDP adj (step seen) (cost seen).1 (cost seen).2) (n : ℕ) :
    IsApproxZCDP adj (privacyFilter (ρ, δ) cost step n) ρ δ := fun _ _ hz ↦
  (composes_approxRenyiClose.privacyFilter (total := (ρ, δ)) (cost := cost) (step := step) ⟨hρ, hδ⟩
    (fun seen ↦ (h seen).close (nonneg seen) hz) n).2

/-- Parallel composition for ρ and δ together. -/
theorem parallel_isApproxZCDP {M : ι → D → Measure α} {g : ℕ} {parts : List ι} (hρ : 0 ≤ ρ)
    (hδ : 0 ≤ δ) (hM : ∀ i, IsMechanism (M i)) (h : ∀ i, IsApproxZCDP adj (M i) ρ δ)
    (few : ChangesAtMost adj M g) (distinct : parts.Nodup) :
    IsApproxZCDP adj (fun z ↦ independently (M · z) parts) (g * ρ) (g * δ) := fun _ _ hz ↦
  (composes_approxRenyiClose.mono (c' := (g * ρ, g * δ))
    (composes_approxRenyiClose.independently hM few hz (c := (ρ, δ)) ⟨hρ, hδ⟩
      (fun i ↦ (h i).close hδ hz) distinct)
    ⟨(nsmul_eq_mul g ρ).le, (nsmul_eq_mul g δ).le⟩).2

end ExpMech
