/-
Copyright (c) 2027 The expmech project. All rights reserved.
Released under Apache 2.0 license as described in the file LICENSE.
Authors: The expmech project
-/
module

public import Oracle.Fast.PickOrders
public import Oracle.Protocol.Charge
public import Oracle.Protocol.Jobs
public import Oracle.Protocol.Tallies

/-!
# Requests to draw the jobs that pick

Nothing here is proved, and it only decodes. `docs/oracle.md` gives the format.
-/

@[expose] public section

namespace Oracle

open Lean Fast

/-- Decode the order and the tallies, and run on them the program that `accept` gives. -/
def readPickJob {β : Type} [ToJson β] (charge : Charge) (request : Json)
    (accept : PickOrder → Except String (List Tally → Draws β)) : Except String (Draws Json) := do
  let tallies ← readTallies request
  let program ← accept {
    charge
    relation := ← readRelation request
    maxGroups := ← field (Option Nat) request "max_groups"
    groups := tallies.length }
  return toJson <$> program tallies

/-- The mode. -/
def readMode (charge : Charge) (request : Json) : Except String (Draws Json) := do
  let (kind, bar) := (← readKind request, ← field (Option Nat) request "bar")
  let d ← field Nat request "candidates"
  readPickJob charge request (·.mode kind d bar)

/-- The best option. -/
def readBestOption (charge : Charge) (request : Json) : Except String (Draws Json) := do
  let (kind, bar) := (← readKind request, ← field (Option Nat) request "bar")
  let (d, step) := (← field Nat request "candidates", ← field Rat request "unit")
  let (lo, hi) := (← field Rat request "lo", ← field Rat request "hi")
  readPickJob charge request (·.bestOption kind d step lo hi bar)

/-- The most common labels, by peeling. -/
def readPeeling (charge : Charge) (request : Json) : Except String (Draws Json) := do
  let (kind, bar) := (← readKind request, ← field (Option Nat) request "bar")
  let (d, k) := (← field Nat request "candidates", ← field Nat request "k")
  readPickJob charge request (·.peeling kind d k bar)

/-- The most common labels, by the canonical mechanism. -/
def readCanonical (charge : Charge) (request : Json) : Except String (Draws Json) := do
  let (d, k) := (← field Nat request "candidates", ← field Nat request "k")
  readPickJob charge request (·.canonical d k)

/-- The auction's price. -/
def readAuction (charge : Charge) (request : Json) : Except String (Draws Json) := do
  let (kind, bar) := (← readKind request, ← field (Option Nat) request "bar")
  let prices ← field (Array Nat) request "prices"
  let places ← field (Array Nat) request "places"
  let (bins, listed) := (← field Nat request "bins", ← field Nat request "groups")
  readPickJob charge request (·.auction kind prices places bins listed bar)

/-- The jobs that pick, by name. -/
def pickPrograms : Programs :=
  [("mode", readMode), ("best_option", readBestOption), ("peeling", readPeeling),
    ("canonical", readCanonical), ("auction_price", readAuction)]

end Oracle
