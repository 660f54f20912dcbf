/-
Copyright (c) 2027 The expmech project. All rights reserved.
Released under Apache 2.0 license as described in the file LICENSE.
Authors: The expmech project
-/
module

public import ExpMech.Instances.QuantileJob
public import ExpMech.Quantiles.Coverage
public import ExpMech.Quantiles.Groups
public import ExpMech.Quantiles.Misses

/-!
# The quantile job

A `QuantileRelease` holds every public choice of the job. Each protected unit counts as at most
`maxPoints` *points*, and a rank is one point. `edges` are those of the pooled bins, which only a
group has. A group's draws are `job.inGroup.run`, so the bounds on accuracy hold for each group too.
-/

@[expose] public section

open MeasureTheory Real Oracle ExpMech.Instances.Jobs

namespace ExpMech.Statements

open Instances.QuantileJob (adaptive median walking withInterval)

variable {job : QuantileRelease} {ε q least : ℚ}

@[inherit_doc ExpMech.quantileRelease_guarantee]
theorem quantileRelease_guarantee (valid : job.Valid) (pos : ∀ c, 0 < job.mass c) (hε : 0 < ε) :
    Guarantees (TableAdj job.unit job.relation) (job.run ε ·) (job.cost .epsilon * ε)
      (job.cost .rho * ε ^ 2) :=
  ExpMech.quantileRelease_guarantee valid pos hε

theorem quantileRelease_guarantee.witness :
    Guarantees (TableAdj .person .replace) (adaptive.run 1 ·) 1 (83 / 400) := by
  have cost : adaptive.cost .epsilon = 1 ∧ adaptive.cost .rho = 83 / 400 := by decide +kernel
  exact (Statements.quantileRelease_guarantee (job := adaptive) (by decide +kernel)
    (fun _ ↦ one_pos) one_pos).mono (by simp [cost]) (by simp [cost])

@[inherit_doc ExpMech.groupedQuantiles_guarantee]
theorem groupedQuantiles_guarantee (valid : job.Valid) (pos : ∀ c, 0 < job.mass c) (hε : 0 < ε)
    {pooling : Option Pooling} (pooled : ∀ p ∈ pooling, p.Valid)
    {keep : Option ℕ → List (ℕ × Option ℚ) → List ℕ} (hk : IgnoresOrder keep) {g : ℕ} (hg : 0 < g)
    (few : ∀ p cells, (keep p cells).length ≤ g) (groups : ℕ) :
    Guarantees (TableAdj job.unit job.relation) (job.runGroups pooling keep g groups ε)
      (job.groupsCost pooling g .epsilon * ε) (job.groupsCost pooling g .rho * ε ^ 2) :=
  ExpMech.groupedQuantiles_guarantee valid pos hε pooled hk hg few groups

theorem groupedQuantiles_guarantee.witness :
    Guarantees (TableAdj .person .replace)
      (adaptive.runGroups (some ⟨adaptive.levels, walking⟩) (fun p _ ↦ [0, p.getD 0 % 50]) 2 50 1)
      (19 / 10) (139 / 800) := by
  have cost : adaptive.groupsCost (some ⟨adaptive.levels, walking⟩) 2 .epsilon = 19 / 10 ∧
      adaptive.groupsCost (some ⟨adaptive.levels, walking⟩) 2 .rho = 139 / 800 := by decide +kernel
  exact (Statements.groupedQuantiles_guarantee (job := adaptive)
    (pooling := some ⟨adaptive.levels, walking⟩) (keep := fun p _ ↦ [0, p.getD 0 % 50])
    (by decide +kernel) (fun _ ↦ one_pos) one_pos (by decide +kernel) (fun _ _ _ _ ↦ rfl) two_pos
    (fun _ _ ↦ le_rfl) 50).mono (by simp [cost]) (by simp [cost])

@[inherit_doc ExpMech.quantile_outside_le]
theorem quantile_outside_le {β : ℚ} (h : job.Single q (.orNone β)) (hε : 0 < ε)
    (table : Table (Option ℚ)) (edges : Option (List ℕ)) :
    (job.run ε table edges).law {answer | ∃ c ∈ answer.outcome.between,
      (∀ x ∈ job.points table, c < x) ∨ ∀ x ∈ job.points table, x < c} ≤ ENNReal.ofReal β :=
  ExpMech.quantile_outside_le h hε table edges

