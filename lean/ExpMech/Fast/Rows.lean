/-
Copyright (c) 2027 The expmech project. All rights reserved.
Released under Apache 2.0 license as described in the file LICENSE.
Authors: The expmech project
-/
module

public import ExpMech.Fast.Select
public import Oracle.Fast.Canonical

/-!
# The first two draws of the quick canonical mechanism

* `Oracle.Fast.rowSums_getD`: summing by parts gives the sums over all `m`.
* `Oracle.Fast.law_drawRow`, `Oracle.Fast.law_drawReach`: the laws of the two draws.
-/

@[expose] public section

open MeasureTheory Finset Filter Topology Real Oracle Draws ExpMech

namespace Oracle.Fast

variable {rate : ℚ} {k n j : ℕ}

@[simp] theorem binomial_zero (m : ℕ) : binomial m 0 = 1 := (rfl)

private theorem choose_mul_succ (m j : ℕ) :
    (m + j).choose j * (m + j + 1) = (m + (j + 1)).choose (j + 1) * (j + 1) := by
  rw [mul_comm, Nat.add_one_mul_choose_eq, add_assoc]

theorem binomial_eq (m j : ℕ) : binomial m j = (m + j).choose j := by
  induction j with
  | zero => simp
  | succ j ih =>
    rw [binomial, List.range_succ, List.foldl_append, ← binomial, ih]
    exact Nat.div_eq_of_eq_mul_left j.succ_pos (choose_mul_succ m j)

theorem binomial_pos (m j : ℕ) : 0 < binomial m j :=
  binomial_eq m j ▸ Nat.choose_pos (Nat.le_add_left _ _)

theorem binomial_comm (m j : ℕ) : binomial m j = binomial j m := by
  rw [binomial_eq, binomial_eq, add_comm j, Nat.choose_symm_add]

