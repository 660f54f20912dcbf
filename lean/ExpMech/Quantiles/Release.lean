/-
Copyright (c) 2027 The expmech project. All rights reserved.
Released under Apache 2.0 license as described in the file LICENSE.
Authors: The expmech project
-/
module

public import ExpMech.Budget.Groups
public import ExpMech.Quantiles.Plan

/-!
# The quantile job is private

The theorem goes from neighbouring tables, for rows or people and under either relation, to all
that the running program draws. It holds for every valid choice of the job's public fields.

* `ExpMech.quantileRelease_guarantee`: the job on a whole table.
-/

@[expose] public section

open Oracle ExpMech

variable {ε : ℚ}

namespace Oracle

instance : Nonempty QuantileAnswer := ⟨⟨none, .withheld, []⟩⟩

theorem getD_nonneg {share : Option ℚ} (pos : ∀ s ∈ share, 0 < s) : 0 ≤ share.getD 0 := by
  rcases share with _ | s
  exacts [le_rfl, (pos s rfl).le]

theorem count_spends {rel : Relation} {share : ℚ} (hs : 0 < share) (hε : 0 < ε) :
    Spends (RowAdj rel) (fun z : List ℕ ↦ drawGeometric (share * ε) z.length) ε
      (·.price (1 / 2) share) := by
  have size := drawGeometric_guarantee (adj := RowAdj rel)
    (f := fun z : List ℕ ↦ z.length) (w := 1) (mul_pos hs hε) fun z z' hz ↦ by
      simpa using (Rat.cast_le (K := ℝ)).2 (hz.abs_countP_sub_le fun _ ↦ true)
  rw [mul_one] at size
  exact size.spends hs.le (by norm_num) (by simp [div_eq_inv_mul])

theorem bins_spends (rel : Relation) (cuts : List ℕ) {share : ℚ} (hs : 0 < share) (hε : 0 < ε) :
    Spends (RowAdj rel) (fun z : List ℕ ↦ drawCounts (cuts.length + 1) 1
      (share * ε / countsMoved rel 1) (z.map fun x ↦ [cuts.countP (· ≤ x)])) ε
      (·.price (1 / (2 * countsMoved rel 1)) share) :=
  ((drawCounts_guarantee_of_epsilon rel _ one_pos (mul_pos hs hε)).comap
    (List.map _) fun _ _ hz ↦ RowAdj.map hz _).spends hs.le (by positivity)
      (by simp [div_eq_inv_mul])

/-- The draws after a noisy count cost the most of what the bins and the plans do. -/
theorem Sizing.draw_spends_of {job : QuantileJob} {rel : Relation} {sizing : Sizing}
    {binned : Currency → ℚ} {planned : Plan → Currency → ℚ} (hε : 0 < ε) (rungs : List ℕ)
    (edges : Option (List ℕ)) (nonneg : ∀ currency, 0 ≤ binned currency)
    (bins : ∀ cuts : List ℕ, ∀ share ∈ sizing.bins, Spends (RowAdj rel) (fun z : List ℕ ↦
      drawCounts (cuts.length + 1) 1 (share * ε / countsMoved job.relation 1)
        (z.map fun x ↦ [cuts.countP (· ≤ x)])) ε binned)
    (plans : ∀ entry ∈ sizing.plans,
      Spends (RowAdj rel) (entry.2.draw job rungs ε) ε (planned entry.2)) (count : ℤ) :
    Spends (RowAdj rel) (sizing.draw job rungs edges count ε) ε fun currency ↦
      greatest (binned currency :: sizing.plans.map (planned ·.2 currency)) := by
  unfold Sizing.draw
  split
  case h_1 cuts share _ used =>
    exact ((bins cuts share used).map _).mono hε.le fun _ ↦ le_greatest List.mem_cons_self
  have chosen (found : Option (Option ℤ × Plan)) (mem : ∀ entry ∈ found, entry ∈ sizing.plans) :
      Spends (RowAdj rel) (fun z ↦ found.elim (pure .withheld) (·.2.draw job rungs ε z)) ε
        fun currency ↦ greatest (binned currency :: sizing.plans.map (planned ·.2 currency)) := by
    rcases found with _ | entry
    · exact (Spends.pure Outcome.withheld).mono hε.le fun currency ↦
        (nonneg currency).trans (le_greatest List.mem_cons_self)
    refine (plans entry (mem _ rfl)).mono hε.le
      fun currency ↦ le_greatest (List.mem_cons_of_mem _ ?_)
    exact List.mem_map_of_mem (f := fun e : Option ℤ × Plan ↦ planned e.2 currency) (mem _ rfl)
  exact chosen _ fun _ found ↦ List.mem_of_find?_eq_some found

