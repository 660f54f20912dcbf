/-
Copyright (c) 2027 The expmech project. All rights reserved.
Released under Apache 2.0 license as described in the file LICENSE.
Authors: The expmech project
-/
module

public import Oracle.Fast.Lookup

/-!
# Many exponentials at one rate

`exp (rate * x)` is a whole power of `exp rate`, times the value at the fractional part of `x`.
-/

@[expose] public section

namespace Oracle.Fast

/-- What gives `exp (rate * x)` quickly, for many `x` with few different fractional parts. -/
structure Growth (p : Nat) where
  /-- The factor in the exponent. -/
  rate : Rat
  /-- The value at 0. -/
  one : Bounds p
  /-- The values at 0, 1, 2, …. -/
  up : Memo (Bounds p)
  /-- The values at 0, -1, -2, …. -/
  down : Memo (Bounds p)
  /-- Some fractional parts, each with its value. -/
  parts : List (Rat × Bounds p)

namespace Growth

/-- For arguments that differ from one of the `targets`, or from its negative, by a whole number.
So many powers are `kept` on each side. -/
def of (p : Nat) (rate : Rat) (targets : List Rat) (kept : Nat := 0) : Growth p :=
  let parts : List Rat := targets.flatMap fun t : Rat => [t - t.floor, t.ceil - t]
  let one : Bounds p := .ofNat 1
  ⟨rate, one, .of (one.mulPow (.exp rate)) 0 kept, .of (one.mulPow (.exp (-rate))) 0 kept,
    (parts.eraseDups.filter (· ≠ 0)).map fun part => (part, .exp (rate * part))⟩

variable {p : Nat} (growth : Growth p)

/-- `exp (rate * n)`. -/
def atInt (n : Int) : Bounds p := (if 0 ≤ n then growth.up else growth.down).get n.natAbs

/-- `exp (rate * x)`. -/
protected def «at» (x : Rat) : Bounds p :=
  if x.den = 1 then growth.atInt x.num
  else
    let part := x - x.floor
    growth.atInt x.floor * match growth.parts.find? (·.1 = part) with
      | some known => known.2
      | none => .exp (growth.rate * part)

end Growth

end Oracle.Fast
