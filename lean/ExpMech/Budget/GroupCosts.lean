/-
Copyright (c) 2027 The expmech project. All rights reserved.
Released under Apache 2.0 license as described in the file LICENSE.
Authors: The expmech project
-/
module

public import ExpMech.Budget.Costs
public import ExpMech.Budget.GroupTables
public import Oracle.GroupCosts

/-!
# No more than the groups cost

`ExpMech.grouped_guarantee` takes a replacement as a removal and then an addition, in every group.
But a group that only one of the two units keeps sees only one of those steps.

* `ExpMech.grouped_costs`: the cost of all the groups, from one group's under each relation.
* `ExpMech.Guarantees.grouped`: for a job that a replacement costs no more than an addition.
-/

@[expose] public section

open MeasureTheory Oracle Draws

namespace ExpMech

variable {α β : Type} {unit : PrivacyUnit} {job : Table α → Draws β} {c : Currency} {g : ℕ}
  {keep : Option ℕ → List (ℕ × α) → List ℕ} {rel : Relation}

/-- Each group's tables are neighbours. Only the groups `kept` have rows of the first unit, and only
the groups `kept'` of the second. -/
theorem TableAdj.exists_kept {z z' : Table (ℕ × α)} (h : TableAdj unit rel z z')
    (hk : IgnoresOrder keep) (few : ∀ p cells, (keep p cells).length ≤ g) :
    ∃ kept kept' : List ℕ, kept.length ≤ g ∧ kept'.length ≤ g ∧ ∀ j,
      let y := Oracle.groupTable unit keep j z
      let y' := Oracle.groupTable unit keep j z'
      TableAdj unit .replace y y' ∧ (j ∉ kept ∨ j ∉ kept' → TableAdj unit .addRemove y y') ∧
        (j ∉ kept → j ∉ kept' → y.Perm y') := by
  obtain ⟨own, own', rest, hz, hz', adds, adds', -⟩ := h
  have absent {own} (adds : unit.Adds own rest) : ∃ kept : List ℕ, kept.length ≤ g ∧
      ∀ j ∉ kept, groupRows (keptGroups unit keep (own ++ rest)) j own = [] := by
    obtain ⟨kept, short, within⟩ := exists_keptGroups few adds (own ++ rest)
    exact ⟨kept, short, fun j hj ↦ List.map_eq_nil_iff.2 <|
      List.filter_eq_nil_iff.2 fun row mem h ↦ hj (within row mem (of_decide_eq_true h).2)⟩
  obtain ⟨kept, short, empty⟩ := absent adds
  obtain ⟨kept', short', empty'⟩ := absent adds'
  refine ⟨kept, kept', short, short', fun j ↦ ?_⟩
  have left := groupTable_perm hk hz adds j
  have right := groupTable_perm hk hz' adds' j
  refine ⟨⟨_, _, _, left, right, adds.groupRows _ _ j, adds'.groupRows _ _ j, nofun⟩,
    fun one ↦ ⟨_, _, _, left, right, adds.groupRows _ _ j, adds'.groupRows _ _ j,
      fun _ ↦ one.imp (empty j) (empty' j)⟩, fun out out' ↦ ?_⟩
  rw [empty j out] at left
  rw [empty' j out'] at right
  exact left.trans right.symm

/-- `ExpMech.grouped_costs`, for costs that are multiples of a real. -/
theorem Costs.grouped {added replaced : ℚ} {scale : ℝ}
    (h₁ : Costs c (TableAdj unit .addRemove) job (added * scale) 0)
    (h₂ : Costs c (TableAdj unit .replace) job (replaced * scale) 0) (ha : 0 ≤ added)
    (hs : 0 ≤ scale)
    (order : ∀ z z', z.Perm z' → @Draws.law β ⊤ (job z) = @Draws.law β ⊤ (job z'))
    (hk : IgnoresOrder keep) (few : ∀ p cells, (keep p cells).length ≤ g) (rel : Relation)
    (groups : ℕ) : Costs c (TableAdj unit rel) (grouped unit keep groups job)
      (groupedCost rel g groups added replaced * scale) 0 := by
  let _ : MeasurableSpace β := ⊤
  have nonneg : (0 : ℝ) ≤ added * scale := mul_nonneg (mod_cast ha) hs
  have free {y y' : Table α} (same : y.Perm y') : c.Close β (0, 0) (job y).law (job y').law :=
    have : IsProbabilityMeasure (job y).law := h₁.isMechanism y
    order _ _ same ▸ c.composes.refl _
  have all {rel : Relation} {a : ℝ} (h : ∀ z z', TableAdj unit rel z z' → ∃ amount : ℕ → ℝ,
      ((List.range groups).map amount).sum ≤ a ∧ ∀ j, c.Close β (amount j, 0)
        (job (groupTable unit keep j z)).law (job (groupTable unit keep j z')).law) :
      Costs c (TableAdj unit rel) (Oracle.grouped unit keep groups job) a 0 :=
    .of_law (fun _ ↦ rfl) (fun _ ↦ isProbabilityMeasure_law_mapM fun _ _ ↦ h₁.isMechanism _)
      fun z z' hz ↦
        let ⟨_, total, each⟩ := h z z' hz
        c.close_mapM (fun j _ ↦ each j) total
  cases rel <;> simp only [groupedCost] <;> push_cast <;> rw [min_mul_of_nonneg _ _ hs] <;>
    refine .min (all fun z z' hz ↦ ?_) (all fun z z' hz ↦ ?_)
  · -- Each of the two units pays half of the greater cost, in each group that it keeps.
    obtain ⟨kept, kept', short, short', near⟩ := hz.exists_kept hk few
    obtain ⟨half, whole⟩ : ∃ half, max (2 * added : ℝ) replaced * scale = 2 * half :=
      ⟨_, (mul_div_cancel₀ _ two_ne_zero).symm⟩
    have one := mul_le_mul_of_nonneg_right (le_max_left (2 * added : ℝ) replaced) hs
    have both := mul_le_mul_of_nonneg_right (le_max_right (2 * added : ℝ) replaced) hs
    have pos : 0 ≤ half := by linarith
    refine ⟨fun j ↦ (if j ∈ kept then half else 0) + if j ∈ kept' then half else 0, ?_, fun j ↦ ?_⟩
    · rw [List.sum_map_add, mul_assoc, whole]
      linarith [(List.nodup_range (n := groups)).sum_ite_le short pos,
        (List.nodup_range (n := groups)).sum_ite_le short' pos]
    obtain ⟨any, single, neither⟩ := near j
    beta_reduce
    split_ifs with mem mem' mem'
    · exact c.composes.mono (h₂.close _ _ any) (Prod.mk_le_mk.2 ⟨by linarith, le_rfl⟩)
    · exact c.composes.mono (h₁.close _ _ (single (.inr mem')))
        (Prod.mk_le_mk.2 ⟨by linarith, le_rfl⟩)
    · exact c.composes.mono (h₁.close _ _ (single (.inl mem)))
        (Prod.mk_le_mk.2 ⟨by linarith, le_rfl⟩)
    · simpa only [add_zero] using free (neither mem mem')
  · obtain ⟨_, _, -, -, near⟩ := hz.exists_kept hk few
    exact ⟨fun _ ↦ replaced * scale, by simp [mul_assoc], fun j ↦ h₂.close _ _ (near j).1⟩
  · obtain ⟨near, kept, short, same⟩ := hz.groupTable hk few
    refine ⟨_, (List.nodup_range.sum_ite_le short nonneg).trans_eq (mul_assoc ..).symm, fun j ↦ ?_⟩
    split_ifs with mem
    exacts [h₁.close _ _ (near j), free (same j mem)]
  · exact ⟨fun _ ↦ added * scale, by simp [mul_assoc],
      fun j ↦ h₁.close _ _ ((hz.groupTable hk few).1 j)⟩

/-- Take any job that costs c₁ under `addRemove` and c₂ under `replace`, in ε or in ρ, and whose law
ignores the order of the rows. Run it on each of G public groups, of which a unit keeps at most g by
a rule that sees only its id and its own cells. All the answers together cost min(g, G)·c₁ under
`addRemove`, and min(g·max(2c₁, c₂), G·c₂) under `replace`. -/
theorem grouped_costs {added replaced : ℚ} (h₁ : Costs c (TableAdj unit .addRemove) job added 0)
    (h₂ : Costs c (TableAdj unit .replace) job replaced 0) (ha : 0 ≤ added)
    (order : ∀ z z', z.Perm z' → @Draws.law β ⊤ (job z) = @Draws.law β ⊤ (job z'))
    (hk : IgnoresOrder keep) (few : ∀ p cells, (keep p cells).length ≤ g) (rel : Relation)
    (groups : ℕ) : Costs c (TableAdj unit rel) (grouped unit keep groups job)
      (groupedCost rel g groups added replaced) 0 := by
  simpa only [mul_one] using Costs.grouped (added := added) (replaced := replaced)
    (h₁.mono (mul_one _).ge le_rfl) (h₂.mono (mul_one _).ge le_rfl) ha zero_le_one order hk few rel
    groups

/-- Take a job with a guarantee under `replace`, such as the auction. On G groups of which a unit
keeps g, it costs min(2g, G) times as much under `replace`, and min(g, G) times under `addRemove`,
in ε and in ρ alike. -/
theorem Guarantees.grouped {ε ρ : ℝ} (h : Guarantees (TableAdj unit .replace) job ε ρ) (hε : 0 ≤ ε)
    (hρ : 0 ≤ ρ) (order : ∀ z z', z.Perm z' → @Draws.law β ⊤ (job z) = @Draws.law β ⊤ (job z'))
    (hk : IgnoresOrder keep) (few : ∀ p cells, (keep p cells).length ≤ g) (rel : Relation)
    (groups : ℕ) : Guarantees (TableAdj unit rel) (grouped unit keep groups job)
      (groupedCost rel g groups 1 1 * ε) (groupedCost rel g groups 1 1 * ρ) := by
  have each (c : Currency) (nonneg : 0 ≤ c.pick ε ρ) :=
    have one := (h.costs c).mono (a' := (1 : ℚ) * c.pick ε ρ) (by rw [Rat.cast_one, one_mul]) le_rfl
    Costs.grouped (one.comap id fun _ _ ↦ TableAdj.replace) one zero_le_one nonneg order hk few rel
      groups
  exact .of_costs (each .epsilon hε) (each .rho hρ)

end ExpMech
