/-
Copyright (c) 2027 The expmech project. All rights reserved.
Released under Apache 2.0 license as described in the file LICENSE.
Authors: The expmech project
-/
module

public import Mathlib.Data.Rat.Floor
public import ExpMech.Running.Exp
public import Oracle.Fast.Bounds

/-!
# Floating-point bounds hold what they should

`Oracle.Fast.Bounds.Holds` says that an interval holds a real. Each operation keeps that, at any
precision.
-/

@[expose] public section

namespace Oracle.Fast

theorem highHalf_eq (p a b : ℕ) : highHalf p a b = (a * b) >>> p := by
  unfold highHalf
  split_ifs with word
  swap
  · rfl
  obtain ⟨rfl, ha, hb⟩ := word
  rw [Nat.shiftRight_eq_div_pow] at ha hb ⊢
  simp only [highWord, UInt64.toNat_add, UInt64.toNat_mul, UInt64.toNat_div, UInt64.toNat_mod,
    UInt64.toNat_ofNat', show UInt64.toNat 1073741824 = 2 ^ 30 from rfl,
    Nat.mod_eq_of_lt (show a < 2 ^ 64 by omega), Nat.mod_eq_of_lt (show b < 2 ^ 64 by omega)]
  conv_rhs => rw [← Nat.div_add_mod a (2 ^ 30), ← Nat.div_add_mod b (2 ^ 30)]
  have small : a / 2 ^ 30 ≤ 2 ^ 31 ∧ a % 2 ^ 30 ≤ 2 ^ 30 ∧ b / 2 ^ 30 ≤ 2 ^ 31 ∧
    b % 2 ^ 30 ≤ 2 ^ 30 := by omega
  generalize a / 2 ^ 30 = a₁, a % 2 ^ 30 = a₀, b / 2 ^ 30 = b₁, b % 2 ^ 30 = b₀ at small ⊢
  obtain ⟨ha₁, ha₀, hb₁, hb₀⟩ := small
  have := Nat.mul_le_mul ha₁ hb₁
  have := Nat.mul_le_mul ha₁ hb₀
  have := Nat.mul_le_mul ha₀ hb₁
  have := Nat.mul_le_mul ha₀ hb₀
  rw [show (2 ^ 30 * a₁ + a₀) * (2 ^ 30 * b₁ + b₀) =
    2 ^ 60 * (a₁ * b₁) + 2 ^ 30 * (a₁ * b₀ + a₀ * b₁) + a₀ * b₀ by ring]
  generalize a₁ * b₁ = high, a₁ * b₀ = left, a₀ * b₁ = right, a₀ * b₀ = low at *
  simp (disch := omega) only [Nat.mod_eq_of_lt]
  omega

theorem shiftUp_eq (n bits : ℕ) : shiftUp n bits = n * 2 ^ bits := by
  fun_induction shiftUp n bits with
  | case1 => exact (mul_one _).symm
  | case2 _ _ ih => exact ih.trans (by rw [mul_assoc, mul_comm 256, pow_add 2 _ 8]; rfl)
  | case3 _ _ _ ih => exact ih.trans (by rw [pow_succ]; ring)

variable {p : ℕ}

namespace Bounds

/-- The interval holds the real. -/
def Holds (x : Bounds p) (r : ℝ) : Prop := x.lo * 2 ^ x.scale ≤ r ∧ r ≤ x.hi * 2 ^ x.scale

variable {x y : Bounds p} {r s : ℝ}

theorem holds_zero : (0 : Bounds p).Holds 0 := by
  change Holds ⟨0, 0, 0⟩ 0
  simp [Holds]

namespace Holds

theorem congr (h : x.Holds r) (same : r = s) : x.Holds s := same ▸ h

theorem nonneg (h : x.Holds r) : 0 ≤ r := le_trans (by positivity) h.1

theorem eq_zero (h : x.Holds r) (zero : x.hi = 0) : r = 0 :=
  h.nonneg.antisymm' (by simpa [zero] using h.2)

private theorem shiftRight_le (n k : ℕ) : ((n >>> k : ℕ) : ℝ) * 2 ^ k ≤ n :=
  mod_cast Nat.shiftRight_eq_div_pow n k ▸ Nat.div_mul_le_self n _

private theorem lt_shiftRight (n k : ℕ) : (n : ℝ) < ((n >>> k : ℕ) + 1) * 2 ^ k := by
  rw [Nat.shiftRight_eq_div_pow, mul_comm]
  exact_mod_cast Nat.lt_mul_div_succ n (Nat.two_pow_pos k)

