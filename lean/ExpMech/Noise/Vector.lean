/-
Copyright (c) 2027 The expmech project. All rights reserved.
Released under Apache 2.0 license as described in the file LICENSE.
Authors: The expmech project
-/
module

public import ExpMech.Budget.Costs
public import ExpMech.Noise.GaussianRunning
public import Oracle.Noise

/-!
# Noise on a vector of integers

* `ExpMech.Noise.add_costs`: what the noise costs, by how far neighbours move the vector.
* `ExpMech.Noise.add_accuracy`: all its entries are near the truth together.
* `ExpMech.Noise.tail_le_of_rare`: the oracle's test of a tail is sound.
-/

@[expose] public section

open MeasureTheory Real Oracle Draws

namespace Oracle.Noise

open ExpMech

variable {noise : Noise} {c : Currency} {price : ℚ}

/-- The law of a centre plus the noise. -/
noncomputable def law (noise : Noise) (centre : ℤ) : Measure ℤ :=
  match noise.currency with
  | .epsilon => geometric noise.rate centre
  | .rho => gaussian noise.rate centre

/-- The chance that the noise is `m` or more. -/
noncomputable def tail (noise : Noise) (m : ℕ) : ℝ := (noise.law 0).real (Set.Ici (m : ℤ))

/-- One entry of `Oracle.Noise.add`, by the plain sampler. -/
def draw (noise : Noise) (centre : ℤ) : Draws ℤ :=
  match noise.currency with
  | .epsilon => drawGeometric noise.rate centre
  | .rho => (centre + ·) <$> drawGaussian noise.rate

@[simp] theorem price_self (noise : Noise) : noise.price noise.currency = some noise.rate := by
  rcases noise with ⟨_ | _, _⟩ <;> rfl

theorem tail_nonneg (noise : Noise) (m : ℕ) : 0 ≤ noise.tail m := measureReal_nonneg

/-- The noise is symmetric, and the same about every centre. -/
theorem map_law (noise : Noise) {a b : ℤ} (e : ℤ ≃ ℤ)
    (h : ∀ x, (e x - b).natAbs = (x - a).natAbs) : (noise.law a).map e = noise.law b := by
  refine Measure.ext_of_singleton (e.surjective.forall.2 fun x ↦ ?_)
  rw [Measure.map_apply .of_discrete .of_discrete, ← Set.image_singleton, e.preimage_image,
    Set.image_singleton]
  have square : ((e x - b : ℤ) : ℝ) ^ 2 = (x - a : ℤ) ^ 2 :=
    mod_cast (Int.natAbs_sq _).symm.trans (h x ▸ Int.natAbs_sq _)
  rw [Int.cast_sub, Int.cast_sub] at square
  rcases noise with ⟨_ | _, _⟩ <;>
    simp only [law, geometric_singleton, geometricMass, gaussian_singleton, h, square]

variable (pos : 0 < noise.rate)
include pos

theorem price_nonneg (hp : noise.price c = some price) : 0 ≤ price := by
  rcases noise with ⟨_ | _, rate⟩ <;> cases c <;> cases hp
  exacts [pos.le, by positivity, pos.le]

theorem isProbabilityMeasure_law (centre : ℤ) : IsProbabilityMeasure (noise.law centre) := by
  rcases noise with ⟨_ | _, _⟩
  exacts [isProbabilityMeasure_geometric (Rat.cast_pos.2 pos) _,
    isProbabilityMeasure_gaussian (Rat.cast_pos.2 pos) _]

theorem law_draw (centre : ℤ) : (noise.draw centre).law = noise.law centre := by
  have shift := noise.map_law (a := 0) (b := centre) (.addLeft centre) (by simp)
  rcases noise with ⟨_ | _, _⟩
  · exact law_drawGeometric pos centre
  · exact (law_map _ _).trans ((congrArg _ (law_drawGaussian pos)).trans shift)

theorem isProbabilityMeasure_draw (centre : ℤ) : IsProbabilityMeasure (noise.draw centre).law :=
  law_draw pos centre ▸ isProbabilityMeasure_law pos centre

theorem add_sameLaw (centres : List ℤ) : (noise.add centres).SameLaw (centres.mapM noise.draw) := by
  rcases noise with ⟨_ | _, _⟩
  exacts [Fast.drawGeometrics_sameLaw pos centres, .refl _]

theorem close (hp : noise.price c = some price) (a b : ℤ) :
    c.Close ℤ (price * c.size (a - b), 0) (noise.draw a).law (noise.draw b).law := by
  have hr : (0 : ℝ) < noise.rate := mod_cast pos
  have pure := geometric_isPrivate (adj := fun x y : ℤ ↦ |(x - y : ℝ)| ≤ |(a - b : ℝ)|) (f := id)
    hr.le fun _ _ h ↦ h
  have total := geometric_isMechanism hr id
  simp only [law_draw pos]
  rcases noise with ⟨_ | _, rate⟩ <;> cases c <;> cases hp <;>
    simp only [Currency.size, Nat.cast_pow, Nat.cast_natAbs, Int.cast_abs, Int.cast_sub]
  · exact (pure.isApproxPrivate 0).close total le_rfl le_rfl
  · exact (((pure.isZCDP total fun _ _ h ↦ (abs_sub_comm _ _).trans_le h).mono
      (by push_cast; linarith)).close total le_rfl).approx
  · rw [sq_abs]
    exact (gaussian_renyiClose hr a b).approx

