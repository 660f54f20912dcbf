/-
Copyright (c) 2027 The expmech project. All rights reserved.
Released under Apache 2.0 license as described in the file LICENSE.
Authors: The expmech project
-/
module

public import Oracle.Fast.Quantile.Joint
public import Oracle.Fast.Quantile.Near
public import Oracle.Fast.Quantile.Ranks
public import Oracle.Fast.Select
public import Oracle.QuantileRelease

/-!
# The quantile job, quickly, from a tally of each group

Each definition follows its namesake in `Oracle.QuantileRelease`, and has its law
(`Oracle.Fast.Quantile.Job.run_sameLaw`, `Oracle.Fast.Quantile.Job.runGroups_sameLaw`).
-/

@[expose] public section

namespace Oracle.Fast.Quantile

open ExpMech

/-- The public cells. -/
structure Grid where
  /-- The base mass of the first 0, 1, 2, … cells, up to all. -/
  sums : Array Nat
  /-- The ladder's cells. -/
  rungs : Array Nat

namespace Grid

variable (grid : Grid)

/-- The number of cells. -/
def size : Nat := grid.sums.size - 1

/-- The base mass of the cells before `c`. It goes on growing past the last cell. -/
@[inline]
def before (c : Nat) : Nat :=
  if h : c < grid.sums.size then grid.sums[c] else grid.sums.back?.getD 0 + c

/-- There is a cell, and every mass is positive. -/
def Valid : Prop := 0 < grid.size ∧ ∀ c < grid.sums.size, grid.before c < grid.before (c + 1)

/-- Whether so many of the first cells have positive masses, in one quick loop. -/
def arePositive : Nat → Bool
  | 0 => true
  | c + 1 => grid.before c < grid.before (c + 1) && arePositive c

