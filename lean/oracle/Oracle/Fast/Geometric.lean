/-
Copyright (c) 2027 The expmech project. All rights reserved.
Released under Apache 2.0 license as described in the file LICENSE.
Authors: The expmech project
-/
module

public import Oracle.Fast.Attempt
public import Oracle.Fast.Powers
public import Oracle.Geometric

/-!
# Geometric noise, quickly

A logarithm in floating point guesses the place, and an exact test on a table of powers confirms it.
No proof says anything about the guess.
-/

@[expose] public section

namespace Oracle.Fast

/-- About the place of a real that starts with these bytes. -/
def guessPlace (rate : Float) (bytes : List UInt8) : Nat :=
  let U := middle bytes
  let m := (U.log / -rate).floor
  let a := (-rate).exp
  2 * m.toUInt64.toNat + if U < (-rate * m).exp * (2 * a / (1 + a)) then 1 else 0
where
  /-- The middle of the reals that start with some bytes. -/
  middle : List UInt8 → Float
    | [] => 0.5
    | byte :: rest => (byte.toFloat + middle rest) / 256

/-- The real that starts with these bytes, in units of `2 ^ (-bits)`: a lower bound, and by how much
it may fall short. -/
@[inline]
def scaledReal (bits : Nat) (bytes : List UInt8) : Nat × Nat :=
  let known := 8 * bytes.length
  if bits ≤ known then (numeral bytes >>> (known - bits), 1)
  else (numeral bytes * 2 ^ (bits - known), 2 ^ (bits - known))

/-- The guess or a place beside it, if the bytes decide that one. With `a = exp (-rate)`, it
compares `U * (1 + a)` with the numerators of the chances `T n`. -/
def attemptPlace (table : Powers) (guess : Nat) (bytes : List UInt8) : Option Nat :=
  let (u, width) := scaledReal table.bits bytes
  let low := u + (u * table.get 1) >>> table.bits
  let high := low + (width + (width + table.error + 1))
  let tail (n : Nat) := table.get ((n + 1) / 2) + table.get (n / 2 + 1)
  let decides (n : Nat) : Bool := tail (n + 1) + (table.error + table.error) ≤ low ∧ high < tail n
  if decides guess then some guess else [guess + 1, guess - 1].find? decides

/-- `Oracle.Fast.drawGeometrics`, with tables that several calls can share. -/
def drawGeometricsBy (decay : Decay) (centres : List Int) : Draws (List Int) :=
  let rate := decay.coarse.rate
  let nearRate := Float.ofInt rate.num / Float.ofNat rate.den
  let place := Draws.ofSampler <| attempting
    (fun bytes => attemptPlace (decay.powers bytes.length) (guessPlace nearRate bytes) bytes)
    (samplePlace rate)
  centres.mapM fun centre => (centre + zigzag ·) <$> place

/-- Each centre plus its own two-sided geometric noise, as `Oracle.drawGeometric` draws it. -/
def drawGeometrics (rate : Rat) (centres : List Int) : Draws (List Int) :=
  drawGeometricsBy (.of rate) centres

end Oracle.Fast
