/-
Copyright (c) 2027 The expmech project. All rights reserved.
Released under Apache 2.0 license as described in the file LICENSE.
Authors: The expmech project
-/
module

public import ExpMech.Fast.Attempt
public import ExpMech.Fast.Growth
public import Oracle.Fast.Quantile.Pieces

/-!
# Pieces, and draws from them

* `Oracle.Fast.Quantile.Pieces.Valid`: all that the proofs know of some pieces.
* `Oracle.Fast.Quantile.Pieces.Valid.holds_sums`: sums over a window and beyond it.
* `Oracle.Fast.Quantile.Pieces.locate_sound`: an outcome from bounds on the weights' tails.
-/

@[expose] public section

open Finset ExpMech

namespace Oracle.Fast.Quantile.Pieces

/-- There is a cell, the masses are positive, the ranks grow, and the cuts are right. -/
structure Valid (P : Pieces) : Prop where
  size_pos : 0 < P.size
  before : StrictMono P.before
  below : Monotone P.below
  cut : P.AreCut
  rank : ∀ r, P.rank r = P.below (P.first r)

variable {P : Pieces} {p a b c r size : ℕ} {before below : ℕ → ℕ} {occupied : Array ℕ}

@[simp] theorem size_of : (of size before below occupied).size = size := by
  simp only [of, apply_ite Pieces.size, cutAt, ite_self]

@[simp] theorem before_of : (of size before below occupied).before = before := by
  simp only [of, apply_ite Pieces.before, cutAt, ite_self]

@[simp] theorem below_of : (of size before below occupied).below = below := by
  simp only [of, apply_ite Pieces.below, cutAt, ite_self]

theorem valid_of (hd : 0 < size) (pos : StrictMono before) (mono : Monotone below) :
    (of size before below occupied).Valid := by
  have valid {cuts} (h : (cutAt size before below cuts).AreCut) :
      (cutAt size before below cuts).Valid := ⟨hd, pos, mono, h, fun _ ↦ Memo.get_of ..⟩
  unfold of
  extract_lets add cuts guess
  split_ifs with right
  · exact valid right
  have each (r) : (cutAt size before below (.range size)).first r = min r size := by
    simp only [first, cutAt, Array.getD_eq_getD_getElem?, Array.getElem?_range]
    split_ifs <;> simp only [Option.getD] <;> omega
  refine valid ⟨by simp [each], fun r hr ↦ .inl ?_⟩
  have : r < size := by simpa [count, cutAt] using hr
  rw [each, each]
  omega

theorem first_of_count_le (h : P.count ≤ r) : P.first r = P.size := by
  simp [first, show P.cuts.size ≤ r from h]

theorem window_le (P : Pieces) (target : ℚ) (radius : ℕ) :
    (P.window target radius).1 ≤ (P.window target radius).2 ∧
      (P.window target radius).2 ≤ P.count :=
  (bisect_spec _ ((Nat.sub_le _ 1).trans (bisect_spec _ P.count.zero_le).2.1)).imp_right (·.1)

/-- The cells from `a` up to `b` are one cell, or empty ones that hold neither end of the grid. -/
def IsPiece (P : Pieces) (a b : ℕ) : Prop :=
  a = b ∨ b = a + 1 ∨ 0 < a ∧ a < b ∧ b < P.size ∧ P.below a = P.below b

theorem IsPiece.le (h : P.IsPiece a b) : a ≤ b := by
  unfold IsPiece at h
  omega

namespace Valid

variable (hP : P.Valid)
include hP

theorem isPiece (r : ℕ) : P.IsPiece (P.first r) (P.first (r + 1)) := by
  rcases lt_or_ge r P.count with h | h
  · exact .inr (by simpa only [hP.rank] using hP.cut.2 r h)
  · exact .inl ((first_of_count_le h).trans (first_of_count_le (by omega)).symm)

