/-
Copyright (c) 2027 The expmech project. All rights reserved.
Released under Apache 2.0 license as described in the file LICENSE.
Authors: The expmech project
-/
module

public import ExpMech.Statements.Mechanism
public import ExpMech.Statements.Shape
public import ExpMech.Statements.Scores
public import ExpMech.Statements.Privacy
public import ExpMech.Statements.Composition
public import ExpMech.Statements.Budget
public import ExpMech.Statements.Gate
public import ExpMech.Statements.General
public import ExpMech.Statements.Flip
public import ExpMech.Statements.Limits
public import ExpMech.Statements.Paper
public import ExpMech.Statements.Samplers
public import ExpMech.Statements.Bytes
public import ExpMech.Statements.Scoring
public import ExpMech.Statements.Jobs
public import ExpMech.Statements.Accuracy
public import ExpMech.Statements.Counts
public import ExpMech.Statements.Noise
public import ExpMech.Statements.Totals
public import ExpMech.Statements.Picks
public import ExpMech.Statements.Quantiles
public import ExpMech.Statements.Above
public import ExpMech.Statements.QuantileJob
public import ExpMech.Statements.Survey
public import ExpMech.Statements.Fast
public import ExpMech.Statements.FastPicks
public import ExpMech.Statements.FastNoise
public import ExpMech.Statements.FastQuantiles

/-!
# The headline results

Each file of `Statements/` holds one topic, in the order above. It restates each headline in full,
and follows it with a witness: the conclusion on a concrete input that meets the hypotheses. Cite
the theorem on the right of `:=`. `Guard.lean` checks the witnesses, and holds every theorem to
Lean's three standard axioms. `import ExpMech` leaves these files out, and the witnesses' inputs in
`Instances/` too.

Throughout, `R` is the candidates, `μ` the base measure, `η` the rate and `q` the score; the error
is the best score less the chosen one.
-/
