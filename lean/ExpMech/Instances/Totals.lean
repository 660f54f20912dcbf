/-
Copyright (c) 2027 The expmech project. All rights reserved.
Released under Apache 2.0 license as described in the file LICENSE.
Authors: The expmech project
-/
module

public import ExpMech.Jobs.Tables
public import Mathlib.Algebra.BigOperators.Group.List.Basic
public import Mathlib.Data.Rat.Defs
public import Oracle.Totals

/-!
# A mean of ages, for the witnesses
-/

@[expose] public section

open Oracle

namespace ExpMech.Instances.Totals

/-- A mean in each of 50 groups, at ε = 1. Its bounds are 0 and 50, 0 and 100, or none. -/
def ages : Oracle.Totals where
  relation := .replace
  maxGroups := 2
  listed := 50
  mean := true
  parts := 1000
  edges := #[0, 1, 50, 100]
  candidates := #[⟨some (0, 2), 0, 2, 100⟩, ⟨some (0, 3), 0, 3, 120⟩, ⟨none, 0, 1, 0⟩]
  search := 3 / 10
  allowed := 1
  points := 1
  currency := .epsilon
  budget := 7 / 10

theorem ages_valid : ages.Valid := by decide +kernel

/-- The mean of a person's own numbers. -/
def ownMean (_ : Option ℕ) (cells : List ℚ) : ℚ := cells.sum / cells.length

theorem ownMean_ignoresOrder : IgnoresOrder ownMean := fun _ _ _ h ↦ by
  rw [ownMean, ownMean, h.sum_eq, h.length_eq]

end ExpMech.Instances.Totals
