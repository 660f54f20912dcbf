/-
Copyright (c) 2027 The expmech project. All rights reserved.
Released under Apache 2.0 license as described in the file LICENSE.
Authors: The expmech project
-/
module

public import Oracle.Draws

/-!
# The ledger's arithmetic

`Oracle.Ledger.charge` adds a cost to what is spent, or refuses it. `Oracle.Ledger.run` serves
requests, each of which may depend on the answers before it.
-/

@[expose] public section

namespace Oracle

/-- What a job claims to cost. -/
structure Cost where
  /-- With `delta`, the job's differential privacy. A total in ρ never reads it. -/
  epsilon : Rat
  /-- It is 0 for a job with pure privacy. -/
  delta : Rat
  /-- With `delta`, the job's zCDP, if it claims any. -/
  rho : Option Rat

/-- The sums of the costs so far. -/
structure Spent where
  /-- The sum in the ledger's own measure, which is ε or ρ. -/
  amount : Rat
  /-- The sum in δ. -/
  delta : Rat

/-- A table's total. A total in ε alone has δ = 0. -/
inductive Ledger
  /-- A total in ε and δ. -/
  | epsilon (ε δ : Rat)
  /-- A total in ρ, and perhaps δ. -/
  | rho (ρ : Rat) (δ : Rat := 0)

namespace Ledger

/-- The most that may be spent. -/
def total : Ledger → Spent
  | epsilon ε δ => ⟨ε, δ⟩
  | rho ρ δ => ⟨ρ, δ⟩

/-- A cost in the ledger's own measure, if it has one. -/
def amount : Ledger → Cost → Option Rat
  | epsilon .., cost => some cost.epsilon
  | rho _ _, cost => cost.rho

/-- What is spent after a cost. It is `none` if the cost is negative, or has no amount in the
ledger's measure, or would pass the total. -/
def charge (ledger : Ledger) (spent : Spent) (cost : Cost) : Option Spent :=
  (ledger.amount cost).bind fun amount =>
    if 0 ≤ amount ∧ 0 ≤ cost.delta ∧ spent.amount + amount ≤ ledger.total.amount ∧
        spent.delta + cost.delta ≤ ledger.total.delta
    then some ⟨spent.amount + amount, spent.delta + cost.delta⟩ else none

/-- The replies to some more requests, appended to the replies `seen` so far. The next request is
`job seen`, at the cost `cost seen`. If the ledger refuses it, it is not run, and its reply is
`none`. -/
def run {α : Type} (ledger : Ledger) (cost : List (Option α) → Cost)
    (job : List (Option α) → Draws α) :
    (requests : Nat) → Spent → (seen : List (Option α)) → Draws (List (Option α))
  | 0, _, seen => pure seen
  | n + 1, spent, seen =>
    match ledger.charge spent (cost seen) with
    | some after => job seen >>= fun answer => ledger.run cost job n after (seen ++ [some answer])
    | none => ledger.run cost job n spent (seen ++ [none])

end Ledger

end Oracle
