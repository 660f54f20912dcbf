/-
Copyright (c) 2027 The expmech project. All rights reserved.
Released under Apache 2.0 license as described in the file LICENSE.
Authors: The expmech project
-/
module

public import Oracle.Charge
public import Oracle.Fast.Picks
public import Oracle.GroupCosts

/-!
# From a charge to the program that picks

Each job checks a request's public parameters and shares its charge among the groups. It refuses,
or gives the program to run on the tallies. All that it sees of them is their number.
-/

@[expose] public section

namespace Oracle.Fast

open ExpMech

/-- What every request for a pick says. -/
structure PickOrder where
  /-- What all the answers together may cost. -/
  charge : Charge
  /-- The neighbours of the whole table. -/
  relation : Relation
  /-- With groups, the most that a unit keeps. -/
  maxGroups : Option Nat
  /-- The number of tallies: one for each group, or just one. -/
  groups : Nat

namespace PickOrder

variable {β : Type} (order : PickOrder)

/-- The relation for which each group's job is set, and the multiples of its ε and its ρ that
`groups` groups cost. A job is `steady` if a replacement costs it no more than an addition. -/
def factors (steady : Bool) (groups : Nat) : Relation × Rat × Rat :=
  match order.maxGroups, steady with
  | none, _ => (order.relation, 1, 1)
  | some most, false =>
    (.addRemove, epsilonFactor most order.relation, rhoFactor most order.relation)
  | some most, true =>
    let factor := groupedCost order.relation most groups 1 1
    (.replace, factor, factor)

/-- The `program` at one group's relation and ε, unless all the groups would cost more than the
charge. It makes some `rounds` of draws of this kind. A steady job gives the number of groups that
are `listed`, and shares the charge among those, even if fewer are drawn. -/
def share (kind : Kind) (rounds : Nat) (listed : Option Nat) (program : Relation → Rat → β) :
    Except String β :=
  let factors := order.factors listed.isSome
  let (relation, inEpsilon, inRho) := factors order.groups
  let each := order.charge.epsilon.getD 0 / (factors (listed.getD order.groups)).2.1
  let rho := each ^ 2 / (if kind matches .exponential then 8 else 2) / rounds
  if order.charge.epsilon = none ∨ each < 0 then throw "charge: needs an epsilon of at least 0"
  else if order.maxGroups = some 0 then throw "max_groups: at least 1"
  else if order.maxGroups = none ∧ order.groups ≠ 1 then
    throw "tallies: just one, without max_groups"
  else (order.charge.covers (inEpsilon * each) (inRho * rho)).map fun _ => program relation each

/-- The mode of `d` labels. `bar` is the score of "none", if it may withhold. -/
def mode (kind : Kind) (d : Nat) (bar : Option Nat) :
    Except String (List Tally → Draws (List (Option Nat))) :=
  if d = 0 then throw "candidates: at least 1"
  else order.share kind 1 none (bestTotal kind · · 1 d bar)

/-- The best of `d` options, rated from `lo` to `hi` in whole `step`s. -/
def bestOption (kind : Kind) (d : Nat) (step lo hi : Rat) (bar : Option Nat) :
    Except String (List Tally → Draws (List (Option Nat))) :=
  if d = 0 then throw "candidates: at least 1"
  else if ratingSpan step lo hi ≤ 0 then throw "hi: at least one unit above lo"
  else order.share kind 1 none (bestTotal kind · · (ratingSpan step lo hi) d bar)

/-- At most `k` of `d` labels, by peeling. -/
def peeling (kind : Kind) (d k : Nat) (bar : Option Nat) :
    Except String (List Tally → Draws (List (List Nat))) :=
  if k = 0 ∨ d < k then throw "k: from 1 to the number of candidates"
  else order.share kind k none (mostCommon kind · · d k bar)

/-- `k` of `d` labels, by the canonical mechanism. -/
def canonical (d k : Nat) : Except String (List Tally → Draws (List (List Nat))) :=
  if k = 0 ∨ d < k then throw "k: from 1 to the number of candidates"
  else order.share .exponential 1 none (Fast.canonical · · d k)

/-- One of some prices, in at most `listed` groups. The bids above bin `places[r]` meet price
`r`. -/
def auction (kind : Kind) (prices places : Array Nat) (bins listed : Nat) (bar : Option Nat) :
    Except String (List Tally → Draws (List (Option Nat))) :=
  if prices.size = 0 ∨ 0 ∈ prices.toList then throw "prices: at least one, and all positive"
  else if places.size ≠ prices.size ∨ ∃ place ∈ places.toList, bins ≤ place + 1 then
    throw "places: for each price, a bin before the last"
  else if listed = 0 ∨ listed < order.groups then throw "groups: at least one for each tally"
  else order.share kind 1 listed fun _ each => Fast.auction kind each prices places bins bar

end PickOrder

end Oracle.Fast
