/-
Copyright (c) 2027 The expmech project. All rights reserved.
Released under Apache 2.0 license as described in the file LICENSE.
Authors: The expmech project
-/
module

public import Oracle.Fast.Above
public import Oracle.Fast.Quantile.Pieces
public import Oracle.Fast.Tally
public import Oracle.Ladder
public import Oracle.QuantileJob

/-!
# Ranks in a tally

A tally lists cells, each with its number of points. The ladders and the tree of counts read it by
bisection.
-/

@[expose] public section

namespace Oracle.Fast

/-- The sum of the totals whose positions pass a test. -/
def Tally.countP (tally : Tally) (test : Nat → Bool) : Nat :=
  tally.foldl (fun count entry => if test entry.1 then count + entry.2 else count) 0

namespace Quantile

/-- Whether the cells are in order, and none is before `least`. -/
def ascending (least : Nat) : Tally → Bool
  | [] => true
  | entry :: rest => least ≤ entry.1 && ascending entry.1 rest

/-- A tally in the order of its cells. Most come that way. -/
def sorted (tally : Tally) : Tally :=
  if ascending 0 tally then tally else tally.mergeSort (·.1 ≤ ·.1)

/-- A tally, ready to be searched. -/
structure Ranks where
  /-- The cells, in order. -/
  cells : Array Nat
  /-- The number of points in the first 0, 1, 2, … of them. -/
  running : Array Nat
  /-- The number of all the points. -/
  total : Nat

namespace Ranks

/-- Sort a tally, and add up its counts. -/
def of (tally : Tally) : Ranks :=
  let sorted := sorted tally
  ⟨(sorted.map (·.1)).toArray, ((sorted.map (·.2)).scanl (· + ·) 0).toArray,
    tally.countP fun _ => true⟩

variable (ranks : Ranks)

/-- The number of points in the cells before `c`. -/
def below (c : Nat) : Nat :=
  ranks.running.getD (bisect (ranks.cells.getD · 0 < c) 0 ranks.cells.size) 0

/-- The pieces of so many cells. `before` is a running total of their masses. -/
def pieces (size : Nat) (before : Nat → Nat) : Pieces := .of size before ranks.below ranks.cells

/-- `Oracle.drawRung`, where `behind` counts the points behind a rung. -/
def drawRung (behind : Nat → Nat) (rungs : Array Nat) (share : Rat) (shift : Int) (epsilon : Rat) :
    Draws Nat :=
  let target := (share * ranks.total).ceil - shift
  (fun stop => rungs.getD (stop.getD (rungs.size - 1)) 0) <$>
    drawFirstReaching (epsilon / 2) (epsilon / 2) rungs.size fun i =>
      behind (rungs.getD i 0) - target

/-- `Oracle.walkUp`. -/
def walkUp (rungs : Array Nat) (q : Rat) : Int → Rat → Draws Nat :=
  ranks.drawRung (fun rung => ranks.below (rung + 1)) rungs q

/-- `Oracle.walkDown`. -/
def walkDown (rungs : Array Nat) (q : Rat) : Int → Rat → Draws Nat :=
  ranks.drawRung (ranks.total - ranks.below ·) rungs.reverse (1 - q)

/-- The count of each node of a tree over `size` cells, in the order of `Oracle.treePath`. -/
def treeCounts (size branching depth : Nat) : List Int :=
  (List.range depth).flatMap fun height =>
    let width := branching ^ height
    (List.range ((size - 1) / width + 1)).map fun j =>
      ((ranks.below ((j + 1) * width) - ranks.below (j * width) : Nat) : Int)

end Ranks

end Quantile

end Oracle.Fast
