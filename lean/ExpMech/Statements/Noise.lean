/-
Copyright (c) 2027 The expmech project. All rights reserved.
Released under Apache 2.0 license as described in the file LICENSE.
Authors: The expmech project
-/
module

public import ExpMech.Budget.GroupCosts
public import ExpMech.Budget.Ledger
public import ExpMech.Budget.Order
public import ExpMech.Counts.Errors
public import ExpMech.Jobs.Releases

/-!
# Noise in ε or in ρ

`gaussian r c` is the law of the integer `c` plus noise that is `n` with probability proportional to
`exp (-r * n ^ 2)`. A `Noise` is that if its currency is ρ, and geometric if it is ε. `Costs` says
what a running job costs in one currency, and in δ.
-/

@[expose] public section

open MeasureTheory Oracle

namespace ExpMech.Statements

variable {D : Type*} {α β ι κ : Type} {adj : D → D → Prop} {noise : Noise} {c : Currency}
  {price : ℚ} {own bar : ℕ}

@[inherit_doc ExpMech.law_drawGaussian]
theorem law_drawGaussian {rate : ℚ} (hr : 0 < rate) : (drawGaussian rate).law = gaussian rate 0 :=
  ExpMech.law_drawGaussian hr

theorem law_drawGaussian.witness : (drawGaussian (1 / 16)).law = gaussian (1 / 16 : ℚ) 0 :=
  Statements.law_drawGaussian (by norm_num)

