/-
Copyright (c) 2027 The expmech project. All rights reserved.
Released under Apache 2.0 license as described in the file LICENSE.
Authors: The expmech project
-/
module

public import ExpMech.Quantiles.Draws
public import ExpMech.Quantiles.Ladder
public import ExpMech.Quantiles.Spends
public import Oracle.QuantileRelease

/-!
# What a plan costs

Everything here is between lists of points that differ in one point.

* `Oracle.orNone_validBound`: the score of "none" moves no more than a cell's does.
* `Oracle.Method.draw_guarantee`: each method.
* `Oracle.Plan.draw_spends`: the two ladders, and then a method between them.
-/

@[expose] public section

open Finset ExpMech

namespace Oracle

variable {rel : Relation} {q β ε : ℚ} {size : ℕ} {mass : ℕ → ℚ} {job : QuantileJob}

theorem cellMiss_validBound (h₀ : 0 ≤ q) (h₁ : q ≤ 1) :
    ValidBound (RowAdj rel) size (fun z c ↦ -cellMiss z q c) (quantileSensitivity rel q) false := by
  refine ⟨quantileSensitivity_pos' rel q, fun z z' hz c _ ↦ ?_, nofun⟩
  rw [← Rat.cast_sub, ← Rat.cast_abs, Rat.cast_le, neg_sub_neg, abs_sub_comm]
  exact (hz.filterMap id).abs_rankMiss_sub_le h₀ h₁ c

theorem orNone_validBound (h₀ : 0 ≤ q) (h₁ : q ≤ 1) (η : ℚ) :
    ValidBound (RowAdj rel) (size + 1) (fun z ↦ (orNoneProblem size mass q β η z).score)
      (quantileSensitivity rel q) false := by
  have cells := cellMiss_validBound (rel := rel) (size := size + 1) h₀ h₁
  refine ⟨cells.pos, fun z z' hz c hc ↦ ?_, nofun⟩
  simp only [orNoneProblem]
  split_ifs
  · exact cells.sensitivity z z' hz c hc
  have count := abs_le.1 (hz.abs_countP_sub_le Option.isSome)
  have small : 0 ≤ min q (1 - q) ∧ min q (1 - q) ≤ quantileSensitivity rel q := by
    grind [quantileSensitivity]
  rw [← Rat.cast_sub, ← Rat.cast_abs, Rat.cast_le, List.reduceOption,
    List.length_filterMap_eq_countP, List.length_filterMap_eq_countP, abs_le]
  simp only [id]
  constructor <;> nlinarith [count.1, count.2, small.1, small.2]

