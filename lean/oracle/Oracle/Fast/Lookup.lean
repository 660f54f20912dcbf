/-
Copyright (c) 2027 The expmech project. All rights reserved.
Released under Apache 2.0 license as described in the file LICENSE.
Authors: The expmech project
-/
module

public import Oracle.Fast.Bounds

/-!
# Looking things up

* `Oracle.Fast.bisect`: where a test stops passing.
* `Oracle.Fast.Memo`: a function, with some of its values worked out once.
* `Oracle.Fast.SumTree`: the sum of any range of terms, with no subtraction.
-/

@[expose] public section

namespace Oracle.Fast

/-- The first number from `lo` up to `hi` that fails a test which only the early ones pass. -/
@[specialize]
def bisect (test : Nat → Bool) (lo hi : Nat) : Nat :=
  if lo < hi then
    let middle := (lo + hi) / 2
    if test middle then bisect test (middle + 1) hi else bisect test lo middle
  else lo
termination_by hi - lo

/-- A function, with its values from `start` on. -/
structure Memo (α : Type) where
  /-- The function. -/
  compute : Nat → α
  /-- The argument of the first value. -/
  start : Nat
  /-- The values that are kept. -/
  values : Array α

/-- Keep the values from `start` up to `stop`. -/
def Memo.of {α : Type} (f : Nat → α) (start stop : Nat) : Memo α :=
  ⟨f, start, Array.ofFn (n := stop - start) fun i => f (start + i)⟩

/-- So many more values from `i` on. `ready` was prepared for the key `last`. -/
@[specialize]
def Memo.fill {α β : Type} (key : Nat → Nat) (prepare : Nat → β) (finish : β → Nat → α) :
    (count i last : Nat) → (ready : β) → Array α → Array α
  | 0, _, _, _, values => values
  | count + 1, i, last, ready, values =>
    let ready := if key i = last then ready else prepare (key i)
    fill key prepare finish count (i + 1) (key i) ready (values.push (finish ready i))

/-- `Memo.of`, where neighbours with the same key share what is prepared for it. -/
def Memo.sharing {α β : Type} (key : Nat → Nat) (prepare : Nat → β) (finish : β → Nat → α)
    (start stop : Nat) : Memo α :=
  ⟨fun i => finish (prepare (key i)) i, start,
    fill key prepare finish (stop - start) start (key start) (prepare (key start)) #[]⟩

/-- The function's value, whether it was kept or not. -/
@[inline]
def Memo.get {α : Type} (memo : Memo α) (i : Nat) : α :=
  if h : memo.start ≤ i ∧ i - memo.start < memo.values.size then memo.values[i - memo.start]'h.2
  else memo.compute i

/-- The sums of the terms from `start` on, from `start + 1` on, and so forth. `sum` is the one from
`start + count` on, and `sums` has those after it. -/
def tailSums {p : Nat} (term : Nat → Bounds p) (start : Nat) :
    (count : Nat) → (sum : Bounds p) → (sums : List (Bounds p)) → List (Bounds p)
  | 0, sum, sums => sum :: sums
  | count + 1, sum, sums => tailSums term start count (term (start + count) + sum) (sum :: sums)

/-- Bounds on the sum of a range of terms, and perhaps on those of its two parts. -/
inductive SumTree (p : Nat) where
  /-- A range that is not cut. -/
  | leaf (total : Bounds p)
  /-- A range that is cut before `middle`. -/
  | node (total : Bounds p) (middle : Nat) (left right : SumTree p)

namespace SumTree

variable {p : Nat}

/-- The sum of the whole range. -/
def total : SumTree p → Bounds p
  | leaf total | node total .. => total

/-- Two ranges that meet at `middle`, as one. -/
def join (middle : Nat) (left right : SumTree p) : SumTree p :=
  node (left.total + right.total) middle left right

/-- The terms from `lo` up to `hi`. -/
def of (term : Nat → Bounds p) (lo hi : Nat) : SumTree p :=
  if hi ≤ lo then leaf 0 else if hi = lo + 1 then leaf (term lo)
  else join ((lo + hi) / 2) (of term lo ((lo + hi) / 2)) (of term ((lo + hi) / 2) hi)
termination_by hi - lo

/-- The sum of the terms from `a` up to `b`, in a tree of those from `lo` up to `hi`. -/
def sum (tree : SumTree p) (lo hi a b : Nat) : Bounds p :=
  if min hi b ≤ max lo a then 0 else if a ≤ lo ∧ hi ≤ b then tree.total
  else match tree with
    | leaf total => total.upTo
    | node _ middle left right => left.sum lo middle a b + right.sum middle hi a b

end SumTree

end Oracle.Fast
