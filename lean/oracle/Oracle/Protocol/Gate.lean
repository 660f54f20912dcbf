/-
Copyright (c) 2027 The expmech project. All rights reserved.
Released under Apache 2.0 license as described in the file LICENSE.
Authors: The expmech project
-/
module

public import Oracle.Gate
public import Oracle.GroupCosts
public import Oracle.Protocol.Noise

/-!
# A request for a job behind a gate, from the table

Nothing here is proved. `docs/oracle.md` gives the format.
-/

@[expose] public section

namespace Oracle

open Lean

/-- Noisy counts of the listed labels, in each group that passes a gate. The gate has the part
`share` of the charge. -/
def answerGated (request : Json) : Except String Json := do
  let charge ← field Charge request "charge"
  let (currency, budget) ← charge.allowance
  let (unit, relation) := (readUnit request, ← readRelation request)
  let (most, listed) := (← field Nat request "max_groups", ← field (Option Nat) request "groups")
  let (share, d) := (← field Rat request "share", ← field Nat request "candidates")
  unless 0 < share ∧ share < 1 ∧ 0 < most ∧ 0 < d ∧ listed ≠ some 0 do
    throw "gated: needs a share between 0 and 1, a group, and a candidate"
  let noise := Noise.within currency (share * budget) (Gate.moved listed relation most)
  let gate : Gate := ⟨noise, ← field Nat request "bar", listed⟩
  if listed.isNone then noise.keeps gate.bar most charge.delta
  let (items, groups) := (if unit = .row then 1 else d, listed.getD (2 * most))
  let rest := Noise.within currency ((1 - share) * budget)
    (groupedCost relation most groups items (min (2 * items) d : Nat))
  let counts (table : Table (Option Nat)) :=
    rest.add ((List.range d).map fun label => (holders (unitLabels unit table) label : Int))
  let table ← readTable (Option Nat) request
  let numbers ← readAlongside request "by" (table.map fun _ => 0)
  answerDraws request <| gated unit (← readKeep _ request most) gate (·.map (·.1))
    (grouped unit (lowestGroups most) · counts)
    (table.zipWith (fun row group => (row.1, group, row.2)) numbers)

/-- The operation on gates, by name. -/
def gateOperations : Operations := [("gated", answerGated)]

end Oracle
