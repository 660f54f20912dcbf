/-
Copyright (c) 2027 The expmech project. All rights reserved.
Released under Apache 2.0 license as described in the file LICENSE.
Authors: The expmech project
-/
module

public import Oracle.Fast.Canonical
public import Oracle.Fast.Tally
public import Oracle.Picks

/-!
# The jobs that pick, on summaries

Each takes a tally for each group, and answers for each in turn. Its `epsilon` and `relation` are
those of one group. `bar` is the score of "none", if the job may withhold.
-/

@[expose] public section

namespace Oracle.Fast

open ExpMech

/-- One draw among the scores, and "none" if there is a bar. -/
def pick (kind : Kind) (decay : Decay) (scores : Array Nat) :
    (bar : Option Nat) → Draws (Option Nat)
  | none => some <$> select kind decay scores
  | some bar =>
    let d := scores.size
    (fun r => if r < d then some r else none) <$> select kind decay (scores.push bar)

/-- Go on drawing among the candidates that are `left`, for some rounds or until one wins that is
not `wanted`. -/
def peelFrom (kind : Kind) (decay : Decay) (scores : Array Nat) (wanted : Nat → Bool) :
    (rounds : Nat) → (left : Array Nat) → (won : List Nat) → Draws (List Nat)
  | 0, _, won => pure won
  | rounds + 1, left, won => select kind decay (left.map (scores.getD · 0)) >>= fun i =>
    let winner := left.getD i 0
    if wanted winner then
      peelFrom kind decay scores wanted rounds (left.filter (· ≠ winner)) (won ++ [winner])
    else pure won

/-- The winners of `k` rounds, or those before "none" if there is a bar. -/
def pickSeveral (kind : Kind) (decay : Decay) (k : Nat) (scores : Array Nat) :
    (bar : Option Nat) → Draws (List Nat)
  | none => peelFrom kind decay scores (fun _ => true) k (.range scores.size) []
  | some bar =>
    let d := scores.size
    peelFrom kind decay (scores.push bar) (· < d) k (.range (d + 1)) []

/-- One of `d` totals, to each of which a unit adds at most `most`. With 1 that is the mode, and
with the span of the ratings it is the best option. -/
def bestTotal (kind : Kind) (relation : Relation) (epsilon most : Rat) (d : Nat) (bar : Option Nat)
    (tallies : List Tally) : Draws (List (Option Nat)) :=
  let decay := Decay.of (rate epsilon most (relation = .addRemove))
  tallies.mapM fun tally => pick kind decay (tally.dense d) bar

/-- At most `k` of `d` labels, by peeling. -/
def mostCommon (kind : Kind) (relation : Relation) (epsilon : Rat) (d k : Nat) (bar : Option Nat)
    (tallies : List Tally) : Draws (List (List Nat)) :=
  let decay := Decay.of (rate epsilon 1 (relation = .addRemove) / k)
  tallies.mapM fun tally => pickSeveral kind decay k (tally.dense d) bar

/-- `k` of `d` labels, by the canonical mechanism. -/
def canonical (relation : Relation) (epsilon : Rat) (d k : Nat) (tallies : List Tally) :
    Draws (List (List Nat)) :=
  tallies.mapM fun tally =>
    drawSubset (rate epsilon 1 (relation = .addRemove) / 2) k (tally.dense d)

/-- The revenue at each price, from the number of bids in each bin. The bids above bin `places[r]`
meet price `r`. -/
def revenues (prices places bins : Array Nat) : Array Nat :=
  let bidsFrom := (bins.toList.scanr (· + ·) 0).toArray
  prices.mapIdx fun r price => bidsFrom.getD (places.getD r 0 + 1) 0 * price

/-- One of some prices, which are whole numbers of any unit. So is the bar. -/
def auction (kind : Kind) (epsilon : Rat) (prices places : Array Nat) (bins : Nat)
    (bar : Option Nat) (tallies : List Tally) : Draws (List (Option Nat)) :=
  let decay := Decay.of (rate epsilon (greatest (prices.toList.map Nat.cast)) true)
  tallies.mapM fun tally => pick kind decay (revenues prices places (tally.dense bins)) bar

end Oracle.Fast
