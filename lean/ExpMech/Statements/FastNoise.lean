/-
Copyright (c) 2027 The expmech project. All rights reserved.
Released under Apache 2.0 license as described in the file LICENSE.
Authors: The expmech project
-/
module

public import ExpMech.Budget.Order
public import ExpMech.Fast.NoiseOrders
public import ExpMech.Instances.Accepted
public import ExpMech.Instances.Totals

/-!
# Noisy counts and totals, as the Lean sampler draws them

The oracle decodes a request and calls one of these four functions, which refuses or gives a
program. Each witness shows a request that is accepted.
-/

@[expose] public section

open Oracle Fast ExpMech.Instances.Totals

namespace ExpMech.Statements

open Instances (exists_ok)

variable {α κ : Type} {order : NoiseOrder} {maxItems listed groups : ℕ}

@[inherit_doc NoiseOrder.listedCounts_kept]
theorem listedCounts_kept [DecidableEq κ] {labels : List κ} {program}
    (accepted : order.listedCounts maxItems listed labels.length = .ok program) (unit : PrivacyUnit)
    {keep : Option ℕ → List α → List κ} (hk : IgnoresOrder keep)
    (few : ∀ p cells, (keep p cells).length ≤ order.maxGroups * maxItems)
    (distinct : labels.Nodup) :
    order.charge.Kept (TableAdj unit order.relation) fun z ↦
      program (labels.map fun label ↦ (holders (summaries unit keep z) label : ℤ)) :=
  NoiseOrder.listedCounts_kept accepted unit hk few distinct

theorem listedCounts_kept.witness :
    let order : NoiseOrder := ⟨⟨some 1, some (1 / 8), 0⟩, .replace, 2⟩
    ∃ program, order.listedCounts 1 51 51 = .ok program ∧
      order.charge.Kept (TableAdj .person .replace) fun z : Table (ℕ × ℕ) ↦
        program ((List.range 51).map fun group ↦
          (holders (summaries .person (lowestGroups 2) z) group : ℤ)) :=
  exists_ok fun _ accepted ↦ Statements.listedCounts_kept (labels := .range 51) accepted _
    (lowestGroups_ignoresOrder 2) (fun _ _ ↦ List.length_take_le _ _) List.nodup_range

@[inherit_doc NoiseOrder.foundCounts_kept]
theorem foundCounts_kept [LinearOrder κ] {bar : ℕ} {program}
    (accepted : order.foundCounts maxItems bar = .ok program) (unit : PrivacyUnit)
    {keep : Option ℕ → List α → List κ} (hk : IgnoresOrder keep)
    (few : ∀ p cells, (keep p cells).length ≤ order.maxGroups * maxItems) :
    order.charge.Kept (TableAdj unit order.relation) fun z ↦
      let named := namedCounts (summaries unit keep z)
      withLabels (named.map Prod.fst) <$> program (named.map Prod.snd) :=
  NoiseOrder.foundCounts_kept accepted unit hk few

theorem foundCounts_kept.witness :
    let order : NoiseOrder := ⟨⟨some 1, some (1 / 2), 1 / 10 ^ 6⟩, .addRemove, 1⟩
    ∃ program, order.foundCounts 1 14 = .ok program ∧
      order.charge.Kept (TableAdj .person .addRemove) fun z : Table (ℕ × ℕ) ↦
        let named := namedCounts (summaries .person (lowestGroups 1) z)
        withLabels (named.map Prod.fst) <$> program (named.map Prod.snd) :=
  exists_ok fun _ accepted ↦ Statements.foundCounts_kept accepted _ (lowestGroups_ignoresOrder 1)
    fun _ _ ↦ List.length_take_le _ _

variable {keep : Option ℕ → List (ℕ × α) → List ℕ}

@[inherit_doc NoiseOrder.rowCounts_kept]
theorem rowCounts_kept {maxRows : ℕ} {program}
    (accepted : order.rowCounts maxRows listed groups = .ok program) (unit : PrivacyUnit) (d : ℕ)
    (hk : IgnoresOrder keep) (few : ∀ p cells, (keep p cells).length ≤ order.maxGroups)
    {labels : Option ℕ → List α → List ℕ} (hl : IgnoresOrder labels) :
    order.charge.Kept (TableAdj unit order.relation) fun z ↦
      program ((groupValues unit keep labels groups z).map (rowCounts d maxRows)) :=
  NoiseOrder.rowCounts_kept accepted unit d hk few hl

theorem rowCounts_kept.witness :
    let order : NoiseOrder := ⟨⟨none, some 1, 0⟩, .replace, 2⟩
    ∃ program, order.rowCounts 5 50 50 = .ok program ∧
      order.charge.Kept (TableAdj .person .replace) fun z : Table (ℕ × ℕ) ↦ program
        ((groupValues .person (lowestGroups 2) (fun _ cells ↦ cells.mergeSort (· ≤ ·)) 50 z).map
          (rowCounts 10 5)) :=
  exists_ok fun _ accepted ↦ Statements.rowCounts_kept accepted _ 10 (lowestGroups_ignoresOrder 2)
    (fun _ _ ↦ List.length_take_le _ _) fun _ _ _ h ↦ List.mergeSort_eq_of_perm h

@[inherit_doc NoiseOrder.totals_kept]
theorem totals_kept {asked : TotalsRequest} {program}
    (accepted : order.totals asked groups = .ok program) (unit : PrivacyUnit)
    (hk : IgnoresOrder keep) (few : ∀ p cells, (keep p cells).length ≤ order.maxGroups)
    {value : Option ℕ → List α → ℚ} (hv : IgnoresOrder value) :
    order.charge.Kept (TableAdj unit order.relation) fun z ↦
      program ((groupValues unit keep value groups z).map (stepsOf asked.edges)) :=
  NoiseOrder.totals_kept accepted unit hk few hv

theorem totals_kept.witness :
    let order : NoiseOrder := ⟨⟨some 1, some (1 / 2), 0⟩, .replace, 2⟩
    let asked : TotalsRequest :=
      ⟨50, true, 1000, ages.edges, 7 / 10, some ⟨ages.candidates, 3 / 10, 1, 1⟩⟩
    ∃ program, order.totals asked 50 = .ok program ∧
      order.charge.Kept (TableAdj .person .replace) fun z ↦
        program ((groupValues .person (lowestGroups 2) ownMean 50 z).map (stepsOf asked.edges)) :=
  exists_ok fun _ accepted ↦ Statements.totals_kept accepted _ (lowestGroups_ignoresOrder 2)
    (fun _ _ ↦ List.length_take_le _ _) ownMean_ignoresOrder

end ExpMech.Statements
