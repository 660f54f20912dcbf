/-
Copyright (c) 2027 The expmech project. All rights reserved.
Released under Apache 2.0 license as described in the file LICENSE.
Authors: The expmech project
-/
module

public import Oracle.Protocol
public import Oracle.Stream

/-!
# The oracle program

Answers each line of standard input with one line of standard output.
-/

@[expose] public section

open Lean

/-- Run a program on one stream of the operating system's random bytes. -/
def Oracle.drawRelease (program : Draws Json) : IO Json := do
  let mut state := (program, [])
  repeat
    if let .done answer := state.1 then return .mkObj [("answer", answer)]
    state := state.1.feed (state.2 ++ (← IO.getRandomBytes 4096).toList)

/-- The reply to one line. Only the operation `draw` uses the system's randomness. -/
def Oracle.reply (line : String) : ExceptT String IO Json := do
  let request ← Json.parse line
  if (← field String request "op") = "draw" then drawRelease (← readProgram request)
  else answer request

/-- Serve requests until the input ends. A bad request gets `{"error": …}`. -/
def main : IO Unit := do
  let input ← IO.getStdin
  let output ← IO.getStdout
  repeat
    let line ← input.getLine
    if line.isEmpty then break
    let reply := match ← (Oracle.reply line).run with
      | .ok json => json
      | .error message => .mkObj [("error", message)]
    output.putStrLn reply.compress
    output.flush
