/-
Copyright (c) 2027 The expmech project. All rights reserved.
Released under Apache 2.0 license as described in the file LICENSE.
Authors: The expmech project
-/
module

public import Oracle.Groups

/-!
# The table of the groups that have passed a gate

A unit chooses its groups among all of its own, before any has passed. The groups that pass are
public from then on, and are numbered by their places in the list of them.
-/

@[expose] public section

namespace Oracle

open ExpMech

variable {α : Type}

/-- The rows that lie in a group which their unit keeps. -/
def keptRows (unit : PrivacyUnit) (keep : Option Nat → List (Nat × α) → List Nat)
    (table : Table (Nat × α)) : Table (Nat × α) :=
  table.filter fun row => row.2.1 ∈ keptGroups unit keep table row

/-- The rows of the groups that have passed. Each group's number becomes its place in that list. -/
def renumbered (passed : List Nat) (table : Table (Nat × α)) : Table (Nat × α) :=
  (table.filter (·.2.1 ∈ passed)).map fun row => (row.1, passed.idxOf row.2.1, row.2.2)

end Oracle
