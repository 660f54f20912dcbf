/-
Copyright (c) 2027 The expmech project. All rights reserved.
Released under Apache 2.0 license as described in the file LICENSE.
Authors: The expmech project
-/
module

public import Oracle.Fast.Geometric
public import Oracle.Fast.Select
public import Oracle.Stream

/-!
# The sampler of the discrete Gaussian

The noise is the integer `n` with probability proportional to `exp (-rate * n ^ 2)`, so the σ² of
the usual notation is `1 / (2 * rate)`. It is drawn by rejection from geometric noise, as Canonne,
Kamath and Steinke (2020) draw it. A round takes two reals: one proposes, and one accepts or not.
-/

@[expose] public section

namespace Oracle

/-- The place of an integer in `0, -1, 1, -2, 2, …`. -/
def unzigzag (x : Int) : Nat := if 0 ≤ x then 2 * x.natAbs else 2 * x.natAbs - 1

namespace Draws

/-- The first answer of so many rounds, if one of them has an answer. -/
def attempts {α : Type} (round : Draws (Option α)) : Nat → Draws (Option α)
  | 0 => pure none
  | n + 1 => round >>= fun
    | some a => pure (some a)
    | none => attempts round n

/-- The first answer of the rounds that these bytes decide, if one of them has an answer. -/
def sampleRounds (round : Draws (Option Int)) (bytes : List UInt8) : Option Nat :=
  match ((round.attempts bytes.length).feed bytes).1 with
  | .done answer => answer.map unzigzag
  | .draw .. => none

/-- Make rounds until one has an answer. A program cannot loop for ever, but a sampler may read
without end. So after 1,000 rounds, all the others are one draw. -/
def untilSome (round : Draws (Option Int)) : Draws Int :=
  round.attempts 1000 >>= fun
    | some x => pure x
    | none => zigzag <$> ofSampler (sampleRounds round)

end Draws

/-- Propose geometric noise `y` of the rate `rate * (2 * k + 1)`, and accept it with the chance
`exp (-rate * (|y| - k) * (|y| - k - 1))`. The product of the two is the Gaussian's weight, but for
a constant. -/
def gaussianRound (rate : Rat) (k : Nat) : Draws (Option Int) :=
  let powers := Fast.Powers.of rate 31
  (·.headD 0) <$> Fast.drawGeometrics (rate * (2 * k + 1)) [0] >>= fun y : Int =>
    (fun side => if side = 1 then some y else none) <$>
      Draws.ofSampler (Fast.sampleCoin powers ((y.natAbs - k) * (y.natAbs - k - 1) : Int).toNat)

/-- Discrete Gaussian noise. Any `k` gives the same law; with ⌊σ⌋, most rounds accept. -/
def drawGaussian (rate : Rat) : Draws Int :=
  (gaussianRound rate (1 / (2 * rate)).floor.toNat.sqrt).untilSome

end Oracle
