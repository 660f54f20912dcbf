/-
Copyright (c) 2027 The expmech project. All rights reserved.
Released under Apache 2.0 license as described in the file LICENSE.
Authors: The expmech project
-/
module

public import Mathlib.Algebra.BigOperators.Group.Finset.Basic
public import Mathlib.Algebra.Order.BigOperators.Group.List
public import Mathlib.Algebra.Order.Field.Rat
public import ExpMech.Jobs.Neighbors
public import Oracle.QuantileRelease

/-!
# The pooled points are those of the groups together

So the pooled quantiles need no summary of their own
(`Oracle.QuantileRelease.countP_pooledPoints`).
-/

@[expose] public section

open List ExpMech

namespace Oracle

variable {α : Type} {unit : PrivacyUnit} {keep : Option ℕ → List (ℕ × α) → List ℕ}

private theorem sum_map_filter (l : List α) (test : α → Prop) [DecidablePred test] (f : α → ℕ) :
    ((l.filter (test ·)).map f).sum = (l.map fun x ↦ if test x then f x else 0).sum := by
  simp [sum_map_ite]

/-- A sum over the units of a group's table is one over the units that keep that group. -/
theorem sum_summaries_groupTable {f : Option ℕ → List α → ℕ} (empty : ∀ p, f p [] = 0) (g : ℕ)
    (table : Table (ℕ × α)) : (summaries unit f (groupTable unit keep g table)).sum =
      (summaries unit (fun p cells ↦
        if g ∈ keep p cells then f p ((cells.filter (·.1 = g)).map (·.2)) else 0) table).sum := by
  cases unit
  · simp only [summaries, groupTable, groupRows]
    rw [map_map, sum_map_filter]
    refine congrArg _ (map_congr_left fun row _ ↦ ?_)
    by_cases own : row.2.1 = g <;> simp [own, empty, keptGroups]
  have rows (p : ℕ) : ((groupTable .person keep g table).filter (·.1 = some p)).map (·.2) =
      if g ∈ keep (some p) ((table.filter (·.1 = some p)).map (·.2))
      then (((table.filter (·.1 = some p)).map (·.2)).filter (·.1 = g)).map (·.2) else [] := by
    simp only [groupTable, groupRows, filter_map, filter_filter, map_map]
    split_ifs with kept
    · refine congrArg _ (filter_congr fun row _ ↦ ?_)
      by_cases own : row.1 = some p <;> simp [own, keptGroups, kept]
    · refine map_eq_nil_iff.2 (filter_eq_nil_iff.2 fun row _ ↦ ?_)
      by_cases own : row.1 = some p <;> simp [own, keptGroups, kept]
  simp only [summaries, ← sum_toFinset _ (nodup_distinct _)]
  refine (Finset.sum_subset (fun p mem ↦ ?_) fun p _ absent ↦ ?_).trans
    (Finset.sum_congr rfl fun p _ ↦ by rw [rows, apply_ite (f _), empty])
  · simp only [mem_toFinset, mem_distinct, groupTable, groupRows] at mem ⊢
    grind
  · simp only [mem_toFinset, mem_distinct] at absent
    rw [filter_eq_nil_iff.2 (by grind), map_nil, empty]

theorem countP_points (own : Option ℕ → List α → List ℚ) (K : ℕ) (cell : ℚ → ℕ) (table : Table α)
    (test : ℕ → Bool) : (points unit own K cell table).countP test =
      (summaries unit (fun p cells ↦ ((own p cells).take K).countP (test ∘ cell)) table).sum := by
  rw [points, (mergeSort_perm ..).countP_eq, countP_flatten]
  cases unit <;> simp only [summaries, map_map, Function.comp_def, countP_map]

theorem QuantileRelease.countP_pooledPoints (job : QuantileRelease)
    (empty : ∀ p, job.rule p [] = []) {keep : Option ℕ → List (ℕ × Option ℚ) → List ℕ} {g : ℕ}
    (few : ∀ p cells, (keep p cells).length ≤ g) (groups : ℕ) (table : Table (ℕ × Option ℚ))
    (test : ℕ → Bool) :
    (Oracle.points job.unit (job.pooledPoints keep groups) (g * job.maxPoints) job.cell
      table).countP test = ((range groups).map fun j ↦
        (job.points (groupTable job.unit keep j table)).countP test).sum := by
  have own (p cells) : (ownPoints job.rule job.maxPoints p cells).length ≤ job.maxPoints :=
    length_take_le ..
  have all (p cells) : (job.pooledPoints keep groups p cells).length ≤ g * job.maxPoints := by
    rw [pooledPoints, length_flatMap]
    refine (sum_le_card_nsmul _ job.maxPoints (forall_mem_map.2 fun _ _ ↦ own ..)).trans ?_
    rw [length_map]
    exact Nat.mul_le_mul_right _ (((nodup_range.filter _).subperm fun _ mem ↦
      of_decide_eq_true (mem_filter.1 mem).2).length_le.trans (few p cells))
  simp only [QuantileRelease.points, countP_points, take_of_length_le (own ..),
    take_of_length_le (all ..), sum_summaries_groupTable
      (f := fun p cells ↦ (ownPoints job.rule job.maxPoints p cells).countP (test ∘ job.cell))
      fun p ↦ by simp [ownPoints, empty]]
  have swap {ι : Type} (l : List ι) (f : ι → ℕ → ℕ) :
      (l.map fun i ↦ ((range groups).map (f i)).sum).sum =
        ((range groups).map fun j ↦ (l.map (f · j)).sum).sum := by
    induction l <;> simp [*, sum_map_add]
  simp only [pooledPoints, countP_flatMap, sum_map_filter]
  cases job.unit <;> exact swap ..

end Oracle