theorem first_mono : Monotone P.first := monotone_nat_of_le_succ fun r ↦ (hP.isPiece r).le

theorem first_le (r : ℕ) : P.first r ≤ P.size :=
  (hP.first_mono (le_max_left r P.count)).trans_eq (first_of_count_le (le_max_right ..))

theorem rank_le (h : a ≤ b) : (P.rank a : ℚ) ≤ P.rank b := by
  rw [hP.rank, hP.rank]
  exact Nat.cast_le.2 (hP.below (hP.first_mono h))

theorem next_spec (h : c ≤ P.size) : P.next c ≤ P.count ∧ P.IsPiece c (P.first (P.next c)) := by
  obtain ⟨-, le, early, late⟩ := bisect_spec (P.first · < c) P.count.zero_le
  rw [← next] at le early late
  generalize P.next c = r at *
  rw [decide_eq_true_eq] at early late
  have reached : c ≤ P.first r := late.elim (fun e ↦ first_of_count_le e.ge ▸ h) not_lt.1
  refine ⟨le, ?_⟩
  rcases r with _ | r
  · exact .inl (by have := hP.cut.1; omega)
  have inside : P.first r < c := by simpa using early
  have piece := hP.isPiece r
  have := hP.below inside.le
  have := hP.below reached
  unfold IsPiece at piece ⊢
  omega

theorem cast_mass (h : a ≤ b) : (P.mass a b : ℝ) = P.before b - P.before a :=
  Nat.cast_sub (hP.before.monotone h)

theorem mass_pos (c : ℕ) : 0 < P.mass c (c + 1) := Nat.sub_pos_of_lt (hP.before c.lt_succ_self)

theorem sum_mass {cut : ℕ → ℕ} (mono : Monotone cut) (h : a ≤ b) :
    ∑ r ∈ Ico a b, (P.mass (cut r) (cut (r + 1)) : ℝ) = P.mass (cut a) (cut b) := by
  rw [hP.cast_mass (mono h), ← sum_Ico_sub (fun r ↦ (P.before (cut r) : ℝ)) h]
  exact sum_congr rfl fun r _ ↦ hP.cast_mass (mono r.le_succ)

section Window

variable {start stop : ℕ} {g : ℕ → ℝ} {term : ℕ → Bounds p} {early late : Bounds p} {E L : ℝ}
  (terms : ∀ r, (term r).Holds (g r))
include terms

private theorem holds_crude (le : a ≤ b) (hE : early.Holds E)
    (each : ∀ r ∈ Ico a b, g r ≤ P.mass (P.first r) (P.first (r + 1)) * E) :
    (P.massOf a b * early).upTo.Holds (∑ r ∈ Ico a b, g r) :=
  ((Bounds.holds_ofNat _).mul hE).upTo (sum_nonneg fun r _ ↦ (terms r).nonneg)
    ((sum_le_sum each).trans_eq (by rw [← sum_mul, hP.sum_mass hP.first_mono le]))

variable (window : start ≤ stop ∧ stop ≤ P.count) (hE : early.Holds E) (hL : late.Holds L)
  (ahead : ∀ r < start, g r ≤ P.mass (P.first r) (P.first (r + 1)) * E)
  (after : ∀ r, stop ≤ r → g r ≤ P.mass (P.first r) (P.first (r + 1)) * L)
include window hE hL ahead after

/-- The sums of a window hold those of any terms that keep to their bounds outside it. -/
theorem holds_sums (a : ℕ) (h : b ≤ P.count) :
    ((P.sums start stop term early late).sum 0 P.count a b).Holds (∑ r ∈ Ico a b, g r) := by
  have first : (SumTree.leaf (P.massOf 0 start * early).upTo).Holds g 0 start :=
    hP.holds_crude terms start.zero_le hE fun r hr ↦ ahead r (mem_Ico.1 hr).2
  refine ((first.join ((SumTree.holds_of fun r _ _ ↦ terms r).join (right := .leaf _)
    (hP.holds_crude terms window.2 hL fun r hr ↦ after r (mem_Ico.1 hr).1) window.1 window.2)
    start.zero_le (window.1.trans window.2)).sum (fun r _ _ ↦ (terms r).nonneg) a b).congr ?_
  rw [Nat.zero_max, min_eq_right h]

