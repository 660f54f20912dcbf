/-
Copyright (c) 2027 The expmech project. All rights reserved.
Released under Apache 2.0 license as described in the file LICENSE.
Authors: The expmech project
-/
module

/-!
# The two measures of a cost
-/

@[expose] public section

namespace Oracle

/-- The two measures of what a step costs. -/
inductive Currency
  | epsilon
  | rho
  deriving DecidableEq

end Oracle
