/-
Copyright (c) 2027 The expmech project. All rights reserved.
Released under Apache 2.0 license as described in the file LICENSE.
Authors: The expmech project
-/
module

public import Oracle.Fast.Totals
public import Oracle.Protocol.Noise

/-!
# Requests to draw sums, means and counts

Nothing here is proved. `docs/oracle.md` gives the format.
-/

@[expose] public section

namespace Oracle

open Lean

/-- The candidates of a search. The last has no bounds. -/
def readSearch (search : Json) : Except String (Array Candidate) := do
  let read (name : String) := field (Array Nat) search name
  let bounds := (← read "lows").zip (← read "highs")
  let (starts, stops, penalties) := (← read "starts", ← read "stops", ← read "penalties")
  unless [starts, stops, penalties].all (·.size = bounds.size + 1) do
    throw "search: each candidate, and none, needs a start, a stop and a penalty"
  return penalties.mapIdx fun i penalty => ⟨bounds[i]?, starts.getD i 0, stops.getD i 0, penalty⟩

/-- The job, if it is valid and keeps to the charge (`ExpMech.totals_costs`). -/
def readTotals (charge : Charge) (request : Json) : Except String Totals := do
  let (currency, budget) ← charge.allowance
  let given : Totals := {
    relation := ← readRelation request
    maxGroups := ← field Nat request "max_groups"
    listed := ← field Nat request "listed"
    mean := ← field Bool request "mean"
    parts := ← field Nat request "parts"
    edges := ← field (Array Rat) request "edges"
    candidates := #[⟨some (0, 1), 0, 1, 0⟩]
    search := 0, allowed := 0, points := 1, currency
    budget := budget * (← field Rat request "noise_share") }
  let search := request.getObjValD "search"
  let job ← if search.isNull then pure given else
    pure { given with
      candidates := ← readSearch search
      search := ← field Rat search "epsilon"
      allowed := ← field Nat search "allowed"
      points := ← field Nat search "points" }
  unless job.Valid do throw "totals: the edges, the candidates or a rate is not valid"
  charge.coversIn fun c => if currency = .rho ∧ c = .epsilon then none else some (job.cost c)
  return job

/-- Each group's summary. A step's total is a whole number of units of `2 ^ (-shift)`. -/
def readSteps (request : Json) : Except String (List (List Fast.Step)) := do
  let indices ← field (Array Nat) request "steps"
  let counts ← field (Array Nat) request "counts"
  let totals ← field (Array Int) request "totals"
  let shifts ← field (Array Int) request "shifts"
  let sizes ← field (List Nat) request "sizes"
  unless [indices.size, counts.size, totals.size, shifts.size].all (· = sizes.sum) do
    throw "steps: each needs a count, a total and a shift"
  unless shifts.all (·.natAbs ≤ 2000) do throw "shifts: at most 2000 in size"
  let step (i : Nat) : Fast.Step :=
    let (total, shift) := (totals.getD i 0, shifts.getD i 0)
    ⟨indices.getD i 0, counts.getD i 0, mkRat (total <<< (-shift).toNat) (1 <<< shift.toNat)⟩
  let groups := (sizes.zip (sizes.scanl (· + ·) 0)).map fun (size, start) =>
    (List.range' start size).map step
  unless groups.all fun steps => (steps.zip steps.tail).all fun (a, b) => a.index < b.index do
    throw "steps: those of a group must increase"
  return groups

/-- Refuse more groups than the cost is for. -/
def checkListed (groups listed : Nat) : Except String Unit :=
  unless groups ≤ listed do throw "listed: there are more groups"

/-- The answer, with the noisy totals of all the groups end to end. -/
def totalsJson (answer : Option ((Nat × Nat) × List (List Int))) : Json :=
  toJson (answer.map fun (bounds, noisy) => (bounds, noisy.flatten))

/-- A sum, a mean or a count, from the summaries (`ExpMech.totals_sameLaw`). -/
def totalsProgram (charge : Charge) (request : Json) : Except String (Draws Json) := do
  let (job, groups) := (← readTotals charge request, ← readSteps request)
  checkListed groups.length job.listed
  return totalsJson <$> Fast.Totals.run job groups

/-- The plain job, on the `values` of each group. It is for tests. -/
def plainTotalsProgram (charge : Charge) (request : Json) : Except String (Draws Json) := do
  let (job, groups) := (← readTotals charge request, ← field (List (List Rat)) request "values")
  checkListed groups.length job.listed
  return totalsJson <$> job.run groups

/-- Each group's counts of rows, with noise (`ExpMech.rowCounts_costs`). -/
def rowCountsProgram (charge : Charge) (request : Json) : Except String (Draws Json) := do
  let (counts, listed) := (← field (List (List Int)) request "counts", ← field Nat request "listed")
  checkListed counts.length listed
  let (relation, maxRows) := (← readRelation request, ← field Nat request "max_rows")
  let maxGroups ← field Nat request "max_groups"
  return toJson <$> drawRowCounts (← charge.noise (rowsMoved · relation maxGroups listed maxRows))
    counts

/-- The jobs that add noise to totals. -/
def totalsPrograms : Programs :=
  [("totals", totalsProgram), ("plain_totals", plainTotalsProgram),
    ("row_counts", rowCountsProgram)]

end Oracle
