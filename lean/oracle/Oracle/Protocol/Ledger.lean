/-
Copyright (c) 2027 The expmech project. All rights reserved.
Released under Apache 2.0 license as described in the file LICENSE.
Authors: The expmech project
-/
module

public import Oracle.GroupCosts
public import Oracle.Ledger
public import Oracle.Protocol.Jobs

/-!
# Requests about the ledger and about groups

Nothing here is proved. `docs/oracle.md` gives the format.
-/

@[expose] public section

namespace Oracle

open Lean

/-- A total: the field `rho` or else the field `epsilon`, and the field `delta`. -/
def readLedger (request : Json) : Except String Ledger := do
  let delta := (← field (Option Rat) request "delta").getD 0
  match ← field (Option Rat) request "rho" with
  | some rho => return .rho rho delta
  | none => return .epsilon (← field Rat request "epsilon") delta

/-- A cost, as the list of its ε, its δ and its ρ. Only under a total in ρ may it have no ε. -/
def toCost : Ledger → List (Option Rat) → Except String Cost
  | _, [some epsilon, some delta, rho] => pure ⟨epsilon, delta, rho⟩
  | .rho _ _, [none, some delta, rho] => pure ⟨0, delta, rho⟩
  | _, _ => throw "costs: each is [epsilon, delta, rho or null]"

/-- For each of the field `costs` in turn, what is then spent, or `null` if it is refused. -/
def answerLedger (request : Json) : Except String Json := do
  let ledger ← readLedger request
  let mut spent : Spent := ⟨0, 0⟩
  let mut replies : Array Json := #[]
  for cost in ← (← field (List (List (Option Rat))) request "costs").mapM (toCost ledger) do
    let after := ledger.charge spent cost
    spent := after.getD spent
    replies := replies.push (toJson (after.map fun sums => [sums.amount, sums.delta]))
  return .mkObj [("spent", .arr replies)]

/-- What all the groups cost, as multiples of what one does. -/
def answerGroupFactors (request : Json) : Except String Json := do
  let most ← field Nat request "max_groups"
  let relation ← readRelation request
  return .mkObj [("epsilon", epsilonFactor most relation), ("rho", rhoFactor most relation)]

/-- What all the groups cost, from what one does under each relation. -/
def answerGroupedCost (request : Json) : Except String Json := do
  let cost := groupedCost (← readRelation request) (← field Nat request "max_groups")
    (← field Nat request "groups") (← field Rat request "added") (← field Rat request "replaced")
  return .mkObj [("cost", toJson cost)]

/-- The operations on budgets, by name. -/
def ledgerOperations : Operations := [
  ("ledger", answerLedger),
  ("group_factors", answerGroupFactors),
  ("grouped_cost", answerGroupedCost)]

end Oracle