theorem Strategy.draw_spends {job : QuantileJob} (levels : AreLevels job.levels)
    (pos : ∀ c, 0 < job.mass c) (hε : 0 < ε) (rungs : List ℕ) (edges : Option (List ℕ))
    {strategy : Strategy} (valid : strategy.Valid job.levels) :
    Spends (RowAdj job.relation) (strategy.draw job rungs edges ε ·) ε (strategy.cost job) := by
  rcases strategy with plan | sizing
  · exact (Plan.draw_spends valid levels pos hε rungs).map _
  refine (count_spends valid.1 hε).bind fun count ↦ Spends.map ?_ _
  refine Sizing.draw_spends_of (planned := (·.cost job)) hε rungs edges
    (Currency.price_nonneg (by positivity) (getD_nonneg valid.2.1)) (fun cuts share used ↦ ?_)
    (fun entry mem ↦ Plan.draw_spends (valid.2.2 entry mem) levels pos hε rungs) count
  rw [show sizing.bins = some share from used]
  exact bins_spends _ cuts (valid.2.1 share used) hε

namespace QuantileRelease

variable {job : QuantileRelease}

theorem intervals_spends (valid : job.Valid) (hε : 0 < ε) :
    Spends (RowAdj job.relation) (fun z : List ℕ ↦ job.endShare.elim (pure []) fun share ↦
        job.levels.mapM fun q ↦
          drawEnds job.size q (job.margin q) (job.rateFor (share * ε) q) (z.map some))
      ε fun currency ↦ 2 * job.levels.length * currency.price (1 / 8) (job.endShare.getD 0) := by
  rcases used : job.endShare with _ | share
  · exact (Spends.pure _).congr (by simp)
  have hs := valid.2.2.1 share used
  refine ⟨fun currency ↦ mul_nonneg (by positivity) (currency.price_nonneg (by norm_num) hs.le),
    ((drawEnds_guarantee (job := job.toQuantileJob) job.size_pos valid.1.2 (mul_pos hs hε).le
      job.margin).comap (List.map some) fun _ _ hz ↦ RowAdj.map hz _).mono (le_of_eq ?_)
        (le_of_eq ?_)⟩ <;>
    simp only [Currency.price, Option.getD_some] <;> push_cast <;> ring

theorem run_spends (valid : job.Valid) (pos : ∀ c, 0 < job.mass c) (hε : 0 < ε)
    (edges : Option (List ℕ)) :
    Spends (TableAdj job.unit job.relation) (job.run ε · edges) ε job.cost :=
  have each : 0 < ε / job.maxPoints := div_pos hε (Nat.cast_pos.2 valid.2.2.2)
  Spends.points (job := job.draw edges (ε / job.maxPoints))
    ((Strategy.draw_spends valid.1 pos each job.rungs edges valid.2.1).bind fun _ ↦
      (intervals_spends valid each).map _) job.unit (ownPoints_ignoresOrder _ _) valid.2.2.2 _

theorem run_perm (job : QuantileRelease) {z z' : Table (Option ℚ)} (h : z.Perm z') (ε : ℚ)
    (edges : Option (List ℕ)) : job.run ε z edges = job.run ε z' edges :=
  congrArg (job.draw edges _) (points_perm (ownPoints_ignoresOrder _ _) h _)

theorem pooledPoints_ignoresOrder (job : QuantileRelease)
    {keep : Option ℕ → List (ℕ × Option ℚ) → List ℕ} (hk : IgnoresOrder keep) (groups : ℕ) :
    IgnoresOrder (job.pooledPoints keep groups) := fun p _ _ h ↦ by
  simp only [pooledPoints, hk p _ _ h, ownPoints_ignoresOrder _ _ p _ _ ((h.filter _).map _)]

end QuantileRelease

end Oracle

namespace ExpMech

variable {job : QuantileRelease}

/-- The quantile job has the guarantee that the oracle computes for it, as multiples of ε and of ε².
That holds for rows and for people, under both relations, whatever points stand for a person, and
for every plan, ladder, share and threshold on the noisy count, with or without intervals. -/
theorem quantileRelease_guarantee (valid : job.Valid) (pos : ∀ c, 0 < job.mass c) (hε : 0 < ε) :
    Guarantees (TableAdj job.unit job.relation) (job.run ε ·) (job.cost .epsilon * ε)
      (job.cost .rho * ε ^ 2) :=
  (job.run_spends valid pos hε none).guarantees

end ExpMech
