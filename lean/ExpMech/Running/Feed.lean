/-
Copyright (c) 2027 The expmech project. All rights reserved.
Released under Apache 2.0 license as described in the file LICENSE.
Authors: The expmech project
-/
module

public import ExpMech.Running.Bytes
public import Oracle.Stream

/-!
# The loop that draws a release

The oracle program calls `Oracle.Draws.feed` on one piece of the stream after another.

* `Oracle.Draws.feed_append`: where the stream is cut into pieces makes no difference.
* `ExpMech.IsUniformBytes.feed_eq_law`: the answer at which it arrives has the program's law.
-/

@[expose] public section

open MeasureTheory ExpMech

namespace Oracle

variable {α : Type} {sampler : List UInt8 → Option ℕ} {taken bytes rest : List UInt8} {i : ℕ}

private theorem readOutcome_eq_some' : readOutcome sampler taken bytes = some (i, rest) ↔
    ∃ used, bytes = used ++ rest ∧ sampler (taken ++ used) = some i ∧
      ∀ n < used.length, sampler (taken ++ used.take n) = none := by
  fun_induction readOutcome sampler taken bytes with
  | case1 taken bytes j h =>
    refine ⟨fun same ↦ ⟨[], by grind⟩, ?_⟩
    rintro ⟨_ | ⟨b, used⟩, rfl, hi, silent⟩
    · grind
    · simpa [h] using silent 0
  | case2 taken h => simp [h]
  | case3 taken b bytes h ih =>
    rw [ih]
    constructor
    · rintro ⟨used, rfl, hi, silent⟩
      exact ⟨b :: used, rfl, by simpa using hi,
        Nat.forall_lt_succ_left.2 ⟨by simpa, by simpa using silent⟩⟩
    · rintro ⟨_ | ⟨c, used⟩, same, hi, silent⟩
      · simp [h] at hi
      obtain ⟨rfl, rfl⟩ := List.cons.inj same
      exact ⟨used, rfl, by simpa using hi, by simpa using (Nat.forall_lt_succ_left.1 silent).2⟩

theorem readOutcome_eq_some : readOutcome sampler [] bytes = some (i, rest) ↔
    ∃ used, bytes = used ++ rest ∧ Decides sampler used i :=
  readOutcome_eq_some'

namespace Draws

/-- To feed a program two pieces of a stream, one after the other, is to feed it both at once. -/
theorem feed_append (p : Draws α) (first second : List UInt8) :
    (p.feed first).1.feed ((p.feed first).2 ++ second) = p.feed (first ++ second) := by
  induction p generalizing first with
  | done => rfl
  | draw sampler next ih =>
    rcases h : readOutcome sampler [] first with _ | ⟨i, rest⟩
    · simp only [feed, h]
    obtain ⟨used, rfl, decides⟩ := readOutcome_eq_some.1 h
    have longer := readOutcome_eq_some.2 ⟨used, List.append_assoc used rest second, decides⟩
    simp only [feed, h, ih, longer]

theorem feed_eq_done {p : Draws α} {a : α} :
    (p.feed bytes).1 = .done a ↔ ∃ chunks, p.Reads chunks a ∧ chunks.flatten <+: bytes := by
  induction p generalizing bytes with
  | done => simp [feed, Reads]
  | draw sampler next ih =>
    constructor
    · rcases h : readOutcome sampler [] bytes with _ | ⟨i, rest⟩ <;> simp only [feed, h, ih]
      · nofun
      obtain ⟨used, rfl, decides⟩ := readOutcome_eq_some.1 h
      rintro ⟨chunks, reads, first⟩
      exact ⟨used :: chunks, ⟨used, i, chunks, rfl, decides, reads⟩, by simpa⟩
    · rintro ⟨_, ⟨used, i, chunks, rfl, decides, reads⟩, rest, rfl⟩
      rw [List.flatten_cons, List.append_assoc, feed, readOutcome_eq_some.2 ⟨used, rfl, decides⟩]
      exact (ih i).2 ⟨chunks, reads, rest, rfl⟩

end Draws

end Oracle

/-- Feed a program more and more of one stream of independent uniform bytes. The answer at which it
arrives has the program's law. -/
theorem ExpMech.IsUniformBytes.feed_eq_law {α : Type} [MeasurableSpace α]
    [DiscreteMeasurableSpace α] {Ω : Type*} [MeasurableSpace Ω] {P : Measure Ω}
    {X : Ω → ℕ → UInt8} (hX : IsUniformBytes P X) (p : Oracle.Draws α) (S : Set α) :
    P {ω | ∃ a ∈ S, ∃ n, (p.feed (firstBytes (X ω) n)).1 = .done a} = p.law S := by
  rw [← hX.run_eq_law]
  refine congrArg P (Set.ext fun ω ↦ exists_congr fun a ↦ and_congr_right fun _ ↦ ?_)
  simp only [Oracle.Draws.feed_eq_done]
  exact ⟨fun ⟨n, chunks, reads, first⟩ ↦ ⟨chunks, reads, (begins_firstBytes _ n).of_prefix first⟩,
    fun ⟨chunks, reads, begins⟩ ↦ ⟨_, chunks, reads, [], by rw [List.append_nil, begins]⟩⟩
