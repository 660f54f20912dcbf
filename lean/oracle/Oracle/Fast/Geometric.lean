/-
Copyright (c) 2027 The expmech project. All rights reserved.
Released under Apache 2.0 license as described in the file LICENSE.
Authors: The expmech project
-/
module

public import Oracle.Fast.Attempt
public import Oracle.Geometric

/-!
# Geometric noise, quickly

A logarithm in floating point guesses the place, and the plain sampler's exact test confirms it. No
proof says anything about the guess.
-/

@[expose] public section

namespace Oracle.Fast

/-- About the place of a real that starts with these bytes. -/
def guessPlace (rate : Rat) (bytes : List UInt8) : Nat :=
  let rate := Float.ofInt rate.num / Float.ofNat rate.den
  let U := bytes.foldr (fun byte U => (byte.toFloat + U) / 256) 0.5
  let m := (U.log / -rate).floor
  let a := (-rate).exp
  2 * m.toUInt64.toNat + if U < (-rate * m).exp * (2 * a / (1 + a)) then 1 else 0

/-- The guess or a place beside it, if the bytes decide that one. -/
def attemptPlace (rate : Rat) (bytes : List UInt8) : Option Nat :=
  let tail := placeTail rate (precision bytes)
  let margin : Rat := 4 * (2 / 2 ^ precision bytes)
  let guess := guessPlace rate bytes
  [guess, guess + 1, guess - 1].find? fun n =>
    tail (n + 1) < lower bytes - margin ∧ upper bytes + margin < tail n

/-- Each centre plus its own two-sided geometric noise, as `Oracle.drawGeometric` draws it. -/
def drawGeometrics (rate : Rat) (centres : List Int) : Draws (List Int) :=
  centres.mapM fun centre =>
    (centre + zigzag ·) <$> Draws.ofSampler (attempting (attemptPlace rate) (samplePlace rate))

end Oracle.Fast
