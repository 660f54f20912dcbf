/-
Copyright (c) 2027 The expmech project. All rights reserved.
Released under Apache 2.0 license as described in the file LICENSE.
Authors: The expmech project
-/
module

public import ExpMech.Budget.ApproxConcentrated
public import Oracle.Ledger

/-!
# The total is a theorem

`Oracle.Ledger.run` is a privacy filter. So any adaptive sequence of running jobs that it allows has
the table's guarantee: `ExpMech.ledger_isPrivate`, `ExpMech.ledger_isApproxPrivate`,
`ExpMech.ledger_isZCDP` and `ExpMech.ledger_isApproxZCDP`. The guarantee is the total's, and not
that of what is spent so far.
-/

@[expose] public section

open MeasureTheory Oracle

namespace ExpMech

variable {D : Type*} {α : Type} [MeasurableSpace α] {adj : D → D → Prop}

/-- What the ledger knows of a cost that it has let through. -/
theorem _root_.Oracle.Ledger.of_charge_eq_some {ledger : Ledger} {spent after : Spent} {cost : Cost}
    (h : ledger.charge spent cost = some after) :
    ∃ amount, ledger.amount cost = some amount ∧ 0 ≤ cost.delta ∧
      after = ⟨spent.amount + amount, spent.delta + cost.delta⟩ ∧
      after.amount ≤ ledger.total.amount ∧ after.delta ≤ ledger.total.delta := by
  obtain ⟨amount, known, h⟩ := Option.bind_eq_some_iff.1 h
  obtain ⟨⟨-, nonneg, within⟩, same⟩ := Option.ite_none_right_eq_some.1 h
  obtain rfl := Option.some.inj same
  exact ⟨amount, known, nonneg, rfl, within⟩

variable [DiscreteMeasurableSpace α] {cost : List (Option α) → Cost}

theorem _root_.Oracle.Ledger.law_ledger_run (ledger : Ledger) (job : List (Option α) → Draws α)
    (n : ℕ) (spent : Spent) (seen : List (Option α)) : (ledger.run cost job n spent seen).law =
      filtered ledger.charge cost (fun seen ↦ (job seen).law) n spent seen := by
  induction n generalizing spent seen with
  | zero => rfl
  | succ n ih =>
    simp only [Ledger.run, filtered]
    cases ledger.charge spent (cost seen) <;> simp only [law_bind, ih]

variable {job : List (Option α) → D → Draws α} {ε δ ρ : ℚ}

/-- A run of jobs under a ledger ends with probability 1. -/
theorem ledger_isMechanism (hM : ∀ seen, IsMechanism fun z ↦ (job seen z).law) (ledger : Ledger)
    (n : ℕ) : IsMechanism fun z ↦ (ledger.run cost (job · z) n ⟨0, 0⟩ []).law := by
  simp only [Ledger.law_ledger_run]
  exact filtered_isMechanism hM n _ _

