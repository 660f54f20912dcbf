/-
Copyright (c) 2027 The expmech project. All rights reserved.
Released under Apache 2.0 license as described in the file LICENSE.
Authors: The expmech project
-/
module

public import ExpMech.Budget.Costs
public import ExpMech.Budget.GroupTables
public import Oracle.Totals

/-!
# The draw of the bounds

An added unit adds one value to each of a few groups. That lowers no candidate's loss, and raises
each by at most one value's points in each of those groups.

* `Oracle.Totals.pick_guarantee`: the draw costs its ε, and ε²/8 in ρ.
* `ExpMech.bounds_accuracy`: it seldom leaves out many more values than another candidate does.
-/

@[expose] public section

open MeasureTheory Real ExpMech

namespace Oracle.Totals

variable {α : Type} {job : Totals} {c : Candidate} {unit : PrivacyUnit}
  {keep : Option ℕ → List (ℕ × α) → List ℕ} {value : Option ℕ → List α → ℚ}

theorem outside_perm {v v' : List ℚ} (h : v.Perm v') : job.outside c v = job.outside c v' := by
  simp only [outside, h.countP_eq]

theorem outside_cons (ordered : job.edge c.start ≤ job.edge c.stop) (x : ℚ) (v : List ℚ) :
    job.outside c v ≤ job.outside c (x :: v) ∧ job.outside c (x :: v) ≤ job.outside c v + 1 := by
  simp only [outside, List.countP_cons, decide_eq_true_eq]
  split_ifs with below above
  · exact absurd (ordered.trans above) below.not_ge
  all_goals omega

theorem Valid.edge_lt (valid : job.Valid) {i j : ℕ} (h : i < j) (hj : j < job.edges.size) :
    job.edge i < job.edge j := by
  induction j, h using Nat.le_induction with
  | base => exact valid.1 i (List.mem_range.2 (by omega))
  | succ j _ ih => exact (ih (by omega)).trans (valid.1 j (List.mem_range.2 (by omega)))

theorem Valid.edge_le (valid : job.Valid) {i j : ℕ} (h : i ≤ j) (hj : j < job.edges.size) :
    job.edge i ≤ job.edge j :=
  h.eq_or_lt.elim (fun h ↦ h ▸ le_rfl) fun h ↦ (valid.edge_lt h hj).le

theorem candidate_mem {i : ℕ} (h : i < job.candidates.size) :
    job.candidate i ∈ job.candidates.toList := by
  simp [candidate, h]

theorem mem_of_bounds {i : ℕ} {bounds : ℕ × ℕ} (h : (job.candidate i).bounds = some bounds) :
    job.candidate i ∈ job.candidates.toList :=
  candidate_mem (by_contra fun out ↦ by simp [candidate, out] at h)

theorem Valid.bounds (valid : job.Valid) {i : ℕ} {bounds : ℕ × ℕ}
    (h : (job.candidate i).bounds = some bounds) :
    bounds.1 < bounds.2 ∧ bounds.2 < job.edges.size :=
  (valid.2.1 _ (mem_of_bounds h)).2.2 bounds h

theorem isBase_candidates (h : 0 < job.candidates.size) :
    IsBase (Finset.range job.candidates.size) fun _ ↦ (1 : ℚ) :=
  ⟨by simp, 0, by simpa, by simp⟩

theorem Valid.rate_nonneg (valid : job.Valid) : 0 ≤ job.rate :=
  div_nonneg valid.2.2.2.1 (Nat.cast_nonneg _)

/-- A unit's rows lower no candidate's loss, and raise it by at most `maxGroups` values' points. -/
theorem loss_append (ordered : job.edge c.start ≤ job.edge c.stop) (hk : IgnoresOrder keep)
    (few : ∀ p cells, (keep p cells).length ≤ job.maxGroups) (hv : IgnoresOrder value) (groups : ℕ)
    {z own rest : Table (ℕ × α)} (hz : z.Perm (own ++ rest)) (adds : unit.Adds own rest) :
    let loss (y : Table (ℕ × α)) : ℝ := job.loss (groupValues unit keep value groups y) c
    loss rest ≤ loss z ∧
      loss z ≤ loss rest + job.points * (if own = [] then 0 else job.maxGroups : ℕ) := by
  obtain ⟨kept, short, within⟩ : ∃ kept : List ℕ,
      kept.length ≤ (if own = [] then 0 else job.maxGroups) ∧
        ∀ row ∈ own, keptGroups unit keep (own ++ rest) row ⊆ kept := by
    split_ifs with h
    exacts [⟨[], le_rfl, by simp [h]⟩, exists_keptGroups few adds _]
  let out (y : Table (ℕ × α)) (j : ℕ) : ℝ :=
    job.outside c (summaries unit value (groupTable unit keep j y))
  have each (j : ℕ) : out rest j ≤ out z j ∧ out z j ≤ out rest j + if j ∈ kept then 1 else 0 := by
    obtain ⟨a, ha, absent⟩ := summaries_append
      (adds.groupRows (keptGroups unit keep (own ++ rest)) (keptGroups unit keep rest) j) value
    simp only [out, outside_perm ((summaries_perm hv (groupTable_perm hk hz adds j)).trans ha)]
    rcases a with _ | x
    · exact ⟨le_rfl, le_add_of_nonneg_right (by positivity)⟩
    have mem : j ∈ kept := by_contra fun hj ↦ Option.some_ne_none x <| absent <|
      List.map_eq_nil_iff.2 <|
        List.filter_eq_nil_iff.2 fun row mem h ↦ hj (within row mem (of_decide_eq_true h).2)
    rw [if_pos mem]
    exact mod_cast outside_cons ordered x _
  have lower := List.sum_le_sum (l := .range groups) fun j _ ↦ (each j).1
  have upper := List.sum_le_sum (l := .range groups) fun j _ ↦ (each j).2
  rw [List.sum_map_add] at upper
  have paid := (List.nodup_range (n := groups)).sum_ite_le short zero_le_one
  have spelt (y) : (job.loss (groupValues unit keep value groups y) c : ℝ) =
      job.points * ((List.range groups).map (out y)).sum + c.penalty := by
    simp only [loss, groupValues, Nat.cast_add, Nat.cast_mul, Nat.cast_list_sum, List.map_map]
    rfl
  simp only [spelt]
  exact ⟨by gcongr, by rw [add_right_comm, ← mul_add]; gcongr; linarith⟩

