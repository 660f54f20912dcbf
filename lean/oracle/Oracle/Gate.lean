/-
Copyright (c) 2027 The expmech project. All rights reserved.
Released under Apache 2.0 license as described in the file LICENSE.
Authors: The expmech project
-/
module

public import Oracle.Counts
public import Oracle.Noise
public import Oracle.Passed

/-!
# A job behind a gate

A gate adds noise to each group's number of units, and lets through the groups that are then above
a bar. They are public from then on, and a job runs on them.

* `Oracle.Gate.draw`: the gate, for a public list of groups or for those of the data.
* `Oracle.gated`: the gate, and then the job.
-/

@[expose] public section

namespace Oracle

open ExpMech

variable {α β : Type}

/-- The public choices of a gate. -/
structure Gate where
  /-- That of each group's size. -/
  noise : Noise
  /-- A group passes if its noisy size is above this. -/
  bar : Nat
  /-- The number of public groups; or `none`, for the groups that some unit keeps. -/
  listed : Option Nat

namespace Gate

/-- How many sizes can differ between neighbours, if a unit keeps at most `maxGroups` groups. -/
def moved (listed : Option Nat) (relation : Relation) (maxGroups : Nat) : Nat :=
  listed.elim (countsMoved relation maxGroups) (min (countsMoved relation maxGroups))

/-- The groups that may pass, in order. `kept` has each unit's groups. -/
def groups (gate : Gate) (kept : List (List Nat)) : List Nat :=
  gate.listed.elim (kept.flatten.eraseDups.mergeSort (· ≤ ·)) List.range

/-- The groups that pass, in order, and their noisy sizes. A size is the number of units that keep
the group. -/
def draw (gate : Gate) (kept : List (List Nat)) : Draws (List (Nat × Int)) :=
  gate.noise.survivors gate.bar ((gate.groups kept).map fun group => (group, holders kept group))

end Gate

/-- Draw the gate. From its answer alone, `choose` lists some groups in some order. If it lists
`n > 0` of them, run `job n` on their kept rows, with the groups numbered `0, …, n - 1`. -/
def gated (unit : PrivacyUnit) (keep : Option Nat → List (Nat × α) → List Nat) (gate : Gate)
    (choose : List (Nat × Int) → List Nat) (job : Nat → Table (Nat × α) → Draws β)
    (table : Table (Nat × α)) : Draws (List (Nat × Int) × Option β) :=
  gate.draw (summaries unit keep table) >>= fun passed =>
    if choose passed = [] then pure (passed, none)
    else (passed, some ·) <$>
      job (choose passed).length (renumbered (choose passed) (keptRows unit keep table))

end Oracle
