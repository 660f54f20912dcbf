/-
Copyright (c) 2027 The expmech project. All rights reserved.
Released under Apache 2.0 license as described in the file LICENSE.
Authors: The expmech project
-/
module

public import ExpMech.Running.DigitBytes
public import ExpMech.Running.Feed
public import Oracle.Gaussian

/-!
# Sampling by rejection

`Oracle.Draws.law_untilSome`: if a round accepts each integer in proportion to a law, then making
rounds until one accepts has exactly that law.
-/

@[expose] public section

open MeasureTheory Filter ExpMech
open scoped ENNReal

namespace Oracle

theorem zigzag_unzigzag (x : ℤ) : zigzag (unzigzag x) = x := by
  unfold zigzag unzigzag
  split_ifs <;> omega

namespace Draws

variable {α β : Type} {chunks : List (List UInt8)} {round : Draws (Option ℤ)} {μ : Measure ℤ}
  {stream : ℕ → UInt8} {m n : ℕ} {x : ℤ} {q κ : ℝ≥0∞}

theorem Reads.bind_mono {p : Draws α} {f g : α → Draws β} {b : β} (h : (p >>= f).Reads chunks b)
    (le : ∀ a chunks, (f a).Reads chunks b → (g a).Reads chunks b) : (p >>= g).Reads chunks b := by
  induction p generalizing chunks with
  | done a => exact le a _ h
  | draw sampler next ih =>
    obtain ⟨bytes, i, rest, same, decides, reads⟩ := h
    exact ⟨bytes, i, rest, same, decides, ih i reads⟩

/-- Rounds that were not needed make no difference. -/
theorem Reads.attempts_mono (h : (round.attempts m).Reads chunks (some x)) (le : m ≤ n) :
    (round.attempts n).Reads chunks (some x) := by
  induction m generalizing n chunks with
  | zero => cases h.2
  | succ m ih =>
    obtain ⟨n, rfl⟩ := Nat.exists_eq_add_one.2 (Nat.zero_lt_of_lt le)
    refine Reads.bind_mono h ?_
    rintro (_ | a) _ reads
    exacts [ih reads (Nat.le_of_succ_le_succ le), reads]

theorem sampleRounds_eq_some {bytes : List UInt8} {i : ℕ} : round.sampleRounds bytes = some i ↔
    ∃ x, ((round.attempts bytes.length).feed bytes).1 = .done (some x) ∧ unzigzag x = i := by
  unfold sampleRounds
  split <;> simp_all

/-- What some rounds answer on a stream, the one draw that stands for all the rounds answers too. -/
theorem Returns.sampleRounds (h : (round.attempts n).Returns stream (some x)) :
    (ofSampler round.sampleRounds).Returns stream (unzigzag x) := by
  obtain ⟨chunks, reads, begins⟩ := h
  have long := begins_firstBytes stream (chunks.flatten.length + n + 1)
  have first := (begins.prefix_or_prefix long).resolve_right fun h ↦ by
    have := h.length_le
    rw [length_firstBytes] at this
    omega
  obtain ⟨bytes, i, early, decides⟩ := exists_decides <| Option.isSome_of_eq_some <|
    sampleRounds_eq_some.2 ⟨x, feed_eq_done.2
      ⟨chunks, reads.attempts_mono (by rw [length_firstBytes]; omega), first⟩, rfl⟩
  obtain ⟨y, ends, rfl⟩ := sampleRounds_eq_some.1 decides.1
  obtain ⟨others, reads', within⟩ := feed_eq_done.1 ends
  obtain rfl : x = y := Option.some.inj <| Returns.unique (stream := stream)
    ⟨chunks, reads.attempts_mono (le_max_left n bytes.length), begins⟩
    ⟨others, reads'.attempts_mono (le_max_right _ _), long.of_prefix (within.trans early)⟩
  exact ⟨[bytes], ⟨bytes, _, [], rfl, decides, rfl, rfl⟩, by simpa using long.of_prefix early⟩

/-- The round refuses with the chance `q`, and otherwise answers by the law `μ`. -/
def Refuses (round : Draws (Option ℤ)) (q : ℝ≥0∞) (μ : Measure ℤ) : Prop :=
  ∃ κ, q + κ = 1 ∧ round.law = q • .dirac none + κ • μ.map some

