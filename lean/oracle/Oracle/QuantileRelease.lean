/-
Copyright (c) 2027 The expmech project. All rights reserved.
Released under Apache 2.0 license as described in the file LICENSE.
Authors: The expmech project
-/
module

public import Oracle.Groups
public import Oracle.Points
public import Oracle.QuantilePlan

/-!
# The quantile job, from a table to the answer

Every choice that tunes the job is a public field, and its guarantee holds for all of them. What is
read from the draws afterwards, such as a quantile from noisy counts, costs nothing.

* `Oracle.QuantileRelease.run`: the job on a whole table.
* `Oracle.QuantileRelease.runGroups`: the job on each group, perhaps after pooled quantiles.
-/

@[expose] public section

namespace Oracle

open ExpMech

/-- The choice of a plan by a noisy count of the points. -/
structure Sizing where
  /-- The count's share. -/
  share : Rat
  /-- Each plan, after the least noisy count for it, if it has one. The first that fits is used.
  Where none fits, the answer is withheld. -/
  plans : List (Option Int × Plan)
  /-- If there are pooled bins, a group whose noisy count is below this is counted in them. -/
  large : Int := 0
  /-- The share of the counts in those bins, if they are ever used. -/
  bins : Option Rat := none

/-- How one table or group is answered. -/
inductive Strategy
  /-- By one plan. -/
  | fixed (plan : Plan)
  /-- By its noisy size. -/
  | sized (sizing : Sizing)

/-- All that is drawn for one table or group. -/
structure QuantileAnswer where
  /-- The noisy count, if there is one. -/
  count : Option Int
  /-- What is drawn for the levels. -/
  outcome : Outcome
  /-- The cells at the ends of each level's interval, if there are intervals. -/
  intervals : List (Nat × Nat) := []

/-- All that is drawn for the groups. -/
structure GroupAnswers where
  /-- The pooled quantiles, if there are any. -/
  pooled : Option Outcome
  /-- Each group's answer. -/
  groups : List QuantileAnswer

/-- The first cell of each bin but the lowest. A bin ends at each pooled quantile, and one that
occurs twice has a bin to itself. There are no bins if the ladders have crossed. -/
def Outcome.binEdges : Outcome → Option (List Nat)
  | .cells low high between =>
    let cuts := between ++ [high]
    let tied := cuts.filter (2 ≤ (low :: cuts).count ·)
    if high < low then none else some ((low :: cuts.map (· + 1) ++ tied).mergeSort.eraseDups)
  | _ => none

namespace Sizing

variable (sizing : Sizing) (job : QuantileJob)

/-- The draws that follow a noisy count. -/
def draw (rungs : List Nat) (edges : Option (List Nat)) (count : Int) (epsilon : Rat)
    (points : List Nat) : Draws Outcome :=
  match edges.filter fun _ => count < sizing.large, sizing.bins with
  | some edges, some share =>
    .bins <$> drawCounts (edges.length + 1) 1 (share * epsilon / countsMoved job.relation 1)
      (points.map fun x => [edges.countP (· ≤ x)])
  | _, _ => (sizing.plans.find? (·.1.all (· ≤ count))).elim (pure .withheld) fun entry =>
    entry.2.draw job rungs epsilon points

/-- The most that those draws cost. -/
def cost (currency : Currency) : Rat :=
  greatest (currency.price (1 / (2 * countsMoved job.relation 1)) (sizing.bins.getD 0) ::
    sizing.plans.map (·.2.cost job currency))

end Sizing

namespace Strategy

/-- Each step that draws has a positive share. -/
def Valid (levels : List Rat) : Strategy → Prop
  | fixed plan => plan.Valid levels
  | sized sizing => 0 < sizing.share ∧ (∀ share ∈ sizing.bins, 0 < share) ∧
    ∀ entry ∈ sizing.plans, entry.2.Valid levels

instance (levels : List Rat) (strategy : Strategy) : Decidable (strategy.Valid levels) := by
  cases strategy <;> unfold Valid <;> infer_instance

