/-
Copyright (c) 2027 The expmech project. All rights reserved.
Released under Apache 2.0 license as described in the file LICENSE.
Authors: The expmech project
-/
module

public import Oracle.Fast.Quantile.Order
public import Oracle.Protocol.Charge
public import Oracle.Protocol.QuantileRelease
public import Oracle.Protocol.Tallies

/-!
# Requests to draw quantiles from their summary

Nothing here is proved. `docs/oracle.md` gives the format.
-/

@[expose] public section

namespace Oracle

open Lean Fast.Quantile

/-- Add a mass to so many entries, a stride apart. -/
def addStrided (stride mass : Nat) : (count first : Nat) → Array Nat → Array Nat
  | 0, _, sums => sums
  | count + 1, i, sums =>
    addStrided stride mass count (i + stride) (sums.setIfInBounds i (sums.getD i 0 + mass))

/-- From entry `i` on, running totals in place of the entries. -/
def accumulate (sums : Array Nat) (i total : Nat) : Array Nat :=
  if h : i < sums.size then
    let total := total + sums[i]
    accumulate (sums.set i total) (i + 1) total
  else sums
termination_by sums.size - i

/-- The fields `size`, `masses` and `rungs`. The last two list evenly spaced runs of cells. -/
def readGrid (request : Json) : Except String Grid := do
  let size ← field Nat request "size"
  let mut sums := Array.replicate (size + 1) 0
  for run in ← field (List (List Nat)) request "masses" do
    let [first, stride, count, mass] := run | throw "masses: first, stride, count and mass"
    sums := addStrided stride mass count (first + 1) sums
  let mut rungs := #[]
  for run in ← field (List (List Nat)) request "rungs" do
    let [first, stride, count] := run | throw "rungs: first, stride and count"
    rungs := rungs ++ Array.range' first count stride
  return ⟨accumulate sums 0 0, rungs⟩

/-- The quantile job on one tally; given `max_groups`, on that of each group. -/
def drawQuantiles (charge : Charge) (request : Json) : Except String (Draws Json) := do
  let levels ← field (List Rat) request "levels"
  let margins ← readAlongside request "margins" (levels.map fun _ => (0 : Rat))
  let job : Job := {
    grid := ← readGrid request
    relation := ← readRelation request
    levels
    strategy := ← readStrategy request
    maxPoints := ← field Nat request "max_points"
    endShare := ← field _ request "end_share"
    margin := fun q => margins.getD (levels.idxOf q) 0 }
  let (share, tallies) := (← field Rat request "share", ← readTallies request)
  match ← field (Option Nat) request "max_groups", tallies with
  | none, [tally] => return toJson <$> (← job.order charge share) tally
  | none, _ => throw "tallies: just one, without max_groups"
  | some most, _ =>
    return toJson <$> (← job.orderGroups charge share (← readPooling request) most) tallies

/-- The job of quantiles. -/
def quantilePrograms : Programs := [("quantiles", drawQuantiles)]

end Oracle
