/-
Copyright (c) 2027 The expmech project. All rights reserved.
Released under Apache 2.0 license as described in the file LICENSE.
Authors: The expmech project
-/
module

public import Mathlib.Algebra.Order.Floor.Semifield
public import ExpMech.Running.Exp
public import Oracle.Fast.Powers

/-!
# The tables of powers are accurate

* `ExpMech.Encloses`: a whole number is a lower bound on a real, and falls short by little.
* `Oracle.Fast.Powers.encloses_get`: so it is with every power from the tables.
* `Oracle.Fast.Decay.powers_of`: keeping the tables changes nothing.
-/

@[expose] public section

open Real

namespace ExpMech

/-- `v` is at most `x`, and falls short of it by at most `e`. -/
structure Encloses (v e : ℕ) (x : ℝ) : Prop where
  low : v ≤ x
  high : x ≤ v + e

theorem encloses_shiftRight (v s : ℕ) : Encloses (v >>> s) 1 (v / 2 ^ s) := by
  have floor : v >>> s = ⌊(v / (2 ^ s : ℕ) : ℝ)⌋₊ := by
    rw [Nat.floor_div_eq_div, Nat.shiftRight_eq_div_pow]
  rw [floor, Nat.cast_pow, Nat.cast_ofNat]
  exact ⟨Nat.floor_le (by positivity), by simpa using (Nat.lt_floor_add_one _).le⟩

namespace Encloses

variable {v w e f bits : ℕ} {x y : ℝ}

theorem nonneg (h : Encloses v e x) : 0 ≤ x := v.cast_nonneg.trans h.low

theorem mono (h : Encloses v e x) (le : e ≤ f) : Encloses v f x :=
  ⟨h.low, h.high.trans (by gcongr)⟩

protected theorem add (hx : Encloses v e x) (hy : Encloses w f y) :
    Encloses (v + w) (e + f) (x + y) := by
  constructor <;> push_cast <;> linarith [hx.low, hx.high, hy.low, hy.high]

theorem const_mul (h : Encloses v e x) (n : ℕ) : Encloses (n * v) (n * e) (n * x) := by
  constructor <;> push_cast
  · gcongr
    exact h.low
  · rw [← mul_add]
    gcongr
    exact h.high

protected theorem sum {ι : Type*} {S : Finset ι} {v e : ι → ℕ} {x : ι → ℝ}
    (h : ∀ i ∈ S, Encloses (v i) (e i) (x i)) :
    Encloses (∑ i ∈ S, v i) (∑ i ∈ S, e i) (∑ i ∈ S, x i) := by
  constructor <;> push_cast
  · exact Finset.sum_le_sum fun i hi ↦ (h i hi).low
  · exact (Finset.sum_le_sum fun i hi ↦ (h i hi).high).trans_eq Finset.sum_add_distrib