theorem quantile_outside_le.witness :
    (median.run 1 []).law {answer | ∃ c, c ∈ answer.outcome.between} ≤
      ENNReal.ofReal (1 / 1000 : ℚ) := by
  have empty : median.points [] = [] := List.mergeSort_nil
  simpa only [empty, List.not_mem_nil, false_imp_iff, implies_true, or_self, and_true] using
    Statements.quantile_outside_le (job := median) ⟨by decide +kernel, fun _ ↦ one_pos, rfl, rfl⟩
      one_pos [] none

@[inherit_doc ExpMech.quantile_withheld_le]
theorem quantile_withheld_le {β : ℚ} (h : job.Single q (.orNone β)) (hε : 0 < ε) (pos : 0 < least)
    (heavy : ∀ c < job.size, least ≤ job.mass c) (table : Table (Option ℚ))
    (edges : Option (List ℕ)) :
    (job.run ε table edges).law {answer | answer.outcome = .withheld} ≤
      ENNReal.ofReal (total job.mass job.size / β / least *
        exp (-job.rateFor (ε / job.maxPoints) q *
          (min q (1 - q) * (job.points table).length : ℚ))) :=
  ExpMech.quantile_withheld_le h hε pos heavy table edges

theorem quantile_withheld_le.witness :
    (median.run 20 (before (some 0) (some 2))).law {answer | answer.outcome = .withheld} ≤
      ENNReal.ofReal (total median.mass median.size / (1 / 1000 : ℚ) / (1 : ℚ) *
        exp (-median.rateFor (20 / median.maxPoints) (1 / 2) *
          (min (1 / 2) (1 - 1 / 2) * (median.points (before (some 0) (some 2))).length : ℚ))) :=
  Statements.quantile_withheld_le (job := median) ⟨by decide +kernel, fun _ ↦ one_pos, rfl, rfl⟩
    (by norm_num) one_pos (fun _ _ ↦ le_rfl) _ none

@[inherit_doc ExpMech.quantile_law_given_answer]
theorem quantile_law_given_answer {β : ℚ} (h : job.Single q (.orNone β)) (hε : 0 < ε)
    (table : Table (Option ℚ)) (edges : Option (List ℕ)) (S : Set Outcome) :
    (job.run ε table edges).law {answer | answer.outcome ≠ .withheld ∧ answer.outcome ∈ S} =
      (job.run ε table edges).law {answer | answer.outcome ≠ .withheld} *
        (QuantileRelease.run { job with strategy := .fixed { method := .split } } ε table edges).law
          {answer | answer.outcome ∈ S} :=
  ExpMech.quantile_law_given_answer h hε table edges S

theorem quantile_law_given_answer.witness :
    (median.run 1 (before (some 0) (some 2))).law
        {answer | answer.outcome ≠ .withheld ∧ answer.outcome = .cells 0 2 [1]} =
      (median.run 1 (before (some 0) (some 2))).law {answer | answer.outcome ≠ .withheld} *
        (QuantileRelease.run { median with strategy := .fixed { method := .split } } 1
          (before (some 0) (some 2))).law {answer | answer.outcome = .cells 0 2 [1]} :=
  Statements.quantile_law_given_answer (job := median)
    ⟨by decide +kernel, fun _ ↦ one_pos, rfl, rfl⟩ one_pos _ none {.cells 0 2 [1]}

@[inherit_doc ExpMech.walk_accuracy]
theorem walk_accuracy {behind : ℕ → ℕ → Bool} {rungs : List ℕ} (hr : rungs ≠ [])
    (refl : ∀ rung, behind rung rung) (sorted : rungs.Pairwise (behind · ·)) (hε : 0 < ε)
    (share : ℚ) (shift : ℤ) (points : List ℕ) (short over : ℝ) :
    (drawRung behind rungs share shift ε points).law
        {stop | ¬RungNear behind rungs share shift points short over stop} ≤
      ENNReal.ofReal (exp (-(ε / 2 : ℚ) * over) + rungs.length * exp (-(ε / 2 : ℚ) * short)) :=
  ExpMech.walk_accuracy hr refl sorted hε share shift points short over