/-- So do its tails. -/
theorem holds_tails (a : ℕ) :
    ((P.tails start stop term early late).get a).Holds (∑ r ∈ Ico a P.count, g r) := by
  unfold tails
  extract_lets beyond sums outside
  have far {r} (low : stop ≤ r) (high : r ≤ P.count) :=
    hP.holds_crude terms high hL fun s hs ↦ after s (low.trans (mem_Ico.1 hs).1)
  have size : sums.size = stop - start + 1 := length_tailSums ..
  have kept (i) (hi : i < sums.size) : sums[i].Holds (∑ r ∈ Ico (start + i) P.count, g r) := by
    refine holds_tailSums (tail := fun a ↦ ∑ r ∈ Ico a P.count, g r) (term := term)
      (count := stop - start) (sum := beyond stop) (sums := []) (fun i hi ↦ ?_) ?_ i _
      (List.getElem?_eq_getElem hi)
    · exact (terms _).congr (eq_sub_of_add_eq (sum_eq_sum_Ico_succ_bot (by omega) g).symm)
    rintro (_ | i) x ⟨⟩
    rw [add_zero, Nat.add_sub_cancel' window.1]
    exact far le_rfl window.2
  simp only [Memo.get, outside]
  split_ifs with inside low high
  · exact (kept _ inside.2).congr (by rw [Nat.add_sub_cancel' inside.1])
  · rw [← Array.getElem_eq_getD (h := by omega)]
    exact ((hP.holds_crude terms low.le hE fun r hr ↦ ahead r (mem_Ico.1 hr).2).add
      (kept 0 _)).congr (sum_Ico_consecutive g low.le (window.1.trans window.2))
  · exact far (by omega) high
  · exact Bounds.holds_zero.congr (by rw [Ico_eq_empty_of_le (by omega), sum_empty])

end Window

end Valid

/-- If each tail is held by its bounds, then an answer is the outcome of every real with those
bytes. -/
theorem locate_sound {least stop : ℕ} {w : ℕ → ℝ} {tail : ℕ → Bounds p} {bytes : List UInt8} {U : ℝ}
    (h : P.locate least stop tail bytes = some c) (hU : StartsWith U bytes)
    (nonneg : ∀ i < stop, 0 ≤ w i) (zero : ∀ i < least, w i = 0)
    (tails : ∀ i, least ≤ i → i ≤ stop → (tail i).Holds (∑ j ∈ Ico i stop, w j)) :
    outcome stop w U = c := by
  simp only [locate, Option.ite_none_right_eq_some, Option.some.injEq] at h
  obtain ⟨checks, found⟩ := h
  rw [found] at checks
  obtain ⟨low, high, above, below⟩ := checks
  have mark := (Bounds.holds_between (p := p) (lo := 1 - upper bytes) (hi := 1 - lower bytes)
    (sub_nonneg.2 hU.mem_Ico.2.le) (by push_cast; linarith [hU.2])
    (by push_cast; linarith [hU.1])).mul (tails least le_rfl (by omega))
  replace above := (tails _ (by omega) high).lt_of_below mark above
  replace below := mark.lt_of_below (tails _ low high.le) below
  rw [sum_Ico_eq_sub _ (by omega), sum_Ico_eq_sub _ (by omega)] at above below
  rw [sum_eq_zero fun i hi ↦ zero i (mem_range.1 hi)] at above below
  exact outcome_eq nonneg high ⟨by linarith, by linarith⟩

end Oracle.Fast.Quantile.Pieces
