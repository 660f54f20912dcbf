/-
Copyright (c) 2027 The expmech project. All rights reserved.
Released under Apache 2.0 license as described in the file LICENSE.
Authors: The expmech project
-/
module

public import Oracle.Protocol.Charge
public import Oracle.Protocol.Noise

/-!
# Requests to draw a release from its summary

Nothing here is proved. `docs/oracle.md` gives the format.
-/

@[expose] public section

namespace Oracle

open Lean

/-- Every job that a release can ask for. -/
def programs : Programs := List.flatten [
  countPrograms,
  ]

/-- The program that a request asks for. -/
def readProgram (request : Json) : Except String (Draws Json) := do
  let job ← field String request "job"
  let some program := programs.lookup job | throw s!"job: unknown job {job}"
  program (← field Charge request "charge") request

end Oracle
