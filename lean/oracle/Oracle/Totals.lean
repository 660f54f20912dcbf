/-
Copyright (c) 2027 The expmech project. All rights reserved.
Released under Apache 2.0 license as described in the file LICENSE.
Authors: The expmech project
-/
module

public import Oracle.GroupCosts
public import Oracle.Noise

/-!
# Sums, means and counts

Each unit has one value in each of its groups: its total, its mean, or its number of rows. One draw
of the exponential mechanism picks bounds among public pairs, or picks none. The values are clamped
to them, and each group's total is rounded down to a whole number and gets noise.

* `Oracle.Totals.run`: the job, on the values of each group.
* `Oracle.Totals.cost`: what it costs (`ExpMech.totals_costs`).
* `Oracle.drawRowCounts`: how many rows have each label.
-/

@[expose] public section

namespace Oracle

open ExpMech

/-- A pair of bounds that may be picked. Each number but the penalty is the position of an edge. -/
structure Candidate where
  /-- The lower and the upper bound. Without them, nothing is answered. -/
  bounds : Option (Nat × Nat)
  /-- A value below this edge counts as outside. -/
  start : Nat
  /-- So does a value that is at least this one. -/
  stop : Nat
  /-- Its loss with no one outside. -/
  penalty : Nat

/-- The public numbers of a sum, a mean or a count. -/
structure Totals where
  /-- How neighbouring tables differ. -/
  relation : Relation
  /-- The most groups that a unit keeps. -/
  maxGroups : Nat
  /-- The most groups that are drawn. -/
  listed : Nat
  /-- Whether it is a mean, which has two totals in each group. A count is a sum. -/
  mean : Bool
  /-- A total counts in so many parts: of the distance between the bounds for a mean, and else of
  the bound that is further from 0. -/
  parts : Nat
  /-- Increasing numbers, among which are all the bounds. -/
  edges : Array Rat
  /-- If the bounds are given, there is only one. -/
  candidates : Array Candidate
  /-- The ε of the draw among them. -/
  search : Rat
  /-- In each group, so many values may lie beyond each end for nothing. -/
  allowed : Nat
  /-- What each further one adds to a candidate's loss. -/
  points : Nat
  /-- The currency of the noise. -/
  currency : Currency
  /-- What the noise costs in it. -/
  budget : Rat

namespace Totals

variable (job : Totals)

/-- The edge at a position. -/
def edge (k : Nat) : Rat := job.edges.getD k 0

/-- The candidate at a position. -/
def candidate (i : Nat) : Candidate := job.candidates.getD i ⟨none, 0, 0, 0⟩

/-- How many of a group's values are outside a candidate, beyond those allowed at each end. -/
def outside (c : Candidate) (values : List Rat) : Nat :=
  (values.countP (· < job.edge c.start) - job.allowed) +
    (values.countP (job.edge c.stop ≤ ·) - job.allowed)

/-- A candidate's points for the values outside it in all the groups, and its penalty. -/
def loss (groups : List (List Rat)) (c : Candidate) : Nat :=
  job.points * (groups.map (job.outside c)).sum + c.penalty

/-- The factor on the losses, in the exponent. -/
def rate : Rat := job.search / (job.points * epsilonFactor job.maxGroups job.relation : Nat)

/-- The position of a candidate, drawn with the weight `exp (-rate * loss)`. -/
def pick (groups : List (List Rat)) : Draws Nat :=
  if job.candidates.size ≤ 1 then pure 0 else Problem.draw
    ⟨job.candidates.size, fun i => -(job.loss groups (job.candidate i) : Rat), job.rate, fun _ => 1⟩

/-- The total of the values, each moved to the nearer bound if it lies beyond them. -/
def clamped (bounds : Nat × Nat) (values : List Rat) : Rat :=
  (values.map fun x => max (job.edge bounds.1) (min (job.edge bounds.2) x)).sum

/-- For a sum, a number in parts of the bound that is further from 0. -/
def inParts (bounds : Nat × Nat) (x : Rat) : Rat :=
  job.parts * x / max (-job.edge bounds.1) (job.edge bounds.2)

/-- The whole totals of `count` values, whose clamped total is `total`. For a mean they are how far
the values lie above the lower bound, and how far below the upper. -/
def centres (bounds : Nat × Nat) (count : Nat) (total : Rat) : List Int :=
  if job.mean then
    let (low, high) := (job.edge bounds.1, job.edge bounds.2)
    let above := (job.parts * (total - count * low) / (high - low)).floor
    [above, job.parts * count - above]
  else [(job.inParts bounds total).floor]

