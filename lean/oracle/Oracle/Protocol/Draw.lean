/-
Copyright (c) 2027 The expmech project. All rights reserved.
Released under Apache 2.0 license as described in the file LICENSE.
Authors: The expmech project
-/
module

public import Oracle.Protocol.Charge
public import Oracle.Protocol.DrawPicks
public import Oracle.Protocol.DrawQuantiles
public import Oracle.Protocol.Noise
public import Oracle.Protocol.Totals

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
  totalsPrograms,
  pickPrograms,
  quantilePrograms,
  ]

/-- The program that a request asks for. -/
def readProgram (request : Json) : Except String (Draws Json) := do
  let job ← field String request "job"
  let some program := programs.lookup job | throw s!"job: unknown job {job}"
  program (← field Charge request "charge") request

/-- The same program, whose reply also says how many draws it has `drawn`. -/
def counting : Draws Json → (drawn : Nat) → Draws Json
  | .done answer, drawn => .done (.mkObj [("answer", answer), ("drawn", drawn)])
  | .draw sampler next, drawn => .draw sampler fun i => counting (next i) (drawn + 1)

/-- Run the program of a request on the field `draws`, in place of the system's bytes. -/
def answerReplay (request : Json) : Except String Json := do
  let reply ← answerDraws request (counting (← readProgram request) 0)
  return (reply.getObjVal? "answer").toOption.getD reply

end Oracle