/-- To drop `s` bits divides the error by `2 ^ s`, and adds 1. -/
protected theorem shiftRight {s : ℕ} (h : Encloses v (2 ^ s * e) (2 ^ s * x)) :
    Encloses (v >>> s) (e + 1) x := by
  have round := encloses_shiftRight v s
  have pos : (0 : ℝ) < 2 ^ s := by positivity
  have high : x - e ≤ v / 2 ^ s := by
    have := h.high
    push_cast at this
    rw [le_div_iff₀ pos]
    linarith
  refine ⟨round.low.trans ((div_le_iff₀' pos).2 h.low), ?_⟩
  have := round.high
  push_cast at this ⊢
  linarith

/-- The product of two numbers up to 1, with twice the bits. -/
protected theorem mul (hx : Encloses v e (2 ^ bits * x)) (hy : Encloses w f (2 ^ bits * y))
    (x₁ : x ≤ 1) (y₁ : y ≤ 1) :
    Encloses (v * w) (2 ^ bits * (e + f)) (2 ^ bits * (2 ^ bits * (x * y))) := by
  have pos : (0 : ℝ) < 2 ^ bits := by positivity
  have first := mul_le_mul (sub_le_iff_le_add'.2 hx.high) (mul_le_of_le_one_right pos.le y₁)
    hy.nonneg e.cast_nonneg
  have second := mul_le_mul (sub_le_iff_le_add'.2 hy.high)
    (hx.low.trans (mul_le_of_le_one_right pos.le x₁)) v.cast_nonneg f.cast_nonneg
  constructor <;> push_cast
  · linarith [mul_le_mul hx.low hy.low w.cast_nonneg hx.nonneg]
  · linarith

end Encloses

theorem _root_.Real.exp_neg_mul_le_one {rate : ℚ} (hη : 0 ≤ rate) (n : ℕ) :
    exp (-(rate * n)) ≤ 1 :=
  exp_le_one_iff.2 (neg_nonpos.2 (by positivity))

end ExpMech

namespace Oracle.Fast

open ExpMech

variable {rate : ℚ}

theorem encloses_scaledExp {x : ℚ} (hx : 0 ≤ x) (bits : ℕ) :
    Encloses (scaledExp x bits) 2 (2 ^ bits * exp (-x)) := by
  have error := abs_expNeg_sub_le hx (bits + 2)
  have nonneg := expNeg_nonneg x (bits + 2)
  rw [scaledExp]
  generalize expNeg x (bits + 2) = near at error nonneg
  have floor : near.num.toNat * 2 ^ (bits + 1) / near.den = ⌊(2 * (2 ^ bits * near) : ℝ)⌋₊ := by
    rw [← Nat.floor_div_eq_div (K := ℝ), Nat.cast_mul, ← Int.cast_natCast near.num.toNat,
      Int.toNat_of_nonneg (Rat.num_nonneg.2 nonneg), Rat.cast_def]
    push_cast
    ring_nf
  have close : |2 ^ bits * near - 2 ^ bits * exp (-x)| ≤ 1 / 2 := by
    rw [← mul_sub, abs_mul, abs_of_pos (by positivity), ← le_div_iff₀' (by positivity)]
    exact error.trans_eq (by ring)
  have low := Nat.floor_le (show (0 : ℝ) ≤ 2 * (2 ^ bits * near) by positivity)
  have high := Nat.lt_floor_add_one (2 * (2 ^ bits * near) : ℝ)
  rw [floor]
  generalize ⌊(2 * (2 ^ bits * near) : ℝ)⌋₊ = n at low high
  rw [abs_le] at close
  have above : (n : ℝ) ≤ 2 * ((n - 1) / 2 : ℕ) + 2 :=
    mod_cast (by omega : n ≤ 2 * ((n - 1) / 2) + 2)
  refine ⟨?_, by push_cast; linarith⟩
  rcases n.eq_zero_or_pos with rfl | pos
  · simpa using (exp_pos _).le
  have below : 2 * ((n - 1) / 2 : ℕ) + 1 ≤ (n : ℝ) :=
    mod_cast (by omega : 2 * ((n - 1) / 2) + 1 ≤ n)
  linarith

private theorem encloses_progression (hη : 0 ≤ rate) {bits count term j i : ℕ}
    (h : Encloses term (3 * j) (2 ^ (bits + 8) * exp (-(rate * j)))) (hi : i < count)
    (few : j + count ≤ 64) :
    Encloses ((progression bits (scaledExp rate (bits + 8)) count term).getD i 0) 2
      (2 ^ bits * exp (-(rate * (j + i : ℕ)))) := by
  induction count generalizing term j i with
  | zero => omega
  | succ count ih =>
    rcases i with _ | i
    · rw [pow_add, mul_comm (2 ^ bits : ℝ), mul_assoc] at h
      exact (h.mono (f := 2 ^ 8 * 1) (by omega)).shiftRight
    have next := (h.mul (encloses_scaledExp hη (bits + 8)) (exp_neg_mul_le_one hη j)
      (by simpa using exp_neg_mul_le_one hη 1)).shiftRight
    rw [← exp_add, ← neg_add, ← mul_add_one, ← Nat.cast_add_one] at next
    rw [show j + (i + 1) = j + 1 + i by omega]
    exact ih (j := j + 1) next (by omega) (by omega)

@[simp] theorem length_digitTables (bits count : ℕ) (rate : ℚ) :
    (digitTables bits count rate).length = count := by
  induction count generalizing rate <;> simp [digitTables, *]

theorem scaledProduct_eq (bits a b : ℕ) : scaledProduct bits a b = (a * b) >>> bits := by
  refine ite_eq_right_iff.2 fun same ↦ ?_
  have parts : a * b = 2097152 * (a / 2 ^ 21 * b) + a % 2097152 * b := by
    rw [← mul_assoc, ← add_mul]
    exact congrArg (· * b) (a.div_add_mod _).symm
  simp only [same, Nat.shiftRight_eq_div_pow]
  omega

private theorem encloses_lookUp (hη : 0 ≤ rate) {bits count : ℕ} {beyond : ℕ → ℕ}
    (h : ∀ n : ℕ, beyond n = scaledExp (64 ^ count * rate * n) bits) (n : ℕ) :
    Encloses (lookUp bits beyond (digitTables bits count rate) n) (3 * count + 2)
      (2 ^ bits * exp (-(rate * n))) := by
  induction count generalizing rate n with
  | zero =>
    simpa [digitTables, lookUp, h] using encloses_scaledExp (x := rate * n) (by positivity) bits
  | succ count ih =>
    have entry {i} (hi : i < 64) := encloses_progression hη (bits := bits) (j := 0)
      (term := 2 ^ (bits + 8)) (by constructor <;> simp) hi le_rfl
    have same (l : List ℕ) (i) : l.toArray.getD i 0 = l.getD i 0 := by simp
    simp only [zero_add] at entry
    rw [digitTables, lookUp, same, same, scaledProduct_eq]
    split_ifs with small
    · exact (entry small).mono (by omega)
    have higher : 0 ≤ 64 * rate := by positivity
    have product := ((entry (n.mod_lt (by omega))).mul
      (ih higher (fun n ↦ by rw [h, pow_succ, mul_assoc _ 64]) (n / 64))
      (exp_neg_mul_le_one hη _) (exp_neg_mul_le_one higher _)).shiftRight
    have split : -((rate : ℝ) * (n % 64 : ℕ)) + -((64 * rate : ℚ) * (n / 64 : ℕ)) =
        -(rate * n) := by
      conv_rhs => rw [← n.mod_add_div 64]
      push_cast
      ring
    rw [← exp_add, split] at product
    exact product.mono (by omega)

namespace Powers

@[simp] theorem rate_of (rate : ℚ) (bits : ℕ) : (of rate bits).rate = rate := rfl

@[simp] theorem bits_of (rate : ℚ) (bits : ℕ) : (of rate bits).bits = bits := (rfl)

theorem error_of_le (rate : ℚ) (bits : ℕ) : (of rate bits).error ≤ 62 := by
  simp only [error, of, length_digitTables]
  omega

/-- Every power from the tables is a lower bound, and falls short by at most their `error`. -/
theorem encloses_get (hη : 0 ≤ rate) (bits n : ℕ) :
    Encloses ((of rate bits).get n) (of rate bits).error (2 ^ bits * exp (-(rate * n))) := by
  unfold get
  split_ifs with far
  · have pos : 0 < rate := hη.lt_of_ne' fun zero ↦ far.2 (by simp [of, zero]; rfl)
    have large : bits ≤ rate * n := (div_le_iff₀' pos).1 <|
      (Rat.ceil_le_iff (y := n)).1 (Int.toNat_le.1 far.1)
    have small : 2 ^ bits * exp (-(rate * n)) ≤ 1 := by
      rw [exp_neg, mul_inv_le_iff₀ (exp_pos _), one_mul]
      calc (2 : ℝ) ^ bits ≤ exp 1 ^ bits := by gcongr; linarith [add_one_le_exp 1]
        _ ≤ _ := by rw [← exp_nat_mul, mul_one]; exact exp_le_exp.2 (mod_cast large)
    exact .mono (e := 1) ⟨by rw [Nat.cast_zero]; positivity, by simpa⟩ (by simp [error])
  · simp only [error, of, length_digitTables]
    exact encloses_lookUp hη (fun _ ↦ rfl) n

end Powers

@[simp] theorem Decay.coarse_of (rate : ℚ) : (Decay.of rate).coarse = .of rate 31 := rfl

@[simp] theorem Decay.powers_of (rate : ℚ) (n : ℕ) :
    (Decay.of rate).powers n = .of rate (bitsFor n) := by
  unfold powers
  split_ifs with few kept
  · exact congrArg (Powers.of rate) (if_pos few).symm
  · simp only [of, Array.getElem_ofFn]
    refine congrArg (Powers.of rate) (show bitsFor (4 * (n / 4 - 2 + 2)) = _ from ?_)
    unfold bitsFor
    split_ifs <;> omega
  · rfl

end Oracle.Fast
