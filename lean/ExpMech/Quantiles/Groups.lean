/-
Copyright (c) 2027 The expmech project. All rights reserved.
Released under Apache 2.0 license as described in the file LICENSE.
Authors: The expmech project
-/
module

public import ExpMech.Budget.GroupCosts
public import ExpMech.Quantiles.Release

/-!
# The quantile job on groups is private

Each group's draws have the rates of `addRemove`. If a point is replaced, each step is that of
`replace` at a share which is at most twice its own, and most steps cost less than 4 times the ρ.

* `Oracle.QuantileRelease.run_replaced`: what one group costs if a person is replaced in it.
* `ExpMech.groupedQuantiles_guarantee`: the job on each group, perhaps after pooled quantiles.
-/

@[expose] public section

open Oracle ExpMech

variable {ε share : ℚ}

theorem ExpMech.Spends.mapM {D ι α : Type} {adj : D → D → Prop} {step : D → ι → Draws α}
    {cost : ι → Currency → ℚ} {l : List ι} (h : ∀ i ∈ l, Spends adj (step · i) ε (cost i)) :
    Spends adj (fun z ↦ l.mapM (step z)) ε fun currency ↦ (l.map (cost · currency)).sum := by
  refine ⟨fun _ ↦ List.sum_nonneg (List.forall_mem_map.2 fun i hi ↦ (h i hi).nonneg _),
    (Guarantees.mapM fun i hi ↦ (h i hi).guarantees).mono (le_of_eq ?_) (le_of_eq ?_)⟩ <;>
    simp [List.sum_map_mul_right, Function.comp_def]

namespace Oracle