theorem binomial_succ_succ (m j : ℕ) :
    binomial (m + 1) (j + 1) = binomial (m + 1) j + binomial m (j + 1) := by
  simp only [binomial_eq]
  rw [← add_assoc, Nat.choose_succ_succ', add_right_comm m 1 j, add_assoc]

theorem sum_binomial (m j : ℕ) : ∑ i ∈ range (m + 1), binomial i j = binomial m (j + 1) := by
  induction m with
  | zero => simp [binomial_eq]
  | succ m ih => rw [sum_range_succ, ih, binomial_succ_succ, add_comm]

/-- The classes and the best subset together have all the subsets. -/
theorem sum_sum_binomial (k n : ℕ) :
    ∑ j ∈ range k, ∑ m ∈ range n, binomial m j + 1 = binomial n k := by
  rcases n with _ | n
  · simp [binomial_eq]
  induction k with
  | zero => simp
  | succ k ih => rw [sum_range_succ, add_right_comm, ih, sum_binomial, binomial_succ_succ]

private theorem raisedSums_getD (places : List ℕ) (factor : ℕ → ℤ) {count i : ℕ} (hi : i < count)
    (j : ℕ) : (raisedSums count j (places.map fun m ↦ (m, factor m * binomial m j))).getD i 0 =
      (places.map fun m ↦ factor m * binomial m (j + i + 1)).sum.toNat := by
  induction count generalizing i j with
  | zero => omega
  | succ count ih =>
    have step (m) : factor m * binomial m j * (m + j + 1 : ℕ) / (j + 1 : ℕ) =
        factor m * binomial m (j + 1) := by
      rw [mul_assoc, ← Nat.cast_mul, binomial_eq, choose_mul_succ, ← binomial_eq, Nat.cast_mul,
        ← mul_assoc, Int.mul_ediv_cancel _ (by positivity)]
    simp only [raisedSums, List.map_map, Function.comp_def, Int.ofNat_eq_natCast, step]
    rcases i with _ | i
    · rfl
    rw [List.getD_cons_succ, ih (by omega), add_right_comm j 1 i, ← add_assoc]

private theorem sum_by_parts (e : ℕ → ℤ) (n j : ℕ) :
    ∑ m ∈ range n, (e m - e (m + 1)) * binomial m (j + 1) =
      ∑ m ∈ range n, (e m - e n) * binomial m j := by
  induction n with
  | zero => rfl
  | succ n ih =>
    rw [sum_range_succ, ih, ← sum_binomial]
    simp only [Nat.cast_sum, sum_range_succ, Nat.cast_add, sub_mul, sum_sub_distrib, ← mul_sum]
    ring

theorem rowSums_getD (table : Powers) (y : ℕ → ℕ) (hj : j < k) :
    (rowSums table k n y).getD j 0 = ∑ m ∈ range n, binomial m j * table.get (y m) := by
  unfold rowSums
  extract_lets power changes
  have sums := raisedSums_getD changes (fun m ↦ power m - power (m + 1)) hj 0
  simp only [binomial_zero, Nat.cast_one, mul_one, zero_add] at sums
  rw [Array.getD_eq_getD_getElem?, List.getElem?_toArray, ← List.getD_eq_getElem?_getD, sums,
    ← List.sum_toFinset _ (List.nodup_range.filter _), List.toFinset_filter, List.toFinset_range,
    sum_filter_of_ne, sum_by_parts]
  · refine (congrArg Int.toNat ?_).trans (Int.toNat_natCast _)
    push_cast
    exact sum_congr rfl fun m hm ↦ by simp [power, mem_range.1 hm, mul_comm]
  · intro m hm changed
    rw [mem_range] at hm
    by_contra same
    obtain ⟨inside, same⟩ : m + 1 ≠ n ∧ y m = y (m + 1) := by simpa using same
    simp [power, hm, show m + 1 < n by omega, same] at changed

/-- The weight of the best subset, or of all the subsets of `j`, which is at `j + 1`. -/
noncomputable def rowMass (rate : ℚ) (n : ℕ) (y z : ℕ → ℕ) : ℕ → ℝ
  | 0 => 1
  | j + 1 => ∑ m ∈ range n, binomial m j * (exp (-(rate * z j)) * exp (-(rate * y m)))

private theorem rowWeight_encloses (hη : 0 ≤ rate) (bits k n : ℕ) (y z : ℕ → ℕ) :
    let table := Powers.of rate bits
    let low := rowWeight table (rowSums table k n y) z
    (∀ i < k + 1, low i ≤ rowMass rate n y z i * (2 ^ bits * 2 ^ bits)) ∧
      ∑ i ∈ range (k + 1), rowMass rate n y z i * (2 ^ bits * 2 ^ bits) ≤
        ∑ i ∈ range (k + 1), low i +
          (binomial n k * (2 ^ bits * (table.error + table.error)) : ℕ) := by
  intro table low
  have first : Encloses (low 0) (1 * (2 ^ bits * (table.error + table.error)))
      (rowMass rate n y z 0 * (2 ^ bits * 2 ^ bits)) :=
    .mono (e := 0) (by constructor <;> simp [low, table, rowWeight, rowMass]) (Nat.zero_le _)
  have later (j) (hj : j ∈ range k) : Encloses (low (j + 1))
      ((∑ m ∈ range n, binomial m j) * (2 ^ bits * (table.error + table.error)))
      (rowMass rate n y z (j + 1) * (2 ^ bits * 2 ^ bits)) := by
    simp only [low, rowWeight, rowMass, rowSums_getD _ _ (mem_range.1 hj), mul_sum, sum_mul]
    refine .sum fun m _ ↦ ?_
    convert ((Powers.encloses_get hη bits (z j)).mul (Powers.encloses_get hη bits (y m))
      (exp_neg_mul_le_one hη _) (exp_neg_mul_le_one hη _)).const_mul (binomial m j) using 1
    exacts [mul_left_comm _ _ _, by ring]
  refine ⟨Nat.forall_lt_succ_left.2 ⟨first.low, fun j hj ↦ (later j (mem_range.2 hj)).low⟩, ?_⟩
  rw [sum_range_succ', sum_range_succ', ← sum_sum_binomial, add_mul, sum_mul]
  exact ((Encloses.sum later).add first).high

theorem law_drawRow (hη : 0 ≤ rate) (k n : ℕ) (y z : ℕ → ℕ) :
    (drawRow rate k n y z).law = ofMasses (range (k + 1)) fun i ↦
      rowMass rate n y z i / ∑ j ∈ range (k + 1), rowMass rate n y z j := by
  have nonneg (i) : 0 ≤ rowMass rate n y z i := by
    cases i <;> simp only [rowMass] <;> positivity
  have total : 0 < ∑ i ∈ range (k + 1), rowMass rate n y z i :=
    sum_pos' (fun i _ ↦ nonneg i) ⟨0, by simp, one_pos⟩
  have encloses (m) := rowWeight_encloses hη (bitsAmong (binomial n k) m) k n y z
  have fine : Tendsto (fun m ↦
      let bits := bitsAmong (binomial n k) m
      let error := (Powers.of rate bits).error
      ((binomial n k * (2 ^ bits * (error + error)) : ℕ) + 1 : ℝ) / (2 ^ bits * 2 ^ bits))
      atTop (𝓝 0) := by
    refine squeeze_zero (fun _ ↦ by positivity) (fun m ↦ ?_) ((tendsto_const_nhds
      (x := (binomial n k * 124 + 1 : ℝ))).div_atTop (tendsto_pow_atTop_atTop_of_one_lt one_lt_two))
    extract_lets bits error
    have small : error ≤ 62 := Powers.error_of_le _ _
    have slack : binomial n k * (2 ^ bits * (error + error)) + 1 ≤
        2 ^ bits * (binomial n k * 124 + 1) := by
      rw [mul_add_one, mul_left_comm]
      gcongr
      exacts [by omega, Nat.one_le_two_pow]
    rw [← mul_div_mul_left (_ * 124 + 1 : ℝ) _ (pow_ne_zero bits two_ne_zero)]
    gcongr ?_ / (_ * 2 ^ ?_)
    exacts [mod_cast slack, one_le_two, by simp only [bitsAmong]; omega]
  have sound (U) (bytes : List UInt8) :=
    locateEnclosed_sound (by positivity) (encloses bytes.length).1 (encloses bytes.length).2 U bytes
  simp only [drawRow, Powers.bits_of]
  rw [law_ofSampler, ← map_outcome (fun i _ ↦ nonneg i) total]
  refine samplerLaw_attempting sound sound ?_
  simp only [length_digits]
  exact locateEnclosed_ends (fun _ ↦ by positivity) total (fun m ↦ (encloses m).1)
    (fun m ↦ (encloses m).2) fine

theorem law_drawReach (hη : 0 ≤ rate) (pos : 0 < n) (j : ℕ) (y : ℕ → ℕ) :
    (drawReach rate j n y).law = ofMasses (range n) fun m ↦
      binomial m j * exp (-(rate * y m)) / ∑ i ∈ range n, binomial i j * exp (-(rate * y i)) := by
  have size (m) (hm : m ∈ range n) :
      ((List.range n).scanl (nextBinomial j) 1).toArray.getD m 0 = binomial m j := by
    have le := (mem_range.1 hm).le
    rw [binomial_comm]
    simp [le, binomial]
  simp only [drawReach]
  generalize ((List.range n).scanl (nextBinomial j) 1).toArray = sizes at size
  rw [law_drawExponential (mass := (sizes.getD · 0)) hη
    _ ⟨0, pos, (binomial_pos 0 j).trans_eq (size 0 (mem_range.2 pos)).symm⟩]
  exact ofMasses_congr fun m hm ↦ by rw [size m hm, sum_congr rfl fun i hi ↦ by rw [size i hi]]

end Oracle.Fast