/-- The strategy's draws. `edges` are those of the pooled bins, if there are any. -/
def draw (job : QuantileJob) (rungs : List Nat) (edges : Option (List Nat)) (epsilon : Rat)
    (points : List Nat) : Strategy → Draws QuantileAnswer
  | fixed plan => (⟨none, ·, []⟩) <$> plan.draw job rungs epsilon points
  | sized sizing => drawGeometric (sizing.share * epsilon) points.length >>= fun count =>
    (⟨some count, ·, []⟩) <$> sizing.draw job rungs edges count epsilon points

/-- The most that those draws cost. -/
def cost (job : QuantileJob) (currency : Currency) : Strategy → Rat
  | fixed plan => plan.cost job currency
  | sized sizing => currency.price (1 / 2) sizing.share + sizing.cost job currency

end Strategy

/-! The draws within a group have the rates of `addRemove`. Each `replacedCost` is what those same
draws cost if a point is replaced. -/

/-- The share that a draw for the level `q` then spends. -/
def replacedShare (share q : Rat) : Rat := share / quantileSensitivity .addRemove q

/-- What a method with this share then costs. -/
def Method.replacedCost (levels : List Rat) (share : Rat) (currency : Currency) : Method → Rat
  | .joint => currency.price (1 / 8) share
  | .split =>
    (levels.map fun q => currency.price (1 / 8) (replacedShare (share / levels.length) q)).sum
  | .tree depth => currency.price (1 / (2 * countsMoved .replace depth)) (2 * share)
  | .flip => currency.price (1 / 2) (replacedShare share (levels.headD 0))
  | .orNone _ => currency.price (1 / 8) (replacedShare share (levels.headD 0))

/-- What a plan then costs. The walks cost no more. -/
def Plan.replacedCost (plan : Plan) (levels : List Rat) (currency : Currency) : Rat :=
  currency.price (1 / 2) (plan.low.getD 0) + (currency.price (1 / 2) (plan.high.getD 0) +
    if plan.between levels = [] then 0
    else plan.method.replacedCost (plan.between levels) plan.inner currency)

/-- The most that the draws after a noisy count then cost. -/
def Sizing.replacedCost (sizing : Sizing) (levels : List Rat) (currency : Currency) : Rat :=
  greatest (currency.price (1 / 4) (2 * sizing.bins.getD 0) ::
    sizing.plans.map (·.2.replacedCost levels currency))

/-- The most that a strategy then costs. The noisy count costs no more. -/
def Strategy.replacedCost (levels : List Rat) (currency : Currency) : Strategy → Rat
  | .fixed plan => plan.replacedCost levels currency
  | .sized sizing => currency.price (1 / 2) sizing.share + sizing.replacedCost levels currency

/-- The public choices of the quantile job. -/
structure QuantileRelease extends QuantileJob where
  /-- How the table, or each group, is answered. -/
  strategy : Strategy
  /-- The points that stand for a protected unit. -/
  rule : Rule
  /-- How many of them count, in each group. -/
  maxPoints : Nat := 1
  /-- The ladder's cells, in increasing order. -/
  rungs : List Nat := []
  /-- The share of each end of each level's interval, if there are intervals. -/
  endShare : Option Rat := none
  /-- For each level, by how many points the ends of its interval aim beyond it. -/
  margin : Rat → Rat := fun _ => 0

/-- Quantiles of all the groups together, at which the small groups' bins are cut. -/
structure Pooling where
  /-- Their levels. -/
  levels : List Rat
  /-- How they are drawn. -/
  plan : Plan

/-- The levels are in order, and from 0 to 1. -/
def AreLevels (levels : List Rat) : Prop := levels.Pairwise (· ≤ ·) ∧ ∀ q ∈ levels, 0 ≤ q ∧ q ≤ 1

instance (levels : List Rat) : Decidable (AreLevels levels) := inferInstanceAs (Decidable (_ ∧ _))

/-- The pooled levels and their plan make sense. -/
def Pooling.Valid (pooling : Pooling) : Prop :=
  AreLevels pooling.levels ∧ pooling.plan.Valid pooling.levels

instance (pooling : Pooling) : Decidable pooling.Valid := inferInstanceAs (Decidable (_ ∧ _))

namespace QuantileRelease

variable (job : QuantileRelease)

/-- The levels make sense, each step that draws has a positive share, and a person counts. -/
def Valid : Prop :=
  AreLevels job.levels ∧ job.strategy.Valid job.levels ∧ (∀ share ∈ job.endShare, 0 < share) ∧
    0 < job.maxPoints

