/-
Copyright (c) 2027 The expmech project. All rights reserved.
Released under Apache 2.0 license as described in the file LICENSE.
Authors: The expmech project
-/
module

/-!
# The summary of one group

A *tally* lists the totals that are not 0, by label, bin or column.
-/

@[expose] public section

namespace Oracle.Fast

/-- Pairs of a position and its total. -/
abbrev Tally := List (Nat × Nat)

/-- The tally of the totals at the positions below `size`. -/
def Tally.of (size : Nat) (total : Nat → Nat) : Tally :=
  ((List.range size).filter (total · ≠ 0)).map fun i => (i, total i)

/-- All `size` totals. -/
def Tally.dense (tally : Tally) (size : Nat) : Array Nat :=
  tally.foldl (fun totals pair => totals.setIfInBounds pair.1 pair.2) (.replicate size 0)

end Oracle.Fast
