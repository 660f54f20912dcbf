/-
Copyright (c) 2027 The expmech project. All rights reserved.
Released under Apache 2.0 license as described in the file LICENSE.
Authors: The expmech project
-/
module

public import ExpMech.Fast.Select
public import ExpMech.Selection.Peeling
public import Oracle.Fast.Picks

/-!
# The quick picks have the plain ones' laws

`Oracle.Fast.pick_sameLaw` is about one pick, and `Oracle.Fast.pickSeveral_sameLaw` about peeling.
The plain program makes all its rounds, and the quick one stops when "none" wins.
-/

@[expose] public section

open MeasureTheory Oracle Draws ExpMech

private theorem List.takeWhile_eq_self {p : ℕ → Bool} {l : List ℕ} (h : ∀ r ∈ l, p r) :
    l.takeWhile p = l := by
  simpa using List.takeWhile_append_of_pos (l₂ := []) h

namespace Oracle.Fast

variable {rate unit : ℚ} {score : ℕ → ℚ} {scores : Array ℕ} {d k : ℕ}

private theorem withNone_eq (h : ∀ i < scores.size, score i = unit * scores.getD i 0) (bar : ℕ) :
    ∀ i < (scores.push bar).size,
      withNone scores.size (unit * bar) score i = unit * (scores.push bar).getD i 0 := by
  intro i hi
  rw [Array.size_push] at hi
  rcases Nat.lt_succ_iff_lt_or_eq.1 hi with lt | rfl
  · simp [withNone, lt, h i lt, Array.getElem?_push, lt.ne]
  · simp [withNone]

theorem pick_sameLaw (kind : Kind) (hrate : 0 ≤ rate) (hunit : 0 ≤ unit) (pos : 0 < d)
    (size : scores.size = d) (h : ∀ i < d, score i = unit * scores.getD i 0) (bar : Option ℕ) :
    (pick kind (.of (rate * unit)) scores bar).SameLaw <| bar.elim (some <$> kind.draw d score rate)
      fun bar ↦ drawOrNone kind d score rate (unit * bar) := by
  subst size
  rcases bar with _ | bar
  · exact (select_sameLaw kind hrate hunit pos h).map _
  · have same := select_sameLaw kind hrate hunit (by simp) (withNone_eq h bar)
    rw [Array.size_push] at same
    exact same.map _

/-- The plain rounds that follow some winners. -/
private def roundsAfter (kind : Kind) (d : ℕ) (score : ℕ → ℚ) (rate : ℚ) :
    ℕ → List ℕ → Draws (List ℕ)
  | 0, won => pure won
  | n + 1, won => kind.drawAmong ((List.range d).filter (· ∉ won)) score rate >>= fun r ↦
    roundsAfter kind d score rate n (won ++ [r])

private theorem peel_add (kind : Kind) (m n : ℕ) :
    peel kind d score rate (m + n) =
      peel kind d score rate m >>= roundsAfter kind d score rate n := by
  induction n generalizing m with
  | zero => exact (bind_pure _).symm
  | succ n ih =>
    rw [show m + (n + 1) = m + 1 + n by omega, ih, peel, bind_assoc]
    simp only [bind_map_left]
    rfl

/-- Once an unwanted candidate has won, the later rounds have no bearing. -/
private theorem roundsAfter_stopped (kind : Kind) (hrate : 0 ≤ rate) {wanted : ℕ → Bool}
    {won later : List ℕ} {r n : ℕ} (good : ∀ r ∈ won, wanted r) (stop : ¬wanted r)
    (few : (won ++ r :: later).length + n ≤ d) :
    (List.takeWhile wanted <$> roundsAfter kind d score rate n (won ++ r :: later)).law =
      .dirac won := by
  induction n generalizing later with
  | zero => simp [roundsAfter, List.takeWhile_append_of_pos good, stop]
  | succ n ih =>
    have short : (won ++ r :: later).length < d := by omega
    have := kind.isMechanism (q := fun _ r ↦ score r) (nonempty_range_sdiff short)
      (Rat.cast_nonneg.2 hrate) ()
    have each (s : ℕ) := ih (later := later ++ [s]) (by simp at few ⊢; omega)
    rw [roundsAfter, map_bind, law_bind, law_round kind short hrate (fun _ : Unit ↦ score) ()]
    simp only [List.append_assoc, List.cons_append, each, Measure.bind_const, measure_univ,
      one_smul]