theorem law_above (centre : ℤ) (m : ℕ) :
    noise.law centre {x | centre + m ≤ x} = ENNReal.ofReal (noise.tail m) := by
  have := isProbabilityMeasure_law pos 0
  rw [tail, ofReal_measureReal, ← noise.map_law (a := 0) (.addLeft centre) (by simp),
    Measure.map_apply .of_discrete .of_discrete]
  simp [Set.Ici]

theorem law_far_le (centre : ℤ) (m : ℕ) :
    noise.law centre {x | |x - centre| < m}ᶜ ≤ ENNReal.ofReal (2 * noise.tail m) := by
  have below : noise.law centre {x | x ≤ centre - m} = ENNReal.ofReal (noise.tail m) := by
    rw [← law_above pos 0, ← noise.map_law (a := 0) (b := centre) (.subLeft centre) (by simp),
      Measure.map_apply .of_discrete .of_discrete]
    congr 1 with x
    simp only [Set.mem_preimage, Set.mem_ofPred_eq, Equiv.subLeft_apply]
    omega
  rw [two_mul, ENNReal.ofReal_add (tail_nonneg _ _) (tail_nonneg _ _)]
  refine (measure_mono fun x far ↦ ?_).trans ((measure_union_le _ _).trans
    (add_le_add (law_above pos centre m).le below.le))
  simp only [Set.mem_compl_iff, Set.mem_ofPred_eq, abs_lt, Set.mem_union] at far ⊢
  omega

/-- If each entry misses its set with the chance `t`, all hit with the chance `1 - length * t`. -/
theorem le_law_add {S : ℤ → Set ℤ} {t β : ℝ} (ht : 0 ≤ t) (centres : List ℤ)
    (h : ∀ centre, noise.law centre (S centre)ᶜ ≤ ENNReal.ofReal t) (hβ : centres.length * t ≤ β) :
    ENNReal.ofReal (1 - β) ≤
      (noise.add centres).law {xs | List.Forall₂ (fun centre x ↦ x ∈ S centre) centres xs} := by
  rw [sameLaw_iff.1 (add_sameLaw pos centres), law_mapM_forall₂]
  refine (ENNReal.ofReal_one_sub_le_pow hβ).trans (le_of_eq_of_le (by rw [List.length_map])
    (List.pow_card_le_prod _ (ENNReal.ofReal (1 - t)) (List.forall_mem_map.2 fun centre _ ↦ ?_)))
  have := isProbabilityMeasure_law pos centre
  rw [law_draw pos, ENNReal.ofReal_sub _ ht, ENNReal.ofReal_one, tsub_le_iff_right,
    ← prob_add_prob_compl (μ := noise.law centre) (.of_discrete (s := S centre))]
  exact add_le_add le_rfl (h centre)

end Oracle.Noise

namespace Oracle

variable {x rate : ℚ}

theorem expNegBelow_le (hx : 0 ≤ x) (p : ℕ) : (expNegBelow x p : ℝ) ≤ exp (-x) := by
  push_cast [expNegBelow]
  exact max_le (exp_pos _).le (by linarith [(abs_le.1 (abs_expNeg_sub_le hx p)).2])

theorem le_expNegAbove (hx : 0 ≤ x) (p : ℕ) : exp (-x) ≤ (expNegAbove x p : ℝ) := by
  push_cast [expNegAbove]
  linarith [(abs_le.1 (abs_expNeg_sub_le hx p)).1]

theorem gaussianTotalBelow_pos (rate : ℚ) : (0 : ℝ) < gaussianTotalBelow rate := by
  push_cast [gaussianTotalBelow, cast_total, expNegBelow]
  positivity

theorem gaussianTotalBelow_le (hr : 0 ≤ rate) :
    ENNReal.ofReal (gaussianTotalBelow rate) ≤ ExpMech.theta rate 0 := by
  rw [gaussianTotalBelow]
  generalize Nat.sqrt _ / 64 + 1 = width
  refine (ENNReal.ofReal_le_ofReal ?_).trans (ExpMech.le_theta (Rat.cast_nonneg.2 hr) width 256)
  push_cast [cast_total]
  gcongr with j
  exact (expNegBelow_le (by positivity) _).trans_eq (by push_cast; rfl)

end Oracle

namespace ExpMech.Noise

open Oracle.Noise

variable {D : Type*} {ι : Type} {adj : D → D → Prop} {noise : Noise} {c : Currency} {price : ℚ}

