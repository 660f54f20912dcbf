/-
Copyright (c) 2027 The expmech project. All rights reserved.
Released under Apache 2.0 license as described in the file LICENSE.
Authors: The expmech project
-/
module

public import Oracle.Currency
public import Oracle.Ladder
public import Oracle.QuantileJob

/-!
# Quantiles by a plan

A `Plan` may find the first and the last level by a ladder, and draws the others between those two
by a `Method`. Each step gets a *share* of `ε`, and is private between lists of points that differ
in one point. The costs are multiples of `ε`, or of `ε ^ 2` for ρ.
-/

@[expose] public section

namespace Oracle

open ExpMech

/-- One draw of a cell near the target of `q`, or of the position `size`, which stands for none.
None misses as little as a cell outside the values can, and has `1 / β` times their base mass. -/
def orNoneProblem (size : Nat) (mass : Nat → Rat) (q β rate : Rat) (cells : List (Option Nat)) :
    Problem where
  size := size + 1
  score c := if c < size then -cellMiss cells q c else -(min q (1 - q) * cells.reduceOption.length)
  rate := rate
  base c := if c < size then mass c else total mass size / β

/-- The cost of a step that gets a `share` of ε, and whose ρ is `factor` times its own ε squared. -/
def Currency.price (factor share : Rat) : Currency → Rat
  | .epsilon => share
  | .rho => factor * share ^ 2

/-- What is drawn for some levels. -/
inductive Outcome
  /-- No number. -/
  | withheld
  /-- The ends of the grid or of the ladders, and a cell for each level between them. -/
  | cells (low high : Nat) (between : List Nat)
  /-- Those ends, and a tree of noisy counts over the cells from one to the other. -/
  | tree (low high : Nat) (counts : List Int)
  /-- A noisy count for each bin that the pooled quantiles cut. -/
  | bins (counts : List Int)

/-- A way to draw the levels that no ladder finds. -/
inductive Method
  /-- One draw for all the levels. -/
  | joint
  /-- One draw for each level. -/
  | split
  /-- A tree of noisy counts. -/
  | tree (depth : Nat)
  /-- Permute-and-flip, for one level. -/
  | flip
  /-- The exponential mechanism for one level, with none as a candidate. -/
  | orNone (β : Rat)

/-- The least branching from 2 on, at which a tree of this depth covers `size` cells. -/
def leastBranching (size depth : Nat) : Nat :=
  ((List.range' 2 size).find? (size ≤ · ^ depth)).getD 2

namespace Method

/-- The method's parameter makes sense. -/
def Valid : Method → Prop
  | tree depth => 0 < depth
  | orNone β => 0 < β
  | _ => True

instance (method : Method) : Decidable method.Valid := by
  cases method <;> unfold Valid <;> infer_instance

/-- The method's ρ over its ε squared, for `m` levels. -/
def rhoFactor (relation : Relation) (m : Nat) : Method → Rat
  | joint | orNone _ => 1 / 8
  | split => 1 / (8 * m)
  | tree depth => 1 / (2 * countsMoved relation depth)
  | flip => 1 / 2

/-- The job's levels, among the cells from `low` to `high`. A point outside those counts in the
nearest of them. -/
def draw (method : Method) (job : QuantileJob) (low high : Nat) (epsilon : Rat)
    (points : List Nat) : Draws Outcome :=
  let size := high - low + 1
  let mass c := job.mass (low + c)
  let cells := points.map fun x => some (min (x - low) (high - low))
  let answer (between : List Nat) := Outcome.cells low high (between.map (low + ·))
  let q := job.levels.headD 0
  match method with
  | joint => answer <$> drawJoint size mass job.levels epsilon cells
  | split =>
    answer <$> drawSplit size mass job.levels (job.rateFor (epsilon / job.levels.length)) cells
  | tree depth =>
    let branching := leastBranching size depth
    .tree low high <$> drawCounts (nodesBelow size branching depth) depth
      (epsilon / countsMoved job.relation depth)
      (cells.map (·.elim [] (treePath size branching depth)))
  | flip => (answer [·]) <$>
    Kind.permuteAndFlip.draw size (-cellMiss cells q ·) (job.rateFor epsilon q)
  | orNone β => (fun c => if c < size then answer [c] else .withheld) <$>
    (orNoneProblem size mass q β (job.rateFor epsilon q) cells).draw

end Method

/-- The public choice of how to draw the levels. -/
structure Plan where
  /-- How the levels between the ladders are drawn. -/
  method : Method
  /-- The method's share. -/
  inner : Rat := 1
  /-- The share of a walk down to the first level, if there is one. -/
  low : Option Rat := none
  /-- The share of a walk up to the last level, if there is one. -/
  high : Option Rat := none
  /-- By how many points the walks stop short. -/
  shift : Int := 0

namespace Plan

variable (plan : Plan) (job : QuantileJob)

/-- The levels that no ladder finds. -/
def between (levels : List Rat) : List Rat :=
  let rest := if plan.low.isSome then levels.tail else levels
  if plan.high.isSome then rest.dropLast else rest

/-- Each step that draws has a positive share. -/
def Valid (levels : List Rat) : Prop :=
  (∀ share ∈ plan.low, 0 < share) ∧ (∀ share ∈ plan.high, 0 < share) ∧
    (plan.between levels ≠ [] → 0 < plan.inner ∧ plan.method.Valid)

instance (levels : List Rat) : Decidable (plan.Valid levels) :=
  inferInstanceAs (Decidable (_ ∧ _))

/-- The plan's draws: down, up, and between. -/
def draw (rungs : List Nat) (epsilon : Rat) (points : List Nat) : Draws Outcome := do
  let low ← plan.low.elim (pure 0) fun share =>
    walkDown rungs (job.levels.headD 0) plan.shift (share * epsilon) points
  let high ← plan.high.elim (pure (job.size - 1)) fun share =>
    walkUp rungs (job.levels.getLastD 0) plan.shift (share * epsilon) points
  if plan.between job.levels = [] then pure (.cells low high [])
  else
    plan.method.draw { job with levels := plan.between job.levels } low high
      (plan.inner * epsilon) points

/-- What those draws cost. -/
def cost (currency : Currency) : Rat :=
  let between := plan.between job.levels
  currency.price (1 / 2) (plan.low.getD 0) + (currency.price (1 / 2) (plan.high.getD 0) +
    if between = [] then 0
    else currency.price (plan.method.rhoFactor job.relation between.length) plan.inner)

end Plan

end Oracle
