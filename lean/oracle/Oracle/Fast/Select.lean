/-
Copyright (c) 2027 The expmech project. All rights reserved.
Released under Apache 2.0 license as described in the file LICENSE.
Authors: The expmech project
-/
module

public import Oracle.Fast.Attempt
public import Oracle.Fast.Locate
public import Oracle.Fast.Powers
public import Oracle.Selection

/-!
# One selection on whole numbers, quickly

A candidate's *gap* is how far its score is below the best. Its weight, or its coin's bias, is
`exp (-rate * gap)`, which comes from a table.
-/

@[expose] public section

namespace Oracle.Fast

/-- The exponential mechanism, with the weights `mass i * exp (-rate * gap i)`. `powers n` is the
table for an attempt on `n` bytes. -/
@[inline]
def drawExponential (powers : Nat → Powers) (size : Nat) (gap mass : Nat → Nat) : Draws Nat :=
  let attempt (bytes : List UInt8) :=
    let table := powers bytes.length
    locateEnclosed size (fun i => mass i * table.get (gap i)) (addUp mass size 0 * table.error)
      bytes
  .ofSampler <| attempting attempt fun bytes =>
    Problem.sample ⟨size, fun i => -(gap i : Rat), (powers 0).rate, (mass ·)⟩ bytes

/-- 1 if `U < exp (-rate * gap)`, and else 0. The first byte decides nearly every coin, and the
table serves up to three. -/
def sampleCoin (table : Powers) (gap : Nat) (bytes : List UInt8) : Option Nat :=
  let n := bytes.length
  if n = 0 then none
  else if 8 * n ≤ table.bits then
    let (bias, u, spare) := (table.get gap, numeral bytes, table.bits - 8 * n)
    if (bias + table.error) >>> spare < u then some 0
    else if u < bias >>> spare then some 1 else none
  else (coin (table.rate * gap) bytes).map Bool.toNat

/-- Flip the coins from number `i` on, and then pick uniformly among the heads. `heads` has those so
far, the latest first. -/
def flipFrom (table : Powers) (gap : Nat → Nat) : (remaining i : Nat) → (heads : List Nat) →
    Draws Nat
  | 0, _, heads => (heads.reverse.getD · 0) <$> drawUniform heads.length
  | remaining + 1, i, heads => .draw (sampleCoin table (gap i)) fun side =>
    flipFrom table gap remaining (i + 1) (if side = 1 then i :: heads else heads)

/-- Permute-and-flip, with the biases `exp (-rate * gap i)`. Each coin is a draw of its own. -/
def drawFlip (decay : Decay) (size : Nat) (gap : Nat → Nat) : Draws Nat :=
  flipFrom decay.coarse gap size 0 []

/-- One draw of either kind, on whole-number scores. -/
def select (kind : ExpMech.Kind) (decay : Decay) (scores : Array Nat) : Draws Nat :=
  let best := scores.foldl max 0
  match kind with
  | .exponential => drawExponential decay.powers scores.size (best - scores.getD · 0) fun _ => 1
  | .permuteAndFlip => drawFlip decay scores.size (best - scores.getD · 0)

end Oracle.Fast