private theorem law_bind_of_eq [MeasurableSpace β] [DiscreteMeasurableSpace β]
    (h : round.law = q • .dirac none + κ • μ.map some) {next : Option ℤ → Draws β} {f : ℤ → β}
    (stops : ∀ x, next (some x) = pure (f x)) :
    (round >>= next).law = q • (next none).law + κ • μ.map f := by
  ext S hS
  rw [← Measure.bind_dirac_eq_map μ (.of_discrete (f := f))]
  simp [law_bind_apply, h, lintegral_map Measurable.of_discrete .of_discrete, stops,
    Measure.bind_apply hS Measurable.of_discrete.aemeasurable]

theorem Refuses.attempts (h : round.Refuses q μ) (n : ℕ) :
    (round.attempts n).Refuses (q ^ n) μ := by
  obtain ⟨κ, total, law⟩ := h
  induction n with
  | zero => exact ⟨0, by simp, by simp [Draws.attempts]⟩
  | succ n ih =>
    obtain ⟨later, total', law'⟩ := ih
    refine ⟨q * later + κ, by rw [← add_assoc, pow_succ', ← mul_add, total', mul_one, total], ?_⟩
    rw [Draws.attempts]
    refine (law_bind_of_eq law (f := some) (by intro; rfl)).trans ?_
    simp only [law', smul_add, smul_smul, add_smul, pow_succ', add_assoc]

variable [IsProbabilityMeasure μ]

theorem Refuses.law_sampleRounds (h : round.Refuses q μ) (hq : q < 1) :
    (zigzag <$> ofSampler round.sampleRounds).law = μ := by
  symm
  refine Measure.eq_of_le_of_measure_univ_eq ?le (le_antisymm (?le _) ?total)
  case total =>
    rw [← isUniformBytes_digit.run_eq_law, measure_univ]
    exact prob_le_one
  refine Measure.le_iff.2 fun S _ ↦ ?_
  have each (n : ℕ) : μ S ≤ q ^ n + (zigzag <$> ofSampler round.sampleRounds).law S := by
    obtain ⟨κ, total, law⟩ := h.attempts n
    have found : (round.attempts n).law (some '' S) = κ * μ S := by
      simp [law, Measure.map_apply Measurable.of_discrete .of_discrete,
        Set.preimage_image_eq S (Option.some_injective ℤ)]
    rw [← one_mul (μ S), ← total, add_mul, ← found, law_map_apply,
      ← isUniformBytes_digit.run_eq_law, ← isUniformBytes_digit.run_eq_law]
    refine add_le_add (mul_le_of_le_one_right' prob_le_one) (measure_mono ?_)
    rintro U ⟨_, ⟨x, mem, rfl⟩, returns⟩
    exact ⟨_, by rwa [Set.mem_preimage, zigzag_unzigzag], returns.sampleRounds⟩
  simpa only [zero_add] using ge_of_tendsto'
    ((ENNReal.tendsto_pow_atTop_nhds_zero_of_lt_one hq).add tendsto_const_nhds) each

/-- Let a round accept each integer with a chance in proportion to the law `μ`. Making rounds until
one accepts has exactly that law. -/
theorem law_untilSome (total : IsProbabilityMeasure round.law) (hκ : κ ≠ 0)
    (h : ∀ x, round.law {some x} = κ * μ {x}) : round.untilSome.law = μ := by
  have law : round.law = round.law {none} • .dirac none + κ • μ.map some := by
    refine Measure.ext_of_singleton ?_
    rintro (_ | x) <;>
      simp [Measure.map_apply Measurable.of_discrete .of_discrete, Set.preimage, h]
  have sum : round.law {none} + κ = 1 := by
    simpa [Measure.map_apply Measurable.of_discrete .univ] using (congrArg (· Set.univ) law).symm
  have refuses : round.Refuses _ μ := ⟨κ, sum, law⟩
  obtain ⟨later, whole, law'⟩ := refuses.attempts 1000
  rw [untilSome, law_bind_of_eq law' (f := id) fun _ ↦ rfl, Measure.map_id]
  simp only [refuses.law_sampleRounds (sum ▸ ENNReal.lt_add_right (measure_ne_top _ _) hκ)]
  rw [← add_smul, whole, one_smul]

end Draws

end Oracle
