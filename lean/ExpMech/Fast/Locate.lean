/-
Copyright (c) 2027 The expmech project. All rights reserved.
Released under Apache 2.0 license as described in the file LICENSE.
Authors: The expmech project
-/
module

public import ExpMech.Fast.Attempt
public import ExpMech.Fast.Powers
public import Oracle.Fast.Locate

/-!
# Locating a real among weights

* `Oracle.Fast.locateEnclosed_sound`: on any enclosures of the weights, it never errs.
* `Oracle.Fast.locateEnclosed_ends`: on ever closer ones, it answers for almost every real.
* `Oracle.Fast.law_drawUniform`: the uniform draw is uniform.
-/

@[expose] public section

open MeasureTheory Finset Filter Topology Oracle Draws ExpMech

namespace Oracle

theorem cast_lower_eq (bytes : List UInt8) :
    (lower bytes : ℝ) = numeral bytes / 2 ^ (8 * bytes.length) := by
  norm_num [lower, pow_mul]

theorem cast_upper_eq (bytes : List UInt8) :
    (upper bytes : ℝ) = (numeral bytes + 1) / 2 ^ (8 * bytes.length) := by
  norm_num [upper, pow_mul]

namespace Fast

variable {low : ℕ → ℕ} {size slack lo hi n i k : ℕ} {w : ℕ → ℝ} {c U : ℝ} {bytes : List UInt8}

@[simp] theorem addUp_eq (f : ℕ → ℕ) (n sum : ℕ) : addUp f n sum = sum + ∑ i ∈ range n, f i := by
  induction n generalizing sum with
  | zero => rfl
  | succ n ih => rw [addUp, ih, sum_range_succ_comm, add_assoc]

private theorem of_walk_eq_some (h : walk low slack lo hi n i (∑ j ∈ range i, low j) = some k) :
    k < i + n ∧ hi ≤ ∑ j ∈ range (k + 1), low j ∧ (k = 0 ∨ ∑ j ∈ range k, low j + slack ≤ lo) := by
  induction n generalizing i with
  | zero => simp [walk] at h
  | succ n ih =>
    simp only [walk, ← sum_range_succ] at h
    split_ifs at h with passed found
    · exact (ih h).imp_left (by omega)
    · obtain rfl := Option.some.inj h
      exact ⟨by omega, not_lt.1 passed, found⟩

private theorem walk_eq_some (first : i ≤ k) (last : k < i + n) (gap : lo < hi)
    (above : hi ≤ ∑ j ∈ range (k + 1), low j) (below : ∑ j ∈ range k, low j + slack ≤ lo) :
    walk low slack lo hi n i (∑ j ∈ range i, low j) = some k := by
  induction n generalizing i with
  | zero => omega
  | succ n ih =>
    simp only [walk, ← sum_range_succ]
    rcases first.eq_or_lt with rfl | lt
    · rw [if_neg above.not_gt, if_pos (.inr below)]
    have := sum_le_sum_of_subset (f := low) (range_mono (Nat.add_one_le_iff.2 lt))
    rw [if_pos (by omega), ih lt (by omega)]

private theorem encloses_partial (below : ∀ i < size, low i ≤ w i)
    (near : ∑ i ∈ range size, w i ≤ ∑ i ∈ range size, low i + slack) (hk : k ≤ size) :
    Encloses (∑ i ∈ range k, low i) slack (∑ i ∈ range k, w i) := by
  have short := sum_range_le (fun i hi ↦ sub_nonneg.2 (below i hi)) hk le_rfl
  rw [sum_sub_distrib, sum_sub_distrib] at short
  constructor <;> push_cast at near ⊢
  · exact sum_le_sum fun i hi ↦ below i ((mem_range.1 hi).trans_le hk)
  · linarith

private theorem encloses_lower_mul (bytes : List UInt8) (v : ℕ) :
    Encloses ((numeral bytes * v) >>> (8 * bytes.length)) 1 (lower bytes * v) := by
  simpa only [cast_lower_eq, Nat.cast_mul, div_mul_eq_mul_div] using
    encloses_shiftRight (numeral bytes * v) (8 * bytes.length)

private theorem encloses_upper_mul (bytes : List UInt8) (v : ℕ) :
    Encloses (((numeral bytes + 1) * v) >>> (8 * bytes.length)) 1 (upper bytes * v) := by
  simpa only [cast_upper_eq, Nat.cast_mul, Nat.cast_add_one, div_mul_eq_mul_div] using
    encloses_shiftRight ((numeral bytes + 1) * v) (8 * bytes.length)

