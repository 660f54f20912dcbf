/-
Copyright (c) 2027 The expmech project. All rights reserved.
Released under Apache 2.0 license as described in the file LICENSE.
Authors: The expmech project
-/
module

public import Oracle.Currency
public import Oracle.Gaussian

/-!
# Noise on a vector of integers

A release that spends ε adds geometric noise, and one that spends ρ adds the discrete Gaussian. Each
is the integer `n` with probability proportional to `exp (-rate * size n)`, where the size is `|n|`
or `n ^ 2`. In its own currency, each costs its rate times the total size of what a unit moves.

* `Oracle.Noise.within`, `Oracle.Noise.add`: the noise that a budget buys, and its draw.
* `Oracle.Noise.survivors`: the counts that pass a bar with their noise.
* `Oracle.Noise.rare`: an exact test that the noise seldom reaches a bar.
-/

@[expose] public section

namespace Oracle

/-- How far a move counts: `|x|` toward a cost in ε, and `x ^ 2` toward one in ρ. -/
def Currency.size : Currency → Int → Nat
  | .epsilon, x => x.natAbs
  | .rho, x => x.natAbs ^ 2

/-- The integer `n`, with probability proportional to `exp (-rate * currency.size n)`. -/
structure Noise where
  /-- Noise in ε is geometric, and noise in ρ is the discrete Gaussian. -/
  currency : Currency
  /-- The Gaussian's σ² is `1 / (2 * rate)`. -/
  rate : Rat

/-- At most `exp (-x)`, for `x ≥ 0`. -/
def expNegBelow (x : Rat) (p : Nat) : Rat := max 0 (expNeg x p - 2 / 2 ^ p)

/-- At least `exp (-x)`, for `x ≥ 0`. -/
def expNegAbove (x : Rat) (p : Nat) : Rat := expNeg x p + 2 / 2 ^ p

/-- At most the Gaussian's total weight. On each side of 0, each of 256 blocks of about σ/64
integers counts as if all had the weight of its last. -/
def gaussianTotalBelow (rate : Rat) : Rat :=
  let width : Nat := (1 / (2 * rate)).floor.toNat.sqrt / 64 + 1
  1 + 2 * width * total (fun j => expNegBelow (rate * (((j + 1) * width) ^ 2 : Nat)) 64) 256

namespace Noise

/-- The noise that costs `budget`, if the sizes of one unit's moves add up to at most `moved`. -/
def within (currency : Currency) (budget moved : Rat) : Noise := ⟨currency, budget / moved⟩

/-- What a move of size 1 costs in a currency. The Gaussian has no cost in ε. -/
def price (noise : Noise) (currency : Currency) : Option Rat :=
  match noise.currency, currency with
  | .epsilon, .epsilon | .rho, .rho => some noise.rate
  | .epsilon, .rho => some (noise.rate ^ 2 / 2)
  | .rho, .epsilon => none

/-- Each centre plus its own noise. -/
def add (noise : Noise) (centres : List Int) : Draws (List Int) :=
  match noise.currency with
  | .epsilon => Fast.drawGeometrics noise.rate centres
  | .rho =>
    let draw := drawGaussian noise.rate
    centres.mapM fun centre => (centre + ·) <$> draw

/-- The labels whose counts are above `bar` with their noise, and those noisy counts. -/
def survivors {κ : Type} (noise : Noise) (bar : Nat) (counts : List (κ × Nat)) :
    Draws (List (κ × Int)) :=
  (fun noisy => ((counts.map (·.1)).zip noisy).filter fun pair => (bar : Int) < pair.2) <$>
    noise.add (counts.map fun pair => (pair.2 : Int))

/-- If this is true, the noise is `m` or more with probability at most `chance`. Of the Gaussian's
weights, 64 are summed, and the rest are at most those of a geometric series. -/
def rare (noise : Noise) (m : Nat) (chance : Rat) : Bool :=
  let p := (1 / chance).ceil.toNat.log2 + 160
  let rate := noise.rate
  match noise.currency with
  | .epsilon => expNegAbove (rate * m) p ≤ chance * (1 + expNegBelow rate p)
  | .rho =>
    let weight (i : Nat) := expNegAbove (rate * ((m + i) ^ 2 : Nat)) p
    let ratio := expNegAbove (rate * (2 * (m + 64) + 1 : Nat)) p
    weight 64 ≤ (chance * gaussianTotalBelow rate - total weight 64) * (1 - min 1 ratio)

end Noise

end Oracle
