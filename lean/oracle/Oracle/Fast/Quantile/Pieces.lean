/-
Copyright (c) 2027 The expmech project. All rights reserved.
Released under Apache 2.0 license as described in the file LICENSE.
Authors: The expmech project
-/
module

public import Oracle.Fast.Attempt
public import Oracle.Fast.Growth

/-!
# A histogram over a grid, in pieces

A *piece* is one cell, or a run of empty cells. All the cells of a piece score alike, so a draw
works on the pieces near its target, and puts a crude bound on the rest. The cuts between pieces,
the window and the outcome are all guessed, and then checked or allowed for.
-/

@[expose] public section

namespace Oracle.Fast.Quantile

/-- The cells `0, …, size - 1` with their masses and points, cut into pieces. -/
structure Pieces where
  /-- The number of cells. -/
  size : Nat
  /-- A running total of the base masses. -/
  before : Nat → Nat
  /-- The number of points in the cells before this one. -/
  below : Nat → Nat
  /-- Each piece's first cell. -/
  cuts : Array Nat
  /-- The number of points before each piece. -/
  ranks : Memo Nat

namespace Pieces

variable (P : Pieces) {p : Nat}

/-- The number of pieces. -/
def count : Nat := P.cuts.size

/-- A piece's first cell. After the last piece, it is `size`. -/
@[inline] def first (r : Nat) : Nat := P.cuts.getD r P.size

/-- The number of points before a piece. -/
@[inline] def rank (r : Nat) : Nat := P.ranks.get r

/-- The base mass of the cells from `a` up to `b`. -/
def mass (a b : Nat) : Nat := P.before b - P.before a

/-- The base mass of the pieces from `r` up to `s`. -/
def massOf (r s : Nat) : Bounds p := .ofNat (P.mass (P.first r) (P.first s))

/-- Each piece is one cell, or a run of empty cells that holds neither end of the grid. -/
def AreCut : Prop :=
  P.first 0 = 0 ∧ ∀ r < P.count, P.first (r + 1) = P.first r + 1 ∨
    0 < P.first r ∧ P.first r < P.first (r + 1) ∧ P.first (r + 1) < P.size ∧
      P.rank r = P.rank (r + 1)

instance : Decidable P.AreCut := inferInstanceAs (Decidable (_ ∧ _))

/-- The pieces that begin at these cuts. -/
def cutAt (size : Nat) (before below : Nat → Nat) (cuts : Array Nat) : Pieces :=
  ⟨size, before, below, cuts, .of (fun r => below (cuts.getD r size)) 0 (cuts.size + 1)⟩

/-- Cut around each of the `occupied` cells. If that were wrong, each cell would be a piece. -/
def of (size : Nat) (before below : Nat → Nat) (occupied : Array Nat) : Pieces :=
  let add (cuts : Array Nat) (c : Nat) :=
    if cuts.back?.getD 0 < c ∧ c < size then cuts.push c else cuts
  let cuts := occupied.foldl (fun cuts c => add (add cuts c) (c + 1)) (add #[0] 1)
  let P := cutAt size before below (add cuts (size - 1))
  if P.AreCut then P else cutAt size before below (.range size)

/-- The first piece that begins at `c` or later. -/
def next (c : Nat) : Nat := bisect (P.first · < c) 0 P.count

/-- The first piece that comes within about `radius` ranks of a target, and the first beyond. -/
def window (target : Rat) (radius : Nat) : Nat × Nat :=
  let aim := target.floor.toNat
  let start := bisect (P.rank · + radius < aim) 0 P.count - 1
  (start, bisect (P.rank · ≤ aim + radius) start P.count)

/-- Ranks beyond which all the weight is about `2 ^ (-2 * p / 3)` of that near the targets. Each
target has its share of the base mass within one nat, which it may have to share with the others. -/
def radius (p : Nat) (rate : Rat) (targets : List Rat) : Nat :=
  let bits := targets.zipIdx.map fun (target, i) =>
    let (start, stop) := P.window target (1 / rate).floor.toNat
    (P.mass 0 P.size / P.mass (P.first start) (P.first stop) * (i + 1)).log2 + 4
  ((bits.sum + 2 * p / 3 : Nat) * (7 / 10) / rate).ceil.toNat + 1

/-- A term for each piece in a window. Each term before it is at most `early` times its piece's
mass, and each after it at most `late` times. -/
def sums (start stop : Nat) (term : Nat → Bounds p) (early late : Bounds p) : SumTree p :=
  .join start (.leaf (P.massOf 0 start * early).upTo) <|
    .join stop (.of term start stop) (.leaf (P.massOf stop P.count * late).upTo)

/-- For the same terms, the sum from each piece on. -/
def tails (start stop : Nat) (term : Nat → Bounds p) (early late : Bounds p) : Memo (Bounds p) :=
  let beyond (r : Nat) := (P.massOf r P.count * late).upTo
  let sums := (tailSums term start (stop - start) (beyond stop) []).toArray
  let outside (r : Nat) :=
    if r < start then (P.massOf r start * early).upTo + sums.getD 0 0
    else if r ≤ P.count then beyond r else 0
  ⟨outside, start, sums⟩

/-- About the last candidate from `least` up to `stop` that passes a test: first its piece. -/
def search (least stop : Nat) (test : Nat → Bool) : Nat :=
  let r := bisect (fun r => P.first r ≤ least ∨ test (P.first r)) 0 (P.count + 1)
  bisect test (max least (P.first (r - 1)) + 1) (if r ≤ P.count then P.first r else stop) - 1

/-- The outcome among the candidates from `least` up to `stop`, if the bytes decide it. `tail c` is
the weight of those from `c` on. -/
def locate (least stop : Nat) (tail : Nat → Bounds p) (bytes : List UInt8) : Option Nat :=
  let mark := Bounds.between (1 - upper bytes) (1 - lower bytes) * tail least
  let c := P.search least stop fun c => mark.below (tail c)
  if least ≤ c ∧ c < stop ∧ (tail (c + 1)).below mark ∧ mark.below (tail c) then some c else none

end Pieces

/-- How often an attempt on these bytes doubles the first precision, which is 60 bits. -/
def doublings (bytes : List UInt8) : Nat := ((bytes.length - 1) / 4).log2

end Oracle.Fast.Quantile