@[inherit_doc ExpMech.Noise.add_costs]
theorem Noise.add_costs (pos : 0 < noise.rate) (hp : noise.price c = some price) {f : D → ι → ℤ}
    (l : List ι) {moved : ℝ}
    (h : ∀ z z', adj z z' → ((l.map fun i ↦ c.size (f z i - f z' i)).sum : ℕ) ≤ moved) :
    Costs c adj (fun z ↦ noise.add (l.map (f z))) (price * moved) 0 :=
  ExpMech.Noise.add_costs pos hp l h

theorem Noise.add_costs.witness : Costs .rho (fun z z' : ℤ ↦ z = z' + 1)
    (fun z ↦ (Noise.within .rho 1 25).add [3 * z, 4 * z]) 1 0 :=
  (Statements.Noise.add_costs (noise := .within .rho 1 25) (c := .rho) (by decide +kernel) rfl
    (f := fun z i ↦ i * z) [3, 4] (moved := 25)
    (by rintro _ z rfl; norm_num [Currency.size, mul_add])).mono
    (by norm_num [Noise.within]) le_rfl

@[inherit_doc ExpMech.Noise.tail_le_of_rare]
theorem Noise.tail_le_of_rare (pos : 0 < noise.rate) {m : ℕ} {chance : ℚ}
    (h : noise.rare m chance = true) : noise.tail m ≤ chance :=
  ExpMech.Noise.tail_le_of_rare pos h

theorem Noise.tail_le_of_rare.witness : Noise.tail ⟨.rho, 1 / 8⟩ 11 ≤ (1 / 10 ^ 6 : ℚ) :=
  Statements.Noise.tail_le_of_rare (by norm_num) (by decide +kernel)

@[inherit_doc ExpMech.Noise.add_accuracy]
theorem Noise.add_accuracy (pos : 0 < noise.rate) (centres : List ℤ) {m : ℕ} {β : ℝ}
    (hβ : centres.length * (2 * noise.tail m) ≤ β) : ENNReal.ofReal (1 - β) ≤
      (noise.add centres).law {xs | List.Forall₂ (fun c x : ℤ ↦ |x - c| < m) centres xs} :=
  ExpMech.Noise.add_accuracy pos centres hβ

theorem Noise.add_accuracy.witness : ENNReal.ofReal (1 - 1 / 10 ^ 5) ≤
    (Noise.add ⟨.rho, 1 / 8⟩ [40, 2]).law
      {xs | List.Forall₂ (fun c x : ℤ ↦ |x - c| < (11 : ℕ)) [40, 2] xs} :=
  Statements.Noise.add_accuracy (by norm_num) _ <| by
    have := Noise.tail_le_of_rare.witness
    norm_num at this ⊢
    linarith

@[inherit_doc ExpMech.listedCounts_costs]
theorem listedCounts_costs [DecidableEq κ] (pos : 0 < noise.rate) (hp : noise.price c = some price)
    (unit : PrivacyUnit) (rel : Relation) {keep : Option ℕ → List α → List κ}
    (hk : IgnoresOrder keep) (few : ∀ p cells, (keep p cells).length ≤ own) {labels : List κ}
    (distinct : labels.Nodup) :
    Costs c (TableAdj unit rel)
      (fun z ↦ noise.add (labels.map fun label ↦ (holders (summaries unit keep z) label : ℤ)))
      (price * (min (countsMoved rel own) labels.length : ℕ)) 0 :=
  ExpMech.listedCounts_costs pos hp unit rel hk few distinct

theorem listedCounts_costs.witness : Costs .rho (TableAdj .person .replace)
    (fun z : Table (ℕ × ℕ) ↦ Noise.add ⟨.rho, 1 / 32⟩ ((List.range 51).map fun group ↦
      (holders (summaries .person (lowestGroups 2) z) group : ℤ))) (1 / 8) 0 :=
  (Statements.listedCounts_costs (noise := ⟨.rho, 1 / 32⟩) (c := .rho) (by norm_num) rfl .person
    .replace (lowestGroups_ignoresOrder 2) (own := 2) (fun _ _ ↦ List.length_take_le _ _)
    List.nodup_range).mono (by norm_num [countsMoved]) le_rfl

@[inherit_doc ExpMech.foundCounts_costs]
theorem foundCounts_costs [LinearOrder κ] (pos : 0 < noise.rate) (hp : noise.price c = some price)
    (unit : PrivacyUnit) (rel : Relation) {keep : Option ℕ → List α → List κ}
    (hk : IgnoresOrder keep) (few : ∀ p cells, (keep p cells).length ≤ own) {δ : ℝ}
    (hδ : own * noise.tail bar ≤ δ) :
    Costs c (TableAdj unit rel) (fun z ↦ noise.survivors bar (namedCounts (summaries unit keep z)))
      (price * countsMoved rel own) δ :=
  ExpMech.foundCounts_costs pos hp unit rel hk few hδ

theorem foundCounts_costs.witness : Costs .rho (TableAdj .person .addRemove)
    (fun z : Table (ℕ × ℕ) ↦ Noise.survivors ⟨.rho, 1 / 8⟩ 11
      (namedCounts (summaries .person (lowestGroups 1) z))) (1 / 8) (1 / 10 ^ 6 : ℚ) :=
  (Statements.foundCounts_costs (noise := ⟨.rho, 1 / 8⟩) (c := .rho) (by norm_num) rfl .person
    .addRemove (lowestGroups_ignoresOrder 1) (own := 1) (fun _ _ ↦ List.length_take_le _ _)
    (by rw [Nat.cast_one, one_mul]; exact Noise.tail_le_of_rare.witness)).mono
    (by norm_num [countsMoved]) le_rfl

@[inherit_doc ExpMech.grouped_costs]
theorem grouped_costs {unit : PrivacyUnit} {job : Table α → Draws β} {added replaced : ℚ}
    (h₁ : Costs c (TableAdj unit .addRemove) job added 0)
    (h₂ : Costs c (TableAdj unit .replace) job replaced 0) (ha : 0 ≤ added)
    (order : ∀ z z', z.Perm z' → @Draws.law β ⊤ (job z) = @Draws.law β ⊤ (job z'))
    {keep : Option ℕ → List (ℕ × α) → List ℕ} (hk : IgnoresOrder keep) {g : ℕ}
    (few : ∀ p cells, (keep p cells).length ≤ g) (rel : Relation) (groups : ℕ) :
    Costs c (TableAdj unit rel) (grouped unit keep groups job)
      (groupedCost rel g groups added replaced) 0 :=
  ExpMech.grouped_costs h₁ h₂ ha order hk few rel groups

theorem grouped_costs.witness : Costs .rho (TableAdj .person .replace)
    (grouped .person (lowestGroups 2) 51 (auction ⟨.exponential, .person, .replace, 1⟩ [1] 1))
    (1 / 2) 0 := by
  have one := ((auction_guarantee ⟨.exponential, .person, .replace, 1⟩ zero_le_one (prices := [1])
    nofun (by simp) 1).costs .rho).mono (a' := (1 / 8 : ℚ)) (by norm_num [Kind.rho]) le_rfl
  exact (Statements.grouped_costs (one.comap id fun _ _ ↦ TableAdj.replace) one (by norm_num)
    (fun _ _ h ↦ congrArg _ (auction_perm _ _ _ h)) (lowestGroups_ignoresOrder 2) (g := 2)
    (fun _ _ ↦ List.length_take_le _ _) .replace 51).mono (by norm_num [groupedCost]) le_rfl

@[inherit_doc ExpMech.ledger_isApproxZCDP]
theorem ledger_isApproxZCDP [MeasurableSpace α] [DiscreteMeasurableSpace α]
    {cost : List (Option α) → Cost} {job : List (Option α) → D → Draws α} {ρ δ : ℚ} (hρ : 0 ≤ ρ)
    (hδ : 0 ≤ δ) (h : ∀ seen, ∀ c ∈ (cost seen).rho,
      IsApproxZCDP adj (fun z ↦ (job seen z).law) c (cost seen).delta) (n : ℕ) :
    IsApproxZCDP adj (fun z ↦ ((Ledger.rho ρ δ).run cost (job · z) n ⟨0, 0⟩ []).law) ρ δ :=
  ExpMech.ledger_isApproxZCDP hρ hδ h n

theorem ledger_isApproxZCDP.witness : IsApproxZCDP (TableAdj .person .addRemove)
    (fun z : Table (ℕ × ℕ) ↦ ((Ledger.rho 1 (1 / 10 ^ 5)).run
      (fun _ ↦ ⟨0, 1 / 10 ^ 6, some (1 / 8)⟩) (fun _ ↦ Noise.survivors ⟨.rho, 1 / 8⟩ 11
        (namedCounts (summaries .person (lowestGroups 1) z))) 100 ⟨0, 0⟩ []).law)
    (1 : ℚ) (1 / 10 ^ 5 : ℚ) := by
  refine Statements.ledger_isApproxZCDP zero_le_one (by norm_num) ?_ 100
  rintro _ _ ⟨⟩
  exact foundCounts_costs.witness.isApproxZCDP.mono (by norm_num) le_rfl

end ExpMech.Statements