theorem walk_accuracy.witness :
    (walkUp [0, 500, 900, 999] (9 / 10) 0 1 (.range 1000)).law
        {stop | ¬RungNear (· ≤ ·) [0, 500, 900, 999] (9 / 10) 0 (.range 1000) 20 10 stop} ≤
      ENNReal.ofReal (exp (-(1 / 2 : ℚ) * 10) + (4 : ℕ) * exp (-(1 / 2 : ℚ) * 20)) :=
  Statements.walk_accuracy (behind := (· ≤ ·)) (rungs := [0, 500, 900, 999]) (List.cons_ne_nil _ _)
    (by simp) (by decide) one_pos _ _ _ _ _

@[inherit_doc ExpMech.quantileRelease_accuracy]
theorem quantileRelease_accuracy {t β : ℝ} (valid : job.Valid)
    (ladder : IsLadder job.size job.rungs) (pos : 0 < least)
    (heavy : ∀ c < job.size, least ≤ job.mass c) (hε : 0 < ε) (ht : 0 < t)
    (small : ∀ count, ∀ plan ∈ job.strategy.planFor count, plan.risk job.toQuantileJob job.rungs
      (total job.mass job.size / least) (ε / job.maxPoints) t ≤ β)
    (table : Table (Option ℚ)) (edges : Option (List ℕ)) :
    (job.run ε table edges).law {answer | ∃ plan ∈ job.strategy.planFor answer.count,
      ¬plan.Within job.levels job.rungs (job.points table) t answer.outcome} ≤ ENNReal.ofReal β :=
  ExpMech.quantileRelease_accuracy valid ladder pos heavy hε ht small table edges

theorem quantileRelease_accuracy.witness :
    let job := { adaptive with strategy := .fixed walking }
    (job.run 1 (before (some 0) (some 2))).law {answer | ∃ plan ∈ some walking,
        ¬plan.Within job.levels job.rungs (job.points (before (some 0) (some 2))) 400
          answer.outcome} ≤
      ENNReal.ofReal (walking.risk job.toQuantileJob job.rungs (total job.mass job.size / (1 : ℚ))
        (1 / job.maxPoints) 400) :=
  Statements.quantileRelease_accuracy (job := { adaptive with strategy := .fixed walking })
    (by decide +kernel) ⟨by decide, by decide, by decide, by decide⟩ one_pos (fun _ _ ↦ le_rfl)
    one_pos (by norm_num) (by rintro _ _ ⟨⟩; exact le_rfl) _ none

@[inherit_doc ExpMech.quantileRelease_coverage]
theorem quantileRelease_coverage {β : ℝ} {share : ℚ} {i : ℕ} (used : job.endShare = some share)
    (level : job.levels[i]? = some q) (pos : 0 < share * (ε / job.maxPoints)) (hβ : 0 < β)
    (wide : log (2 * job.size / β) ≤
      (job.margin q : ℝ) * job.rateFor (share * (ε / job.maxPoints)) q)
    (table : Table (Option ℚ)) (edges : Option (List ℕ)) :
    (job.run ε table edges).law {answer | ∃ ends ∈ answer.intervals[i]?,
      ¬∀ c < job.size, rankMiss (job.points table) q c ≤ 0 → ends.1 ≤ c ∧ c ≤ ends.2} ≤
        ENNReal.ofReal β :=
  ExpMech.quantileRelease_coverage used level pos hβ wide table edges

theorem quantileRelease_coverage.witness :
    (withInterval.run 1 (before (some 0) (some 2))).law {answer | ∃ ends ∈ answer.intervals[0]?,
      ¬∀ c < 3, rankMiss (withInterval.points (before (some 0) (some 2))) (1 / 2) c ≤ 0 →
        ends.1 ≤ c ∧ c ≤ ends.2} ≤ ENNReal.ofReal (1 / 10) := by
  have numbers : withInterval.size = 3 ∧ withInterval.margin (1 / 2) = 480 ∧
      withInterval.rateFor (1 * (1 / withInterval.maxPoints)) (1 / 2) = 1 / 8 := by decide +kernel
  refine Statements.quantileRelease_coverage (job := withInterval) (q := 1 / 2) (share := 1) rfl rfl
    (by decide +kernel) (by norm_num) ((log_le_self (by positivity)).trans ?_) _ none
  rw [numbers.1, numbers.2.1, numbers.2.2]
  norm_num

end ExpMech.Statements
