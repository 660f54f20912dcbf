/-
Copyright (c) 2027 The expmech project. All rights reserved.
Released under Apache 2.0 license as described in the file LICENSE.
Authors: The expmech project
-/
module

public import ExpMech.Budget.GroupCosts
public import ExpMech.Totals.Noise
public import ExpMech.Totals.Search

/-!
# What sums, means and counts cost

Each theorem goes from neighbouring tables, of rows or of people, to the answer for all the groups.
A table without groups has every row in group 0.

* `ExpMech.totals_costs`: a sum, a mean or a count, with bounds that are given or found.
* `ExpMech.rowCounts_costs`: counts of rows for public labels.
* `ExpMech.mean_error`: what the noise of a mean's two totals does to the mean.
-/

@[expose] public section

open Oracle

namespace ExpMech

variable {α β σ : Type} {c : Currency} {unit : PrivacyUnit}
  {keep : Option ℕ → List (ℕ × α) → List ℕ} {g groups listed : ℕ}

/-- A job on the list of each group's values, for no more groups than are paid for. -/
theorem Costs.groupValues {job : List σ → Draws β} {added replaced : ℕ} {price : ℚ}
    (h₁ : Costs c (RowAdj .addRemove) job (price * added) 0)
    (h₂ : Costs c (RowAdj .replace) job (price * replaced) 0) (hp : 0 ≤ price)
    (order : ∀ v v', v.Perm v' → job v = job v') (hk : IgnoresOrder keep)
    (few : ∀ p cells, (keep p cells).length ≤ g) {value : Option ℕ → List α → σ}
    (hv : IgnoresOrder value) (rel : Relation) (hg : groups ≤ listed) :
    Costs c (TableAdj unit rel) (fun z ↦ (groupValues unit keep value groups z).mapM job)
      (price * groupedCost rel g listed added replaced : ℚ) 0 := by
  simp only [Oracle.groupValues, List.mapM_map]
  refine (Costs.grouped (added := added) (replaced := replaced) (scale := price)
    ((h₁.table unit hv).mono (by simp [mul_comm]) le_rfl)
    ((h₂.table unit hv).mono (by simp [mul_comm]) le_rfl) (Nat.cast_nonneg _) (mod_cast hp)
    (fun _ _ h ↦ congrArg _ (order _ _ (summaries_perm hv h))) hk few rel groups).mono ?_ le_rfl
  rw [← Rat.cast_mul, Rat.cast_le, mul_comm]
  cases rel <;> simp only [groupedCost] <;> gcongr

/-- A sum, a mean or a count has the cost that the oracle computes for it: that of the draw of its
bounds, plus that of its noise. This holds in ε for geometric noise, and in ρ for either kind; for
rows and for people; under both relations; and for every valid choice of the job's public numbers. A
unit keeps at most `maxGroups` groups, and has one value in each, by rules that see only its id and
its own cells. -/
theorem totals_costs {job : Totals} (valid : job.Valid) (hc : job.currency = .rho → c = .rho)
    (unit : PrivacyUnit) (hk : IgnoresOrder keep)
    (few : ∀ p cells, (keep p cells).length ≤ job.maxGroups) {value : Option ℕ → List α → ℚ}
    (hv : IgnoresOrder value) (hg : groups ≤ job.listed) :
    Costs c (TableAdj unit job.relation) (fun z ↦ job.run (groupValues unit keep value groups z))
      (job.cost c) 0 := by
  obtain ⟨-, -, moves, -, budget, -⟩ := id valid
  let cost (reach : ℕ × ℕ) : ℚ := (job.noise reach).rate ^ 2 / 2 * job.moved c reach
  let most : ℚ := if c = job.currency then job.budget else greatest (job.reaches.map cost)
  have nonneg : 0 ≤ most := by
    unfold most
    split_ifs
    · exact budget.le
    rcases job.reaches with _ | ⟨reach, _⟩
    · exact le_rfl
    refine le_trans (mul_nonneg (by positivity) ?_) (le_greatest List.mem_cons_self)
    unfold Totals.moved groupedCost
    split <;> positivity
  refine (((job.pick_guarantee valid hk few hv groups).costs c).bind (a' := most) (δ' := 0)
    fun i ↦ ?_).mono (by cases c <;> simp [Totals.cost, Totals.searchCost, most, cost]) (by simp)
  unfold Totals.finish
  rcases picked : (job.candidate i).bounds with _ | bounds
  · exact (Costs.pure none).mono (mod_cast nonneg) le_rfl
  have known : job.reach bounds ∈ job.reaches := List.mem_eraseDups.2 <|
    List.mem_filterMap.2 ⟨_, Totals.mem_of_bounds picked, by rw [picked]; rfl⟩
  have ordered := valid.bounds picked
  have pos : 0 < (job.noise (job.reach bounds)).rate := div_pos budget (moves _ known)
  obtain ⟨price, hp, fits⟩ : ∃ price, (job.noise (job.reach bounds)).price c = some price ∧
      price * job.moved c (job.reach bounds) ≤ most := by
    unfold most
    split_ifs with same
    · exact same ▸ ⟨_, Noise.price_self _, (div_mul_cancel₀ _ (moves _ known).ne').le⟩
    refine ⟨_, ?_, le_greatest (List.mem_map_of_mem (f := cost) known)⟩
    cases c <;> cases h : job.currency <;> simp_all [Noise.price, Totals.noise, Noise.within]
  have each := Totals.centres_costs pos hp (valid.edge_lt ordered.1 ordered.2)
  exact ((Costs.groupValues (each .addRemove) (each .replace) (Noise.price_nonneg pos hp)
    (fun _ _ h ↦ by rw [h.length_eq, Totals.clamped_perm h]) hk few hv job.relation hg).map _).mono
      (Rat.cast_le.2 fits) le_rfl

/-- Counts of rows for d public labels, in each group. A unit keeps at most g groups, and at most
`maxRows` of its rows in each, by rules that see only its id and its own cells. All the counts cost
the noise's price times the size of what a unit can move. -/
theorem rowCounts_costs {noise : Noise} {price : ℚ} (pos : 0 < noise.rate)
    (hp : noise.price c = some price) (unit : PrivacyUnit) (rel : Relation) (d maxRows : ℕ)
    (hk : IgnoresOrder keep) (few : ∀ p cells, (keep p cells).length ≤ g)
    {labels : Option ℕ → List α → List ℕ} (hl : IgnoresOrder labels) (hg : groups ≤ listed) :
    Costs c (TableAdj unit rel) (fun z ↦
        drawRowCounts noise ((groupValues unit keep labels groups z).map (rowCounts d maxRows)))
      (price * rowsMoved c rel g listed maxRows : ℚ) 0 := by
  have each := rowCounts_add_costs pos hp d maxRows
  simp only [drawRowCounts, List.mapM_map]
  exact Costs.groupValues ((each .addRemove).mono (by simp [changes]) le_rfl) (each .replace)
    (Noise.price_nonneg pos hp) (fun _ _ h ↦ congrArg _ (rowCounts_perm h _ _)) hk few hl rel hg

/-- Let the values lie a total of U above the lower bound, and a total of V below the upper, so that
their mean is the share U/(U + V) of the way between the bounds. Let a and b be within m of U and V.
The share a/(a + b), clamped to lie from 0 to 1, then errs by at most m/(U + V), and by at most
m/(a + b). -/
theorem mean_error {U V a b m : ℝ} (hU : 0 ≤ U) (hV : 0 ≤ V) (anyone : 0 < U + V) (pos : 0 < a + b)
    (ha : |a - U| ≤ m) (hb : |b - V| ≤ m) :
    |max 0 (min 1 (a / (a + b))) - U / (U + V)| ≤ min (m / (U + V)) (m / (a + b)) := by
  have mix {s : ℝ} (low : 0 ≤ s) (high : s ≤ 1) : |(1 - s) * (a - U) - s * (b - V)| ≤ m := by
    rw [abs_le] at ha hb ⊢
    constructor <;> nlinarith [ha.1, ha.2, hb.1, hb.2]
  have low : 0 ≤ U / (U + V) := by positivity
  have high : U / (U + V) ≤ 1 := (div_le_one anyone).2 (by linarith)
  have unclamped : |a / (a + b) - U / (U + V)| ≤ m / (a + b) := by
    rw [show a / (a + b) - U / (U + V) =
      ((1 - U / (U + V)) * (a - U) - U / (U + V) * (b - V)) / (a + b) by field_simp; ring,
      abs_div, abs_of_pos pos]
    gcongr
    exact mix low high
  refine le_min ?_ (le_trans (by grind) unclamped)
  rw [le_div_iff₀ anyone, ← abs_of_pos anyone, ← abs_mul, abs_of_pos anyone, sub_mul,
    div_mul_cancel₀ _ anyone.ne']
  rcases lt_or_ge a 0 with below | ha₀
  · rw [max_eq_left (min_le_of_right_le (div_neg_of_neg_of_pos below pos).le)]
    grind
  rcases lt_or_ge b 0 with above | hb₀
  · rw [min_eq_left ((one_le_div pos).2 (by linarith)), max_eq_right zero_le_one]
    grind
  have inside : a / (a + b) ≤ 1 := (div_le_one pos).2 (by linarith)
  rw [min_eq_right inside, max_eq_right (by positivity)]
  exact (congrArg abs (by field_simp; ring)).trans_le (mix (by positivity) inside)

end ExpMech
