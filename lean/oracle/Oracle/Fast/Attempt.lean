/-
Copyright (c) 2027 The expmech project. All rights reserved.
Released under Apache 2.0 license as described in the file LICENSE.
Authors: The expmech project
-/
module

public import Oracle.Draws

/-!
# Quick attempts at a draw

An *attempt* is a sampler that never errs, but that need not ever answer. A plain sampler stands
behind it, so the two together have the plain one's law (`ExpMech.samplerLaw_attempting`).
-/

@[expose] public section

namespace Oracle.Fast

/-- Make the attempt after every 4 bytes. After 1,024 of them, leave the draw to `plain`. -/
@[inline]
def attempting (attempt plain : List UInt8 → Option Nat) (bytes : List UInt8) : Option Nat :=
  let n := bytes.length
  if 1024 < n then plain bytes else if n ≠ 0 ∧ n % 4 = 0 then attempt bytes else none

end Oracle.Fast
