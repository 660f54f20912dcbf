/-
Copyright (c) 2027 The expmech project. All rights reserved.
Released under Apache 2.0 license as described in the file LICENSE.
Authors: The expmech project
-/
module

/-!
# What a release is charged

A request to draw a release says what the ledger was charged for it. Each job works out its cost by
the formula of its theorem, and refuses to draw if that is more.
-/

@[expose] public section

namespace Oracle

/-- What a release promises. It has an ε, a ρ, or both. -/
structure Charge where
  /-- With `delta`, its differential privacy. -/
  epsilon : Option Rat
  /-- With `delta`, its zCDP. -/
  rho : Option Rat
  /-- It is 0 unless labels or groups are found in the data. -/
  delta : Rat

/-- The ε of a job that runs at one. -/
def Charge.positiveEpsilon (charge : Charge) : Except String Rat :=
  (charge.epsilon.filter (0 < ·)).elim (throw "charge: needs a positive epsilon") pure

/-- Refuse a job whose proved ε or ρ is above what is promised. -/
def Charge.covers (charge : Charge) (epsilon rho : Rat) : Except String Unit :=
  unless charge.epsilon.all (epsilon ≤ ·) ∧ charge.rho.all (rho ≤ ·) do
    throw "charge: the job costs more"

end Oracle