private theorem zpow_add_bits (e : ℤ) (k : ℕ) : (2 : ℝ) ^ (e + k) = 2 ^ k * 2 ^ e := by
  rw [zpow_add₀ two_ne_zero, zpow_natCast, mul_comm]

theorem coarser (h : x.Holds r) (bits : ℕ) : (x.coarser bits).Holds r := by
  simp only [Holds, Bounds.coarser, zpow_add_bits, ← mul_assoc, Nat.cast_succ]
  exact ⟨le_trans (by gcongr; exact shiftRight_le ..) h.1,
    h.2.trans (by gcongr; exact (lt_shiftRight ..).le)⟩

theorem finer (h : x.Holds r) : x.finer.Holds r := by
  unfold Bounds.finer
  split_ifs
  · simp only [Holds, zpow_sub_one₀ (two_ne_zero' ℝ), Nat.cast_add]
    exact ⟨by linarith [h.1], by linarith [h.2]⟩
  · exact h

private theorem addSmaller (hx : x.Holds r) (hy : y.Holds s) (le : y.scale ≤ x.scale) :
    (x.addSmaller y).Holds (r + s) := by
  unfold Bounds.addSmaller
  extract_lets aligned sum
  have own : aligned.Holds s := hy.coarser _
  have same : aligned.scale = x.scale := show y.scale + _ = _ by omega
  have both : sum.Holds (r + s) := by
    rw [Holds, same] at own
    simp only [Holds, sum, Nat.cast_add, add_mul]
    exact ⟨add_le_add hx.1 own.1, add_le_add hx.2 own.2⟩
  split_ifs
  exacts [both, both.coarser 1]

protected theorem add (hx : x.Holds r) (hy : y.Holds s) : (x + y).Holds (r + s) := by
  change (Bounds.add x y).Holds _
  unfold Bounds.add
  split_ifs with left right le
  · rwa [hx.eq_zero left, zero_add]
  · rwa [hy.eq_zero right, add_zero]
  · exact addSmaller hx hy le
  · exact (addSmaller hy hx (by omega)).congr (add_comm ..)

protected theorem mul (hx : x.Holds r) (hy : y.Holds s) : (x * y).Holds (r * s) := by
  change (Bounds.mul x y).Holds _
  rw [Bounds.mul, highHalf_eq, highHalf_eq]
  split_ifs with zero
  · exact holds_zero.congr (mul_eq_zero.2 (zero.imp hx.eq_zero hy.eq_zero)).symm
  refine finer (coarser (x := ⟨x.lo * y.lo, x.hi * y.hi, x.scale + y.scale⟩) ?_ p)
  simp only [Holds, Nat.cast_mul, zpow_add₀ (two_ne_zero' ℝ),
    mul_mul_mul_comm _ _ (2 ^ x.scale : ℝ)]
  exact ⟨mul_le_mul hx.1 hy.1 (by positivity) hx.nonneg,
    mul_le_mul hx.2 hy.2 hy.nonneg (by positivity)⟩

theorem upTo (h : x.Holds r) (nonneg : 0 ≤ s) (le : s ≤ r) : x.upTo.Holds s :=
  ⟨by simpa [Bounds.upTo], le.trans h.2⟩

theorem lt_of_below (hx : x.Holds r) (hy : y.Holds s) (h : x.below y) : r < s := by
  refine lt_of_lt_of_le ?_ hy.1
  unfold below at h
  split_ifs at h with zero le <;> rw [decide_eq_true_eq] at h
  · rw [hx.eq_zero zero]
    positivity
  · obtain ⟨k, hk⟩ := Int.le.dest le
    rw [← hk, add_sub_cancel_left, Int.toNat_natCast] at h
    rw [← hk, zpow_add_bits, ← mul_assoc]
    refine hx.2.trans_lt (mul_lt_mul_of_pos_right ((lt_shiftRight _ k).trans_le ?_) (by positivity))
    gcongr
    exact_mod_cast h
  · obtain ⟨k, hk⟩ := Int.le.dest (not_le.1 le).le
    rw [← hk, add_sub_cancel_left, Int.toNat_natCast] at h
    refine hx.2.trans_lt ?_
    rw [← hk, zpow_add_bits, ← mul_assoc]
    exact mul_lt_mul_of_pos_right (lt_of_lt_of_le (by gcongr) (shiftRight_le _ k)) (by positivity)

theorem mulPow (hx : x.Holds r) (hy : y.Holds s) (n : ℕ) : (x.mulPow y n).Holds (r * s ^ n) := by
  induction n using Nat.strong_induction_on generalizing x y r s with | _ n ih =>
  have half : s ^ n = s ^ (n % 2) * (s * s) ^ (n / 2) := by
    rw [← sq, ← pow_mul, ← pow_add, Nat.mod_add_div]
  rw [Bounds.mulPow]
  split_ifs with zero one even
  · simpa [zero]
  · simpa [one] using hx.mul hy
  · simpa [half, even] using ih (n / 2) (by omega) hx (hy.mul hy)
  · simpa [half, Nat.mod_two_ne_zero.1 even, mul_assoc] using
      ih (n / 2) (by omega) (hx.mul hy) (hy.mul hy)

end Holds

theorem holds_ofNat (n : ℕ) : (ofNat n : Bounds p).Holds n := by
  unfold ofNat
  extract_lets bits shifted
  split_ifs
  · simp [Holds, shifted, shiftUp_eq]
  · exact .coarser (by simp [Holds]) _

theorem holds_one : (ofNat 1 : Bounds p).Holds 1 := (holds_ofNat 1).congr Nat.cast_one

theorem holds_between {lo hi : ℚ} (nonneg : 0 ≤ r) (above : lo ≤ r) (below : r ≤ hi) :
    (between lo hi : Bounds p).Holds r := by
  unfold between
  extract_lets scale unit
  have cast : (unit : ℝ) = 2 ^ scale := Rat.cast_zpow 2 scale
  have pos : (0 : ℝ) < unit := cast ▸ by positivity
  refine .finer ?_
  simp only [Holds, ← cast]
  constructor
  · rcases le_total (lo / unit).floor 0 with h | h
    · simpa [Int.toNat_of_nonpos h]
    rw [← Int.cast_natCast, Int.toNat_of_nonneg h]
    exact le_trans ((le_div_iff₀ pos).1 (mod_cast Rat.floor_le (lo / unit))) above
  · refine below.trans ((div_le_iff₀ pos).1 ?_)
    exact_mod_cast (Rat.le_ceil (x := hi / unit)).trans (Int.cast_le.2 (Int.self_le_toNat _))

theorem holds_exp (x : ℚ) : (exp x : Bounds p).Holds (Real.exp x) := by
  unfold exp
  extract_lets size n near error
  have enough : 2 * size ≤ n :=
    mod_cast (Rat.le_ceil (x := 2 * size)).trans (Int.cast_le.2 (Int.self_le_toNat _))
  have nonneg : 0 ≤ size := abs_nonneg x
  have whole : (n : ℝ) * (size / n : ℚ) = size :=
    mod_cast mul_div_cancel_of_imp' fun zero : (n : ℚ) = 0 ↦ by linarith
  have small : ((size / n : ℚ) : ℝ) ≤ (1 / 2 : ℚ) :=
    Rat.cast_le.2 (div_le_of_le_mul₀ n.cast_nonneg (by norm_num) (by linarith))
  have close : |(near : ℝ) - Real.exp (-(size / n : ℚ))| ≤ error :=
    (abs_expNeg_sub_le (div_nonneg nonneg n.cast_nonneg) _).trans_eq (by simp [error])
  have slight : (error : ℝ) ≤ (1 / 8 : ℚ) := Rat.cast_le.2 <|
    (div_le_div_of_nonneg_left zero_le_two (by positivity)
      (pow_le_pow_right₀ one_le_two (Nat.le_add_left 4 p))).trans_eq (by norm_num)
  generalize ((size / n : ℚ) : ℝ) = y at *
  obtain ⟨low, high⟩ := abs_le.1 close
  push_cast at small slight
  split_ifs with sign
  · refine (holds_one.mulPow (holds_between (Real.exp_pos (-y)).le (by push_cast; linarith)
      (by push_cast; linarith)) n).congr ?_
    rw [one_mul, ← Real.exp_nat_mul, mul_neg, whole, show size = -x from abs_of_nonpos sign,
      Rat.cast_neg, neg_neg]
  · have := Real.add_one_le_exp (-y)
    refine (holds_one.mulPow (holds_between (inv_pos.2 (Real.exp_pos (-y))).le
      (by push_cast; exact inv_anti₀ (Real.exp_pos _) (by linarith))
      (by push_cast; exact inv_anti₀ (by linarith) (by linarith))) n).congr ?_
    rw [one_mul, Real.exp_neg, inv_inv, ← Real.exp_nat_mul, whole,
      show size = x from abs_of_pos (not_le.1 sign)]

end Bounds

end Oracle.Fast
