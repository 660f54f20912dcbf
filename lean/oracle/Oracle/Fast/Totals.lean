/-
Copyright (c) 2027 The expmech project. All rights reserved.
Released under Apache 2.0 license as described in the file LICENSE.
Authors: The expmech project
-/
module

public import Oracle.Fast.Select
public import Oracle.Totals

/-!
# Sums, means and counts, from a summary

A *step* is the stretch between two edges. A group's summary has the number of values in each step
that holds any, and their total. Running totals then give every candidate's loss at once.
-/

@[expose] public section

namespace Oracle.Fast

/-- The values of one group that lie in one step. -/
structure Step where
  /-- How many edges are at most each of them. -/
  index : Nat
  /-- How many values there are. -/
  count : Nat
  /-- Their total. It is 0 in the first step and the last, where every value is clamped. -/
  total : Rat

/-- The summary of one group's values. -/
def stepsOf (edges : Array Rat) (values : List Rat) : List Step :=
  ((List.range (edges.size + 1)).map fun index =>
    let own := values.filter fun x => edges.findIdx (x < ·) = index
    ⟨index, own.length, if index = 0 ∨ index = edges.size then 0 else own.sum⟩).filter
      (·.count ≠ 0)

namespace Totals

/-- How many values are in the steps whose indices pass a test. -/
def weight (test : Nat → Bool) (steps : List Step) : Nat :=
  (steps.map fun step => if test step.index then step.count else 0).sum

/-- The steps, with the first `n` values left out of their counts. -/
def trim (n : Nat) : List Step → List Step
  | [] => []
  | step :: rest =>
    if step.count ≤ n then trim (n - step.count) rest
    else { step with count := step.count - n } :: rest

/-- For each index below `size`, the number of values in the steps that have it. -/
def histogram (size : Nat) (steps : List Step) : Array Nat :=
  steps.foldl (fun counts step => counts.modify step.index (· + step.count)) (.replicate size 0)

/-- For each `k` up to `n`, the sum of `f` below `k`. -/
def running (f : Nat → Nat) : (n : Nat) → Array Nat
  | 0 => #[0]
  | n + 1 =>
    let sums := running f n
    sums.push (sums.getD n 0 + f n)

/-- For each `k` up to `size`, the number of values in the steps below `k`. -/
def below (size : Nat) (steps : List Step) : Array Nat :=
  let counts := histogram size steps
  running (counts.getD · 0) size

variable (job : Totals)

/-- The loss of every candidate. -/
def losses (groups : List (List Step)) : Array Nat :=
  let upper := groups.flatMap fun steps => trim job.allowed steps.reverse
  let lows := below job.edges.size (groups.flatMap (trim job.allowed))
  let highs := below job.edges.size upper
  let all := weight (fun _ => true) upper
  job.candidates.map fun c =>
    job.points * (lows.getD (c.start + 1) 0 + (all - highs.getD (c.stop + 1) 0)) + c.penalty

/-- `Oracle.Totals.pick`, from the summaries. -/
def pick (groups : List (List Step)) : Draws Nat :=
  if job.candidates.size ≤ 1 then pure 0 else
    let losses := losses job groups
    let least := losses.toList.min?.getD 0
    drawExponential (Decay.of job.rate).powers job.candidates.size (losses.getD · 0 - least)
      fun _ => 1

/-- `Oracle.Totals.clamped`, from a summary. -/
def clamped (bounds : Nat × Nat) (steps : List Step) : Rat :=
  (steps.map fun step =>
    if step.index ≤ bounds.1 then step.count * job.edge bounds.1
    else if step.index ≤ bounds.2 then step.total else step.count * job.edge bounds.2).sum

/-- `Oracle.Totals.run`, from the summaries. -/
def run (groups : List (List Step)) : Draws (Option ((Nat × Nat) × List (List Int))) :=
  pick job groups >>=
    job.finish (fun bounds steps => (weight (fun _ => true) steps, clamped job bounds steps)) groups

end Totals

end Oracle.Fast
