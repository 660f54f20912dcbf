/-
Copyright (c) 2027 The expmech project. All rights reserved.
Released under Apache 2.0 license as described in the file LICENSE.
Authors: The expmech project
-/
module

public import Oracle.Protocol.Noise

/-!
# Requests to draw sums, means and counts

Nothing here is proved. `docs/oracle.md` gives the format.
-/

@[expose] public section

namespace Oracle

open Lean

/-- A search for bounds. Its last candidate has none. -/
def readSearch (search : Json) : Except String Fast.Search := do
  let read (name : String) := field (Array Nat) search name
  let bounds := (← read "lows").zip (← read "highs")
  let (starts, stops, penalties) := (← read "starts", ← read "stops", ← read "penalties")
  unless [starts, stops, penalties].all (·.size = bounds.size + 1) do
    throw "search: each candidate, and none, needs a start, a stop and a penalty"
  return {
    candidates := penalties.mapIdx fun i penalty =>
      ⟨bounds[i]?, starts.getD i 0, stops.getD i 0, penalty⟩
    epsilon := ← field Rat search "epsilon"
    allowed := ← field Nat search "allowed"
    points := ← field Nat search "points" }

/-- The public numbers of a sum, a mean or a count. -/
def readTotals (request : Json) : Except String Fast.TotalsRequest := do
  let search := request.getObjValD "search"
  return {
    listed := ← field Nat request "listed"
    mean := ← field Bool request "mean"
    parts := ← field Nat request "parts"
    edges := ← field (Array Rat) request "edges"
    noiseShare := ← field Rat request "noise_share"
    search := ← if search.isNull then pure none else some <$> readSearch search }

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

/-- The answer, with the noisy totals of all the groups end to end. -/
def totalsJson (answer : Option ((Nat × Nat) × List (List Int))) : Json :=
  toJson (answer.map fun (bounds, noisy) => (bounds, noisy.flatten))

/-- A sum, a mean or a count, from the summaries (`Oracle.Fast.NoiseOrder.totals_kept`). -/
def totalsProgram (charge : Charge) (request : Json) : Except String (Draws Json) := do
  let groups ← readSteps request
  let program ← (← readNoiseOrder charge request).totals (← readTotals request) groups.length
  return totalsJson <$> program groups

/-- The plain job, on the `values` of each group. It is for tests. -/
def plainTotalsProgram (charge : Charge) (request : Json) : Except String (Draws Json) := do
  let groups ← field (List (List Rat)) request "values"
  let job ← (← readNoiseOrder charge request).totalsJob (← readTotals request) groups.length
  return totalsJson <$> job.run groups

/-- Each group's counts of rows, with noise (`Oracle.Fast.NoiseOrder.rowCounts_kept`). -/
def rowCountsProgram (charge : Charge) (request : Json) : Except String (Draws Json) := do
  let counts ← field (List (List Int)) request "counts"
  let program ← (← readNoiseOrder charge request).rowCounts (← field Nat request "max_rows")
    (← field Nat request "listed") counts.length
  return toJson <$> program counts

/-- The jobs that add noise to totals. -/
def totalsPrograms : Programs :=
  [("totals", totalsProgram), ("plain_totals", plainTotalsProgram),
    ("row_counts", rowCountsProgram)]

end Oracle
