/-
Copyright (c) 2027 The expmech project. All rights reserved.
Released under Apache 2.0 license as described in the file LICENSE.
Authors: The expmech project
-/
module

public import ExpMech.Fast.Lookup
public import Oracle.Fast.Growth

/-!
# The exponentials at one rate are held by their bounds

That is `Oracle.Fast.Growth.holds_at`.
-/

@[expose] public section

namespace Oracle.Fast

/-- The factor `exp (rate * x)`. -/
noncomputable def grow (rate x : ℚ) : ℝ := Real.exp (rate * x)

variable {p : ℕ} {rate : ℚ}

theorem grow_pos (rate x : ℚ) : 0 < grow rate x := Real.exp_pos _

@[simp] theorem grow_zero (rate : ℚ) : grow rate 0 = 1 := by simp [grow]

theorem grow_add (rate x y : ℚ) : grow rate (x + y) = grow rate x * grow rate y := by
  rw [grow, Rat.cast_add, mul_add, Real.exp_add, grow, grow]

theorem grow_le_grow (hη : 0 ≤ rate) {x y : ℚ} (h : x ≤ y) : grow rate x ≤ grow rate y :=
  Real.exp_le_exp.2 (mod_cast mul_le_mul_of_nonneg_left h hη)

theorem Growth.holds_atInt (rate : ℚ) (targets : List ℚ) (kept : ℕ) (n : ℤ) :
    ((Growth.of p rate targets kept).atInt n).Holds (grow rate n) := by
  unfold Growth.atInt
  split_ifs with sign <;> simp only [Growth.of, Memo.get_of] <;>
    refine (Bounds.holds_one.mulPow (Bounds.holds_exp _) _).congr ?_ <;>
    rw [one_mul, ← Real.exp_nat_mul, Nat.cast_natAbs, grow]
  · simp [abs_of_nonneg sign, mul_comm]
  · simp [abs_of_neg (not_le.1 sign), mul_comm]

theorem Growth.holds_at (rate : ℚ) (targets : List ℚ) (kept : ℕ) (x : ℚ) :
    ((Growth.of p rate targets kept).at x).Holds (grow rate x) := by
  have direct (y : ℚ) : (.exp (rate * y) : Bounds p).Holds (grow rate y) :=
    (Bounds.holds_exp _).congr (by rw [Rat.cast_mul, grow])
  unfold Growth.at
  split_ifs with whole
  · exact (holds_atInt ..).congr (by rw [Rat.coe_int_num_of_den_eq_one whole])
  extract_lets part
  rw [show grow rate x = grow rate x.floor * grow rate part by rw [← grow_add, add_sub_cancel]]
  refine (holds_atInt ..).mul ?_
  split
  case h_1 known found =>
    obtain ⟨y, -, rfl⟩ := List.mem_map.1 (List.mem_of_find?_eq_some found)
    exact (of_decide_eq_true (List.find?_some found :) : y = part) ▸ direct y
  exact direct part

end Oracle.Fast
