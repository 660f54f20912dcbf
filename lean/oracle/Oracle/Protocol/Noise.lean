/-
Copyright (c) 2027 The expmech project. All rights reserved.
Released under Apache 2.0 license as described in the file LICENSE.
Authors: The expmech project
-/
module

public import Oracle.Counts
public import Oracle.Noise
public import Oracle.Protocol.Charge
public import Oracle.Protocol.Jobs

/-!
# Requests to draw noise, and noisy counts

Nothing here is proved. `docs/oracle.md` gives the format.
-/

@[expose] public section

namespace Oracle

open Lean

/-- The currency that a release draws in, and its budget: its ε if it has one, and else its ρ. -/
def Charge.allowance (charge : Charge) : Except String (Currency × Rat) := do
  let currency : Currency := if charge.epsilon.isSome then .epsilon else .rho
  let budget := (charge.epsilon <|> charge.rho).getD 0
  if 0 < budget then return (currency, budget) else throw "charge: needs a positive epsilon or rho"

/-- Refuse a job unless, in each currency that is promised, it has a cost that is no more. -/
def Charge.coversIn (charge : Charge) (cost : Currency → Option Rat) : Except String Unit :=
  unless charge.epsilon.all (fun most => (cost .epsilon).any (· ≤ most)) ∧
      charge.rho.all fun most => (cost .rho).any (· ≤ most) do
    throw "charge: the job costs more"

/-- The noise that a whole charge buys. In each currency, the sizes of one unit's moves add up to at
most `moved`. -/
def Charge.noise (charge : Charge) (moved : Currency → Rat) : Except String Noise := do
  let (currency, budget) ← charge.allowance
  let noise := Noise.within currency budget (moved currency)
  unless 0 < noise.rate do throw "noise: a unit must be able to move something"
  charge.coversIn fun currency => (noise.price currency).map (· * moved currency)
  return noise

/-- Refuse a bar unless one unit's `own` labels together pass it with probability at most `δ`. -/
def Noise.keeps (noise : Noise) (bar own : Nat) (δ : Rat) : Except String Unit :=
  unless 0 < own ∧ noise.rare bar (δ / own) do throw "bar: too low for delta"

/-- The most counts to which one unit adds, in all the groups. -/
def readOwn (request : Json) : Except String Nat :=
  return (← field Nat request "max_groups") * (← field Nat request "max_items")

/-- Every listed count of every group, with noise (`ExpMech.listedCounts_costs`). -/
def listedCountsProgram (charge : Charge) (request : Json) : Except String (Draws Json) := do
  let counts ← field (List Int) request "counts"
  let moved := min (countsMoved (← readRelation request) (← readOwn request))
    (← field Nat request "listed")
  unless counts.length ≤ (← field Nat request "listed") do throw "counts: more than are listed"
  return toJson <$> (← charge.noise fun _ => moved).add counts

/-- The positions of the counts that pass `bar` with their noise, and those noisy counts
(`ExpMech.foundCounts_costs`). -/
def foundCountsProgram (charge : Charge) (request : Json) : Except String (Draws Json) := do
  let counts ← field (List Nat) request "counts"
  unless counts.all (0 < ·) do throw "counts: a label that no one names has no place"
  let (own, bar) := (← readOwn request, ← field Nat request "bar")
  let moved := countsMoved (← readRelation request) own
  let noise ← charge.noise fun _ => moved
  noise.keeps bar own charge.delta
  return toJson <$> noise.survivors bar (counts.zipIdx.map (·.swap))

/-- The jobs that add noise to counts. -/
def countPrograms : Programs :=
  [("listed_counts", listedCountsProgram), ("found_counts", foundCountsProgram)]

end Oracle