/-- The most by which an added unit lowers a group's total, and the most by which it raises it. -/
def reach (bounds : Nat × Nat) : Nat × Nat :=
  if job.mean then (0, job.parts) else
    ((-job.inParts bounds (job.edge bounds.1)).ceil.toNat,
      (job.inParts bounds (job.edge bounds.2)).ceil.toNat)

/-- The size of what a unit moves in one group, if it is added, and if it is replaced. -/
def moves (c : Currency) (reach : Nat × Nat) : Nat × Nat :=
  if job.mean then (c.size reach.2, 2 * c.size reach.2)
  else (c.size (max reach.1 reach.2 : Nat), c.size (reach.1 + reach.2 : Nat))

/-- The size of what a unit moves in all the groups. -/
def moved (c : Currency) (reach : Nat × Nat) : Rat :=
  groupedCost job.relation job.maxGroups job.listed (job.moves c reach).1 (job.moves c reach).2

/-- The noise that the budget buys. -/
def noise (reach : Nat × Nat) : Noise :=
  .within job.currency job.budget (job.moved job.currency reach)

/-- The bounds at a position and each group's noisy totals, or nothing. `total` gives a group's
number of values, and their clamped total. -/
def finish {γ : Type} (total : Nat × Nat → γ → Nat × Rat) (groups : List γ) (i : Nat) :
    Draws (Option ((Nat × Nat) × List (List Int))) :=
  match (job.candidate i).bounds with
  | none => pure none
  | some bounds =>
    let noise := job.noise (job.reach bounds)
    (fun noisy => some (bounds, noisy)) <$> groups.mapM fun group =>
      let (count, total) := total bounds group
      noise.add (job.centres bounds count total)

/-- Pick the bounds, and then draw the noisy totals of every group's values. -/
def run (groups : List (List Rat)) : Draws (Option ((Nat × Nat) × List (List Int))) :=
  job.pick groups >>= job.finish (fun bounds values => (values.length, job.clamped bounds values))
    groups

/-- The distinct reaches of the candidates. -/
def reaches : List (Nat × Nat) :=
  (job.candidates.toList.filterMap (·.bounds.map job.reach)).eraseDups

/-- What the draw among the candidates costs. -/
def searchCost : Currency → Rat
  | .epsilon => job.search
  | .rho => job.search ^ 2 / 8

/-- What the job costs. In the noise's own currency, the noise costs its budget. In ρ, geometric
noise costs the most that it does for any candidate. -/
def cost (c : Currency) : Rat :=
  job.searchCost c + if c = job.currency then job.budget else
    greatest (job.reaches.map fun reach => (job.noise reach).rate ^ 2 / 2 * job.moved c reach)

/-- The edges increase, each candidate's positions are in order among them, and every rate is
positive. -/
def Valid : Prop :=
  (∀ k ∈ List.range (job.edges.size - 1), job.edge k < job.edge (k + 1)) ∧
    (∀ c ∈ job.candidates.toList, c.start ≤ c.stop ∧ c.stop < job.edges.size ∧
      ∀ bounds ∈ c.bounds, bounds.1 < bounds.2 ∧ bounds.2 < job.edges.size) ∧
    (∀ reach ∈ job.reaches, 0 < job.moved job.currency reach) ∧
    0 ≤ job.search ∧ 0 < job.budget ∧ 0 < job.points ∧ 0 < job.maxGroups

instance : Decidable job.Valid := inferInstanceAs (Decidable (_ ∧ _))

end Totals

/-- For each of the groups `0, …, groups - 1`, the value of each unit that keeps it. The rule
`value` sees a unit's id and its own cells in that group. -/
def groupValues {α β : Type} (unit : PrivacyUnit) (keep : Option Nat → List (Nat × α) → List Nat)
    (value : Option Nat → List α → β) (groups : Nat) (table : Table (Nat × α)) : List (List β) :=
  (List.range groups).map fun group => summaries unit value (groupTable unit keep group table)

/-- For each label below `d`, how often it is among the first `maxRows` of each unit's labels. -/
def rowCounts (d maxRows : Nat) (own : List (List Nat)) : List Int :=
  (List.range d).map fun label =>
    ((own.map fun labels => (labels.take maxRows).count label).sum : Nat)

/-- The size of what a unit moves in the counts of rows of all the groups. -/
def rowsMoved (c : Currency) (relation : Relation) (maxGroups listed maxRows : Nat) : Rat :=
  groupedCost relation maxGroups listed (c.size maxRows) (2 * c.size maxRows : Nat)

/-- Each group's counts of rows, with noise. -/
def drawRowCounts (noise : Noise) (counts : List (List Int)) : Draws (List (List Int)) :=
  counts.mapM noise.add

end Oracle
