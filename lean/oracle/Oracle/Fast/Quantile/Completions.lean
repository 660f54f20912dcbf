/-
Copyright (c) 2027 The expmech project. All rights reserved.
Released under Apache 2.0 license as described in the file LICENSE.
Authors: The expmech project
-/
module

public import Oracle.Fast.Quantile.Pieces

/-!
# The weights of the ways to complete a sorted tuple

A tuple has a cell for each target. Its cost is that of a walk, whose *offset* is its rank less the
target: for each cell it moves to the nearest offset that the cell allows (`Oracle.rise`).

Given the offset, the next point's piece is of one of three kinds. In an early piece the walk
*falls* to the piece's top, for nothing. In a late one it *rises* to the piece's bottom, at a cost
that is a factor for the offset times one for the piece. What follows does not depend on the old
offset, so each `Level` tabulates both. Only in the piece that holds the walk's aim does the offset
stay, and there `Completions.follow` follows it through the later levels.

With `m` targets and `w` pieces in a window, the tables take time `m ^ 2 * w` if the windows are
apart, and up to `m ^ 3 * w` if they overlap. `Oracle.Fast.Quantile.Pieces.weight` is the real
number that all this encloses.
-/

@[expose] public section

namespace Oracle.Fast.Quantile

/-- The offset after a point in a cell that spans the ranks from `lo` to `hi`. -/
def moved (lo hi : Nat) (target offset : Rat) : Rat := max (lo - target) (min (hi - target) offset)

/-- `(x + y).floor`, without the cost of reducing the sum. -/
def floorAdd (x y : Rat) : Int := (x.num * y.den + y.num * x.den) / (x.den * y.den : Nat)

/-- The tables of one point. All its weights are of this point and those after it. -/
structure Level (p : Nat) where
  /-- The point's target. -/
  target : Rat
  /-- The first piece of its window. -/
  start : Nat
  /-- The first piece after that. -/
  stop : Nat
  /-- A bound on the weight of the later points. -/
  most : Bounds p
  /-- Such a bound, if this point is before the window. -/
  far : Bounds p
  /-- Each piece's mass. -/
  masses : Memo (Bounds p)
  /-- For a walk at the bottom of a piece, the weight of the later points: if none is before that
  piece; and if this point is the first in it, and the walk has risen there from the offset 0. -/
  bottoms : Memo (Bounds p × Bounds p)
  /-- For each piece, `Completions.fallen` if this point is the second in it. -/
  second : Memo (Bounds p)
  /-- For each piece, the weight if the walk falls to it. -/
  falling : SumTree p
  /-- The weight if the walk rises from the offset 0 to this piece or a later one. -/
  rising : Memo (Bounds p)

/-- Where a walk that has not moved aims for one point. -/
structure Aim (p : Nat) where
  /-- The point's tables. -/
  level : Level p
  /-- Those of the later points. -/
  later : List (Level p)
  /-- The rank aimed at, rounded down. -/
  rank : Int
  /-- The first piece that is wholly above the aim. -/
  above : Nat
  /-- The weight if the point is in the piece before that one, or later. -/
  weight : Bounds p

/-- The factors that depend on a walk's offset alone. -/
structure Offset (p : Nat) where
  /-- The offset. -/
  value : Rat
  /-- Its part of the factor for any rise. -/
  growth : Bounds p
  /-- The factor for the last move, to 0. -/
  final : Bounds p

/-- What all the levels share. -/
structure Completions (p : Nat) where
  /-- The histogram. -/
  pieces : Pieces
  /-- The exponentials at the draw's rate. -/
  growth : Growth p
  /-- `1 / (k + 1)`, the factor for a point that joins `k` others. -/
  shares : Memo (Bounds p)

namespace Completions

variable {p : Nat} (C : Completions p)

/-- The factors of an offset, from its growth. -/
def offset (d : Rat) (growth : Bounds p := C.growth.at d) : Offset p :=
  ⟨d, growth, if d.num < 0 then growth else C.growth.one⟩

/-- The weight of the points after the first, which has fallen to piece `r` of this `mass`, and has
made `k` points there. -/
def fallen (mass : Bounds p) (r : Nat) : List (Level p) → (k : Nat) → Bounds p
  | [], _ => 0
  | level :: later, k =>
    if r < level.start then level.far else if level.stop ≤ r then level.most
    else if k = 2 then level.second.get r
    else (level.bottoms.get (r + 1)).1 + mass * (C.shares.get k * fallen mass r later (k + 1))

/-- The weight of the points, if none is before piece `r`. -/
def onward (d : Offset p) (r : Nat) : List (Aim p) → Bounds p
  | [] => d.final
  | aim :: _ =>
    if aim.above ≤ r then d.growth * aim.level.rising.get r
    else aim.level.falling.sum 0 C.pieces.count r (aim.above - 1) + aim.weight

