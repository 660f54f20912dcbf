/-
Copyright (c) 2027 The expmech project. All rights reserved.
Released under Apache 2.0 license as described in the file LICENSE.
Authors: The expmech project
-/
module

public import Oracle.Fast.Geometric
public import Oracle.Flip

/-!
# AboveThreshold, quickly

One-sided noise is `m` or more exactly when its real is below `exp (-rate * m)`. So each score tosses
one coin, and the walk makes no draw after it stops. Far from the threshold, the coin's first byte
nearly always shows that it is tails.
-/

@[expose] public section

namespace Oracle.Fast

/-- `exp (-rate)` is at most a half to this power, which is in units of `2 ^ (-30)`. -/
def halvings (rate : Rat) : Nat := (rate * (10 / 7) * 1073741824).floor.toNat

/-- Whether the real is below `exp (-rate * m)`, as 1 or 0. `unit` is `halvings rate`. -/
def sampleReaches (rate : Rat) (unit m : Nat) (bytes : List UInt8) : Option Nat :=
  let u := numeral bytes
  if u ≠ 0 ∧ (8 * bytes.length - u.log2) * 1073741824 ≤ m * unit then some 0
  else if bytes.isEmpty then none
  else (coin (rate * m) bytes).map Bool.toNat

/-- The first of so many `remaining` positions, from `i` on, whose score reaches `bar`. -/
def drawReachingFrom (rate : Rat) (unit : Nat) (bar : Int) (score : Nat → Int) :
    (remaining i : Nat) → Draws (Option Nat)
  | 0, _ => pure none
  | remaining + 1, i => .draw (sampleReaches rate unit (bar - score i).toNat) fun reaches =>
    if reaches = 1 then pure (some i) else drawReachingFrom rate unit bar score remaining (i + 1)

/-- `Oracle.drawFirstReaching` on the scores of `0, …, d - 1`. Those after the stop are not
computed. -/
def drawFirstReaching (thresholdRate scoreRate : Rat) (d : Nat) (score : Nat → Int) :
    Draws (Option Nat) :=
  drawGeometrics thresholdRate [0] >>= fun noise =>
    let x := noise.headD 0
    drawReachingFrom scoreRate (halvings scoreRate) (max x (-(x + 1))).toNat score d 0

end Oracle.Fast
