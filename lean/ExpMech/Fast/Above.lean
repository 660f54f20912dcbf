/-
Copyright (c) 2027 The expmech project. All rights reserved.
Released under Apache 2.0 license as described in the file LICENSE.
Authors: The expmech project
-/
module

public import ExpMech.Above.Law
public import ExpMech.Fast.Geometric
public import ExpMech.Running.Flip
public import Oracle.Fast.Above

/-!
# The quick AboveThreshold has the plain one's law

* `Oracle.Fast.samplerLaw_sampleReaches`: the coin of one score.
* `Oracle.Fast.drawFirstReaching_sameLaw`: the whole walk.
-/

@[expose] public section

open MeasureTheory Real Oracle Draws ExpMech

namespace Oracle.Fast

variable {rate : ℚ} {m : ℕ}

private theorem exp_le_of_halvings (hη : 0 ≤ rate) {k : ℕ}
    (h : k * 1073741824 ≤ m * halvings rate) : exp (-(rate * m : ℚ)) ≤ 1 / 2 ^ k := by
  have unit : (halvings rate : ℝ) ≤ rate * (10 / 7) * 1073741824 := by
    have := (Rat.cast_le (K := ℝ)).2
      (Nat.floor_le (a := rate * (10 / 7) * 1073741824) (by positivity))
    push_cast at this
    exact this
  have steps : (k * 1073741824 : ℝ) ≤ m * halvings rate := mod_cast h
  have two : 2 ≤ exp (7 / 10) := le_trans (by norm_num [Finset.sum_range_succ, Nat.factorial])
    (sum_le_exp_of_nonneg (by norm_num) 4)
  rw [exp_neg, ← one_div]
  gcongr
  refine (pow_le_pow_left₀ zero_le_two two k).trans ?_
  rw [← exp_nat_mul, exp_le_exp]
  push_cast
  linarith [mul_le_mul_of_nonneg_left unit m.cast_nonneg]

private theorem le_lower {bytes : List UInt8} (h : numeral bytes ≠ 0) :
    (1 / 2 ^ (8 * bytes.length - (numeral bytes).log2) : ℝ) ≤ lower bytes := by
  rw [lower]
  push_cast
  rw [div_le_div_iff₀ (by positivity) (by positivity), one_mul]
  norm_cast
  refine le_trans ?_ (Nat.mul_le_mul_right _ (Nat.log2_self_le h))
  rw [← pow_add, show 256 = 2 ^ 8 from rfl, ← pow_mul]
  exact Nat.pow_le_pow_right two_pos (by omega)

theorem samplerLaw_sampleReaches (hη : 0 ≤ rate) (m : ℕ) :
    samplerLaw (sampleReaches rate (halvings rate) m) =
      uniform.map fun U ↦ if U < exp (-(rate * m : ℚ)) then 1 else 0 := by
  have hx : 0 ≤ rate * m := by positivity
  refine samplerLaw_eq_map (fun U bytes i h hU ↦ ?_) ?_
  · simp only [sampleReaches] at h
    split_ifs at h with far
    · exact (if_neg ((exp_le_of_halvings hη far.2).trans
        ((le_lower far.1).trans hU.1)).not_gt).trans (Option.some.inj h)
    · obtain ⟨b, tossed, rfl⟩ := Option.map_eq_some_iff.1 h
      rw [coin_sound hx tossed hU, Bool.toNat, Bool.cond_decide]
  filter_upwards [ae_mem_uniform, ae_ne_uniform (exp (-(rate * m : ℚ)))] with U hU off
  obtain ⟨n, ends, long⟩ := ((coin_terminates hx hU off).and (Filter.eventually_gt_atTop 0)).exists
  have read : digits U n ≠ [] := List.ne_nil_of_length_pos (by rwa [length_digits])
  refine ⟨n, ?_⟩
  simp only [sampleReaches, List.isEmpty_iff, read, ↓reduceIte]
  split_ifs
  exacts [rfl, by rwa [Option.isSome_map]]

private theorem law_toss (hη : 0 ≤ rate) (m : ℤ) (heads tails : Draws (Option ℕ))
    (S : Set (Option ℕ)) :
    (Draws.draw (sampleReaches rate (halvings rate) m.toNat)
        fun reaches ↦ if reaches = 1 then heads else tails).law S =
      ENNReal.ofReal (reachChance rate m) * heads.law S +
        ENNReal.ofReal (1 - reachChance rate m) * tails.law S := by
  have bias : exp (-(rate * m.toNat : ℚ)) = reachChance rate m := by
    rw [reachChance_eq, Rat.cast_mul, Rat.cast_natCast, neg_mul]
  have le_one : reachChance rate m ≤ 1 := pow_le_one₀ (exp_pos _).le (by simpa)
  rw [Draws.law, Measure.bind_apply .of_discrete Measurable.of_discrete.aemeasurable,
    samplerLaw_sampleReaches hη, bias,
    lintegral_map .of_discrete (.ite measurableSet_Iio measurable_const measurable_const),
    ← uniform_Iio le_one, ← uniform_Ici (reachChance_nonneg _ _), mul_comm, mul_comm (uniform _),
    ← lintegral_indicator_const measurableSet_Iio, ← lintegral_indicator_const measurableSet_Ici,
    ← lintegral_add_left (measurable_const.indicator measurableSet_Iio)]
  refine lintegral_congr fun U ↦ ?_
  rcases lt_or_ge U (reachChance rate m) with h | h
  · simp [h]
  · simp [h, h.not_gt]

private theorem law_drawReachingFrom (hη : 0 < rate) (bar : ℤ) (score : ℕ → ℤ) (d i : ℕ)
    (S : Set (Option ℕ)) : (drawReachingFrom rate (halvings rate) bar score d i).law S =
      (drawReaching rate bar ((List.range' i d).map score)).law (Option.map (· + i) ⁻¹' S) := by
  induction d generalizing i with
  | zero => by_cases h : none ∈ S <;> simp [drawReachingFrom, drawReaching, h]
  | succ d ih =>
    rw [drawReachingFrom, law_toss hη.le, ih, List.range'_succ, List.map_cons,
      law_drawReaching_cons hη]
    congr 2
    · by_cases h : some i ∈ S <;> simp [h]
    · congr 1 with (_ | j)
      · rfl
      · simp [add_assoc, add_comm 1]

/-- The walk that stops early has the law of plain AboveThreshold. -/
theorem drawFirstReaching_sameLaw {thresholdRate scoreRate : ℚ} (h₁ : 0 < thresholdRate)
    (h₂ : 0 < scoreRate) (d : ℕ) (score : ℕ → ℤ) :
    (drawFirstReaching thresholdRate scoreRate d score).SameLaw
      (Oracle.drawFirstReaching thresholdRate scoreRate ((List.range d).map score)) := by
  refine ((drawGeometrics_sameLaw h₁ [0]).bind fun _ ↦ .refl _).trans ?_
  simp only [Oracle.drawFirstReaching, drawOneSided, List.mapM_cons, List.mapM_nil, bind_assoc,
    pure_bind, bind_map_left]
  refine (SameLaw.refl _).bind fun x ↦ sameLaw_iff.2 (Measure.ext fun S _ ↦ ?_)
  rw [law_drawReachingFrom h₂, List.range_eq_range']
  simp

end Oracle.Fast
