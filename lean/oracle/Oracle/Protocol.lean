/-
Copyright (c) 2027 The expmech project. All rights reserved.
Released under Apache 2.0 license as described in the file LICENSE.
Authors: The expmech project
-/
module

public import Oracle.Flip
public import Oracle.Protocol.Above
public import Oracle.Protocol.Counts
public import Oracle.Protocol.Draw
public import Oracle.Protocol.Gate
public import Oracle.Protocol.Jobs
public import Oracle.Protocol.Ledger
public import Oracle.Protocol.Picks
public import Oracle.Protocol.QuantileRelease
public import Oracle.Sensitivity

/-!
# Requests and answers in JSON

Decodes a request, calls the function that the theorems are about, and encodes its result.
Nothing here is proved. `docs/oracle.md` gives the format.
-/

@[expose] public section

namespace Oracle

open Lean

/-- An outcome, or the request for more bytes. -/
def outcomeJson : Option Nat → Json
  | some i => .mkObj [("index", i)]
  | none => .mkObj [("more", true)]

/-- Neighbours, sensitivities and the law of `expMech` on every database of a score table. -/
def answerTable (request : Json) : Except String Json := do
  let k ← field Nat request "universe"
  let n ← field Nat request "rows"
  let table ← field (Array (Array Rat)) request "table"
  let epsilon ← field Rat request "epsilon"
  let bits ← readBits request
  let d := (table.getD 0 #[]).size
  unless n ≤ 8 ∧ k ^ n ≤ 256 ∧ table.size = k ^ n ∧ 0 < d ∧ table.all (·.size = d) do
    throw "table: one row of scores for each of at most 256 databases"
  let q (z : Fin n → Fin k) (r : Nat) :=
    (table.getD (Fin.foldl n (fun i j => i * k + z j) 0) #[]).getD r 0
  let all := databases k n
  return .mkObj [
    ("neighbors", toJson (all.map fun z => all.map (neighbors z))),
    ("GS", toJson ((List.range d).map fun r => globalSensitivity (q · r))),
    ("scoreSens", toJson (scoreSensitivity d q)),
    ("probabilities", toJson (all.map fun z => (tableProblem d q epsilon z).probabilities bits))]

/-- The answer to one request. -/
def answer (request : Json) : Except String Json := do
  match ← field String request "op" with
  | "law" =>
    let intervals := (← readProblem request).probabilities (← readBits request)
    return .mkObj [("probabilities", toJson intervals)]
  | "sample" => return outcomeJson ((← readProblem request).sample (← readBytes request).toList)
  | "flip" =>
    let P ← readProblem request
    unless 0 ≤ P.rate ∧ (request.getObjValD "base").isNull do
      throw "flip: needs a rate of at least 0, and no base"
    return outcomeJson (permuteAndFlip P.size P.score P.rate (← readBytes request))
  | "replay" => answerReplay request
  | "table" => answerTable request
  | "first_above" => answerFirstAbove request
  | "quantile_job" => answerQuantileJob request
  | "quantile_cost" => answerQuantileCost request
  | op =>
    let operations := jobOperations ++ countOperations ++ quantileOperations ++ ledgerOperations ++
      pickOperations ++ gateOperations
    match operations.lookup op with
    | some operation => operation request
    | none => throw s!"op: unknown operation {op}"

end Oracle
