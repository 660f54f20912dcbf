/-
Copyright (c) 2027 The expmech project. All rights reserved.
Released under Apache 2.0 license as described in the file LICENSE.
Authors: The expmech project
-/
module

public import Oracle.GroupCosts
public import Oracle.Protocol.Fields
public import Oracle.Releases

/-!
# Requests about the jobs

Nothing here is proved. `docs/oracle.md` gives the format.
-/

@[expose] public section

namespace Oracle

open Lean ExpMech

/-- The field `mechanism`, which is the exponential mechanism unless given. -/
def readKind (request : Json) : Except String Kind := do
  match ← field (Option String) request "mechanism" with
  | none | some "exponential" => pure .exponential
  | some "permute-and-flip" => pure .permuteAndFlip
  | _ => throw "mechanism: exponential or permute-and-flip"

/-- The field `neighbors`, which is `replace` unless given. -/
def readRelation (request : Json) : Except String Relation := do
  match ← field (Option String) request "neighbors" with
  | none | some "replace" => pure .replace
  | some "add-remove" => pure .addRemove
  | _ => throw "neighbors: replace or add-remove"

/-- The unit is the person if the field `people` is given, and else the row. -/
def readUnit (request : Json) : PrivacyUnit :=
  if (request.getObjValD "people").isNull then .row else .person

/-- The fields `mechanism`, `people`, `neighbors` and `epsilon`. -/
def readSettings (request : Json) : Except String Settings := do
  let epsilon ← field Rat request "epsilon"
  if epsilon < 0 then throw "epsilon: at least 0"
  return ⟨← readKind request, readUnit request, ← readRelation request, epsilon⟩

/-- An optional field with one entry for each member of `default`, which stands in for it. -/
def readAlongside {α : Type} [FromJson α] (request : Json) (name : String) (default : List α) :
    Except String (List α) := do
  let entries := (← field (Option (List α)) request name).getD default
  if entries.length = default.length then pure entries
  else throw s!"{name}: {default.length} entries expected"

/-- The field `cells`, each with its id from the field `people` if there is one. -/
def readTable (α : Type) [FromJson α] (request : Json) : Except String (Table α) := do
  let cells ← field (List α) request "cells"
  return (← readAlongside request "people" (cells.map fun _ => none)).zip cells

/-- A table whose cells are rows of ratings. -/
def readRatings (request : Json) : Except String (Table (Nat → Option Rat)) :=
  return (← readTable (Array (Option Rat)) request).map fun (p, row) => (p, (row.getD · none))

/-- The field `queries`: each lists the rows that satisfy it. -/
def readQueries (request : Json) : Except String (List (Nat → Bool)) :=
  return (← field (List (List Nat)) request "queries").map List.contains

/-- The scores of a job. -/
def jobScores (request : Json) : String → Except String (List Rat)
  | "mode" => do
    let named := unitLabels (readUnit request) (← readTable _ request)
    return (List.range (← field Nat request "candidates")).map (modeScore named)
  | "quantile" => do
    let grid ← field (List Rat) request "grid"
    let values := unitValues (readUnit request) (← readTable _ request)
    return grid.map (quantileScore grid (← field Rat request "q") values)
  | "auction" => do
    let bids := unitValues (readUnit request) (← readTable _ request)
    let prices ← field (List Rat) request "prices"
    return (← readAlongside request "thresholds" prices).zipWith (revenue bids) prices
  | "ratings" => do
    let score := ratingScore (← field Rat request "unit") (← field Rat request "lo")
      (← field Rat request "hi") (unitRatings (readUnit request) (← readRatings request))
    return (List.range (← field Nat request "candidates")).map score
  | "net" => do
    let score := netScore (← readQueries request) (← field (List Nat) request "cells")
    return (← field (List (List Nat)) request "net").map score
  | op => throw s!"op: unknown operation {op}"

