/-
Copyright (c) 2027 The expmech project. All rights reserved.
Released under Apache 2.0 license as described in the file LICENSE.
Authors: The expmech project
-/
module

public import Oracle.Draws

/-!
# Running a program on one stream of bytes

The stream arrives in pieces. `Oracle.Draws.feed` runs a program as far as one piece takes it, and
is then called again with the next (`ExpMech.IsUniformBytes.feed_eq_law`).
-/

@[expose] public section

namespace Oracle

/-- Offer a sampler the bytes `taken`, and then one more at a time. The result is its outcome, with
the bytes that it did not need. -/
def readOutcome (sampler : List UInt8 → Option Nat) (taken bytes : List UInt8) :
    Option (Nat × List UInt8) :=
  match sampler taken, bytes with
  | some i, _ => some (i, bytes)
  | none, [] => none
  | none, byte :: rest => readOutcome sampler (taken ++ [byte]) rest

/-- Make every draw that the bytes decide. The result is the rest of the program, with the bytes
that its next draw begins with. -/
def Draws.feed {α : Type} : Draws α → List UInt8 → Draws α × List UInt8
  | .done a, bytes => (.done a, bytes)
  | .draw sampler next, bytes =>
    match readOutcome sampler [] bytes with
    | some (i, rest) => (next i).feed rest
    | none => (.draw sampler next, bytes)

end Oracle
