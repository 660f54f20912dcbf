/-
Copyright (c) 2027 The expmech project. All rights reserved.
Released under Apache 2.0 license as described in the file LICENSE.
Authors: The expmech project
-/
module

public import Oracle.Fast.Quantile.Pieces

/-!
# One draw of a cell near a rank, quickly

Its time follows the number of pieces near the target, and not the number of cells.
-/

@[expose] public section

namespace Oracle.Fast.Quantile.Pieces

variable (P : Pieces)

/-- The least miss of the cells from `a` up to `b`, which span the ranks from `lo` to `hi`. The
grid's first and last cell reach without end. -/
def leastMiss (target : Rat) (a b lo hi : Nat) : Rat :=
  max 0 (max (if a = 0 then 0 else lo - target) (if b = P.size then 0 else target - hi))

/-- By how many ranks a cell misses the target. -/
def miss (target : Rat) (c : Nat) : Rat :=
  P.leastMiss target c (c + 1) (P.below c) (P.below (c + 1))

/-- An attempt at a draw from `Q`, whose first candidates are the cells, scored by their misses. -/
def attemptNear (target : Rat) (Q : Problem) (bytes : List UInt8) : Option Nat :=
  let p := 60 * 2 ^ doublings bytes
  let growth := Growth.of p Q.rate [target]
  let decay (r s : Nat) :=
    growth.at (-P.leastMiss target (P.first r) (P.first s) (P.rank r) (P.rank s))
  let window := P.window target (P.radius p Q.rate [target])
  let cells := P.tails window.1 window.2 (fun r => P.massOf r (r + 1) * decay r (r + 1))
    (decay 0 window.1) (decay window.2 P.count)
  let others : SumTree p :=
    .of (fun c => .between (Q.base c) (Q.base c) * .exp (Q.rate * Q.score c)) P.size Q.size
  let tail (c : Nat) :=
    let own := min c P.size
    let r := P.next own
    .ofNat (P.mass own (P.first r)) * growth.at (-P.miss target own) +
      cells.get r + others.sum P.size Q.size c Q.size
  P.locate 0 Q.size tail bytes

/-- A draw from such a problem. -/
def drawNear (target : Rat) (Q : Problem) : Draws Nat :=
  .ofSampler (attempting (P.attemptNear target Q) Q.sample)

/-- A cell near the target, as `Oracle.drawShifted` draws it. -/
def drawCell (target rate : Rat) : Draws Nat :=
  P.drawNear target ⟨P.size, fun c => -P.miss target c, rate, fun c => P.mass c (c + 1)⟩

/-- A cell near the level `q` of `total` points, or none, as in `Oracle.orNoneProblem`. -/
def drawOrNone (total : Nat) (q β rate : Rat) : Draws Nat :=
  P.drawNear (q * total) {
    size := P.size + 1
    score c := if c < P.size then -P.miss (q * total) c else -(min q (1 - q) * total)
    rate
    base c := if c < P.size then P.mass c (c + 1) else P.mass 0 P.size / β }

end Oracle.Fast.Quantile.Pieces
