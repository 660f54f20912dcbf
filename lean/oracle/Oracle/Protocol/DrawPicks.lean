/-
Copyright (c) 2027 The expmech project. All rights reserved.
Released under Apache 2.0 license as described in the file LICENSE.
Authors: The expmech project
-/
module

public import Oracle.Fast.Picks
public import Oracle.GroupCosts
public import Oracle.Protocol.Charge
public import Oracle.Protocol.Jobs
public import Oracle.Protocol.Tallies

/-!
# Requests to draw the jobs that pick

Nothing here is proved. `docs/oracle.md` gives the format.
-/

@[expose] public section

namespace Oracle

open Lean ExpMech

/-- One group's relation and ε, for a job that makes some `rounds` of draws of this kind. If a unit
keeps `most` groups, they all cost `factors` times one group's ε and ρ, by default as in
`ExpMech.grouped_guarantee`. It refuses if that is more than the charge. -/
def readPickShare (charge : Charge) (request : Json) (kind : Kind) (rounds : Nat := 1)
    (factors : (most : Nat) → Relation → Rat × Rat :=
      fun most relation => (epsilonFactor most relation, rhoFactor most relation)) :
    Except String (Relation × Rat) := do
  let some epsilon := charge.epsilon.filter (0 ≤ ·) | throw "charge: needs an epsilon of at least 0"
  let rho (epsilon : Rat) := epsilon ^ 2 / (if kind matches .exponential then 8 else 2) / rounds
  let relation ← readRelation request
  match ← field (Option Nat) request "max_groups" with
  | none =>
    charge.covers epsilon (rho epsilon)
    return (relation, epsilon)
  | some 0 => throw "max_groups: at least 1"
  | some most =>
    let (inEpsilon, inRho) := factors most relation
    let each := epsilon / inEpsilon
    charge.covers (inEpsilon * each) (inRho * rho each)
    return (.addRemove, each)

/-- The field `candidates`: their number. -/
def readCandidates (request : Json) : Except String Nat := do
  let d ← field Nat request "candidates"
  if 0 < d then pure d else throw "candidates: at least 1"

/-- One of some totals, to each of which a unit adds at most `most`. -/
def readBestTotal (most : Rat) (charge : Charge) (request : Json) : Except String (Draws Json) := do
  let kind ← readKind request
  let (relation, epsilon) ← readPickShare charge request kind
  return toJson <$> Fast.bestTotal kind relation epsilon most (← readCandidates request)
    (← field (Option Nat) request "bar") (← readTallies request)

/-- The best option. The bounds of the ratings give the sensitivity. -/
def readBestOption (charge : Charge) (request : Json) : Except String (Draws Json) := do
  let span := ratingSpan (← field Rat request "unit") (← field Rat request "lo")
    (← field Rat request "hi")
  if 0 < span then readBestTotal span charge request else throw "hi: at least one unit above lo"

/-- The most common labels, by peeling. -/
def readPeeling (charge : Charge) (request : Json) : Except String (Draws Json) := do
  let (kind, d) := (← readKind request, ← readCandidates request)
  let k ← readPicks request d
  let (relation, epsilon) ← readPickShare charge request kind k
  return toJson <$> Fast.mostCommon kind relation epsilon d k (← field (Option Nat) request "bar")
    (← readTallies request)

/-- The most common labels, by the canonical mechanism. -/
def readCanonical (charge : Charge) (request : Json) : Except String (Draws Json) := do
  let d ← readCandidates request
  let (relation, epsilon) ← readPickShare charge request .exponential
  return toJson <$> Fast.canonical relation epsilon d (← readPicks request d)
    (← readTallies request)

/-- The auction's price. A replaced bidder costs a group no more than an added one. -/
def readAuction (charge : Charge) (request : Json) : Except String (Draws Json) := do
  let (kind, bins) := (← readKind request, ← field Nat request "bins")
  let prices ← field (Array Nat) request "prices"
  let places ← field (Array Nat) request "places"
  unless 0 < prices.size ∧ prices.all (0 < ·) do throw "prices: at least one, and all positive"
  unless places.size = prices.size ∧ places.all (· + 1 < bins) do
    throw "places: for each price, a bin before the last"
  let (groups, tallies) := (← field Nat request "groups", ← readTallies request)
  unless 0 < groups ∧ tallies.length ≤ groups do throw "groups: at least one for each tally"
  let (_, epsilon) ← readPickShare charge request kind 1 fun most relation =>
    (groupedCost relation most groups 1 1, groupedCost relation most groups 1 1)
  return toJson <$> Fast.auction kind epsilon prices places bins
    (← field (Option Nat) request "bar") tallies

/-- The jobs that pick, by name. -/
def pickPrograms : Programs :=
  [("mode", readBestTotal 1), ("best_option", readBestOption), ("peeling", readPeeling),
    ("canonical", readCanonical), ("auction_price", readAuction)]

end Oracle
