/-
Copyright (c) 2027 The expmech project. All rights reserved.
Released under Apache 2.0 license as described in the file LICENSE.
Authors: The expmech project
-/
module

public import Oracle.Draws

/-!
# Locating a real among weights, in whole numbers

* `Oracle.Fast.locateEnclosed`: among weights of which only lower bounds are known.
* `Oracle.Fast.drawUniform`: among equal weights, however many there are.
-/

@[expose] public section

namespace Oracle.Fast

/-- `sum` plus `f 0 + … + f (n - 1)`. -/
@[specialize]
def addUp (f : Nat → Nat) : (n sum : Nat) → Nat
  | 0, sum => sum
  | n + 1, sum => addUp f n (sum + f n)

/-- From index `i`, with `sum` the weight before it, find the first partial sum that reaches `hi`.
Answer if the one before it, with the slack, is at most `lo`. -/
@[specialize]
def walk (low : Nat → Nat) (slack lo hi : Nat) : (remaining i sum : Nat) → Option Nat
  | 0, _, _ => none
  | remaining + 1, i, sum =>
    let next := sum + low i
    if next < hi then walk low slack lo hi remaining (i + 1) next
    else if i = 0 ∨ sum + slack ≤ lo then some i else none

/-- The least `i` with `U * Z < w 0 + … + w i`, if the bytes decide it. Each `low i` is at most
`w i`, and together they fall short by at most `slack`. -/
@[specialize]
def locateEnclosed (size : Nat) (low : Nat → Nat) (slack : Nat) (bytes : List UInt8) : Option Nat :=
  let (sum, u, bits) := (addUp low size 0, numeral bytes, 8 * bytes.length)
  walk low slack ((u * sum) >>> bits) (((u + 1) * (sum + slack)) >>> bits + 1) size 0 0

/-- `⌊U * size⌋`, if the bytes decide it. Too few of them are not worth a try. -/
def sampleUniform (size : Nat) (bytes : List UInt8) : Option Nat :=
  let bits := 8 * bytes.length
  if bits < size.log2 then none
  else
    let least := numeral bytes * size
    if (least + size - 1) >>> bits = least >>> bits then some (least >>> bits) else none

/-- A uniform number below `size`. -/
def drawUniform (size : Nat) : Draws Nat := .ofSampler (sampleUniform size)

end Oracle.Fast