theorem replacedShare_pos (hs : 0 < share) (q : ℚ) : 0 < replacedShare share q :=
  div_pos hs (by exact_mod_cast quantileSensitivity_pos' .addRemove q)

section Points

variable {job : QuantileJob} (added : job.relation = .addRemove)
include added

theorem QuantileJob.rateFor_replaced (share ε q : ℚ) : job.rateFor (share * ε) q =
    QuantileJob.rateFor { job with relation := .replace } (replacedShare share q * ε) q := by
  simp only [QuantileJob.rateFor, rate, added, replacedShare, quantileSensitivity, reduceCtorEq,
    ↓reduceIte]
  generalize max q (1 - q) = most
  ring

theorem drawShifted_replaced {size : ℕ} {mass : ℕ → ℚ} {q : ℚ} (hd : 0 < size)
    (pos : ∀ c < size, 0 < mass c) (unit : 0 ≤ q ∧ q ≤ 1) (hs : 0 < share) (hε : 0 < ε)
    (shift : ℚ) : Spends (RowAdj .replace) (drawShifted size mass q shift
      (job.rateFor (share * ε) q)) ε (·.price (1 / 8) (replacedShare share q)) := by
  have more := replacedShare_pos hs q
  rw [job.rateFor_replaced added]
  exact (drawShifted_guarantee (job := { job with relation := .replace }) hd pos unit.1 unit.2
    (mul_pos more hε).le shift).spends more.le (by norm_num) (by ring)

variable (levels : AreLevels job.levels) (pos : ∀ c, 0 < job.mass c) (hε : 0 < ε)
include levels pos hε

theorem Method.draw_replaced {method : Method} (valid : method.Valid) (hm : job.levels ≠ [])
    (hs : 0 < share) (low high : ℕ) :
    Spends (RowAdj .replace) (method.draw job low high (share * ε)) ε
      (method.replacedCost job.levels share) := by
  have asReplace {more : ℚ} (h : 0 < more) (same : ∀ z, method.draw job low high (share * ε) z =
      method.draw { job with relation := .replace } low high (more * ε) z) :
      Spends (RowAdj .replace) (method.draw job low high (share * ε)) ε
        (·.price (method.rhoFactor .replace job.levels.length) more) := by
    rw [funext same]
    exact (Method.draw_guarantee (job := { job with relation := .replace }) valid hm levels pos
      (mul_pos h hε) low high).spends h.le (Method.rhoFactor_nonneg _ _ _) rfl
  cases method with
  | joint => exact asReplace hs fun _ ↦ rfl
  | tree depth =>
    have same : share * ε / countsMoved job.relation depth =
        2 * share * ε / countsMoved .replace depth := by
      simp only [added, countsMoved]; push_cast; ring
    exact asReplace (mul_pos two_pos hs) fun _ ↦ by simp only [Method.draw, same]
  | flip | orNone =>
    exact asReplace (replacedShare_pos hs (job.levels.headD 0)) fun _ ↦ by
      simp only [Method.draw, job.rateFor_replaced added]
  | split =>
    have each := div_pos hs (Nat.cast_pos.2 (List.length_pos_iff.2 hm))
    have all := (Spends.mapM fun q hq ↦ drawShifted_replaced added (high - low).succ_pos
      (fun c _ ↦ pos (low + c)) (levels.2 q hq) each hε 0).map (·.mergeSort (· ≤ ·))
    rw [← mul_div_right_comm] at all
    exact ⟨all.nonneg, (all.guarantees.comap
      (List.map fun x : ℕ ↦ some (min (x - low) (high - low))) fun _ _ hz ↦ RowAdj.map hz _).map _⟩

variable (rungs : List ℕ) (edges : Option (List ℕ))

theorem Plan.draw_replaced {plan : Plan} (valid : plan.Valid job.levels) :
    Spends (RowAdj .replace) (plan.draw job rungs ε) ε (plan.replacedCost job.levels) :=
  Plan.draw_spends_of valid levels hε rungs fun hm inner method ↦
    Method.draw_replaced (job := { job with levels := plan.between job.levels }) added
      (levels.sublist (plan.between_sublist _)) pos hε method hm inner

theorem Strategy.draw_replaced {strategy : Strategy} (valid : strategy.Valid job.levels) :
    Spends (RowAdj .replace) (strategy.draw job rungs edges ε ·) ε
      (strategy.replacedCost job.levels) := by
  rcases strategy with plan | sizing
  · exact (Plan.draw_replaced added levels pos hε rungs valid).map _
  refine (count_spends valid.1 hε).bind fun count ↦ Spends.map ?_ _
  refine Sizing.draw_spends_of (binned := (·.price (1 / 4) (2 * sizing.bins.getD 0)))
    (planned := (·.replacedCost job.levels)) hε rungs edges ?_ (fun cuts share used ↦ ?_)
    (fun entry mem ↦ Plan.draw_replaced added levels pos hε rungs (valid.2.2 entry mem)) count
  · exact Currency.price_nonneg (by norm_num) (mul_nonneg two_pos.le (getD_nonneg valid.2.1))
  have same : share * ε / countsMoved job.relation 1 = 2 * share * ε / countsMoved .replace 1 := by
    simp only [added, countsMoved]; push_cast; ring
  rw [same, show sizing.bins = some share from used]
  exact (bins_spends .replace cuts (mul_pos two_pos (valid.2.1 share used)) hε).congr fun _ ↦ by
    norm_num [countsMoved]

end Points

namespace QuantileRelease

variable {job : QuantileRelease} (valid : job.Valid) (pos : ∀ c, 0 < job.mass c) (hε : 0 < ε)
include valid hε

theorem intervals_replaced :
    Spends (RowAdj .replace) (fun z : List ℕ ↦ job.endShare.elim (pure []) fun share ↦
        job.levels.mapM fun q ↦
          drawEnds job.size q (job.margin q) (job.inGroup.rateFor (share * ε) q) (z.map some))
      ε fun currency ↦ (job.levels.map fun q ↦
        2 * currency.price (1 / 8) (replacedShare (job.endShare.getD 0) q)).sum := by
  rcases used : job.endShare with _ | share
  · exact (Spends.pure _).congr (by simp [replacedShare])
  refine Spends.mapM fun q hq ↦ ?_
  have one := drawShifted_replaced (job := job.inGroup.toQuantileJob) (mass := fun _ ↦ 1) rfl
    job.size_pos (fun _ _ ↦ one_pos) (valid.1.2 q hq) (valid.2.2.1 share used) hε
  have both := ((one (-job.margin q)).bind fun low ↦ (one (job.margin q)).map (low, ·)).congr
    fun _ ↦ (two_mul _).symm
  exact ⟨both.nonneg, both.guarantees.comap (List.map some) fun _ _ hz ↦ RowAdj.map hz _⟩

include pos

/-- The job within one group, at its own rates, if a person is replaced there. -/
theorem run_replaced (edges : Option (List ℕ)) :
    Spends (TableAdj job.unit .replace) (job.inGroup.run ε · edges) ε job.replacedCost :=
  have each : 0 < ε / job.maxPoints := div_pos hε (Nat.cast_pos.2 valid.2.2.2)
  Spends.points (job := job.inGroup.draw edges (ε / job.maxPoints))
    ((Strategy.draw_replaced (job := job.inGroup.toQuantileJob) rfl valid.1 pos each job.rungs edges
      valid.2.1).bind fun _ ↦ (intervals_replaced valid each).map _) job.unit
        (ownPoints_ignoresOrder _ _) valid.2.2.2 _

theorem groups_spends {keep : Option ℕ → List (ℕ × Option ℚ) → List ℕ} (hk : IgnoresOrder keep)
    {g : ℕ} (hg : 0 < g) (few : ∀ p cells, (keep p cells).length ≤ g) (groups : ℕ)
    (edges : Option (List ℕ)) : Spends (TableAdj job.unit job.relation)
      (grouped job.unit keep groups (job.inGroup.run (ε / epsilonFactor g job.relation) · edges)) ε
      (job.ownCost g) := by
  have changed : 0 < changes job.relation := by cases job.relation <;> decide
  have share : 0 < ε / epsilonFactor g job.relation :=
    div_pos hε (Nat.cast_pos.2 (Nat.mul_pos changed hg))
  obtain ⟨nonneg, one⟩ := job.inGroup.run_spends valid pos share edges
  have := nonneg .epsilon
  have := nonneg .rho
  have order (z z') (h : List.Perm z z') := congrArg (@Draws.law _ ⊤)
    (job.inGroup.run_perm h (ε / epsilonFactor g job.relation) edges)
  have inEpsilon := (grouped_guarantee (unit := job.unit) one (by positivity) (by positivity) order
    hk few job.relation groups).costs .epsilon
  have inRho := Costs.grouped (unit := job.unit) (added := job.inGroup.cost .rho)
    (replaced := job.replacedCost .rho) (one.costs .rho)
    ((run_replaced valid pos share edges).guarantees.costs .rho) this (sq_nonneg _) order hk few
    job.relation groups
  refine ⟨fun currency ↦ ?_, .of_costs (inEpsilon.mono (le_of_eq ?_) le_rfl) (inRho.mono ?_ le_rfl)⟩
  · unfold ownCost; split <;> positivity
  · simp only [Currency.pick, ownCost, epsilonFactor]; push_cast; field_simp
  · unfold ownCost
    cases job.relation <;> simp only [groupedCost, epsilonFactor, changes] <;> push_cast <;>
      refine (mul_le_mul_of_nonneg_right (min_le_left _ _) (sq_nonneg _)).trans_eq ?_ <;> grind

end QuantileRelease

end Oracle

namespace ExpMech

variable {job : QuantileRelease}

/-- The quantile job on each public group has the guarantee that the oracle computes for it,
however many groups there are. That covers the pooled quantiles, and the small groups that are
counted in the bins between them. Each unit keeps at most g groups, by a rule that sees only its id
and its own cells. -/
theorem groupedQuantiles_guarantee (valid : job.Valid) (pos : ∀ c, 0 < job.mass c) (hε : 0 < ε)
    {pooling : Option Pooling} (pooled : ∀ p ∈ pooling, p.Valid)
    {keep : Option ℕ → List (ℕ × Option ℚ) → List ℕ} (hk : IgnoresOrder keep) {g : ℕ} (hg : 0 < g)
    (few : ∀ p cells, (keep p cells).length ≤ g) (groups : ℕ) :
    Guarantees (TableAdj job.unit job.relation) (job.runGroups pooling keep g groups ε)
      (job.groupsCost pooling g .epsilon * ε) (job.groupsCost pooling g .rho * ε ^ 2) := by
  refine Spends.guarantees (cost := job.groupsCost pooling g) <|
    .bind ?_ fun _ ↦ (job.groups_spends valid pos hε hk hg few groups _).map _
  rcases pooling with _ | pooling
  · exact .pure _
  have most := Nat.mul_pos hg valid.2.2.2
  exact ((Plan.draw_spends (job := { job.toQuantileJob with levels := pooling.levels })
    (pooled _ rfl).2 (pooled _ rfl).1 pos (div_pos hε (Nat.cast_pos.2 most)) job.rungs).points
      job.unit (job.pooledPoints_ignoresOrder hk groups) most _).map _

end ExpMech
