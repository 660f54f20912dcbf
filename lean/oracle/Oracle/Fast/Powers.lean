/-
Copyright (c) 2027 The expmech project. All rights reserved.
Released under Apache 2.0 license as described in the file LICENSE.
Authors: The expmech project
-/
module

public import Oracle.Exp

/-!
# Tables of powers in fixed point

`Powers` gives `exp (-rate * n)` for any whole `n`, as a product of one entry for each digit of `n`
in base 64. All rounding is down, so each value is a lower bound, and `Powers.error` says by how
much it may fall short (`Oracle.Fast.Powers.encloses_get`).
-/

@[expose] public section

namespace Oracle.Fast

/-- `exp (-x)` in units of `2 ^ (-bits)`, too low by at most 2. -/
def scaledExp (x : Rat) (bits : Nat) : Nat :=
  let near := expNeg x (bits + 2)
  (near.num.toNat * 2 ^ (bits + 1) / near.den - 1) / 2

/-- The first `count` terms from `term` on, each `ratio` times the last. Those two have 8 more bits
than the result, which absorb the rounding. -/
def progression (bits ratio : Nat) : (count term : Nat) → List Nat
  | 0, _ => []
  | count + 1, term => term >>> 8 :: progression bits ratio count ((term * ratio) >>> (bits + 8))

/-- For each of `count` digits in base 64, the lowest first, the 64 powers that it can stand for. -/
def digitTables (bits : Nat) : (count : Nat) → (rate : Rat) → List (Array Nat)
  | 0, _ => []
  | count + 1, rate =>
    (progression bits (scaledExp rate (bits + 8)) 64 (2 ^ (bits + 8))).toArray ::
      digitTables bits count (64 * rate)

/-- `(a * b) >>> bits`. At 41 bits it takes `a` in two parts, so that all fits in machine words. -/
@[inline]
def scaledProduct (bits a b : Nat) : Nat :=
  if bits = 41 then (a >>> 21 * b + (a % 2097152 * b) >>> 21) >>> 20 else (a * b) >>> bits

/-- The product of the entries for the digits of `n`. `beyond` serves what the tables leave. -/
@[specialize]
def lookUp (bits : Nat) (beyond : Nat → Nat) : List (Array Nat) → Nat → Nat
  | [], n => beyond n
  | table :: tables, n =>
    if n < 64 then table.getD n 0
    else scaledProduct bits (table.getD (n % 64) 0) (lookUp bits beyond tables (n / 64))

/-- The powers of `exp (-rate)`, in units of `2 ^ (-bits)`. -/
structure Powers where
  /-- The rate, which must be at least 0. -/
  rate : Rat
  /-- The precision. -/
  bits : Nat
  /-- From this exponent on, a power is below one unit. It is 0 if there is no such exponent. -/
  far : Nat
  /-- The table of each digit. -/
  tables : List (Array Nat)

namespace Powers

/-- The tables for the exponents below `far`, or for their lowest 20 digits. -/
def of (rate : Rat) (bits : Nat) : Powers :=
  let far := (bits / rate).ceil.toNat
  ⟨rate, bits, far, digitTables bits (min 20 (far.log2 / 6 + 1)) rate⟩

/-- A lower bound on `exp (-rate * n)`. -/
def get (powers : Powers) (n : Nat) : Nat :=
  if powers.far ≤ n ∧ powers.far ≠ 0 then 0
  else lookUp powers.bits (fun n => scaledExp (64 ^ powers.tables.length * powers.rate * n)
    powers.bits) powers.tables n

/-- The most by which `Powers.get` falls short. -/
def error (powers : Powers) : Nat := 3 * powers.tables.length + 2

end Powers

/-- The precision for a real of which `n` bytes are known. The first two need only machine words. -/
def bitsFor (n : Nat) : Nat := if n ≤ 4 then 31 else if n < 12 then 41 else 32 * (n / 4) + 32

/-- The tables that all the draws at one rate share. -/
structure Decay where
  /-- For up to 4 bytes, which decide nearly every draw. -/
  coarse : Powers
  /-- For 8, 12 and 16 bytes. Each is made when it is first needed. -/
  fine : Array (Thunk Powers)

/-- The tables for a rate. -/
def Decay.of (rate : Rat) : Decay :=
  ⟨.of rate 31, .ofFn (n := 3) fun i => .mk fun _ => .of rate (bitsFor (4 * (i + 2)))⟩

/-- The powers at the precision `bitsFor n`. -/
def Decay.powers (decay : Decay) (n : Nat) : Powers :=
  if n ≤ 4 then decay.coarse
  else if h : 8 ≤ n ∧ n / 4 - 2 < decay.fine.size then (decay.fine[n / 4 - 2]'h.2).get
  else .of decay.coarse.rate (bitsFor n)

end Oracle.Fast
