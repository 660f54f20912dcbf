/-
Copyright (c) 2027 The expmech project. All rights reserved.
Released under Apache 2.0 license as described in the file LICENSE.
Authors: The expmech project
-/
module

public import Mathlib.Data.List.Induction
public import Oracle.Fast.Tally

/-!
# A tally holds all the totals

`Oracle.Fast.Tally.dense_of`: to leave out the zeros loses nothing.
-/

@[expose] public section

namespace Oracle.Fast.Tally

private theorem getElem?_dense (size : ℕ) (total : ℕ → ℕ) (l : List ℕ) (i : ℕ) :
    (dense (l.map fun i ↦ (i, total i)) size)[i]? =
      if i < size then some (if i ∈ l then total i else 0) else none := by
  induction l using List.reverseRecOn generalizing i with
  | nil => simp [dense, Array.getElem?_replicate]
  | append_singleton l j ih =>
    have := ih i
    have := ih j
    simp only [dense, List.map_append, List.foldl_append, List.map_cons, List.map_nil,
      List.foldl_cons, List.foldl_nil] at *
    grind

/-- To leave out the totals that are 0 loses nothing. -/
@[simp] theorem dense_of (size : ℕ) (total : ℕ → ℕ) :
    (of size total).dense size = ((List.range size).map total).toArray := by
  refine Array.ext_getElem? fun i ↦ ?_
  rw [of, getElem?_dense]
  grind

end Oracle.Fast.Tally
