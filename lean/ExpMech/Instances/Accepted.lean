/-
Copyright (c) 2027 The expmech project. All rights reserved.
Released under Apache 2.0 license as described in the file LICENSE.
Authors: The expmech project
-/
module

/-!
# A request that is accepted

The witnesses about the Lean sampler show by computing that their requests are not refused.
-/

public section

/-- What holds of any reply that is no refusal holds of this one. -/
theorem ExpMech.Instances.exists_ok {β : Type} {reply : Except String β} {P : β → Prop}
    (h : ∀ b, reply = .ok b → P b) (ok : reply.isOk := by decide +kernel) :
    ∃ b, reply = .ok b ∧ P b :=
  match reply, ok with
  | .ok b, _ => ⟨b, rfl, h b rfl⟩
