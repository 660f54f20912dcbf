/-
Copyright (c) 2027 The expmech project. All rights reserved.
Released under Apache 2.0 license as described in the file LICENSE.
Authors: The expmech project
-/
module

public import ExpMech.Fast.Quantile.Order
public import ExpMech.Instances.Accepted
public import ExpMech.Instances.FastQuantiles

/-!
# The quantile job, as the Lean sampler draws it

`Oracle.Fast.Quantile.Job` holds the public choices that the oracle is sent. With a protected unit,
the borders between the cells and a rule for a person's points, it gives the `plain` job. The oracle
sees those three only through the `tally` of the table, or of each group.
-/

@[expose] public section

open Oracle Oracle.Fast.Quantile

namespace ExpMech.Statements

open Instances (exists_ok)
open Instances.QuantileJob (adaptive served walking)

variable {job : Job} {unit : PrivacyUnit} {borders : List ℚ} {rule : Rule} {ε : ℚ}

@[inherit_doc Oracle.Fast.Quantile.Job.run_sameLaw]
theorem run_sameLaw (valid : job.plain.Valid) (grid : job.grid.Valid) (hε : 0 < ε)
    (size : borders.length + 1 = job.grid.size) (table : Table (Option ℚ))
    (edges : Option (List ℕ)) :
    (job.run ε ((job.plain unit borders rule).tally table) edges).SameLaw
      ((job.plain unit borders rule).run ε table edges) :=
  Oracle.Fast.Quantile.Job.run_sameLaw valid grid hε size table edges

theorem run_sameLaw.witness :
    let plain := served.plain .person [1, 2] adaptive.rule
    let table := [(some 0, some 2), (some 0, some 0), (some 1, some 1)]
    (served.run 1 (plain.tally table)).SameLaw (plain.run 1 table) :=
  Statements.run_sameLaw (by decide +kernel) (by decide +kernel) one_pos rfl _ none

@[inherit_doc Oracle.Fast.Quantile.Job.runGroups_sameLaw]
theorem runGroups_sameLaw (valid : job.plain.Valid) (grid : job.grid.Valid) (hε : 0 < ε)
    (size : borders.length + 1 = job.grid.size) (empty : ∀ p, rule p [] = [])
    {pooling : Option Pooling} (pooled : ∀ p ∈ pooling, p.Valid)
    {keep : Option ℕ → List (ℕ × Option ℚ) → List ℕ} {g : ℕ} (hg : 0 < g)
    (few : ∀ p cells, (keep p cells).length ≤ g) (groups : ℕ) (table : Table (ℕ × Option ℚ)) :
    (job.runGroups pooling g ε ((List.range groups).map fun group ↦
      (job.plain unit borders rule).tally (groupTable unit keep group table))).SameLaw
        ((job.plain unit borders rule).runGroups pooling keep g groups ε table) :=
  Oracle.Fast.Quantile.Job.runGroups_sameLaw valid grid hε size empty pooled hg few groups table

theorem runGroups_sameLaw.witness :
    let plain := served.plain .person [1, 2] (spread 4 (·.getD 0))
    let pooling := some ⟨adaptive.levels, walking⟩
    let table := [(some 0, 7, some 2), (some 0, 3, some 0), (some 1, 7, some 1)]
    (served.runGroups pooling 2 1 ((List.range 50).map fun group ↦
      plain.tally (groupTable .person (lowestGroups 2) group table))).SameLaw
        (plain.runGroups pooling (lowestGroups 2) 2 50 1 table) :=
  Statements.runGroups_sameLaw (by decide +kernel) (by decide +kernel) one_pos rfl
    (fun _ ↦ by simp [spread]) (by decide +kernel) two_pos (fun _ _ ↦ List.length_take_le ..) 50 _

@[inherit_doc Oracle.Fast.Quantile.Job.order_kept]
theorem order_kept {charge : Charge} {share : ℚ} {program}
    (accepted : job.order charge share = .ok program) (size : borders.length + 1 = job.grid.size)
    (unit : PrivacyUnit) (rule : Rule) :
    charge.Bounds (TableAdj unit job.relation) fun table ↦
      program ((job.plain unit borders rule).tally table) :=
  Oracle.Fast.Quantile.Job.order_kept accepted size unit rule

theorem order_kept.witness :
    let charge : Charge := ⟨some 1, some (1 / 50), 0⟩
    ∃ program, served.order charge (1 / 7) = .ok program ∧
      charge.Bounds (TableAdj .person .replace) fun table ↦
        program ((served.plain .person [1, 2] adaptive.rule).tally table) :=
  exists_ok fun _ accepted ↦ Statements.order_kept accepted rfl _ _

@[inherit_doc Oracle.Fast.Quantile.Job.orderGroups_kept]
theorem orderGroups_kept {charge : Charge} {share : ℚ} {program} {pooling : Option Pooling} {g : ℕ}
    (accepted : job.orderGroups charge share pooling g = .ok program)
    (size : borders.length + 1 = job.grid.size) (unit : PrivacyUnit) (empty : ∀ p, rule p [] = [])
    {keep : Option ℕ → List (ℕ × Option ℚ) → List ℕ} (hk : IgnoresOrder keep)
    (few : ∀ p cells, (keep p cells).length ≤ g) (groups : ℕ) :
    charge.Bounds (TableAdj unit job.relation) fun table ↦
      program ((List.range groups).map fun group ↦
        (job.plain unit borders rule).tally (groupTable unit keep group table)) :=
  Oracle.Fast.Quantile.Job.orderGroups_kept accepted size unit empty hk few groups

theorem orderGroups_kept.witness :
    let charge : Charge := ⟨some 1, some (1 / 50), 0⟩
    ∃ program,
      served.orderGroups charge (1 / 8) (some ⟨adaptive.levels, walking⟩) 2 = .ok program ∧
        charge.Bounds (TableAdj .person .replace) fun table ↦
          program ((List.range 50).map fun group ↦
            (served.plain .person [1, 2] (spread 4 (·.getD 0))).tally
              (groupTable .person (lowestGroups 2) group table)) :=
  exists_ok fun _ accepted ↦ Statements.orderGroups_kept accepted rfl _ (fun _ ↦ by simp [spread])
    (lowestGroups_ignoresOrder 2) (fun _ _ ↦ List.length_take_le ..) 50

end ExpMech.Statements
