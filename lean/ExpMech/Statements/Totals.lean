/-
Copyright (c) 2027 The expmech project. All rights reserved.
Released under Apache 2.0 license as described in the file LICENSE.
Authors: The expmech project
-/
module

public import ExpMech.Fast.Totals
public import ExpMech.Instances.Totals
public import ExpMech.Totals.Costs

/-!
# Sums, means and counts

A `Totals` holds the public numbers of one of these jobs. A cell of the table is a group's number
and a value; without groups, every row is in group 0.
-/

@[expose] public section

open MeasureTheory Real Oracle ExpMech.Instances.Totals

namespace ExpMech.Statements

variable {α : Type} {c : Currency} {keep : Option ℕ → List (ℕ × α) → List ℕ} {g groups listed : ℕ}
  {job : Oracle.Totals}

@[inherit_doc ExpMech.totals_costs]
theorem totals_costs (valid : job.Valid) (hc : job.currency = .rho → c = .rho) (unit : PrivacyUnit)
    (hk : IgnoresOrder keep) (few : ∀ p cells, (keep p cells).length ≤ job.maxGroups)
    {value : Option ℕ → List α → ℚ} (hv : IgnoresOrder value) (hg : groups ≤ job.listed) :
    Costs c (TableAdj unit job.relation) (fun z ↦ job.run (groupValues unit keep value groups z))
      (job.cost c) 0 :=
  ExpMech.totals_costs valid hc unit hk few hv hg

theorem totals_costs.witness : Costs .epsilon (TableAdj .person .replace)
    (fun z ↦ ages.run (groupValues .person (lowestGroups 2) ownMean 50 z)) (1 : ℚ) 0 :=
  (Statements.totals_costs ages_valid nofun .person (lowestGroups_ignoresOrder 2)
    (fun _ _ ↦ List.length_take_le _ _) ownMean_ignoresOrder le_rfl).mono
    (Rat.cast_le.2 (by decide +kernel)) le_rfl

@[inherit_doc ExpMech.totals_sameLaw]
theorem totals_sameLaw (valid : job.Valid) (groups : List (List ℚ)) :
    (Fast.Totals.run job (groups.map (Fast.stepsOf job.edges))).SameLaw (job.run groups) :=
  ExpMech.totals_sameLaw valid groups

theorem totals_sameLaw.witness :
    (Fast.Totals.run ages ([[30, 41, 77], []].map (Fast.stepsOf ages.edges))).SameLaw
      (ages.run [[30, 41, 77], []]) :=
  Statements.totals_sameLaw ages_valid _

@[inherit_doc ExpMech.bounds_accuracy]
theorem bounds_accuracy (valid : job.Valid) (several : 1 < job.candidates.size)
    (groups : List (List ℚ)) {b k : ℕ} (hb : b < job.candidates.size) {T : Finset ℕ}
    (worse : ∀ i ∈ T, (groups.map (job.outside (job.candidate b))).sum + k ≤
      (groups.map (job.outside (job.candidate i))).sum) :
    (job.pick groups).law T ≤ ENNReal.ofReal (exp (-(job.rate * job.points * k)) *
      ∑ i ∈ T, exp (job.rate * ((job.candidate b).penalty - (job.candidate i).penalty))) :=
  ExpMech.bounds_accuracy valid several groups hb worse

theorem bounds_accuracy.witness : (ages.pick [.replicate 101 70]).law ({0} : Finset ℕ) ≤
    ENNReal.ofReal (exp (-(ages.rate * ages.points * (100 : ℕ))) * ∑ i ∈ {0},
      exp (ages.rate * ((ages.candidate 1).penalty - (ages.candidate i).penalty))) :=
  Statements.bounds_accuracy ages_valid (by decide) _ (by decide) (by decide +kernel)

@[inherit_doc ExpMech.mean_error]
theorem mean_error {U V a b m : ℝ} (hU : 0 ≤ U) (hV : 0 ≤ V) (anyone : 0 < U + V) (pos : 0 < a + b)
    (ha : |a - U| ≤ m) (hb : |b - V| ≤ m) :
    |max 0 (min 1 (a / (a + b))) - U / (U + V)| ≤ min (m / (U + V)) (m / (a + b)) :=
  ExpMech.mean_error hU hV anyone pos ha hb

theorem mean_error.witness : |max 0 (min 1 (32 / (32 + 67))) - 30 / (30 + 70)| ≤
    min (3 / (30 + 70)) (3 / (32 + 67) : ℝ) := by
  apply Statements.mean_error <;> norm_num

@[inherit_doc ExpMech.rowCounts_costs]
theorem rowCounts_costs {noise : Noise} {price : ℚ} (pos : 0 < noise.rate)
    (hp : noise.price c = some price) (unit : PrivacyUnit) (rel : Relation) (d maxRows : ℕ)
    (hk : IgnoresOrder keep) (few : ∀ p cells, (keep p cells).length ≤ g)
    {labels : Option ℕ → List α → List ℕ} (hl : IgnoresOrder labels) (hg : groups ≤ listed) :
    Costs c (TableAdj unit rel) (fun z ↦
        drawRowCounts noise ((groupValues unit keep labels groups z).map (rowCounts d maxRows)))
      (price * rowsMoved c rel g listed maxRows : ℚ) 0 :=
  ExpMech.rowCounts_costs pos hp unit rel d maxRows hk few hl hg

theorem rowCounts_costs.witness : Costs .rho (TableAdj .person .replace)
    (fun z : Table (ℕ × ℕ) ↦ drawRowCounts ⟨.rho, 1 / 100⟩
      ((groupValues .person (lowestGroups 2) (fun _ cells ↦ cells.mergeSort (· ≤ ·)) 50 z).map
        (rowCounts 10 5))) (1 : ℚ) 0 :=
  (Statements.rowCounts_costs (noise := ⟨.rho, 1 / 100⟩) (c := .rho) (listed := 50) (by norm_num)
    rfl .person .replace 10 5 (lowestGroups_ignoresOrder 2) (fun _ _ ↦ List.length_take_le 2 _)
    (fun _ _ _ h ↦ List.mergeSort_eq_of_perm h) le_rfl).mono
    (Rat.cast_le.2 (by decide +kernel)) le_rfl

end ExpMech.Statements
