/-
Copyright (c) 2027 The expmech project. All rights reserved.
Released under Apache 2.0 license as described in the file LICENSE.
Authors: The expmech project
-/
module

public import Oracle.Groups

/-!
# What all the groups cost

A replaced unit leaves some groups, joins others, and is replaced within the rest. A job that knows
what each of these costs it may pay less than `Oracle.epsilonFactor` and `Oracle.rhoFactor` ask.
-/

@[expose] public section

namespace Oracle

/-- The cost of all the `groups`, of which a unit keeps at most `maxGroups`. One group costs `added`
if a unit is added or removed, and `replaced` if one is replaced. -/
def groupedCost (relation : ExpMech.Relation) (maxGroups groups : Nat) (added replaced : Rat) :
    Rat :=
  match relation with
  | .addRemove => min (maxGroups * added) (groups * added)
  | .replace => min (maxGroups * max (2 * added) replaced) (groups * replaced)

end Oracle
