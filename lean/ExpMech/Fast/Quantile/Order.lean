/-
Copyright (c) 2027 The expmech project. All rights reserved.
Released under Apache 2.0 license as described in the file LICENSE.
Authors: The expmech project
-/
module

public import ExpMech.Fast.PickOrders
public import ExpMech.Fast.Quantile.Release
public import ExpMech.Quantiles.Groups
public import Oracle.Fast.Quantile.Order

/-!
# A request for quantiles that is accepted keeps to its charge

That is `Oracle.Fast.Quantile.Job.order_kept`, and with groups
`Oracle.Fast.Quantile.Job.orderGroups_kept`.
-/

@[expose] public section

open ExpMech

namespace Oracle.Fast.Quantile.Job

variable {job : Job} {charge : Charge} {share : ℚ} {borders : List ℚ}

private theorem of_accept {α : Type} {cost : Currency → ℚ} {make : ℚ → α} {program : α}
    (h : (job.accept charge share cost).map make = .ok program) :
    ∃ ε, make ε = program ∧ job.grid.Valid ∧ job.plain.Valid ∧ 0 < ε ∧
      ∀ {D β : Type} {adj : D → D → Prop} {run : D → Draws β},
        Guarantees adj run (cost .epsilon * ε) (cost .rho * ε ^ 2) → charge.Bounds adj run := by
  simp only [accept] at h
  split_ifs at h with valid
  swap
  · cases h
  generalize covers : charge.covers _ _ = checked at h
  rcases checked with _ | ⟨⟩
  · cases h
  exact ⟨_, Except.ok.inj h, valid.1, valid.2.1, valid.2.2, fun proved ↦
    charge.bounds_of_covers (fun none ↦ by simpa [none] using valid.2.2) covers (mod_cast proved)⟩

/-- If the oracle accepts a request for quantiles, then its program, on a table's summary, has the ε
and the ρ of the charge. That holds for rows and for people, for any borders between the cells, and
whatever points stand for a person. -/
theorem order_kept {program} (accepted : job.order charge share = .ok program)
    (size : borders.length + 1 = job.grid.size) (unit : PrivacyUnit) (rule : Rule) :
    charge.Bounds (TableAdj unit job.relation) fun table ↦
      program ((job.plain unit borders rule).tally table) := by
  obtain ⟨ε, rfl, grid, valid, hε, bounds⟩ := of_accept accepted
  have plain := quantileRelease_guarantee (job := job.plain unit borders rule) valid
    (mass_plain_pos grid) hε
  rw [cost_plain] at plain
  exact bounds (plain.congr fun table ↦ run_sameLaw valid grid hε size table none)

/-- If the oracle accepts a request for quantiles by group, then its program, on the summaries of
any number of groups, has the ε and the ρ of the charge. Each unit keeps at most g groups, by a rule
that sees only its id and its own cells, and one without a value has no point. -/
theorem orderGroups_kept {program} {pooling : Option Pooling} {g : ℕ}
    (accepted : job.orderGroups charge share pooling g = .ok program)
    (size : borders.length + 1 = job.grid.size) (unit : PrivacyUnit) {rule : Rule}
    (empty : ∀ p, rule p [] = []) {keep : Option ℕ → List (ℕ × Option ℚ) → List ℕ}
    (hk : IgnoresOrder keep) (few : ∀ p cells, (keep p cells).length ≤ g) (groups : ℕ) :
    charge.Bounds (TableAdj unit job.relation) fun table ↦
      program ((List.range groups).map fun group ↦
        (job.plain unit borders rule).tally (groupTable unit keep group table)) := by
  rw [orderGroups] at accepted
  split_ifs at accepted with pooled
  obtain ⟨ε, rfl, grid, valid, hε, bounds⟩ := of_accept accepted
  have plain := groupedQuantiles_guarantee (job := job.plain unit borders rule) valid
    (mass_plain_pos grid) hε pooled.2 hk pooled.1 few groups
  rw [groupsCost_plain] at plain
  exact bounds
    (plain.congr (runGroups_sameLaw valid grid hε size empty pooled.2 pooled.1 few groups))

end Oracle.Fast.Quantile.Job
