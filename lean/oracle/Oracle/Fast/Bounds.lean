/-
Copyright (c) 2027 The expmech project. All rights reserved.
Released under Apache 2.0 license as described in the file LICENSE.
Authors: The expmech project
-/
module

public import Oracle.Exp

/-!
# Bounds on a real that is not negative, in floating point

`Oracle.Fast.Bounds` is an interval with a binary exponent of any size. Every operation rounds
outwards (`Oracle.Fast.Bounds.Holds`), so no error is ever estimated. The upper end is kept at about
`p` bits. At `p = 60` all the numbers fit in a machine word.
-/

@[expose] public section

namespace Oracle.Fast

/-- The interval from `lo * 2 ^ scale` to `hi * 2 ^ scale`. -/
structure Bounds (p : Nat) where
  /-- The lower end. -/
  lo : Nat
  /-- The upper end. -/
  hi : Nat
  /-- The binary exponent. -/
  scale : Int

/-- `a * b / 2 ^ 60`, rounded down, for factors below `2 ^ 61`. They are cut at 30 bits. -/
@[inline]
def highWord (a b : UInt64) : UInt64 :=
  let half := 1073741824
  a / half * (b / half) +
    (a / half * (b % half) + a % half * (b / half) + a % half * (b % half) / half) / half

/-- `a * b / 2 ^ p`, rounded down. -/
@[inline]
def highHalf (p a b : Nat) : Nat :=
  if p = 60 ∧ a >>> 61 = 0 ∧ b >>> 61 = 0 then (highWord (.ofNat a) (.ofNat b)).toNat
  else (a * b) >>> p

/-- `n * 2 ^ bits`. The built-in shift takes even a small number through the long ones. -/
def shiftUp (n : Nat) : (bits : Nat) → Nat
  | 0 => n
  | bits + 8 => shiftUp (n * 256) bits
  | bits + 1 => shiftUp (n + n) bits

namespace Bounds

variable {p : Nat}

instance : Zero (Bounds p) := ⟨⟨0, 0, 0⟩⟩

/-- Drop the last `bits` bits. -/
@[inline]
def coarser (x : Bounds p) (bits : Nat) : Bounds p :=
  ⟨x.lo >>> bits, x.hi >>> bits + 1, x.scale + bits⟩

/-- Take one more bit, if there is room for it. -/
@[inline]
def finer (x : Bounds p) : Bounds p :=
  if x.hi >>> (p - 1) = 0 then ⟨x.lo + x.lo, x.hi + x.hi, x.scale - 1⟩ else x

/-- The sum, where `y` has at most the exponent of `x`. -/
def addSmaller (x y : Bounds p) : Bounds p :=
  let y := y.coarser (x.scale - y.scale).toNat
  let sum : Bounds p := ⟨x.lo + y.lo, x.hi + y.hi, x.scale⟩
  if sum.hi >>> p = 0 then sum else sum.coarser 1

/-- The sum. -/
protected def add (x y : Bounds p) : Bounds p :=
  if x.hi = 0 then y else if y.hi = 0 then x
  else if y.scale ≤ x.scale then x.addSmaller y else y.addSmaller x

/-- The product. -/
protected def mul (x y : Bounds p) : Bounds p :=
  if x.hi = 0 ∨ y.hi = 0 then 0
  else finer ⟨highHalf p x.lo y.lo, highHalf p x.hi y.hi + 1, x.scale + y.scale + p⟩

instance : Add (Bounds p) := ⟨Bounds.add⟩

instance : Mul (Bounds p) := ⟨Bounds.mul⟩

/-- All from 0 to the upper end. -/
def upTo (x : Bounds p) : Bounds p := { x with lo := 0 }

/-- Whether all of `x` is below all of `y`. It may say no when they are very close. -/
def below (x y : Bounds p) : Bool :=
  if x.hi = 0 then 0 < y.lo
  else if x.scale ≤ y.scale then x.hi >>> (y.scale - x.scale).toNat < y.lo
  else x.hi < y.lo >>> (x.scale - y.scale).toNat

/-- A whole number. -/
def ofNat (n : Nat) : Bounds p :=
  let bits := n.log2 + 1
  if bits ≤ p then
    let shifted := shiftUp n (p - bits)
    ⟨shifted, shifted, -(p - bits : Nat)⟩
  else coarser ⟨n, n, 0⟩ (bits - p)

/-- The interval between two rationals. -/
def between (lo hi : Rat) : Bounds p :=
  let scale : Int := hi.num.toNat.log2 + 1 - hi.den.log2 - p
  let unit : Rat := 2 ^ scale
  finer ⟨(lo / unit).floor.toNat, (hi / unit).ceil.toNat, scale⟩

/-- `start * x ^ n`. -/
def mulPow (start x : Bounds p) (n : Nat) : Bounds p :=
  if n = 0 then start else if n = 1 then start * x
  else mulPow (if n % 2 = 0 then start else start * x) (x * x) (n / 2)

/-- `exp x`, as a power of the exponential of a number of size at most a half. -/
def exp (x : Rat) : Bounds p :=
  let size := max x (-x)
  let n := (2 * size).ceil.toNat
  let near := expNeg (size / n) (p + 4)
  let error : Rat := 2 / 2 ^ (p + 4)
  mulPow (ofNat 1)
    (if x ≤ 0 then between (near - error) (near + error)
      else between (near + error)⁻¹ (near - error)⁻¹) n

end Bounds

end Oracle.Fast