private theorem peelFrom_sameLaw (kind : Kind) (hrate : 0 ≤ rate)
    (h : ∀ i < d, score i = scores.getD i 0) {wanted : ℕ → Bool} {won : List ℕ} {n : ℕ}
    (good : ∀ r ∈ won, wanted r) (few : won.length + n ≤ d) :
    (peelFrom kind (.of rate) scores wanted n ((List.range d).filter (· ∉ won)).toArray won).SameLaw
      (List.takeWhile wanted <$> roundsAfter kind d score rate n won) := by
  induction n generalizing won with
  | zero => exact .of_eq (congrArg pure (List.takeWhile_eq_self good).symm)
  | succ n ih =>
    rw [peelFrom, roundsAfter, Kind.drawAmong, bind_map_left, map_bind]
    obtain ⟨r, hr⟩ := nonempty_range_sdiff (show won.length < d by omega)
    generalize eq : (List.range d).filter (· ∉ won) = left
    have pos : 0 < left.length := List.length_pos_of_mem (a := r) (by simpa [← eq] using hr)
    have below : ∀ r ∈ left, r < d := by simp +contextual [← eq]
    have round := select_sameLaw kind hrate zero_le_one (score := fun i ↦ score (left.getD i 0))
      (scores := left.toArray.map (scores.getD · 0)) (by simpa) fun i hi ↦ by
        have hi : i < left.length := by simpa using hi
        simp [hi, h _ (below _ (List.getElem_mem hi))]
    rw [mul_one, Array.size_map] at round
    refine round.bind fun i ↦ ?_
    simp only [show left.toArray.getD i 0 = left.getD i 0 by simp]
    generalize left.getD i 0 = winner
    split_ifs with goesOn
    · convert ih (won := won ++ [winner]) (List.forall_mem_append.2 ⟨good, by simpa⟩)
        (by simp; omega) using 2
      simp [← eq, Bool.and_comm]
    · exact (roundsAfter_stopped kind hrate good goesOn (by simp; omega)).symm

theorem pickSeveral_sameLaw (kind : Kind) (hrate : 0 ≤ rate) (hk : k ≤ d) (size : scores.size = d)
    (h : ∀ i < d, score i = scores.getD i 0) (bar : Option ℕ) :
    (pickSeveral kind (.of (rate / k)) k scores bar).SameLaw <|
      bar.elim (drawTopK kind d score rate k)
        fun bar ↦ drawTopKOrFewer kind d score rate bar k := by
  have whole {d : ℕ} {score : ℕ → ℚ} {scores : Array ℕ} (hk : k ≤ d)
      (h : ∀ i < d, score i = scores.getD i 0) (wanted : ℕ → Bool) :
      (peelFrom kind (.of (rate / k)) scores wanted k (.range d) []).SameLaw
        (List.takeWhile wanted <$> drawTopK kind d score rate k) := by
    have rounds := peel_add (d := d) (score := score) (rate := rate / k) kind 0 k
    rw [zero_add] at rounds
    simpa [drawTopK, rounds, peel] using peelFrom_sameLaw (rate := rate / k) kind (by positivity) h
      (wanted := wanted) (won := []) (n := k) (by simp) (by simpa)
  subst size
  rcases bar with _ | bar
  · refine (whole hk h _).trans (.of_eq ?_)
    rw [show List.takeWhile (fun _ : ℕ ↦ true) = id from
      funext fun _ ↦ List.takeWhile_eq_self fun _ _ ↦ rfl, id_map]
    rfl
  · refine whole (Nat.le_succ_of_le hk) (fun i hi ↦ ?_) _
    simpa only [one_mul] using withNone_eq (unit := 1) (score := score) (scores := scores)
      (by simpa only [one_mul]) bar i (by simpa using hi)

end Oracle.Fast
