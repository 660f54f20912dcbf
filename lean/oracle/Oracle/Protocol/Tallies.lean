/-
Copyright (c) 2027 The expmech project. All rights reserved.
Released under Apache 2.0 license as described in the file LICENSE.
Authors: The expmech project
-/
module

public import Oracle.Fast.Tally
public import Oracle.Protocol.Fields

/-!
# The summary in a request

Nothing here is proved. `docs/oracle.md` gives the format.
-/

@[expose] public section

namespace Oracle

open Lean

/-- The field `tallies`. Each has the lists `index` and `total`. -/
def readTallies (request : Json) : Except String (List Fast.Tally) := do
  (← field (List Json) request "tallies").mapM fun tally => do
    let (index, total) := (← field (Array Nat) tally "index", ← field (Array Nat) tally "total")
    if index.size = total.size then pure (index.zip total).toList
    else throw "tallies: one total for each index"

end Oracle