/-- Add independent noise to each entry of a vector of integers. Let the sizes of the entries' moves
between neighbours add up to at most `moved`: the ℓ1 distance for a cost in ε, and the square of the
ℓ2 distance for one in ρ. Then the noisy vector costs `moved` times the noise's price. That is its
rate, in its own currency; geometric noise of rate η also has the price η²/2 in ρ. -/
theorem add_costs (pos : 0 < noise.rate) (hp : noise.price c = some price) {f : D → ι → ℤ}
    (l : List ι) {moved : ℝ}
    (h : ∀ z z', adj z z' → ((l.map fun i ↦ c.size (f z i - f z' i)).sum : ℕ) ≤ moved) :
    Costs c adj (fun z ↦ noise.add (l.map (f z))) (price * moved) 0 := by
  refine .of_law (M := fun z ↦ (l.mapM fun i ↦ noise.draw (f z i)).law)
    (fun z ↦ by rw [sameLaw_iff.1 (add_sameLaw pos _), List.mapM_map]; rfl)
    (fun z ↦ isProbabilityMeasure_law_mapM fun _ _ ↦ isProbabilityMeasure_draw pos _)
    fun z z' hz ↦ c.close_mapM (fun i _ ↦ close pos hp _ _) ?_
  rw [List.sum_map_mul_left]
  refine mul_le_mul_of_nonneg_left (le_of_eq_of_le ?_ (h z z' hz))
    (Rat.cast_nonneg.2 (price_nonneg pos hp))
  rw [Nat.cast_list_sum, List.map_map]
  rfl

/-- If each of d entries is off by `m` or more with probability at most β/d, then all are off by
less with probability at least 1 − β. -/
theorem add_accuracy (pos : 0 < noise.rate) (centres : List ℤ) {m : ℕ} {β : ℝ}
    (hβ : centres.length * (2 * noise.tail m) ≤ β) : ENNReal.ofReal (1 - β) ≤
      (noise.add centres).law {xs | List.Forall₂ (fun c x : ℤ ↦ |x - c| < m) centres xs} :=
  le_law_add pos (S := fun centre ↦ {x | |x - centre| < m})
    (mul_nonneg zero_le_two (tail_nonneg _ _)) centres (law_far_le pos · m) hβ

/-- If the oracle's exact test passes, the noise is `m` or more with at most that chance. -/
theorem tail_le_of_rare (pos : 0 < noise.rate) {m : ℕ} {chance : ℚ}
    (h : noise.rare m chance = true) : noise.tail m ≤ chance := by
  rcases noise with ⟨_ | _, rate⟩ <;> replace pos : 0 < rate := pos <;>
    simp only [rare, decide_eq_true_eq, ← Rat.cast_le (K := ℝ)] at h <;>
    generalize Nat.log2 _ + 160 = p at h <;>
    replace h := (le_expNegAbove (by positivity) p).trans h <;> push_cast [cast_total] at h
  · have low := expNegBelow_le pos.le p
    have nonneg : (0 : ℝ) ≤ expNegBelow rate p := Rat.cast_nonneg.2 (le_max_left _ _)
    have hc : (0 : ℝ) < chance := pos_of_mul_pos_left ((exp_pos _).trans_le h) (by positivity)
    have exact := geometric_Ici (Rat.cast_pos.2 pos) 0 m
    rw [zero_add] at exact
    refine ENNReal.toReal_le_of_le_ofReal hc.le (exact.trans_le (ENNReal.ofReal_le_ofReal ?_))
    rw [div_le_iff₀ (by positivity), ← exp_nat_mul, mul_neg, mul_comm (m : ℝ)]
    exact h.trans (by gcongr)
  · have hr : (0 : ℝ) < rate := mod_cast pos
    have total := gaussianTotalBelow_pos rate
    have high := le_expNegAbove (x := rate * (2 * (m + 64) + 1)) (by positivity) p
    have first := Finset.sum_le_sum (s := .range 64) fun i _ ↦
      le_expNegAbove (x := rate * (m + i) ^ 2) (by positivity) p
    push_cast at high first
    have less : exp (-(rate * (2 * (m + 64) + 1)) : ℝ) < 1 :=
      exp_lt_one_iff.2 (neg_neg_of_pos (by positivity))
    have room := pos_of_mul_pos_left ((exp_pos _).trans_le h) (sub_nonneg.2 (min_le_left _ _))
    have rest := (div_le_iff₀ (sub_pos.2 less)).2 <|
      h.trans (mul_le_mul_of_nonneg_left (sub_le_sub_left (le_min less.le high) 1) room.le)
    have hc : (0 : ℝ) < chance := pos_of_mul_pos_left
      ((le_trans (by positivity) first).trans_lt (sub_pos.1 room)) total.le
    refine ENNReal.toReal_le_of_le_ofReal hc.le ((gaussian_Ici_le hr m 64).trans ?_)
    refine (mul_le_mul' (ENNReal.inv_le_inv' (gaussianTotalBelow_le pos.le)) le_rfl).trans ?_
    rw [← ENNReal.ofReal_inv_of_pos total, ← ENNReal.ofReal_mul (by positivity)]
    refine ENNReal.ofReal_le_ofReal ((inv_mul_le_iff₀' total).2 ?_)
    push_cast
    linarith

end ExpMech.Noise
