/-
Copyright (c) 2027 The expmech project. All rights reserved.
Released under Apache 2.0 license as described in the file LICENSE.
Authors: The expmech project
-/
module

public import Oracle.Charge
public import Oracle.Fast.Quantile.Release

/-!
# From a charge to the program that draws quantiles

A request is refused, or gives the program to run on the tallies. It runs at a `share` of the
charge's ε.
-/

@[expose] public section

namespace Oracle.Fast.Quantile.Job

variable (job : Job) (charge : Charge) (share : Rat)

/-- The ε to run at, unless the job is not valid, or its `cost` would be more than the charge. -/
def accept (cost : Currency → Rat) : Except String Rat :=
  let epsilon := charge.epsilon.getD 0 * share
  if job.grid.Valid ∧ job.plain.Valid ∧ 0 < epsilon then
    (charge.covers (cost .epsilon * epsilon) (cost .rho * epsilon ^ 2)).map fun _ => epsilon
  else throw "levels must be sorted and from 0 to 1; epsilon, masses and shares must be positive"

/-- The program for a whole table. -/
def order : Except String (Tally → Draws QuantileAnswer) :=
  (job.accept charge share job.plain.cost).map fun epsilon tally => job.run epsilon tally

/-- The program for groups, of which a unit keeps at most `maxGroups`. -/
def orderGroups (pooling : Option Pooling) (maxGroups : Nat) :
    Except String (List Tally → Draws GroupAnswers) :=
  if 0 < maxGroups ∧ ∀ own ∈ pooling, own.Valid then
    (job.accept charge share (job.plain.groupsCost pooling maxGroups)).map
      (job.runGroups pooling maxGroups)
  else throw "max_groups must be positive, and pooling valid"

end Oracle.Fast.Quantile.Job
