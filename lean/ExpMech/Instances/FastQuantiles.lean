/-
Copyright (c) 2027 The expmech project. All rights reserved.
Released under Apache 2.0 license as described in the file LICENSE.
Authors: The expmech project
-/
module

public import ExpMech.Instances.QuantileJob
public import Oracle.Fast.Quantile.Release

/-!
# A small request for quantiles to the Lean sampler

`Statements/FastQuantiles.lean` applies its theorems to it.
-/

@[expose] public section

namespace ExpMech.Instances.QuantileJob

/-- The choices of `adaptive`, with intervals, on three cells of the masses 1, 3 and 1. -/
def served : Oracle.Fast.Quantile.Job where
  grid := ⟨#[0, 1, 4, 5], #[0, 1, 2]⟩
  relation := .replace
  levels := adaptive.levels
  strategy := adaptive.strategy
  maxPoints := 4
  endShare := some 1
  margin _ := 9

end ExpMech.Instances.QuantileJob