/-- The weight of the points, if piece `r` holds `k` earlier ones, and no aim is below it. -/
def staying (d : Offset p) (mass : Bounds p) (r : Nat) : List (Aim p) → (k : Nat) → Bounds p
  | [], _ => d.final
  | aim :: rest, k => C.onward d (r + 1) (aim :: rest) + mass * (C.shares.get k *
    if C.pieces.rank (r + 1) ≤ aim.rank then C.fallen mass r (aim.level :: aim.later) (k + 1)
    else staying d mass r rest (k + 1))

/-- The aims of a walk that keeps its offset. -/
def follow (d : Offset p) : List (Level p) → List (Aim p)
  | [] => []
  | level :: later =>
    let aims := follow d later
    let rank := floorAdd d.value level.target
    let above := bisect (C.pieces.rank · ≤ rank) 0 C.pieces.count
    let mass := level.masses.get (above - 1)
    let inside :=
      if C.pieces.rank above ≤ rank then C.fallen mass (above - 1) (level :: later) 1
      else C.staying d mass (above - 1) aims 1
    ⟨level, later, rank, above, mass * inside + d.growth * level.rising.get above⟩ :: aims

/-- The tables of a point, from those of the later ones. -/
def level (radius : Nat) (target : Rat) (later : List (Level p)) : Level p :=
  let P := C.pieces
  let start := (P.window target radius).1
  let stop := (P.window target radius).2
  let most := C.growth.one.mulPow (P.massOf 0 P.count) later.length
  let far := most * C.growth.at (P.rank start - target)
  let masses := Memo.of (fun r => P.massOf r (r + 1)) start stop
  let aim := target.floor
  let up := C.growth.at (aim - target)
  let down := C.growth.at (target - aim)
  let walk (rank : Nat) :=
    let d := C.offset (rank - target) (C.growth.atInt (rank - aim) * up)
    (d, C.follow d later, C.growth.atInt (aim - rank) * down)
  let bottoms := Memo.sharing P.rank walk (start := start) (stop := stop + 1) fun walk r =>
    let (d, aims, rise) := walk
    (C.onward d r aims, rise * C.staying d (masses.get r) r aims 1)
  let top (k r : Nat) := (bottoms.get (r + 1)).1 +
    masses.get r * (C.shares.get k * C.fallen (masses.get r) r later (k + 1))
  { target, start, stop, masses, bottoms
    most := most.upTo
    far := far.upTo
    second := .of (top 2) start stop
    falling := P.sums start stop (fun r => masses.get r * top 1 r) far most
    rising := P.tails start stop (fun r => masses.get r * (bottoms.get r).2) most
      (most * C.growth.at (target - P.rank stop)) }

/-- The tables of all the points, from the last to the first. -/
def levels (radius : Nat) : List Rat → List (Level p)
  | [] => []
  | target :: targets =>
    let later := levels radius targets
    C.level radius target later :: later

/-- The weight of the points, if some join `k` others in a block of cells of this `mass`, which
spans the ranks from `lo` to `hi`. `beyond` is the weight of points that are all after it. -/
def pile (mass : Bounds p) (lo hi : Nat) (beyond : List (Level p) → Rat → Bounds p) :
    List (Level p) → (k : Nat) → (offset : Rat) → Bounds p
  | [], _, d => beyond [] d
  | level :: later, k, d =>
    let rise := if lo - level.target ≤ d then C.growth.one
      else C.growth.at (level.target - lo) * C.growth.at d
    beyond (level :: later) d + mass * C.shares.get k * rise *
      pile mass lo hi beyond later (k + 1) (moved lo hi level.target d)

/-- The weight of the points, if none is before cell `c`. -/
def fromCell (c : Nat) (levels : List (Level p)) (d : Rat) : Bounds p :=
  let P := C.pieces
  let r := P.next c
  let beyond (levels : List (Level p)) (d : Rat) :=
    C.onward (C.offset d) r (C.follow (C.offset d) levels)
  if c = P.first r then beyond levels d
  else C.pile (.ofNat (P.mass c (P.first r))) (P.below c) (P.below (P.first r)) beyond levels 0 d

/-- The same, if cell `c` holds `k` earlier points. -/
def sharing (c k : Nat) (levels : List (Level p)) (d : Rat) : Bounds p :=
  let P := C.pieces
  C.pile (.ofNat (P.mass c (c + 1))) (P.below c) (P.below (c + 1)) (C.fromCell (c + 1)) levels k d

end Completions

end Oracle.Fast.Quantile
