/-
Copyright (c) 2027 The expmech project. All rights reserved.
Released under Apache 2.0 license as described in the file LICENSE.
Authors: The expmech project
-/
module

public import ExpMech.Jobs.Guarantees

/-!
# Programs with the same law

`Oracle.Draws.SameLaw` relates each efficient program to the plain one. Programs that are built in
the same way from such parts have it too, and they share every guarantee.
-/

@[expose] public section

open MeasureTheory ExpMech

namespace Oracle.Draws

variable {α β ι : Type} {p q r : Draws α}

/-- On uniform bytes, the two programs give every set of answers the same chance. -/
def SameLaw (p q : Draws α) : Prop := @law α ⊤ p = @law α ⊤ q

theorem sameLaw_iff [events : MeasurableSpace α] [all : DiscreteMeasurableSpace α] :
    p.SameLaw q ↔ p.law = q.law := by
  obtain rfl : events = ⊤ := MeasurableSpace.ext fun S ↦ iff_of_true (all.1 S) trivial
  rfl

namespace SameLaw

@[refl] protected theorem refl (p : Draws α) : p.SameLaw p := rfl

protected theorem of_eq (h : p = q) : p.SameLaw q := h ▸ .refl p

protected theorem symm (h : p.SameLaw q) : q.SameLaw p := Eq.symm h

protected theorem trans (h : p.SameLaw q) (h' : q.SameLaw r) : p.SameLaw r := Eq.trans h h'

protected theorem bind {f g : α → Draws β} (h : p.SameLaw q) (h' : ∀ a, (f a).SameLaw (g a)) :
    (p >>= f).SameLaw (q >>= g) := by
  let _ : MeasurableSpace α := ⊤
  let _ : MeasurableSpace β := ⊤
  rw [sameLaw_iff, law_bind, law_bind, sameLaw_iff.1 h]
  exact congrArg _ (funext h')

protected theorem map (h : p.SameLaw q) (f : α → β) : (f <$> p).SameLaw (f <$> q) := by
  simpa only [bind_pure_comp] using h.bind fun a ↦ .refl (pure (f a))

protected theorem mapM {f g : ι → Draws α} {l : List ι} (h : ∀ i ∈ l, (f i).SameLaw (g i)) :
    (l.mapM f).SameLaw (l.mapM g) := by
  induction l with
  | nil => rfl
  | cons i l ih =>
    rw [List.forall_mem_cons] at h
    rw [mapM_cons_eq, mapM_cons_eq]
    exact h.1.bind fun a ↦ (ih h.2).map _

end SameLaw

end Oracle.Draws

/-- A program with the same law as a job has its guarantee. -/
theorem ExpMech.Guarantees.congr {D : Type*} {α : Type} {adj : D → D → Prop}
    {job fast : D → Oracle.Draws α} {ε ρ : ℝ} (h : Guarantees adj job ε ρ)
    (same : ∀ z, (fast z).SameLaw (job z)) : Guarantees adj fast ε ρ :=
  let _ : MeasurableSpace α := ⊤
  .of_law same h.isMechanism h.isPrivate h.isZCDP
