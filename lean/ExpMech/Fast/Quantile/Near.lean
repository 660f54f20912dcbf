/-
Copyright (c) 2027 The expmech project. All rights reserved.
Released under Apache 2.0 license as described in the file LICENSE.
Authors: The expmech project
-/
module

public import ExpMech.Fast.Quantile.Pieces
public import ExpMech.Fast.SameLaw
public import Oracle.Fast.Quantile.Near

/-!
# The quick draw near a rank has the law of the exponential mechanism

That is `Oracle.Fast.Quantile.Pieces.Valid.drawNear_sameLaw`.
-/

@[expose] public section

open Finset ExpMech

namespace Oracle.Fast.Quantile.Pieces.Valid

variable {P : Pieces} {Q : Problem} {target : ℚ} {a b c : ℕ} (hP : P.Valid)
include hP

theorem leastMiss_le (low : a ≤ c) (high : c < b) (h : b ≤ P.size) :
    P.leastMiss target a b (P.below a) (P.below b) ≤ P.miss target c := by
  have := (Nat.cast_le (α := ℚ)).2 (hP.below low)
  have := (Nat.cast_le (α := ℚ)).2 (hP.below (Nat.add_one_le_of_lt high))
  refine max_le (le_max_left ..) (max_le ?_ ?_) <;> split_ifs with edge
  · exact le_max_left ..
  · exact le_max_of_le_right (le_max_of_le_left (by rw [if_neg (by omega)]; linarith))
  · exact le_max_left ..
  · exact le_max_of_le_right (le_max_of_le_right (by rw [if_neg (by omega)]; linarith))

theorem miss_eq (piece : P.IsPiece a b) (mem : c ∈ Ico a b) :
    P.miss target c = P.leastMiss target a b (P.below a) (P.below b) := by
  obtain ⟨low, high⟩ := mem_Ico.1 mem
  rcases piece with rfl | rfl | ⟨first, -, last, empty⟩
  · omega
  · obtain rfl : a = c := by omega
    rfl
  have same (i) (low : a ≤ i) (high : i ≤ b) : P.below i = P.below b :=
    (hP.below high).antisymm (empty ▸ hP.below low)
  simp only [miss, leastMiss, same c low high.le, same (c + 1) (by omega) high, empty, first.ne',
    last.ne, show c ≠ 0 by omega, show c + 1 ≠ P.size by omega]

private theorem sum_pieces (w : ℕ → ℝ) (h : a ≤ b) :
    ∑ r ∈ Ico a b, ∑ c ∈ Ico (P.first r) (P.first (r + 1)), w c =
      ∑ c ∈ Ico (P.first a) (P.first b), w c := by
  rw [sum_Ico_eq_sub w (hP.first_mono h), ← sum_Ico_sub (fun r ↦ ∑ c ∈ range (P.first r), w c) h]
  exact sum_congr rfl fun r _ ↦ sum_Ico_eq_sub w (hP.first_mono r.le_succ)