/-- Let each `low i` be at most the weight `w i`, on any scale `c`, and let them together fall short
by at most `slack`. Then an answer is the outcome of every real that starts with the bytes. -/
theorem locateEnclosed_sound (hc : 0 < c) (below : ∀ i < size, low i ≤ w i * c)
    (near : ∑ i ∈ range size, w i * c ≤ ∑ i ∈ range size, low i + slack) :
    Sound (locateEnclosed size low slack) (outcome size w) := by
  intro U bytes i h hU
  simp only [locateEnclosed, addUp_eq, zero_add] at h
  obtain ⟨hi, right, left⟩ := of_walk_eq_some (i := 0) h
  rw [zero_add] at hi
  have sums {k} (hk : k ≤ size) := encloses_partial below near hk
  have all := sums le_rfl
  have U₀ := hU.mem_Ico.1
  rw [← outcome_mul_const hc]
  refine outcome_eq (fun j hj ↦ (Nat.cast_nonneg _).trans (below j hj)) hi ⟨?_, ?_⟩
  · rcases left with rfl | left
    · exact mul_nonneg U₀ all.nonneg
    exact ((sums hi.le).high.trans (mod_cast left)).trans <| (encloses_lower_mul bytes _).low.trans
      (mul_le_mul hU.1 all.low (Nat.cast_nonneg _) U₀)
  · refine lt_of_lt_of_le ?_ ((Nat.cast_le.2 right).trans (sums hi).low)
    have round := (encloses_upper_mul bytes (∑ j ∈ range size, low j + slack)).high
    rw [Nat.cast_add] at round ⊢
    rcases all.nonneg.eq_or_lt with zero | pos
    · rw [← zero, mul_zero]
      positivity
    exact (mul_lt_mul hU.2 all.high pos (U₀.trans hU.2.le)).trans_le round