/-- The draw of the bounds is ε-DP and ε²/8-zCDP, where ε is `search`. -/
theorem pick_guarantee (valid : job.Valid) (hk : IgnoresOrder keep)
    (few : ∀ p cells, (keep p cells).length ≤ job.maxGroups) (hv : IgnoresOrder value)
    (groups : ℕ) : Guarantees (TableAdj unit job.relation)
      (fun z ↦ job.pick (groupValues unit keep value groups z))
      job.search (job.search ^ 2 / 8) := by
  obtain ⟨-, inOrder, -, hε, -, points, most⟩ := id valid
  unfold pick
  split_ifs with size
  · exact (Guarantees.pure 0).mono (mod_cast hε) (by positivity)
  have width : 0 < job.points * epsilonFactor job.maxGroups job.relation :=
    Nat.mul_pos points (Nat.mul_pos (by cases job.relation <;> decide) most)
  have spent : (job.rate : ℝ) * (job.points * epsilonFactor job.maxGroups job.relation : ℕ) =
      job.search := mod_cast div_mul_cancel₀ job.search (Nat.cast_ne_zero.2 width.ne')
  rw [← spent]
  refine .draw (isBase_candidates (by omega))
    valid.rate_nonneg fun z z' ⟨own, own', rest, hz, hz', adds, adds', one⟩ r hr s hs ↦ ?_
  have ordered {i} (hi : i ∈ (Finset.range job.candidates.size : Set ℕ)) :=
    have h := inOrder _ (candidate_mem (Finset.mem_range.1 hi))
    valid.edge_le h.1 h.2.1
  have total : (if own = [] then 0 else job.maxGroups) + (if own' = [] then 0 else job.maxGroups) ≤
      epsilonFactor job.maxGroups job.relation := by
    cases h : job.relation <;> simp only [epsilonFactor, changes] <;> grind
  have := Nat.cast_le (α := ℝ) |>.2 (Nat.mul_le_mul_left job.points total)
  rw [Nat.cast_mul, Nat.cast_add] at this
  simp only [Rat.cast_neg, Rat.cast_natCast]
  linarith [(loss_append (ordered hr) hk few hv groups hz adds).1,
    (loss_append (ordered hr) hk few hv groups hz' adds').2,
    (loss_append (ordered hs) hk few hv groups hz adds).2,
    (loss_append (ordered hs) hk few hv groups hz' adds').1]

end Oracle.Totals

open Oracle in
/-- Take any candidate b, and some candidates that each leave out at least k more values than it
does. One of them is picked with probability at most exp(−ηk) times the ratio of their total public
weight to b's, where η is the rate for one value. So bounds seldom clamp many values. With "none" as
b and k = 0, bounds that hold no more values than it does are as rare as their weight says. -/
theorem ExpMech.bounds_accuracy {job : Totals} (valid : job.Valid)
    (several : 1 < job.candidates.size) (groups : List (List ℚ)) {b k : ℕ}
    (hb : b < job.candidates.size) {T : Finset ℕ}
    (worse : ∀ i ∈ T, (groups.map (job.outside (job.candidate b))).sum + k ≤
      (groups.map (job.outside (job.candidate i))).sum) :
    (job.pick groups).law T ≤ ENNReal.ofReal (exp (-(job.rate * job.points * k)) *
      ∑ i ∈ T, exp (job.rate * ((job.candidate b).penalty - (job.candidate i).penalty))) := by
  have hη : (0 : ℝ) ≤ job.rate := mod_cast valid.rate_nonneg
  rw [Totals.pick, if_neg several.not_ge,
    Problem.law_draw_eq_mechanism (Totals.isBase_candidates (by omega)) job.rate
      (fun groups i ↦ -(job.loss groups (job.candidate i) : ℚ)) groups,
    ← sum_measure_singleton, Finset.mul_sum, ENNReal.ofReal_sum_of_nonneg fun _ _ ↦ by positivity]
  refine Finset.sum_le_sum fun i hi ↦ ?_
  simp only [mechanism, ofMasses_singleton, prob, Rat.cast_one, one_mul]
  split_ifs
  swap
  · exact bot_le
  refine ENNReal.ofReal_le_ofReal <| (div_le_div_of_nonneg_left (exp_pos _).le (exp_pos _)
    (Finset.single_le_sum
      (f := fun j ↦ exp (job.rate * (-(job.loss groups (job.candidate j) : ℚ) : ℚ)))
      (fun _ _ ↦ (exp_pos _).le) (Finset.mem_range.2 hb))).trans ?_
  have behind := mul_le_mul_of_nonneg_left (Nat.cast_le (α := ℝ) |>.2 (worse i hi))
    (mul_nonneg hη job.points.cast_nonneg)
  rw [← exp_sub, ← exp_add, exp_le_exp]
  simp only [Totals.loss, Rat.cast_neg, Rat.cast_natCast]
  simp only [Nat.cast_add, Nat.cast_mul] at behind ⊢
  linarith
