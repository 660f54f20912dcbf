/-
Copyright (c) 2027 The expmech project. All rights reserved.
Released under Apache 2.0 license as described in the file LICENSE.
Authors: The expmech project
-/
module

public import Oracle.Fast.Quantile.Completions
public import Oracle.Quantiles

/-!
# The joint draw, quickly

Each point is drawn by its own real, given the earlier points, from the weights of its completions.
Those are tabulated once for each precision that some real calls for.
-/

@[expose] public section

namespace Oracle.Fast.Quantile

/-- The tables of a joint draw, at one precision. -/
structure Tables where
  /-- The precision. -/
  p : Nat
  /-- What the levels share. -/
  completions : Completions p
  /-- The tables of each point. -/
  levels : List (Level p)

/-- The next point, if the bytes decide it. The `earlier` points are listed from the last. -/
def Tables.attempt (tables : Tables) (earlier : List Nat) (offset : Rat) (bytes : List UInt8) :
    Option Nat :=
  let C := tables.completions
  let levels := tables.levels.drop earlier.length
  let last := earlier.headD 0
  let total := C.sharing last (earlier.count last) levels offset
  C.pieces.locate last C.pieces.size
    (fun c => if c = last then total else C.fromCell c levels offset) bytes

namespace Pieces

variable (P : Pieces)

/-- The tables for these targets. -/
def tables (rate : Rat) (targets : List Rat) (p : Nat) : Tables :=
  let share (k : Nat) : Bounds p := .between (1 / (k + 1)) (1 / (k + 1))
  let radius := P.radius p rate targets
  let growth := .of p rate targets (kept := min radius (P.count / 2))
  let C : Completions p := ⟨P, growth, .of share 0 (targets.length + 2)⟩
  ⟨p, C, C.levels radius targets⟩

/-- `Oracle.rise`, from the ranks: the cost of some targets, each with its cell. -/
def cost : (offset : Rat) → List (Rat × Nat) → Rat
  | d, [] => max 0 (-d)
  | d, (target, c) :: rest =>
    max 0 (P.below c - target - d) + cost (moved (P.below c) (P.below (c + 1)) target d) rest

/-- The selection among all the ways to complete a tuple. -/
def remaining (rate : Rat) (targets : List Rat) (earlier : List Nat) (offset : Rat) : Problem :=
  let tuples := sortedTuples P.size targets.length (earlier.headD 0)
  ⟨tuples.length, fun r => -P.cost offset (targets.zip (tuples.getD r [])), rate,
    fun r => tupleMass (fun c => P.mass c (c + 1)) (tuples.getD r [] ++ earlier)⟩

/-- The plain sampler of the next point, which lists every completion. -/
def sampleNext (rate : Rat) (targets : List Rat) (earlier : List Nat) (offset : Rat)
    (bytes : List UInt8) : Option Nat :=
  ((P.remaining rate targets earlier offset).sample bytes).map fun r =>
    ((sortedTuples P.size targets.length (earlier.headD 0)).getD r []).headD 0

/-- The points for the remaining targets. -/
def drawRest (rate : Rat) (tables : Memo (Thunk Tables)) :
    (targets : List Rat) → (earlier : List Nat) → (offset : Rat) → Draws (List Nat)
  | [], _, _ => pure []
  | target :: targets, earlier, d =>
    let attempt bytes := (tables.get (doublings bytes)).get.attempt earlier d bytes
    Draws.ofSampler (attempting attempt (P.sampleNext rate (target :: targets) earlier d)) >>=
      fun c => (c :: ·) <$> drawRest rate tables targets (c :: earlier)
        (moved (P.below c) (P.below (c + 1)) target d)

/-- A cell for each of the sorted targets, as `Oracle.drawJoint` draws them. -/
def drawJoint (rate : Rat) (targets : List Rat) : Draws (List Nat) :=
  P.drawRest rate (.of (fun n => .mk fun _ => P.tables rate targets (60 * 2 ^ n)) 0 8) targets [] 0

end Pieces

end Oracle.Fast.Quantile
