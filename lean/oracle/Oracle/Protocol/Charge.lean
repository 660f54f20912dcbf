/-
Copyright (c) 2027 The expmech project. All rights reserved.
Released under Apache 2.0 license as described in the file LICENSE.
Authors: The expmech project
-/
module

public import Oracle.Charge
public import Oracle.Protocol.Fields

/-!
# The charge in a request

Nothing here is proved. `docs/oracle.md` gives the format.
-/

@[expose] public section

namespace Oracle

open Lean

deriving instance FromJson for Charge

/-- Each job's name, and how a charge and a request give its program. -/
abbrev Programs := List (String × (Charge → Json → Except String (Draws Json)))

end Oracle