instance : Decidable job.Valid := inferInstanceAs (Decidable (_ ∧ _))

/-- The cells of the points of a table. -/
def points : Table (Option Rat) → List Nat :=
  Oracle.points job.unit (ownPoints job.rule job.maxPoints) job.maxPoints job.cell

/-- The answer and then its intervals, where `epsilon` protects one point. -/
def draw (edges : Option (List Nat)) (epsilon : Rat) (points : List Nat) : Draws QuantileAnswer :=
  job.strategy.draw job.toQuantileJob job.rungs edges epsilon points >>= fun answer =>
    ({ answer with intervals := · }) <$> job.endShare.elim (pure []) fun share =>
      job.levels.mapM fun q =>
        drawEnds job.size q (job.margin q) (job.rateFor (share * epsilon) q) (points.map some)

/-- The job on a table. `edges` are those of the pooled bins, if there are any. -/
def run (epsilon : Rat) (table : Table (Option Rat)) (edges : Option (List Nat) := none) :
    Draws QuantileAnswer :=
  job.draw edges (epsilon / job.maxPoints) (job.points table)

/-- What the job costs. -/
def cost (currency : Currency) : Rat :=
  job.strategy.cost job.toQuantileJob currency +
    2 * job.levels.length * currency.price (1 / 8) (job.endShare.getD 0)

/-- The job within one group, to which a change of person is a removal or an addition. -/
def inGroup : QuantileRelease := { job with relation := .addRemove }

/-- One protected unit's points in all the public groups that it keeps. -/
def pooledPoints (keep : Option Nat → List (Nat × Option Rat) → List Nat) (groups : Nat)
    (p : Option Nat) (cells : List (Nat × Option Rat)) : List Rat :=
  ((List.range groups).filter (· ∈ keep p cells)).flatMap fun group =>
    ownPoints job.rule job.maxPoints p ((cells.filter (·.1 = group)).map (·.2))

/-- The pooled quantiles, if any, and then the job on each of the groups `0, …, groups - 1`. The
rule `keep` lists at most `maxGroups` groups for each protected unit. -/
def runGroups (pooling : Option Pooling) (keep : Option Nat → List (Nat × Option Rat) → List Nat)
    (maxGroups groups : Nat) (epsilon : Rat) (table : Table (Nat × Option Rat)) :
    Draws GroupAnswers := do
  let most := maxGroups * job.maxPoints
  let pooled ← pooling.elim (pure none) fun pooling =>
    some <$> pooling.plan.draw { job.toQuantileJob with levels := pooling.levels } job.rungs
      (epsilon / most) (Oracle.points job.unit (job.pooledPoints keep groups) most job.cell table)
  let each := epsilon / epsilonFactor maxGroups job.relation
  .mk pooled <$>
    grouped job.unit keep groups (job.inGroup.run each · (pooled.bind (·.binEdges))) table

/-- What the job within one group costs if a person is replaced there. -/
def replacedCost (currency : Currency) : Rat :=
  job.strategy.replacedCost job.levels currency +
    (job.levels.map fun q =>
      2 * currency.price (1 / 8) (replacedShare (job.endShare.getD 0) q)).sum

/-- What the groups' own draws cost. Under `replace` each group runs at ε/(2g), and their ρ is
g·max(2c₁, c₂), where one group costs c₁ if a person is added or removed and c₂ if replaced. -/
def ownCost (maxGroups : Nat) (currency : Currency) : Rat :=
  match currency, job.relation with
  | .epsilon, _ => job.inGroup.cost .epsilon
  | .rho, .addRemove => job.inGroup.cost .rho / maxGroups
  | .rho, .replace => max (2 * job.inGroup.cost .rho) (job.replacedCost .rho) / (4 * maxGroups)

/-- What the job costs with groups. -/
def groupsCost (pooling : Option Pooling) (maxGroups : Nat) (currency : Currency) : Rat :=
  (pooling.elim 0 fun pooling =>
    pooling.plan.cost { job.toQuantileJob with levels := pooling.levels } currency) +
  job.ownCost maxGroups currency

end QuantileRelease

end Oracle
