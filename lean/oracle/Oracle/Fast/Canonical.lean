/-
Copyright (c) 2027 The expmech project. All rights reserved.
Released under Apache 2.0 license as described in the file LICENSE.
Authors: The expmech project
-/
module

public import Oracle.Fast.Select

/-!
# The canonical mechanism, without listing any subsets

Rank the scores as `x 0 ≥ x 1 ≥ …`, and let `n` candidates be left out. Every subset but the best
leaves out some first rank `k - 1 - j`, and takes some last rank `k + m`. It also takes `j` of the
`m + j` ranks between those two. Where the best subset weighs 1, each such subset weighs
`exp (-rate * (y m + z j))`, with

* `y m = x k - x (k + m)`, and
* `z j = (x (k - 1) - x k) + (x (k - 1 - j) - x k)`.

One draw picks the best subset or a `j`, a second picks `m`, and a third the ranks between.
-/

@[expose] public section

namespace Oracle.Fast

/-- From `C(m + j, j)` to `C(m + j + 1, j + 1)`. -/
def nextBinomial (m value j : Nat) : Nat := value * (m + j + 1) / (j + 1)

/-- `C(m + j, j)`. -/
def binomial (m j : Nat) : Nat := (List.range j).foldl (nextBinomial m) 1

/-- Each term is an `m` and a multiple of `C(m + j, j)`. Raise `j` by one, `count` times, and add up
the terms each time. -/
def raisedSums : (count j : Nat) → (terms : List (Nat × Int)) → List Nat
  | 0, _, _ => []
  | count + 1, j, terms =>
    let terms := terms.map fun term : Nat × Int =>
      (term.1, term.2 * Int.ofNat (term.1 + j + 1) / Int.ofNat (j + 1))
    Int.toNat (terms.map Prod.snd).sum :: raisedSums count (j + 1) terms

/-- For each `j` below `k`, the sum over `m` below `n` of `C(m + j, j) * table.get (y m)`. It sums
by parts, so only the places where `y` changes cost anything. -/
def rowSums (table : Powers) (k n : Nat) (y : Nat → Nat) : Array Nat :=
  let power (m : Nat) : Int := if m < n then table.get (y m) else 0
  let changes := (List.range n).filter fun m => m + 1 = n ∨ y m ≠ y (m + 1)
  (raisedSums k 0 (changes.map fun m => (m, power m - power (m + 1)))).toArray

/-- A lower bound on the weight of the best subset, or of all the subsets of `j`, which is at
`j + 1`. It has twice the bits of the table. -/
def rowWeight (table : Powers) (sums : Array Nat) (z : Nat → Nat) : Nat → Nat
  | 0 => 2 ^ table.bits * 2 ^ table.bits
  | j + 1 => table.get (z j) * sums.getD j 0

/-- The precision for a real of which `known` bytes are known, among so many subsets. -/
def bitsAmong (subsets known : Nat) : Nat := 8 * known + 16 + subsets.log2

/-- 0 for the best subset, and otherwise `j + 1`. -/
def drawRow (rate : Rat) (k n : Nat) (y z : Nat → Nat) : Draws Nat :=
  let subsets := binomial n k
  let attempt (bytes : List UInt8) :=
    let table := Powers.of rate (bitsAmong subsets bytes.length)
    locateEnclosed (k + 1) (rowWeight table (rowSums table k n y) z)
      (subsets * (2 ^ table.bits * (table.error + table.error))) bytes
  .ofSampler (attempting attempt attempt)

/-- An `m` below `n`, in proportion to `C(m + j, j) * exp (-rate * y m)`. -/
def drawReach (rate : Rat) (j n : Nat) (y : Nat → Nat) : Draws Nat :=
  let sizes := ((List.range n).scanl (nextBinomial j) 1).toArray
  let subsets := binomial n (j + 1)
  drawExponential (fun known => .of rate (bitsAmong subsets known)) n y (sizes.getD · 0)

/-- Number `index` of the `size` ways to choose `count` numbers below `n`, greatest first. The ways
that lack `n - 1` come first. -/
def nthChoice : (n count size index : Nat) → List Nat
  | 0, _, _, _ => []
  | n + 1, count, size, index =>
    let without := size * (n + 1 - count) / (n + 1)
    if index < without then nthChoice n count without index
    else n :: nthChoice n (count - 1) (size - without) (index - without)

/-- The ranks of subset number `index` among those of `j` and `m`. -/
def takenRanks (k j m index : Nat) : List Nat :=
  (k + m) :: ((nthChoice (m + j) j (binomial m j) index).map (k - j + ·) ++ List.range (k - 1 - j))

/-- The candidates that have these ranks, in their own order. -/
def ofRanks (candidate : Nat → Nat) (ranks : List Nat) : List Nat :=
  (ranks.map candidate).mergeSort (· ≤ ·)

/-- `k` of `k + n` candidates. The one of rank `i` is `candidate i`, and has the score `x i`. -/
def drawRanked (rate : Rat) (k n : Nat) (candidate x : Nat → Nat) : Draws (List Nat) :=
  let y (m : Nat) := x k - x (k + m)
  let z (j : Nat) := (x (k - 1) - x k) + (x (k - 1 - j) - x k)
  if n = 0 then pure (ofRanks candidate (.range k))
  else drawRow rate k n y z >>= fun
    | 0 => pure (ofRanks candidate (.range k))
    | j + 1 => drawReach rate j n y >>= fun m =>
      drawUniform (binomial m j) >>= fun index => pure (ofRanks candidate (takenRanks k j m index))

/-- The canonical mechanism on whole-number scores. Of equal ones, the first has the better rank. -/
def drawSubset (rate : Rat) (k : Nat) (scores : Array Nat) : Draws (List Nat) :=
  let ranking :=
    ((List.range scores.size).mergeSort fun i j => scores.getD j 0 ≤ scores.getD i 0).toArray
  drawRanked rate k (scores.size - k) (ranking.getD · 0) fun i => scores.getD (ranking.getD i 0) 0

end Oracle.Fast
