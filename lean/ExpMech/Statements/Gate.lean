/-
Copyright (c) 2027 The expmech project. All rights reserved.
Released under Apache 2.0 license as described in the file LICENSE.
Authors: The expmech project
-/
module

public import ExpMech.Budget.Groups
public import ExpMech.Budget.Order
public import ExpMech.Gate.Costs
public import ExpMech.Jobs.Releases

/-!
# Filters, and jobs behind a gate

A gate adds noise to each group's number of units, and lets through the groups that are then above
a bar. It serves both `min_count` and groups that have no public list. `gated` draws a gate, and
then runs a job on the groups that passed.
-/

@[expose] public section

open MeasureTheory Oracle

namespace ExpMech.Statements

variable {α β : Type} {gate : Gate} {c : Currency} {price : ℚ} {g : ℕ} {a δ δ' : ℝ}
  {unit : PrivacyUnit} {rel : Relation} {keep : Option ℕ → List (ℕ × α) → List ℕ}

@[inherit_doc ExpMech.Costs.filter]
theorem Costs.filter {job : Table α → Draws β} (h : Costs c (TableAdj unit rel) job a δ)
    (test : Option ℕ × α → Bool) : Costs c (TableAdj unit rel) (fun z ↦ job (z.filter test)) a δ :=
  ExpMech.Costs.filter h test

theorem Costs.filter.witness : Costs .epsilon (TableAdj .person .replace)
    (fun z ↦ mode ⟨.exponential, .person, .replace, 1⟩ 3 (z.filter (·.2 ≠ some 0))) (1 : ℚ) 0 :=
  Statements.Costs.filter
    ((mode_guarantee ⟨.exponential, .person, .replace, 1⟩ zero_le_one three_pos).costs .epsilon) _

@[inherit_doc ExpMech.gated_costs]
theorem gated_costs (pos : 0 < gate.noise.rate) (hp : gate.noise.price c = some price)
    (hk : IgnoresOrder keep) (few : ∀ p cells, (keep p cells).length ≤ g) (nonneg : 0 ≤ δ)
    (rare : gate.listed = none → g * gate.noise.tail gate.bar ≤ δ)
    {choose : List (ℕ × ℤ) → List ℕ} {most : ℕ} (short : ∀ passed, (choose passed).length ≤ most)
    {job : ℕ → Table (ℕ × α) → Draws β} (ha : 0 ≤ a) (hδ' : 0 ≤ δ')
    (each : ∀ n, 0 < n → n ≤ most → Costs c (TableAdj unit rel) (job n) a δ') :
    Costs c (TableAdj unit rel) (gated unit keep gate choose job)
      (price * Gate.moved gate.listed rel g + a) (δ + δ') :=
  ExpMech.gated_costs pos hp hk few nonneg rare short ha hδ' each

theorem gated_costs.witness : Costs .rho (TableAdj .person .addRemove)
    (gated .person (lowestGroups 1) ⟨⟨.rho, 1 / 8⟩, 11, none⟩ (fun passed ↦
      (passed.map Prod.fst).take 1000) fun groups ↦
        grouped .person (lowestGroups 1) groups (mode ⟨.exponential, .person, .addRemove, 1⟩ 3))
    (1 / 4) (1 / 10 ^ 6 : ℚ) :=
  (Statements.gated_costs (gate := ⟨⟨.rho, 1 / 8⟩, 11, none⟩) (c := .rho) (a := 1 / 8)
    (δ := (1 / 10 ^ 6 : ℚ)) (by norm_num) rfl (lowestGroups_ignoresOrder 1) (g := 1)
    (fun _ _ ↦ List.length_take_le _ _) (by norm_num)
    (fun _ ↦ by
      rw [Nat.cast_one, one_mul]
      exact ExpMech.Noise.tail_le_of_rare (by norm_num) (by decide +kernel))
    (fun _ ↦ List.length_take_le _ _) (by norm_num) le_rfl fun groups _ _ ↦
      ((ExpMech.grouped_guarantee
        (mode_guarantee ⟨.exponential, .person, .addRemove, 1⟩ zero_le_one three_pos)
        (by norm_num) (by norm_num [Kind.rho]) (fun _ _ h ↦ congrArg _ (mode_perm _ 3 h))
        (lowestGroups_ignoresOrder 1) (g := 1) (fun _ _ ↦ List.length_take_le _ _) .addRemove
        groups).costs .rho).mono (by norm_num [rhoFactor, changes, Kind.rho]) le_rfl).mono
    (by norm_num [Gate.moved, countsMoved]) (by norm_num)

@[inherit_doc Oracle.groupTable_renumbered]
theorem groupTable_renumbered (few : ∀ p cells, (keep p cells).length ≤ g) {passed : List ℕ}
    (distinct : passed.Nodup) {i : ℕ} (hi : i < passed.length) (z : Table (ℕ × α)) :
    groupTable unit (lowestGroups g) i (renumbered passed (keptRows unit keep z)) =
      groupTable unit keep passed[i] z :=
  Oracle.groupTable_renumbered few distinct hi

theorem groupTable_renumbered.witness : groupTable .person (lowestGroups 2) 0
    (renumbered [7, 5] (keptRows .person (lowestGroups 2) [(some 1, 5, 30), (some 1, 7, 40)])) =
      groupTable .person (lowestGroups 2) 7 [(some 1, 5, 30), (some 1, 7, 40)] :=
  Statements.groupTable_renumbered (fun _ _ ↦ List.length_take_le _ _) (passed := [7, 5])
    (by decide) (i := 0) (by decide) _

@[inherit_doc ExpMech.Gate.accuracy]
theorem Gate.accuracy (pos : 0 < gate.noise.rate) {kept : List (List ℕ)} {group : ℕ}
    (mem : group ∈ gate.groups kept) (m : ℕ) :
    (gate.bar + m ≤ holders kept group → ENNReal.ofReal (1 - gate.noise.tail m) ≤
      (gate.draw kept).law {passed | group ∈ passed.map Prod.fst}) ∧
    (holders kept group + m ≤ gate.bar + 1 → ENNReal.ofReal (1 - gate.noise.tail m) ≤
      (gate.draw kept).law {passed | group ∉ passed.map Prod.fst}) :=
  ExpMech.Gate.accuracy pos mem m

theorem Gate.accuracy.witness : ENNReal.ofReal (1 - Noise.tail ⟨.rho, 1 / 8⟩ 11) ≤
    (Oracle.Gate.draw ⟨⟨.rho, 1 / 8⟩, 19, some 2⟩ (List.replicate 30 [1])).law
      {passed | 1 ∈ passed.map Prod.fst} :=
  (Statements.Gate.accuracy (gate := ⟨⟨.rho, 1 / 8⟩, 19, some 2⟩) (by norm_num) (by decide) 11).1
    (by decide)

end ExpMech.Statements