theorem attemptNear_sound (hQ : Q.Valid) (hη : 0 ≤ Q.rate) (size : P.size ≤ Q.size)
    (cells : ∀ c < P.size, Q.base c = P.mass c (c + 1) ∧ Q.score c = -P.miss target c) :
    Sound (P.attemptNear target Q) (outcome Q.size Q.weight) := by
  intro U bytes i h hU
  have weight (c) (hc : c < P.size) :
      Q.weight c = P.mass c (c + 1) * grow Q.rate (-P.miss target c) := by
    rw [Problem.weight, (cells c hc).1, (cells c hc).2, Rat.cast_natCast, grow]
  have nonneg (c) (hc : c < Q.size) : 0 ≤ Q.weight c :=
    mul_nonneg (mod_cast hQ.1 c hc) (Real.exp_pos _).le
  have even {a b : ℕ} {x : ℚ} (le : a ≤ b) (hb : b ≤ P.size)
      (same : ∀ c ∈ Ico a b, P.miss target c = x) :
      P.mass a b * grow Q.rate (-x) = ∑ c ∈ Ico a b, Q.weight c := by
    rw [← hP.sum_mass (cut := (·)) monotone_id le, sum_mul]
    exact sum_congr rfl fun c hc ↦ by rw [weight c ((mem_Ico.1 hc).2.trans_le hb), same c hc]
  have most (s t r : ℕ) (low : s ≤ r) (high : P.first (r + 1) ≤ P.first t) :
      ∑ c ∈ Ico (P.first r) (P.first (r + 1)), Q.weight c ≤ P.mass (P.first r) (P.first (r + 1)) *
        grow Q.rate (-P.leastMiss target (P.first s) (P.first t) (P.rank s) (P.rank t)) := by
    rw [← hP.sum_mass (cut := (·)) monotone_id (hP.isPiece r).le, sum_mul, hP.rank, hP.rank]
    refine sum_le_sum fun c hc ↦ ?_
    rw [mem_Ico] at hc
    rw [weight c (hc.2.trans_le (hP.first_le _))]
    exact mul_le_mul_of_nonneg_left (grow_le_grow hη (neg_le_neg (hP.leastMiss_le
      ((hP.first_mono low).trans hc.1) (hc.2.trans_le high) (hP.first_le t)))) (Nat.cast_nonneg _)
  unfold attemptNear at h
  extract_lets p growth decay window sums others tail at h
  have grows (x) : (growth.at x).Holds (grow Q.rate x) := Growth.holds_at ..
  have terms (r) : (P.massOf r (r + 1) * decay r (r + 1) : Bounds p).Holds
      (∑ c ∈ Ico (P.first r) (P.first (r + 1)), Q.weight c) := by
    refine ((Bounds.holds_ofNat _).mul (grows _)).congr
      (even (hP.isPiece r).le (hP.first_le _) fun j hj ↦ ?_)
    rw [hP.rank, hP.rank, hP.miss_eq (hP.isPiece r) hj]
  have later := hP.holds_tails (start := window.1) (stop := window.2) (early := decay 0 window.1)
    (late := decay window.2 P.count) terms (P.window_le ..) (grows _) (grows _)
    (fun r hr ↦ most 0 window.1 r r.zero_le (hP.first_mono hr))
    (fun r hr ↦ most window.2 P.count r hr
      ((hP.first_le _).trans_eq (first_of_count_le le_rfl).symm))
  have rest : others.Holds Q.weight P.size Q.size := SumTree.holds_of fun j _ hj ↦
    ((Bounds.holds_between (r := Q.base j) (mod_cast hQ.1 j hj) le_rfl le_rfl).mul
      (Bounds.holds_exp (Q.rate * Q.score j))).congr (by rw [Rat.cast_mul, Problem.weight])
  refine locate_sound h hU nonneg nofun fun c _ hc ↦ ?_
  obtain ⟨le, piece⟩ := hP.next_spec (min_le_right c P.size)
  have own := ((Bounds.holds_ofNat _).mul (grows _)).congr <|
    even (x := P.miss target (min c P.size)) piece.le (hP.first_le _) fun j hj ↦
      (hP.miss_eq piece hj).trans
        (hP.miss_eq piece (left_mem_Ico.2 (nonempty_Ico.1 ⟨j, hj⟩))).symm
  have all := (own.add (later (P.next (min c P.size)))).add (rest.sum (fun j _ ↦ nonneg j) c Q.size)
  refine Bounds.Holds.congr (x := tail c) all ?_
  rw [hP.sum_pieces _ le, first_of_count_le le_rfl, sum_Ico_consecutive _ piece.le (hP.first_le _),
    min_self]
  rcases le_total c P.size with h | h
  · rw [min_eq_left h, max_eq_left h, sum_Ico_consecutive _ h size]
  · rw [min_eq_right h, max_eq_right h, Ico_self, sum_empty, zero_add]

/-- The quick draw has the law of any problem with positive masses whose first candidates are the
cells, each with its mass, and scored at minus its miss. -/
theorem drawNear_sameLaw (hη : 0 ≤ Q.rate) (size : P.size ≤ Q.size) (pos : ∀ c, 0 < Q.base c)
    (cells : ∀ c < P.size, Q.base c = P.mass c (c + 1) ∧ Q.score c = -P.miss target c) :
    (P.drawNear target Q).SameLaw Q.draw :=
  have hQ : Q.Valid := ⟨fun c _ ↦ (pos c).le, 0, hP.size_pos.trans_le size, pos 0⟩
  Draws.sameLaw_iff.2 (Problem.law_attempting hQ (hP.attemptNear_sound hQ hη size cells))

end Oracle.Fast.Quantile.Pieces.Valid
