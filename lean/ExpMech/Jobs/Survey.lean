/-
Copyright (c) 2027 The expmech project. All rights reserved.
Released under Apache 2.0 license as described in the file LICENSE.
Authors: The expmech project
-/
module

public import ExpMech.Counts.Guarantees
public import ExpMech.Quantiles.Groups

/-!
# The README's example

Three releases from one table of whole rows, in which each person has one row: the quartiles of age,
the median age of each of two parties, and the sizes of those parties. `ExpMech.survey_guarantee`
says that together they have the guarantee ε = 3.
-/

@[expose] public section

open Oracle

namespace ExpMech

/-- The public choices of the two releases of ages, such as their levels, grids and methods. -/
structure Survey where
  /-- Those of the quartiles. -/
  quartiles : QuantileRelease
  /-- Those of each party's median. -/
  median : QuantileRelease
  /-- The quantiles of both parties together, if any are drawn first. -/
  pooling : Option Pooling

/-- The choices make sense, protect a row that is replaced, and spend something. -/
def Survey.Valid (s : Survey) : Prop :=
  (∀ job ∈ [s.quartiles, s.median],
    job.Valid ∧ job.unit = .row ∧ job.relation = .replace ∧ ∀ c, 0 < job.mass c) ∧
  (∀ p ∈ s.pooling, p.Valid) ∧
  0 < s.quartiles.cost .epsilon ∧ 0 < s.median.groupsCost s.pooling 1 .epsilon

/-- The three releases, each at ε = 1. A row may hold anything; `age` and `party` read two of its
cells. The two listed parties are 0 and 1. -/
def Survey.run {Row : Type} (s : Survey) (age : Row → Option ℚ) (party : Row → ℕ)
    (table : Table Row) : Draws (QuantileAnswer × GroupAnswers × List ℤ) := do
  let quartiles ← s.quartiles.run (1 / s.quartiles.cost .epsilon) (table.column age)
  let medians ← s.median.runGroups s.pooling (lowestGroups 1) 1 2
    (1 / s.median.groupsCost s.pooling 1 .epsilon) (table.column fun row ↦ (party row, age row))
  (quartiles, medians, ·) <$>
    drawCounts 2 1 (1 / 2) (unitLabels .row (table.column fun row ↦ some (party row)))

/-- The README's example is 3-DP. Its three releases read different columns of one table, and the
guarantee is between tables in which a whole row is replaced, added or removed. -/
theorem survey_guarantee {Row : Type} {s : Survey} (valid : s.Valid) (age : Row → Option ℚ)
    (party : Row → ℕ) : ∃ ρ, Guarantees (TableAdj .row .replace) (s.run age party) 3 ρ := by
  obtain ⟨jobs, pooled, cost, cost'⟩ := valid
  obtain ⟨valid, unit, rel, pos⟩ := jobs s.quartiles (by simp)
  obtain ⟨valid', unit', rel', pos'⟩ := jobs s.median (by simp)
  have quartiles := (quantileRelease_guarantee valid pos (one_div_pos.2 cost)).column age
  have medians := (groupedQuantiles_guarantee valid' pos' (one_div_pos.2 cost') pooled
    (lowestGroups_ignoresOrder 1) one_pos (fun _ _ ↦ List.length_take_le _ _) 2).column
      fun row ↦ (party row, age row)
  have counts := (counts_guarantee (rate := 1 / 2) one_half_pos .row .replace 2 1
    fun _ labels ↦ labels).column fun row ↦ some (party row)
  rw [unit, rel] at quartiles
  rw [unit', rel'] at medians
  have all := quartiles.bind fun a ↦ medians.bind fun b ↦ counts.map (a, b, ·)
  refine ⟨_, all.mono ?_ le_rfl⟩
  rw [← Rat.cast_mul, ← Rat.cast_mul, mul_one_div_cancel cost.ne', mul_one_div_cancel cost'.ne']
  norm_num [countsMoved]

end ExpMech
