/-
Copyright (c) 2027 The expmech project. All rights reserved.
Released under Apache 2.0 license as described in the file LICENSE.
Authors: The expmech project
-/
module

public import Oracle.Charge
public import Oracle.Counts
public import Oracle.Fast.Totals

/-!
# From a charge to the program that adds noise

Each job checks a request's public parameters and derives its rates from the charge. It refuses, or
gives the program to run on the summary. All that it sees of that is a public length.
-/

@[expose] public section

namespace Oracle

open ExpMech

/-- Refuse, for this reason, unless the condition holds. -/
def demand (condition : Prop) [Decidable condition] (why : String) : Except String Unit :=
  if condition then pure () else throw why

/-- Refuse a bar unless one unit's `own` labels together pass it with probability at most `δ`. -/
def Noise.keeps (noise : Noise) (bar own : Nat) (δ : Rat) : Except String Unit :=
  demand (0 < own ∧ noise.rare bar (δ / own)) "bar: too low for delta"

namespace Charge

variable (charge : Charge)

/-- What is promised in a currency, if anything is. -/
def amount : Currency → Option Rat
  | .epsilon => charge.epsilon
  | .rho => charge.rho

/-- The currency that a release draws in, and its budget: its ε if it has one, and else its ρ. -/
def allowance : Except String (Currency × Rat) := do
  let currency : Currency := if charge.epsilon.isSome then .epsilon else .rho
  let budget := (charge.amount currency).getD 0
  demand (0 < budget) "charge: needs a positive epsilon or rho"
  return (currency, budget)

/-- Refuse a job unless, in each currency that is promised, it has a cost that is no more. No job
keeps to a negative δ. -/
def coversIn (cost : Currency → Option Rat) : Except String Unit :=
  demand (0 ≤ charge.delta ∧ ∀ c ∈ [Currency.epsilon, .rho], ∀ most ∈ charge.amount c,
    ∃ amount ∈ cost c, amount ≤ most) "charge: the job costs more"

/-- The noise that a whole charge buys. In each currency, the sizes of one unit's moves add up to at
most `moved`. -/
def noise (moved : Currency → Rat) : Except String Noise := do
  let allowance ← charge.allowance
  let noise := Noise.within allowance.1 allowance.2 (moved allowance.1)
  demand (0 < noise.rate) "noise: a unit must be able to move something"
  charge.coversIn fun c => (noise.price c).map (· * moved c)
  return noise

end Charge

namespace Fast

/-- What every request for noisy counts or totals says. -/
structure NoiseOrder where
  /-- What all the answers together may cost. -/
  charge : Charge
  /-- The neighbours of the whole table. -/
  relation : Relation
  /-- The most groups that a unit keeps. -/
  maxGroups : Nat

/-- The draw among bounds. Each field is that of `Oracle.Totals`. -/
structure Search where
  /-- The pairs of bounds that may be picked. -/
  candidates : Array Candidate
  /-- The ε of the draw. -/
  epsilon : Rat
  /-- In each group, so many values may lie beyond each end for nothing. -/
  allowed : Nat
  /-- What each further one adds to a candidate's loss. -/
  points : Nat

/-- What else a request for a sum, a mean or a count says. -/
structure TotalsRequest where
  /-- The most groups that are drawn. -/
  listed : Nat
  /-- Whether it is a mean. -/
  mean : Bool
  /-- A total counts in so many parts of its bounds. -/
  parts : Nat
  /-- Increasing numbers, among which are all the bounds. -/
  edges : Array Rat
  /-- The part of the charge that the noise gets. -/
  noiseShare : Rat
  /-- Without it, the first two edges are the bounds. -/
  search : Option Search

namespace NoiseOrder

variable (order : NoiseOrder)

/-- Noise on `size` counts, of `listed` public labels in all the groups. In each of its groups, a
unit adds to at most `maxItems`. -/
def listedCounts (maxItems listed size : Nat) : Except String (List Int → Draws (List Int)) := do
  demand (size ≤ listed) "counts: more than are listed"
  let noise ← order.charge.noise fun _ =>
    (min (countsMoved order.relation (order.maxGroups * maxItems)) listed : Nat)
  return noise.add

/-- Of the counts of the data's labels, the positions of those that pass `bar` with their noise, and
those noisy counts. -/
def foundCounts (maxItems bar : Nat) : Except String (List Nat → Draws (List (Nat × Int))) := do
  let own := order.maxGroups * maxItems
  let noise ← order.charge.noise fun _ => countsMoved order.relation own
  noise.keeps bar own order.charge.delta
  return fun counts => noise.survivors bar (counts.zipIdx.map (·.swap))

/-- Noise on the counts of rows of some `groups`, of those that are `listed`. In each of its groups,
a unit has at most `maxRows`. -/
def rowCounts (maxRows listed groups : Nat) :
    Except String (List (List Int) → Draws (List (List Int))) := do
  demand (groups ≤ listed) "listed: there are more groups"
  let noise ← order.charge.noise (rowsMoved · order.relation order.maxGroups listed maxRows)
  return drawRowCounts noise

/-- The plain job that is asked for in some `groups`, if it is valid and keeps to the charge. -/
def totalsJob (asked : TotalsRequest) (groups : Nat) : Except String Totals := do
  let allowance ← order.charge.allowance
  let search := asked.search.getD ⟨#[⟨some (0, 1), 0, 1, 0⟩], 0, 0, 1⟩
  let job : Totals := { order, asked, search with
    search := search.epsilon, currency := allowance.1, budget := allowance.2 * asked.noiseShare }
  demand job.Valid "totals: the edges, the candidates or a rate is not valid"
  order.charge.coversIn fun c =>
    if job.currency = .rho ∧ c = .epsilon then none else some (job.cost c)
  demand (groups ≤ job.listed) "listed: there are more groups"
  return job

/-- A sum, a mean or a count, from the summaries of some `groups`. -/
def totals (asked : TotalsRequest) (groups : Nat) :
    Except String (List (List Step) → Draws (Option ((Nat × Nat) × List (List Int)))) := do
  return Totals.run (← order.totalsJob asked groups)

end NoiseOrder

end Fast

end Oracle