theorem total_pos (hd : 0 < size) (pos : ∀ c < size, 0 < mass c) : 0 < total mass size :=
  (Rat.cast_pos (K := ℝ)).1 <| (cast_total mass size).symm ▸
    sum_pos (fun c hc ↦ Rat.cast_pos.2 (pos c (mem_range.1 hc))) (nonempty_range_iff.2 hd.ne')

theorem orNone_isBase (hd : 0 < size) (pos : ∀ c < size, 0 < mass c) (hβ : 0 < β) :
    IsBase (range (size + 1)) fun c ↦ (if c < size then mass c else total mass size / β : ℚ) :=
  isBase_of_pos size.succ_pos fun c _ ↦ by
    split_ifs with h
    exacts [pos c h, div_pos (total_pos hd pos) hβ]

theorem AreLevels.sublist {levels some : List ℚ} (h : AreLevels levels)
    (sub : some.Sublist levels) : AreLevels some :=
  ⟨h.1.sublist sub, fun q hq ↦ h.2 q (sub.subset hq)⟩

theorem AreLevels.headD {levels : List ℚ} (h : AreLevels levels) :
    0 ≤ levels.headD 0 ∧ levels.headD 0 ≤ 1 := by
  cases levels
  exacts [⟨le_rfl, zero_le_one⟩, h.2 _ List.mem_cons_self]

theorem AreLevels.getLastD {levels : List ℚ} (h : AreLevels levels) :
    0 ≤ levels.getLastD 0 ∧ levels.getLastD 0 ≤ 1 := by
  rcases List.mem_cons.1 (List.getLastD_mem_cons (l := levels) (a := 0)) with zero | mem
  exacts [zero.symm ▸ ⟨le_rfl, zero_le_one⟩, h.2 _ mem]

theorem AreLevels.headD_le {levels : List ℚ} (h : AreLevels levels) (mem : q ∈ levels) :
    levels.headD 0 ≤ q := by
  cases mem with
  | head => exact le_rfl
  | tail _ later => exact List.rel_of_pairwise_cons h.1 later

theorem AreLevels.le_getLastD {levels : List ℚ} (h : AreLevels levels) (mem : q ∈ levels) :
    q ≤ levels.getLastD 0 := by
  rw [List.getLastD_eq_getLast?, List.getLast?_eq_some_getLast (List.ne_nil_of_mem mem)]
  exact h.1.rel_getLast mem

theorem Method.rhoFactor_nonneg (method : Method) (rel : Relation) (m : ℕ) :
    0 ≤ method.rhoFactor rel m := by
  cases method <;> simp only [Method.rhoFactor] <;> positivity

theorem Method.draw_guarantee {method : Method} (valid : method.Valid) (hm : job.levels ≠ [])
    (levels : AreLevels job.levels) (pos : ∀ c, 0 < job.mass c) (hε : 0 < ε) (low high : ℕ) :
    Guarantees (RowAdj job.relation) (method.draw job low high ε) ε
      (method.rhoFactor job.relation job.levels.length * ε ^ 2) := by
  have clamped {next : List (Option ℕ) → Draws Outcome} {ρ ρ' : ℝ}
      (h : Guarantees (RowAdj job.relation) next ε ρ) (same : ρ = ρ') :
      Guarantees (RowAdj job.relation)
        (fun z : List ℕ ↦ next (z.map fun x ↦ some (min (x - low) (high - low)))) ε ρ' :=
    same ▸ h.comap _ fun _ _ hz ↦ hz.map _
  have hd := (high - low).succ_pos
  have positive (c) (_ : c < high - low + 1) := pos (low + c)
  obtain ⟨h₀, h₁⟩ := levels.headD
  cases method with
  | joint =>
    exact clamped ((drawJoint_guarantee hd levels.1 levels.2 positive hε.le).map _)
      (by simp [Method.rhoFactor, div_eq_inv_mul])
  | split =>
    exact clamped ((drawSplit_guarantee hd hm levels.2 positive hε.le).map _)
      (by simp [Method.rhoFactor, div_eq_inv_mul])
  | tree depth =>
    exact clamped (((drawCounts_guarantee_of_epsilon job.relation _ valid hε).comap
      (List.map _) fun _ _ hz ↦ RowAdj.map hz _).map _) (by simp [Method.rhoFactor, div_eq_inv_mul])
  | flip =>
    exact clamped (((cellMiss_validBound h₀ h₁).guarantees .permuteAndFlip hd hε.le).map _)
      (by simp [Method.rhoFactor, Kind.rho, div_eq_inv_mul])
  | orNone β =>
    exact clamped ((select_guarantee .exponential (orNone_isBase hd positive valid) hε.le
      (orNone_validBound (mass := fun c ↦ job.mass (low + c)) (β := β) h₀ h₁ 0)).map _)
      (by simp [Method.rhoFactor, Kind.rho, div_eq_inv_mul])

theorem Plan.between_sublist (plan : Plan) (levels : List ℚ) :
    (plan.between levels).Sublist levels := by
  simp only [Plan.between]
  split_ifs
  exacts [(List.dropLast_sublist _).trans (List.tail_sublist _), List.dropLast_sublist _,
    List.tail_sublist _, .refl _]

/-- A plan costs what its walks do, under either relation, and what its method does. -/
theorem Plan.draw_spends_of {plan : Plan} {cost : Currency → ℚ} (valid : plan.Valid job.levels)
    (levels : AreLevels job.levels) (hε : 0 < ε) (rungs : List ℕ)
    (method : plan.between job.levels ≠ [] → 0 < plan.inner → plan.method.Valid → ∀ low high,
      Spends (RowAdj rel) (plan.method.draw { job with levels := plan.between job.levels } low high
        (plan.inner * ε)) ε cost) :
    Spends (RowAdj rel) (plan.draw job rungs ε) ε fun currency ↦
      currency.price (1 / 2) (plan.low.getD 0) + (currency.price (1 / 2) (plan.high.getD 0) +
        if plan.between job.levels = [] then 0 else cost currency) := by
  have walk {behind q share} (nested : Nested behind) (h₀ : 0 ≤ q) (h₁ : q ≤ 1) (hs : 0 < share)
      (rungs) : Spends (RowAdj rel) (drawRung behind rungs q plan.shift (share * ε)) ε
        (·.price (1 / 2) share) :=
    (drawRung_guarantee nested h₀ h₁ (mul_pos hs hε) rungs _).spends hs.le (by norm_num)
      (by simp [div_eq_inv_mul])
  refine (Spends.optional _ fun share hs ↦ walk nested_ge (sub_nonneg.2 levels.headD.2)
    (sub_le_self _ levels.headD.1) (valid.1 share hs) _).bind fun low ↦
      (Spends.optional _ fun share hs ↦ walk nested_le levels.getLastD.1 levels.getLastD.2
        (valid.2.1 share hs) _).bind fun high ↦ ?_
  by_cases hm : plan.between job.levels = [] <;> simp only [hm, ↓reduceIte]
  · exact .pure _
  exact method hm (valid.2.2 hm).1 (valid.2.2 hm).2 low high

theorem Plan.draw_spends {plan : Plan} (valid : plan.Valid job.levels)
    (levels : AreLevels job.levels) (pos : ∀ c, 0 < job.mass c) (hε : 0 < ε) (rungs : List ℕ) :
    Spends (RowAdj job.relation) (plan.draw job rungs ε) ε (plan.cost job) :=
  Plan.draw_spends_of valid levels hε rungs fun hm inner method low high ↦
    (Method.draw_guarantee (job := { job with levels := plan.between job.levels }) method hm
      (levels.sublist (plan.between_sublist _)) pos (mul_pos inner hε) low high).spends inner.le
        (Method.rhoFactor_nonneg _ _ _) rfl

end Oracle