/-- Under a total with a δ, any notion whose costs add up holds at the total. -/
theorem Composes.ledger
    {close : (α : Type) → [MeasurableSpace α] → ℝ × ℝ → Measure α → Measure α → Prop}
    (hc : Composes close) {ledger : Ledger} (hε : 0 ≤ ledger.total.amount)
    (hδ : 0 ≤ ledger.total.delta) {z z' : D}
    (h : ∀ seen, ∀ amount ∈ ledger.amount (cost seen), 0 ≤ (cost seen).delta →
      close α (amount, (cost seen).delta) (job seen z).law (job seen z').law) (n : ℕ) :
    close _ (ledger.total.amount, ledger.total.delta) (ledger.run cost (job · z) n ⟨0, 0⟩ []).law
      (ledger.run cost (job · z') n ⟨0, 0⟩ []).law := by
  let left (spent : Spent) : ℝ × ℝ :=
    (ledger.total.amount - spent.amount, ledger.total.delta - spent.delta)
  have solvent {spent : Spent} (h₁ : spent.amount ≤ ledger.total.amount)
      (h₂ : spent.delta ≤ ledger.total.delta) : 0 ≤ left spent :=
    ⟨sub_nonneg.2 (Rat.cast_le.2 h₁), sub_nonneg.2 (Rat.cast_le.2 h₂)⟩
  simp only [Ledger.law_ledger_run]
  refine hc.mono (hc.filtered left (fun seen spent after allowed ↦ ?_) n
    (solvent (spent := ⟨0, 0⟩) hε hδ) []) (by simp [left])
  obtain ⟨amount, known, nonneg, rfl, h₁, h₂⟩ := Ledger.of_charge_eq_some allowed
  exact ⟨solvent h₁ h₂, _, by simp [left, ← sub_sub], h seen amount known nonneg⟩

/-- Under a total in (ε, δ), all the replies together are (ε, δ)-DP. Each job and its cost may be
chosen after seeing the replies before it, and there may be any number of requests. -/
theorem ledger_isApproxPrivate (hε : 0 ≤ ε) (hδ : 0 ≤ δ)
    (hM : ∀ seen, IsMechanism fun z ↦ (job seen z).law)
    (h : ∀ seen, IsApproxPrivate adj (fun z ↦ (job seen z).law)
      (cost seen).epsilon (cost seen).delta) (n : ℕ) :
    IsApproxPrivate adj (fun z ↦ ((Ledger.epsilon ε δ).run cost (job · z) n ⟨0, 0⟩ []).law)
      ε δ := fun _ _ hz ↦
  (composes_approxClose.ledger (ledger := .epsilon ε δ) hε hδ (fun seen _ known nonneg ↦
    Option.some.inj known ▸ (h seen).close (hM seen) (Rat.cast_nonneg.2 nonneg) hz) n).le

/-- Under a total in ε, all the replies together are ε-DP. Each job and its cost may be chosen after
seeing the replies before it, and there may be any number of requests. -/
theorem ledger_isPrivate (hε : 0 ≤ ε) (hM : ∀ seen, IsMechanism fun z ↦ (job seen z).law)
    (h : ∀ seen, IsApproxPrivate adj (fun z ↦ (job seen z).law)
      (cost seen).epsilon (cost seen).delta) (n : ℕ) :
    IsPrivate adj (fun z ↦ ((Ledger.epsilon ε 0).run cost (job · z) n ⟨0, 0⟩ []).law) ε := by
  simpa only [Rat.cast_zero, isApproxPrivate_zero] using ledger_isApproxPrivate hε le_rfl hM h n

/-- Under a total in ρ, all the replies together are ρ-zCDP. Each job and its cost may be chosen
after seeing the replies before it, and there may be any number of requests. -/
theorem ledger_isZCDP (hρ : 0 ≤ ρ) (hM : ∀ seen, IsMechanism fun z ↦ (job seen z).law)
    (h : ∀ seen, ∀ c ∈ (cost seen).rho, IsZCDP adj (fun z ↦ (job seen z).law) c) (n : ℕ) :
    IsZCDP adj (fun z ↦ ((Ledger.rho ρ).run cost (job · z) n ⟨0, 0⟩ []).law) ρ := by
  intro z z' hz
  let left (spent : Spent) : ℝ := ρ - spent.amount
  have solvent {spent : Spent} (h : spent.amount ≤ ρ) : 0 ≤ left spent :=
    sub_nonneg.2 (Rat.cast_le.2 h)
  simp only [Ledger.law_ledger_run]
  refine (composes_renyiClose.mono (c' := (ρ : ℝ)) (composes_renyiClose.filtered left
    (fun seen spent after allowed ↦ ?_) n (solvent (spent := ⟨0, 0⟩) hρ) [])
    (by simp [left])).le
  obtain ⟨amount, known, -, rfl, within, -⟩ := Ledger.of_charge_eq_some allowed
  exact ⟨solvent within, _, by simp [left, ← sub_sub],
    (h seen amount known).close (hM seen) hz⟩

/-- Under a total in ρ and δ, all the replies together are δ-approximately ρ-zCDP. Each job and its
cost may be chosen after seeing the replies before it, and there may be any number of requests. -/
theorem ledger_isApproxZCDP (hρ : 0 ≤ ρ) (hδ : 0 ≤ δ)
    (h : ∀ seen, ∀ c ∈ (cost seen).rho,
      IsApproxZCDP adj (fun z ↦ (job seen z).law) c (cost seen).delta) (n : ℕ) :
    IsApproxZCDP adj (fun z ↦ ((Ledger.rho ρ δ).run cost (job · z) n ⟨0, 0⟩ []).law) ρ δ :=
  fun _ _ hz ↦ (composes_approxRenyiClose.ledger (ledger := .rho ρ δ) hρ hδ
    (fun seen c known nonneg ↦ (h seen c known).close (Rat.cast_nonneg.2 nonneg) hz) n).2

end ExpMech
