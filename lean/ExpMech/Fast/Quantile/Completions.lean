/-
Copyright (c) 2027 The expmech project. All rights reserved.
Released under Apache 2.0 license as described in the file LICENSE.
Authors: The expmech project
-/
module

public import ExpMech.Fast.Quantile.Weights

/-!
# The tables of the joint draw hold the true weights

* `Oracle.Fast.Quantile.Tabulates`: what some levels' tables must hold.
* `Oracle.Fast.Quantile.Completions.Valid.tabulates_levels`: they do, with any windows.
* `Oracle.Fast.Quantile.Completions.Valid.holds_fromCell`: so they give the weight from any cell on.
-/

@[expose] public section

open Finset

namespace Oracle.Fast.Quantile

variable {p r k : ℕ} {P : Pieces} {C : Completions p} {η d t : ℚ} {ts : List ℚ}
  {levels : List (Level p)} {mass factor : Bounds p}

theorem floorAdd_eq (x y : ℚ) : floorAdd x y = (x + y).floor := by
  rw [floorAdd, ← Rat.floor_intCast_div_natCast, Rat.add_def', Rat.mkRat_eq_div]
  rfl

/-- A point's tables are right, if the later points have the targets `ts`. -/
structure Level.Holds (L : Level p) (P : Pieces) (η : ℚ) (ts : List ℚ) : Prop where
  sorted : ∀ t ∈ ts, L.target ≤ t
  most : ∀ r k d, L.most.Holds (P.stay η r ts k d)
  far : ∀ r < L.start, ∀ k, L.far.Holds (P.stay η r ts k (P.rank (r + 1) - L.target))
  masses : ∀ r, (L.masses.get r).Holds (P.mass (P.first r) (P.first (r + 1)))
  bottoms : ∀ r, (L.bottoms.get r).1.Holds (P.weight η (P.first r) ts (P.rank r - L.target))
  second : ∀ r, (L.second.get r).Holds (P.stay η r ts 2 (P.rank (r + 1) - L.target))
  falling : ∀ a, ∀ b ≤ P.count, (L.falling.sum 0 P.count a b).Holds (∑ r ∈ Ico a b,
    P.mass (P.first r) (P.first (r + 1)) * P.stay η r ts 1 (P.rank (r + 1) - L.target))
  rising : ∀ a, (L.rising.get a).Holds (∑ r ∈ Ico a P.count, P.mass (P.first r) (P.first (r + 1)) *
    (grow η (L.target - P.rank r) * P.stay η r ts 1 (P.rank r - L.target)))

/-- These are the right tables for these targets. -/
inductive Tabulates (P : Pieces) (η : ℚ) : List (Level p) → List ℚ → Prop
  | nil : Tabulates P η [] []
  | cons {L later ts} : L.Holds P η ts → Tabulates P η later ts →
    Tabulates P η (L :: later) (L.target :: ts)

theorem Tabulates.drop (h : Tabulates P η levels ts) (n : ℕ) :
    Tabulates P η (levels.drop n) (ts.drop n) := by
  induction h generalizing n with
  | nil => simpa using .nil
  | cons own later ih => cases n; exacts [.cons own later, ih _]

/-- The weight of the points after the first, if that has fallen to piece `r`. -/
noncomputable def Pieces.fallen (P : Pieces) (η : ℚ) (r k : ℕ) : List ℚ → ℝ
  | [] => 0
  | t :: ts => P.stay η r ts k (P.rank (r + 1) - t)

theorem Pieces.Valid.moved_of_above (hP : P.Valid) (h : P.rank (r + 1) - t ≤ d) :
    decay η (P.rank r - t - d) = 1 ∧
      moved (P.rank r) (P.rank (r + 1)) t d = P.rank (r + 1) - t := by
  have := hP.rank_le (Nat.le_add_right r 1)
  exact ⟨decay_of_nonpos (by linarith), by rw [moved, min_eq_left h, max_eq_right (by linarith)]⟩

theorem Pieces.Valid.stay_top (hP : P.Valid) (sorted : ∀ u ∈ ts, t ≤ u) :
    P.weight η (P.first (r + 1)) ts (P.rank (r + 1) - t) +
        P.mass (P.first r) (P.first (r + 1)) * (1 / (k + 1) * P.fallen η r (k + 1) ts) =
      P.stay η r ts k (P.rank (r + 1) - t) := by
  rcases ts with _ | ⟨u, ts⟩
  · simp [Pieces.fallen, Pieces.stay, pile]
  obtain ⟨free, top⟩ := hP.moved_of_above (η := η) (r := r)
    (sub_le_sub_left (sorted u List.mem_cons_self) _)
  rw [Pieces.fallen, Pieces.stay, pile, free, top]
  ring

namespace Completions

/-- What the levels share is right, at the rate `η`. -/
structure Valid (C : Completions p) (η : ℚ) : Prop where
  pieces : C.pieces.Valid
  rate : 0 ≤ η
  one : C.growth.one.Holds 1
  whole : ∀ n, (C.growth.atInt n).Holds (grow η n)
  growth : ∀ x, (C.growth.at x).Holds (grow η x)
  shares : ∀ k, (C.shares.get k).Holds (1 / (k + 1))

namespace Valid

variable (hC : C.Valid η)
include hC

theorem holds_fallen (h : Tabulates C.pieces η levels ts)
    (hm : mass.Holds (C.pieces.mass (C.pieces.first r) (C.pieces.first (r + 1)))) (k : ℕ) :
    (C.fallen mass r levels k).Holds (C.pieces.fallen η r k ts) := by
  induction h generalizing k with
  | nil => exact Bounds.holds_zero
  | cons own _ ih =>
    rw [fallen, Pieces.fallen]
    split_ifs with early _ two
    exacts [own.far r early k, own.most .., two ▸ own.second r, ((own.bottoms _).add
      (hm.mul ((hC.shares k).mul (ih _)))).congr (hC.pieces.stay_top own.sorted)]

theorem holds_final (hd : factor.Holds (grow η d)) (c : ℕ) :
    (C.offset d factor).final.Holds (C.pieces.weight η c [] d) := by
  simp only [Pieces.weight_nil, offset, Rat.num_neg]
  split_ifs with h
  · rw [decay_of_nonneg (by linarith), neg_neg]
    exact hd
  · rw [decay_of_nonpos (by linarith)]
    exact hC.one

/-- To pieces that are all above its aim, a walk rises. -/
theorem holds_rising {L : Level p} (own : L.Holds C.pieces η ts) (hd : factor.Holds (grow η d))
    (high : r < C.pieces.count → d ≤ C.pieces.rank r - L.target) :
    ((C.offset d factor).growth * L.rising.get r).Holds
      (C.pieces.weight η (C.pieces.first r) (L.target :: ts) d) := by
  refine (hd.mul (own.rising r)).congr ?_
  rw [hC.pieces.weight_eq_sum, mul_sum]
  refine sum_congr rfl fun s hs ↦ ?_
  rw [mem_Ico] at hs
  have le : d ≤ C.pieces.rank s - L.target := by
    linarith [high (by omega), hC.pieces.rank_le hs.1]
  rw [decay_of_nonneg (sub_nonneg.2 le), moved, max_eq_left (min_le_of_right_le le),
    show -(C.pieces.rank s - L.target - d) = d + (L.target - C.pieces.rank s) by ring, grow_add]
  ring

/-- To pieces that are all below its aim, it falls. -/
theorem holds_falling {L : Level p} (own : L.Holds C.pieces η ts) {s : ℕ} {rest : Bounds p}
    (le : r ≤ s) (hs : s ≤ C.pieces.count) (low : C.pieces.rank s - L.target ≤ d)
    (h : rest.Holds (C.pieces.weight η (C.pieces.first s) (L.target :: ts) d)) :
    (L.falling.sum 0 C.pieces.count r s + rest).Holds
      (C.pieces.weight η (C.pieces.first r) (L.target :: ts) d) := by
  refine ((own.falling r s hs).add h).congr ?_
  rw [hC.pieces.weight_eq_sum, hC.pieces.weight_eq_sum, ← sum_Ico_consecutive _ le hs]
  refine congrArg (· + _) (sum_congr rfl fun i hi ↦ ?_)
  obtain ⟨free, top⟩ := hC.pieces.moved_of_above (η := η) (r := i) (t := L.target) (d := d)
    (by linarith [hC.pieces.rank_le (Nat.add_one_le_of_lt (mem_Ico.1 hi).2)])
  rw [free, top, one_mul]

theorem holds_follow (h : Tabulates C.pieces η levels ts) (hd : factor.Holds (grow η d)) :
    (∀ r, (C.onward (C.offset d factor) r (C.follow (C.offset d factor) levels)).Holds
      (C.pieces.weight η (C.pieces.first r) ts d)) ∧
    ∀ r (mass : Bounds p), mass.Holds (C.pieces.mass (C.pieces.first r) (C.pieces.first (r + 1))) →
      (∀ t ∈ ts, C.pieces.rank r - t ≤ d) → ∀ k,
        (C.staying (C.offset d factor) mass r (C.follow (C.offset d factor) levels) k).Holds
          (C.pieces.stay η r ts k d) := by
  induction h with
  | nil => exact ⟨fun _ ↦ hC.holds_final hd _, fun _ _ _ _ _ ↦ hC.holds_final hd _⟩
  | @cons L later ts own rest ih =>
    have reaches (r) : (C.pieces.rank r : ℤ) ≤ floorAdd (C.offset d factor).value L.target ↔
        C.pieces.rank r - L.target ≤ d := by
      rw [floorAdd_eq, Rat.le_floor_iff, sub_le_iff_le_add, Int.cast_natCast, offset]
    have inside {r} {mass : Bounds p}
        (hm : mass.Holds (C.pieces.mass (C.pieces.first r) (C.pieces.first (r + 1))))
        (low : C.pieces.rank r - L.target ≤ d) (k) :
        (if C.pieces.rank (r + 1) ≤ floorAdd (C.offset d factor).value L.target
          then C.fallen mass r (L :: later) k
          else C.staying (C.offset d factor) mass r (C.follow (C.offset d factor) later) k).Holds
            (C.pieces.stay η r ts k
              (moved (C.pieces.rank r) (C.pieces.rank (r + 1)) L.target d)) := by
      split_ifs with top <;> rw [reaches] at top
      · rw [(hC.pieces.moved_of_above (η := η) top).2]
        exact hC.holds_fallen (.cons own rest) hm k
      · rw [moved, min_eq_right (not_le.1 top).le, max_eq_right low]
        exact ih.2 r mass hm (fun t ht ↦ by linarith [own.sorted t ht]) k
    have onward (r) :
        (C.onward (C.offset d factor) r (C.follow (C.offset d factor) (L :: later))).Holds
          (C.pieces.weight η (C.pieces.first r) (L.target :: ts) d) := by
      obtain ⟨-, le, early, late⟩ := bisect_spec
        (C.pieces.rank · ≤ floorAdd (C.offset d factor).value L.target) C.pieces.count.zero_le
      simp only [follow, Completions.onward]
      generalize bisect _ 0 C.pieces.count = above at *
      rw [decide_eq_true_eq, reaches] at early late
      have rising {s} (hs : above ≤ s) := hC.holds_rising (r := s) own hd fun _ ↦
        by linarith [not_le.1 (late.resolve_left (by omega)), hC.pieces.rank_le hs]
      rcases le_or_gt above r with high | low
      · rw [if_pos high]
        exact rising high
      obtain ⟨s, rfl⟩ := Nat.exists_eq_add_one.2 (Nat.zero_lt_of_lt low)
      replace early : C.pieces.rank s - L.target ≤ d := early.resolve_left (by omega)
      rw [if_neg low.not_ge, Nat.add_sub_cancel]
      refine hC.holds_falling own (by omega) (by omega) early
        ((((own.masses s).mul (inside (own.masses s) early 1)).add (rising le_rfl)).congr ?_)
      rw [hC.pieces.weight_eq_sum s, sum_eq_sum_Ico_succ_bot le, ← hC.pieces.weight_eq_sum,
        decay_of_nonpos (sub_nonpos.2 early), one_mul]
    refine ⟨onward, fun r mass hm low k ↦ ?_⟩
    replace low := low _ List.mem_cons_self
    refine ((onward (r + 1)).add (hm.mul ((hC.shares k).mul (inside hm low (k + 1))))).congr ?_
    rw [Pieces.stay, Quantile.pile, decay_of_nonpos (sub_nonpos.2 low)]
    ring

theorem holds_level (h : Tabulates C.pieces η levels ts) (sorted : ∀ u ∈ ts, t ≤ u) (radius : ℕ) :
    (C.level radius t levels).Holds C.pieces η ts := by
  have hP := hC.pieces
  have length : levels.length = ts.length := by clear sorted; induction h <;> simp [*]
  have most := (hC.one.mulPow (Bounds.holds_ofNat (p := p)
    (C.pieces.mass (C.pieces.first 0) (C.pieces.first C.pieces.count))) levels.length).congr
      (by rw [one_mul, length])
  have bounded (r k d) := hP.stay_le (r := r) (ts := ts) (k := k) (d := d) hC.rate (le_max_left ..)
  simp only [neg_zero, grow_zero, mul_one] at bounded
  have far {r start} (early : r < start) (k) := neg_neg (C.pieces.rank start - t) ▸
    hP.stay_le (r := r) (ts := ts) (k := k) (d := C.pieces.rank (r + 1) - t)
      (x := -(C.pieces.rank start - t)) hC.rate
      (le_max_of_le_right (by linarith [hP.rank_le (Nat.add_one_le_of_lt early)]))
  have masses (r) := Bounds.holds_ofNat (p := p)
    (C.pieces.mass (C.pieces.first r) (C.pieces.first (r + 1)))
  have walk (r) := hC.holds_follow (d := C.pieces.rank r - t) h
    (((hC.whole (C.pieces.rank r - t.floor)).mul (hC.growth (t.floor - t))).congr
      (by rw [← grow_add, Int.cast_sub, sub_add_sub_cancel, Int.cast_natCast]))
  have rise (r) := ((hC.whole (t.floor - C.pieces.rank r)).mul (hC.growth (t - t.floor))).congr
    (s := grow η (t - C.pieces.rank r))
    (by rw [← grow_add, Int.cast_sub, sub_add_sub_cancel', Int.cast_natCast])
  have top (k r) := (((walk (r + 1)).1 (r + 1)).add ((masses r).mul ((hC.shares k).mul
    (hC.holds_fallen h (masses r) (k + 1))))).congr (hP.stay_top sorted)
  have scaled (r) {x y : ℝ} (le : x ≤ y) := mul_le_mul_of_nonneg_left le
    (C.pieces.mass (C.pieces.first r) (C.pieces.first (r + 1))).cast_nonneg
  refine ⟨sorted, fun r k d ↦ most.upTo Pieces.stay_nonneg (bounded ..),
    fun r hr k ↦ (most.mul (hC.growth _)).upTo Pieces.stay_nonneg (far hr k), fun r ↦ ?_,
    fun r ↦ ?_, fun r ↦ ?_, fun a b hb ↦ ?_, fun a ↦ ?_⟩ <;>
    simp only [level, Memo.sharing_eq, Memo.get_of]
  · exact masses r
  · exact (walk r).1 r
  · exact top 2 r
  · exact hP.holds_sums (fun r ↦ (masses r).mul (top 1 r)) (C.pieces.window_le ..)
      (most.mul (hC.growth _)) most (fun r hr ↦ scaled r (far hr 1))
      (fun r _ ↦ scaled r (bounded ..)) a hb
  refine hP.holds_tails (fun r ↦ (masses r).mul ((rise r).mul
    ((walk r).2 r _ (masses r) (fun u hu ↦ sub_le_sub_left (sorted u hu) _) 1)))
    (C.pieces.window_le ..) most (most.mul (hC.growth _)) (fun r _ ↦ scaled r ?_)
    (fun r hr ↦ scaled r ?_) a
  · refine (mul_le_mul_of_nonneg_left (hP.stay_le hC.rate (le_max_right ..))
      (grow_pos ..).le).trans_eq ?_
    rw [mul_left_comm, ← grow_add, neg_neg, sub_add_sub_cancel, sub_self, grow_zero, mul_one]
  · rw [mul_comm]
    exact mul_le_mul (bounded ..) (grow_le_grow hC.rate (sub_le_sub_left (hP.rank_le hr) _))
      (grow_pos ..).le (by positivity)

theorem tabulates_levels (sorted : ts.Pairwise (· ≤ ·)) (radius : ℕ) :
    Tabulates C.pieces η (C.levels radius ts) ts := by
  induction sorted with
  | nil => exact .nil
  | cons head _ ih => exact .cons (hC.holds_level ih head radius) ih

theorem holds_pile {μ : ℝ} {beyond : List (Level p) → ℚ → Bounds p} {f : List ℚ → ℚ → ℝ}
    (h : Tabulates C.pieces η levels ts) (hm : mass.Holds μ)
    (rest : ∀ levels ts d, Tabulates C.pieces η levels ts → (beyond levels d).Holds (f ts d))
    (lo hi k : ℕ) (d : ℚ) :
    (C.pile mass lo hi beyond levels k d).Holds (Quantile.pile η μ lo hi f ts k d) := by
  induction h generalizing k d with
  | nil => exact rest _ _ d .nil
  | cons own later ih =>
    refine (rest _ _ d (.cons own later)).add (((hm.mul (hC.shares k)).mul ?_).mul (ih ..))
    split_ifs with free
    · exact hC.one.congr (decay_of_nonpos (sub_nonpos.2 free)).symm
    refine ((hC.growth _).mul (hC.growth d)).congr ?_
    rw [decay_of_nonneg (by linarith), ← grow_add]
    exact congrArg _ (by ring)

theorem holds_fromCell (h : Tabulates C.pieces η levels ts) {c : ℕ} (hc : c ≤ C.pieces.size)
    (d : ℚ) : (C.fromCell c levels d).Holds (C.pieces.weight η c ts d) := by
  simp only [fromCell]
  split_ifs with whole
  · exact ((hC.holds_follow h (hC.growth d)).1 _).congr (by rw [← whole])
  rw [hC.pieces.weight_eq_pile (hC.pieces.next_spec hc).2 (hC.pieces.first_le _)]
  exact hC.holds_pile h (Bounds.holds_ofNat _)
    (fun _ _ d h ↦ (hC.holds_follow h (hC.growth d)).1 _) ..

end Valid

end Completions

end Oracle.Fast.Quantile