/-- Let the enclosures for `m` bytes be on the scale `c m`, and let their slack, and 1, vanish on
that scale as `m` grows. Then almost every real gets an answer. -/
theorem locateEnclosed_ends {low : ℕ → ℕ → ℕ} {slack : ℕ → ℕ} {c : ℕ → ℝ} (hc : ∀ m, 0 < c m)
    (hZ : 0 < ∑ i ∈ range size, w i) (below : ∀ m, ∀ i < size, low m i ≤ w i * c m)
    (near : ∀ m, ∑ i ∈ range size, w i * c m ≤ ∑ i ∈ range size, low m i + slack m)
    (fine : Tendsto (fun m ↦ (slack m + 1) / c m) atTop (𝓝 0)) :
    ∀ᵐ U ∂uniform, ∀ᶠ m in atTop, (locateEnclosed size (low m) (slack m) (digits U m)).isSome := by
  filter_upwards [ae_mem_uniform, ae_all_iff.2 fun k : ℕ ↦
    ae_ne_uniform ((∑ j ∈ range k, w j) / ∑ j ∈ range size, w j)] with U hU off
  obtain ⟨hk, left, right⟩ := outcome_spec hZ hU
  generalize outcome size w U = k at *
  have left := left.lt_of_ne' (mt (eq_div_iff hZ.ne').2 (off k))
  have lo := ((tendsto_lower hU).mul (fine.const_sub (∑ j ∈ range size, w j))).sub fine
  have hi := ((tendsto_upper hU).mul (fine.const_add (∑ j ∈ range size, w j))).add fine
  simp only [sub_zero, add_zero] at lo hi
  filter_upwards [lo.eventually_const_lt left, hi.eventually_lt_const right] with m lo hi
  have sums {k} (hk : k ≤ size) := encloses_partial (below m) (near m) hk
  simp only [← sum_mul] at sums
  have starts := startsWith_digits hU m
  have lower₀ : (0 : ℝ) ≤ lower (digits U m) := by rw [cast_lower_eq]; positivity
  have upper₀ : (0 : ℝ) ≤ upper (digits U m) := hU.1.trans starts.2.le
  have scaled {a b : ℝ} (h : a < b) := mul_lt_mul_of_pos_right h (hc m)
  replace lo := scaled lo
  replace hi := scaled hi
  simp only [sub_mul, add_mul, mul_assoc, div_mul_cancel₀ _ (hc m).ne'] at lo hi
  simp only [locateEnclosed, addUp_eq, zero_add]
  refine Option.isSome_of_eq_some (walk_eq_some (i := 0) k.zero_le (by omega) ?_ ?_ ?_)
  · rw [Nat.lt_add_one_iff, Nat.shiftRight_eq_div_pow, Nat.shiftRight_eq_div_pow]
    gcongr <;> omega
  · have round := (encloses_upper_mul (digits U m) (∑ j ∈ range size, low m j + slack m)).low
    rw [Nat.cast_add] at round
    rw [← Nat.cast_le (α := ℝ), Nat.cast_add_one]
    linarith [(sums hk).high, mul_le_mul_of_nonneg_left (sums le_rfl).low upper₀]
  · have round := (encloses_lower_mul (digits U m) (∑ j ∈ range size, low m j)).high
    rw [Nat.cast_one] at round
    rw [← Nat.cast_le (α := ℝ), Nat.cast_add]
    linarith [(sums hk.le).low, mul_le_mul_of_nonneg_left (sums le_rfl).high lower₀]

private theorem shiftRight_pred_eq_iff (pos : 0 < size) (bytes : List UInt8) (i : ℕ) :
    (numeral bytes * size + size - 1) >>> (8 * bytes.length) ≤ i ↔
      (upper bytes * size : ℝ) ≤ i + 1 := by
  rw [Nat.shiftRight_eq_div_pow, ← Nat.lt_add_one_iff, Nat.div_lt_iff_lt_mul (by positivity),
    cast_upper_eq, div_mul_eq_mul_div, div_le_iff₀ (by positivity), add_one_mul _ (size : ℝ)]
  norm_cast
  omega

/-- The uniform draw gives each number below `size` the same chance. -/
theorem law_drawUniform (pos : 0 < size) :
    (drawUniform size).law = ofMasses (range size) fun _ ↦ 1 / size := by
  have pos' : (0 : ℝ) < size := mod_cast pos
  have spec := map_outcome (n := size) (w := fun _ ↦ 1) (by simp) (by simpa)
  simp only [sum_const, card_range, nsmul_eq_mul, mul_one] at spec
  rw [drawUniform, law_ofSampler, ← spec]
  refine samplerLaw_eq_map (fun U bytes i h hU ↦ ?_) ?_
  · simp only [sampleUniform, Option.ite_none_left_eq_some, Option.ite_none_right_eq_some,
      Option.some.injEq] at h
    obtain ⟨-, same, rfl⟩ := h
    have left := (encloses_lower_mul bytes size).low.trans (mul_le_mul_of_nonneg_right hU.1 pos'.le)
    have right := (mul_lt_mul_of_pos_right hU.2 pos').trans_le
      ((shiftRight_pred_eq_iff pos bytes _).1 same.le)
    exact outcome_eq (by simp) (Nat.cast_lt.1 (left.trans_lt (mul_lt_of_lt_one_left pos'
      hU.mem_Ico.2))) (by simpa using ⟨left, right⟩)
  filter_upwards [ae_mem_uniform, ae_all_iff.2 fun k : ℕ ↦ ae_ne_uniform (k / size)] with U hU off
  have left := (Nat.floor_le (mul_nonneg hU.1 pos'.le)).lt_of_ne'
    (mt (eq_div_iff pos'.ne').2 (off _))
  obtain ⟨m, lo, hi, long⟩ := ((((tendsto_lower hU).mul_const _).eventually_const_lt left).and
    ((((tendsto_upper hU).mul_const _).eventually_lt_const (Nat.lt_floor_add_one (U * size))).and
      (eventually_ge_atTop size.log2))).exists
  have above := (shiftRight_pred_eq_iff pos (digits U m) _).2 hi.le
  have below := lo.trans_le (encloses_lower_mul (digits U m) size).high
  have order : (numeral (digits U m) * size) >>> (8 * (digits U m).length) ≤
      (numeral (digits U m) * size + size - 1) >>> (8 * (digits U m).length) := by
    simp only [Nat.shiftRight_eq_div_pow]
    exact Nat.div_le_div_right (by omega)
  norm_cast at below
  refine ⟨m, ?_⟩
  simp only [sampleUniform]
  rw [if_neg (by rw [length_digits]; omega), if_pos (by omega), Option.isSome_some]

end Fast

end Oracle