/-- The field `k`, from 1 to `d`. -/
def readPicks (request : Json) (d : Nat) : Except String Nat := do
  let k ← field Nat request "k"
  if 0 < k ∧ k ≤ d then pure k else throw "k: from 1 to the number of candidates"

/-- The top `k` of the given scores. -/
def answerTopK (request : Json) : Except String Json := do
  let P ← readProblem request
  unless 0 ≤ P.rate ∧ (request.getObjValD "base").isNull do
    throw "top_k: needs a rate of at least 0, and no base"
  answerDraws request
    (drawTopK (← readKind request) P.size P.score P.rate (← readPicks request P.size))

/-- The rule by which a unit keeps at most `most` groups. The field `kept` pairs a person's id with
their groups. Without it, a unit keeps its lowest. -/
def readKeep (α : Type) (request : Json) (most : Nat) :
    Except String (Option Nat → List (Nat × α) → List Nat) := do
  match ← field (Option (List (Nat × List Nat))) request "kept" with
  | none => return lowestGroups most
  | some kept => return fun p _ => ((p.bind (kept.lookup ·)).getD []).take most

/-- Run a job on a table. With the field `groups`, run it on each group under `addRemove`, at its
share of `ε`. The field `by` then gives each row's group. Under `replace`, one group costs
`replaced` times as much. -/
def answerJob {α β : Type} [ToJson β] (request : Json) (job : Settings → Table α → Draws β)
    (table : Table α) (replaced : Rat := 2) : Except String Json := do
  let s ← readSettings request
  let some groups ← field (Option Nat) request "groups" | answerDraws request (job s table)
  let most ← field Nat request "max_groups"
  if most = 0 then throw "max_groups: at least 1"
  let numbers ← readAlongside request "by" (table.map fun _ => 0)
  let each : Settings :=
    ⟨s.kind, s.unit, .addRemove, s.epsilon / groupedCost s.relation most groups 1 replaced⟩
  answerDraws request <| grouped s.unit (← readKeep α request most) groups (job each)
    (table.zipWith (fun row group => (row.1, group, row.2)) numbers)

/-- A job, from the table to the answer. The field `job` is the name of Python's function. -/
def answerRelease (request : Json) : Except String Json := do
  let s ← readSettings request
  match ← field String request "job" with
  | "mode" =>
    let d ← field Nat request "candidates"
    answerJob request (mode · d) (← readTable _ request)
  | "most_common" =>
    let d ← field Nat request "candidates"
    let k ← readPicks request d
    answerJob request (mostCommon · d k fun _ labels => labels) (← readTable _ request)
  | "quantile" =>
    let grid ← field (List Rat) request "grid"
    let base ← readAlongside request "base" (grid.map fun _ => (1 : Rat))
    if s.kind matches .permuteAndFlip ∧ base.any (· ≠ 1) then throw "base: not for permute-and-flip"
    let q ← field Rat request "q"
    answerJob request (quantile · grid (base.getD · 0) q) (← readTable _ request)
  | "auction_price" =>
    let prices ← field (List Rat) request "prices"
    let thresholds ← readAlongside request "thresholds" prices
    answerJob request (auction · prices (thresholds.getD · 0)) (← readTable _ request) 1
  | "best_option" =>
    let d ← field Nat request "candidates"
    let step ← field Rat request "unit"
    let (lo, hi) := (← field Rat request "lo", ← field Rat request "hi")
    answerJob request (bestOption · d step lo hi) (← readRatings request)
  | "net_mechanism" =>
    let rows ← field (List Nat) request "cells"
    answerDraws request (net s.kind s.epsilon (← readQueries request)
      (← field (List (List Nat)) request "net") rows.length rows)
  | job => throw s!"job: unknown job {job}"

/-- The operations on jobs, by name. -/
def jobOperations : Operations :=
  [("top_k", answerTopK), ("release", answerRelease)] ++
    ["mode", "quantile", "auction", "ratings", "net"].map fun job =>
      (job, fun request => return .mkObj [("scores", toJson (← jobScores request job))])

end Oracle
