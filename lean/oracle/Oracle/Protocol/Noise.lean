/-
Copyright (c) 2027 The expmech project. All rights reserved.
Released under Apache 2.0 license as described in the file LICENSE.
Authors: The expmech project
-/
module

public import Oracle.Fast.NoiseOrders
public import Oracle.Protocol.Charge
public import Oracle.Protocol.Jobs

/-!
# Requests to draw noise, and noisy counts

Nothing here is proved. `docs/oracle.md` gives the format.
-/

@[expose] public section

namespace Oracle

open Lean

/-- The fields that every job with noise has. -/
def readNoiseOrder (charge : Charge) (request : Json) : Except String Fast.NoiseOrder :=
  return ⟨charge, ← readRelation request, ← field Nat request "max_groups"⟩

/-- Every listed count of every group, with noise
(`Oracle.Fast.NoiseOrder.listedCounts_kept`). -/
def listedCountsProgram (charge : Charge) (request : Json) : Except String (Draws Json) := do
  let counts ← field (List Int) request "counts"
  let program ← (← readNoiseOrder charge request).listedCounts (← field Nat request "max_items")
    (← field Nat request "listed") counts.length
  return toJson <$> program counts

/-- The positions of the counts that pass `bar` with their noise, and those noisy counts
(`Oracle.Fast.NoiseOrder.foundCounts_kept`). -/
def foundCountsProgram (charge : Charge) (request : Json) : Except String (Draws Json) := do
  let counts ← field (List Nat) request "counts"
  unless counts.all (0 < ·) do throw "counts: a label that no one names has no place"
  let program ← (← readNoiseOrder charge request).foundCounts (← field Nat request "max_items")
    (← field Nat request "bar")
  return toJson <$> program counts

/-- The jobs that add noise to counts. -/
def countPrograms : Programs :=
  [("listed_counts", listedCountsProgram), ("found_counts", foundCountsProgram)]

end Oracle