instance : Decidable grid.Valid :=
  have each (n) : grid.arePositive n ↔ ∀ c < n, grid.before c < grid.before (c + 1) := by
    induction n <;> simp [arePositive, Nat.forall_lt_succ_right, and_comm, *]
  decidable_of_iff _ (and_congr_right' (each grid.sums.size))

end Grid

/-- What every draw is told. -/
structure Setting where
  /-- The cells. -/
  grid : Grid
  /-- How neighbouring tables differ. -/
  relation : Relation
  /-- The levels `q` of the quantiles. -/
  levels : List Rat

namespace Setting

variable (setting : Setting)

/-- The rate at which one draw for the level `q` spends `epsilon`. -/
def rateFor (epsilon q : Rat) : Rat := rate epsilon (quantileSensitivity setting.relation q) false

/-- `Oracle.Method.draw`. -/
def drawMethod (method : Method) (low high : Nat) (epsilon : Rat) (tally : Tally) : Draws Outcome :=
  let size := high - low + 1
  let ranks := Ranks.of (tally.map fun entry => (min (entry.1 - low) (high - low), entry.2))
  let pieces := ranks.pieces size fun c => setting.grid.before (low + c)
  let answer (between : List Nat) := Outcome.cells low high (between.map (low + ·))
  let q := setting.levels.headD 0
  match method with
  | .joint => answer <$> pieces.drawJoint (epsilon / 2) (setting.levels.map (· * ranks.total))
  | .split => answer <$> (·.mergeSort (· ≤ ·)) <$> setting.levels.mapM fun q =>
    pieces.drawCell (q * ranks.total) (setting.rateFor (epsilon / setting.levels.length) q)
  | .tree depth => .tree low high <$> drawGeometrics (epsilon / countsMoved setting.relation depth)
    (ranks.treeCounts size (leastBranching size depth) depth)
  | .flip =>
    let aim := q.num.toNat * ranks.total
    (answer [·]) <$> drawFlip (.of (setting.rateFor epsilon q / q.den)) size fun c =>
      max (ranks.below c * q.den - aim) (aim - ranks.below (c + 1) * q.den)
  | .orNone β => (fun c => if c < size then answer [c] else .withheld) <$>
    pieces.drawOrNone ranks.total q β (setting.rateFor epsilon q)

/-- `Oracle.Plan.draw`. -/
def drawPlan (plan : Plan) (epsilon : Rat) (tally : Tally) : Draws Outcome := do
  let low ← plan.low.elim (pure 0) fun share =>
    (Ranks.of tally).walkDown setting.grid.rungs (setting.levels.headD 0) plan.shift
      (share * epsilon)
  let high ← plan.high.elim (pure (setting.grid.size - 1)) fun share =>
    (Ranks.of tally).walkUp setting.grid.rungs (setting.levels.getLastD 0) plan.shift
      (share * epsilon)
  if plan.between setting.levels = [] then pure (.cells low high [])
  else
    drawMethod { setting with levels := plan.between setting.levels } plan.method low high
      (plan.inner * epsilon) tally

/-- `Oracle.Sizing.draw`. -/
def drawSized (sizing : Sizing) (edges : Option (List Nat)) (count : Int) (epsilon : Rat)
    (tally : Tally) : Draws Outcome :=
  match edges.filter fun _ => count < sizing.large, sizing.bins with
  | some edges, some share =>
    let bins : Tally := tally.map fun entry => (edges.countP (· ≤ entry.1), entry.2)
    .bins <$> drawGeometrics (share * epsilon / countsMoved setting.relation 1)
      ((List.range (edges.length + 1)).map fun bin => (bins.countP (· = bin) : Int))
  | _, _ => (sizing.plans.find? (·.1.all (· ≤ count))).elim (pure .withheld) fun entry =>
    setting.drawPlan entry.2 epsilon tally

/-- `Oracle.Strategy.draw`. -/
def drawStrategy (edges : Option (List Nat)) (epsilon : Rat) (tally : Tally) :
    Strategy → Draws QuantileAnswer
  | .fixed plan => (⟨none, ·, []⟩) <$> setting.drawPlan plan epsilon tally
  | .sized sizing =>
    (·.headD 0) <$> drawGeometrics (sizing.share * epsilon) [tally.countP fun _ => true] >>=
      fun count => (⟨some count, ·, []⟩) <$> setting.drawSized sizing edges count epsilon tally

/-- `Oracle.drawEnds`, for each level. Each end spends `epsilon`. -/
def drawIntervals (margin : Rat → Rat) (epsilon : Rat) (tally : Tally) :
    Draws (List (Nat × Nat)) :=
  let ranks := Ranks.of tally
  let pieces := ranks.pieces setting.grid.size id
  setting.levels.mapM fun q =>
    pieces.drawCell (q * ranks.total + -margin q) (setting.rateFor epsilon q) >>= fun low =>
      (low, ·) <$> pieces.drawCell (q * ranks.total + margin q) (setting.rateFor epsilon q)

end Setting

/-- The public choices of `Oracle.QuantileRelease`, but for those that make a table's tally. -/
structure Job extends Setting where
  /-- How the table, or each group, is answered. -/
  strategy : Strategy
  /-- The most points that stand for a protected unit, in each group. -/
  maxPoints : Nat
  /-- The share of each end of each level's interval, if there are intervals. -/
  endShare : Option Rat
  /-- For each level, by how many points the ends of its interval aim beyond it. -/
  margin : Rat → Rat

namespace Job

variable (job : Job)

/-- The plain job, for a protected unit, the borders between the cells, and a rule for the points.
Whether it is valid, and what it costs, depend on none of those three. -/
def plain (unit : PrivacyUnit := .row) (edges : List Rat := []) (rule : Rule := fun _ _ => []) :
    QuantileRelease :=
  { job with
    unit, edges, rule
    mass := fun c => (job.grid.before (c + 1) - job.grid.before c : Nat)
    rungs := job.grid.rungs.toList }

/-- `Oracle.QuantileRelease.run`, on the tally of a table. -/
def run (epsilon : Rat) (tally : Tally) (edges : Option (List Nat) := none) :
    Draws QuantileAnswer :=
  let each := epsilon / job.maxPoints
  job.drawStrategy edges each tally job.strategy >>= fun answer =>
    ({ answer with intervals := · }) <$> job.endShare.elim (pure []) fun share =>
      job.drawIntervals job.margin (share * each) tally

/-- `Oracle.QuantileRelease.runGroups`, on the tally of each group. -/
def runGroups (pooling : Option Pooling) (maxGroups : Nat) (epsilon : Rat) (tallies : List Tally) :
    Draws GroupAnswers := do
  let pooled ← pooling.elim (pure none) fun pooling =>
    some <$> Setting.drawPlan { job.toSetting with levels := pooling.levels } pooling.plan
      (epsilon / (maxGroups * job.maxPoints : Nat)) (sorted tallies.flatten)
  let each := epsilon / epsilonFactor maxGroups job.relation
  let edges := pooled.bind (·.binEdges)
  .mk pooled <$> tallies.mapM (run { job with relation := .addRemove } each · edges)

end Job

/-- The summary of a table: how many of its points are in each cell that has any. -/
def _root_.Oracle.QuantileRelease.tally (job : QuantileRelease) (table : Table (Option Rat)) :
    Tally :=
  .of job.size fun c => (job.points table).count c

end Oracle.Fast.Quantile
