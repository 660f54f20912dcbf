/-
Copyright (c) 2027 The expmech project. All rights reserved.
Released under Apache 2.0 license as described in the file LICENSE.
Authors: The expmech project
-/
module

public import ExpMech.Fast.Quantile.Joint
public import ExpMech.Fast.Quantile.Near
public import ExpMech.Fast.Quantile.Pooled
public import ExpMech.Fast.Quantile.Ranks
public import ExpMech.Fast.Select
public import ExpMech.Quantiles.Release
public import Oracle.Fast.Quantile.Release

/-!
# The quick quantile job has the plain one's law

* `Oracle.Fast.Quantile.Job.run_sameLaw`, `Oracle.Fast.Quantile.Job.runGroups_sameLaw`: on the
  summary of any table.
* `Oracle.Fast.Quantile.Job.cost_plain`: the cost that the oracle checks is that of the plain job.
-/

@[expose] public section

open Oracle.Draws ExpMech

namespace Oracle.Fast.Quantile

variable {P : Pieces} {tally : Tally} {points : List ℕ} {z : List (Option ℕ)} {ε q η : ℚ} {n : ℕ}

theorem Grid.Valid.strictMono {grid : Grid} (h : grid.Valid) : StrictMono grid.before :=
  strictMono_nat_of_lt_succ fun c ↦ (lt_or_ge c grid.sums.size).elim (h.2 c) fun past ↦ by
    rw [Grid.before, Grid.before, dif_neg (by omega), dif_neg (by omega)]
    omega

theorem _root_.Oracle.Fast.Tally.Counts.surplus (h : tally.Counts points) (q : ℚ) (c : ℕ) :
    surplus (points.map some) q c = (Ranks.of tally).below c - q * (Ranks.of tally).total := by
  simp [surplus_eq, h.below, h.total]

section Pieces

variable (hP : P.Valid) (ranks : ∀ q c, surplus z q c = P.below c - q * n)
include ranks

theorem Pieces.miss_eq_shiftedMiss (q shift : ℚ) (c : ℕ) :
    P.miss (q * n + shift) c = shiftedMiss P.size z q shift c := by
  rw [Pieces.miss, Pieces.leastMiss, shiftedMiss, ranks, ranks, sub_sub, sub_sub_eq_add_sub,
    add_comm shift]

include hP

theorem Pieces.Valid.drawCell_sameLaw (hη : 0 ≤ η) (q shift : ℚ) :
    (P.drawCell (q * n + shift) η).SameLaw
      (drawShifted P.size (fun c ↦ P.mass c (c + 1)) q shift η z) := by
  simp only [drawShifted, ← P.miss_eq_shiftedMiss ranks]
  exact hP.drawNear_sameLaw hη le_rfl (fun c ↦ Nat.cast_pos.2 (hP.mass_pos c)) fun _ _ ↦ ⟨rfl, rfl⟩

theorem Pieces.Valid.drawOrNone_sameLaw {β : ℚ} (hη : 0 ≤ η) (hβ : 0 < β)
    (length : z.reduceOption.length = n)
    (misses : ∀ c, shiftedMiss P.size z q 0 c = cellMiss z q c) :
    (P.drawOrNone n q β η).SameLaw
      (orNoneProblem P.size (fun c ↦ P.mass c (c + 1)) q β η z).draw := by
  have all : total (fun c ↦ P.mass c (c + 1)) P.size = P.mass 0 P.size := by
    rw [← Rat.cast_inj (α := ℝ), cast_total, Finset.range_eq_Ico]
    exact hP.sum_mass (cut := (·)) monotone_id P.size.zero_le
  simp only [orNoneProblem, ← misses, ← P.miss_eq_shiftedMiss ranks, add_zero, length, all]
  refine hP.drawNear_sameLaw hη P.size.le_succ (fun c ↦ ?_) fun _ hc ↦ ⟨if_pos hc, if_pos hc⟩
  dsimp only
  split_ifs
  · exact Nat.cast_pos.2 (hP.mass_pos c)
  · exact div_pos (Nat.cast_pos.2 (Nat.sub_pos_of_lt (hP.before hP.size_pos))) hβ

end Pieces

/-- Without a shift, the padding of the first and the last cell changes no miss. -/
private theorem shiftedMiss_zero {size : ℕ} (hz : ∀ x, some x ∈ z → x < size) (h₀ : 0 ≤ q)
    (h₁ : q ≤ 1) (c : ℕ) : shiftedMiss size z q 0 c = cellMiss z q c := by
  refine (cellMiss_le_shiftedMiss hz h₀ h₁).antisymm' ?_
  rw [cellMiss_eq, shiftedMiss]
  grind

private theorem flip_sameLaw {size : ℕ} {below : ℕ → ℕ} (hη : 0 ≤ η) (h₀ : 0 ≤ q)
    (ranks : ∀ c, surplus z q c = below c - q * n) (hit : ∃ c < size, cellMiss z q c = 0) :
    (drawFlip (.of (η / q.den)) size fun c ↦
      max (below c * q.den - q.num.toNat * n) (q.num.toNat * n - below (c + 1) * q.den)).SameLaw
        (Kind.permuteAndFlip.draw size (-cellMiss z q ·) η) := by
  have sub (a b : ℕ) : ((a - b : ℕ) : ℚ) = max 0 ((a : ℚ) - b) := by
    rcases le_total a b with h | h <;> simp [h]
  have num : (q.num.toNat : ℚ) = q * q.den := by
    rw [Rat.mul_den_eq_num, ← Int.cast_natCast, Int.toNat_of_nonneg (Rat.num_nonneg.2 h₀)]
  have gap (c) : ((max (below c * q.den - q.num.toNat * n)
      (q.num.toNat * n - below (c + 1) * q.den) : ℕ) : ℚ) = cellMiss z q c * q.den := by
    simp only [cellMiss_eq, ranks, max_mul_of_nonneg _ _ (q.den.cast_nonneg (α := ℚ)), Nat.cast_max,
      sub, Nat.cast_mul, num, ← sup_sup_distrib_left, zero_mul]
    congr 2 <;> ring
  refine drawFlip_sameLaw (c := 0) (by positivity) hη (hit.imp fun c h ↦ ⟨h.1, ?_⟩) fun c _ ↦ ?_
  · rw [← Nat.cast_eq_zero (R := ℚ), gap, h.2, zero_mul]
  · rw [gap]
    field_simp
    ring

private theorem leastBranching_pos (size depth : ℕ) : 0 < leastBranching size depth := by
  unfold leastBranching
  rcases found : (List.range' 2 size).find? _ with _ | b
  · exact two_pos
  · exact two_pos.trans_le (List.mem_range'_1.1 (List.mem_of_find?_eq_some found)).1

private theorem countsMoved_pos (rel : Relation) {items : ℕ} (h : 0 < items) :
    (0 : ℚ) < countsMoved rel items := by
  cases rel <;> simpa [countsMoved]

namespace Setting

/-- The plain job in this setting. -/
def plain (setting : Setting) (unit : PrivacyUnit) (edges : List ℚ) : QuantileJob :=
  ⟨unit, setting.relation, edges,
    fun c ↦ (setting.grid.before (c + 1) - setting.grid.before c : ℕ), setting.levels⟩

variable {setting : Setting} {unit : PrivacyUnit} {borders : List ℚ} (grid : setting.grid.Valid)
  (levels : AreLevels setting.levels) (hε : 0 < ε) (h : tally.Counts points)
include grid levels hε h

theorem drawMethod_sameLaw {method : Method} (valid : method.Valid) (low high : ℕ) :
    (setting.drawMethod method low high ε tally).SameLaw
      (method.draw (setting.plain unit borders) low high ε points) := by
  replace h := h.map fun x ↦ min (x - low) (high - low)
  have inside : ∀ x ∈ points.map fun x ↦ min (x - low) (high - low), x < high - low + 1 :=
    List.forall_mem_map.2 fun _ _ ↦ by omega
  have cells : (points.map fun x ↦ some (min (x - low) (high - low))) =
    (points.map fun x ↦ min (x - low) (high - low)).map some := (List.map_map ..).symm
  simp only [drawMethod, Method.draw, cells]
  generalize (points.map fun x ↦ min (x - low) (high - low)) = clamped at *
  generalize (tally.map fun entry ↦ (min (entry.1 - low) (high - low), entry.2)) = span at *
  have hP := h.valid_pieces (size := high - low + 1) (Nat.succ_pos _)
    (before := fun c ↦ setting.grid.before (low + c)) fun _ _ lt ↦ grid.strictMono (by omega)
  generalize own : (Ranks.of span).pieces _ _ = P at *
  have size : P.size = high - low + 1 := own ▸ Pieces.size_of
  have mass : (fun c ↦ (setting.plain unit borders).mass (low + c)) =
      fun c ↦ (P.mass c (c + 1) : ℚ) := by
    simp only [← own, Pieces.mass, Ranks.pieces, Pieces.before_of, plain, add_assoc]
  have ranks (q c) : surplus (clamped.map some) q c = P.below c - q * (Ranks.of span).total := by
    rw [← own, Ranks.pieces, Pieces.below_of, h.surplus]
  rw [mass, ← size]
  rw [← size] at inside
  have misses := shiftedMiss_zero (z := clamped.map some) (size := P.size) (by simpa using inside)
    levels.headD.1 levels.headD.2
  have rate := (setting.plain unit borders).rateFor_nonneg hε.le (setting.levels.headD 0)
  cases method with
  | joint => exact (hP.drawJoint_sameLaw hε.le levels.1 ranks).map _
  | split =>
    refine .map (.map (.mapM fun q _ ↦ ?_) _) _
    rw [← add_zero (q * _)]
    exact hP.drawCell_sameLaw ranks
      ((setting.plain unit borders).rateFor_nonneg (by positivity) q) q 0
  | tree depth =>
    refine .map ((drawGeometrics_sameLaw (div_pos hε (countsMoved_pos _ valid)) _).trans
      (.of_eq ?_)) _
    have path (b c) : (treePath P.size b depth c).take depth = treePath P.size b depth c :=
      List.take_of_length_le (by simp [treePath])
    simp only [h.treeCounts (leastBranching_pos ..) inside, List.mapM_map, drawCounts, holders,
      List.countP_map, Function.comp_def, Option.elim_some, path, plain]
  | flip =>
    exact (flip_sameLaw rate levels.headD.1 (h.surplus _) (by
      simpa only [misses] using
        exists_shiftedMiss_eq_zero hP.size_pos (clamped.map some) (setting.levels.headD 0) 0)).map _
  | orNone β =>
    exact (hP.drawOrNone_sameLaw ranks rate valid (by simp [h.total, List.reduceOption])
      misses).map _

variable (size : borders.length + 1 = setting.grid.size)
include size

theorem drawPlan_sameLaw {plan : Plan} (valid : plan.Valid setting.levels) :
    (setting.drawPlan plan ε tally).SameLaw
      (plan.draw (setting.plain unit borders) setting.grid.rungs.toList ε points) := by
  refine .bind ?_ fun low ↦ .bind ?_ fun high ↦ ?_
  · rcases used : plan.low with _ | share
    exacts [.refl _, h.walkDown_sameLaw (mul_pos (valid.1 share used) hε) ..]
  · rcases used : plan.high with _ | share
    exacts [size ▸ .refl _, h.walkUp_sameLaw (mul_pos (valid.2.1 share used) hε) ..]
  by_cases none : plan.between setting.levels = [] <;> simp only [plain, none, ↓reduceIte]
  · rfl
  obtain ⟨inner, method⟩ := valid.2.2 none
  exact drawMethod_sameLaw (setting := { setting with levels := plan.between setting.levels }) grid
    (levels.sublist (plan.between_sublist _)) (mul_pos inner hε) h method low high

theorem drawSized_sameLaw {sizing : Sizing} (valid : (Strategy.sized sizing).Valid setting.levels)
    (edges : Option (List ℕ)) (count : ℤ) : (setting.drawSized sizing edges count ε tally).SameLaw
      (sizing.draw (setting.plain unit borders) setting.grid.rungs.toList edges count ε
        points) := by
  have planned : ((sizing.plans.find? (·.1.all (· ≤ count))).elim (pure .withheld)
      fun entry ↦ setting.drawPlan entry.2 ε tally).SameLaw
      ((sizing.plans.find? (·.1.all (· ≤ count))).elim (pure .withheld) fun entry ↦
        entry.2.draw (setting.plain unit borders) setting.grid.rungs.toList ε points) := by
    rcases found : sizing.plans.find? _ with _ | entry
    · rfl
    exact drawPlan_sameLaw grid levels hε h size (valid.2.2 entry (List.mem_of_find?_eq_some found))
  unfold drawSized Sizing.draw
  rcases edges.filter _ with _ | cuts
  · exact planned
  rcases used : sizing.bins with _ | share
  · exact planned
  refine .map ((drawGeometrics_sameLaw (div_pos (mul_pos (valid.2.1 share used) hε)
    (countsMoved_pos _ one_pos)) _).trans (.of_eq ?_)) _
  simp [h.map (fun x ↦ cuts.countP (· ≤ x)) _, drawCounts, holders, Function.comp_def, plain,
    eq_comm]

theorem drawStrategy_sameLaw {strategy : Strategy} (valid : strategy.Valid setting.levels)
    (edges : Option (List ℕ)) : (setting.drawStrategy edges ε tally strategy).SameLaw
      (strategy.draw (setting.plain unit borders) setting.grid.rungs.toList edges ε points) := by
  rcases strategy with plan | sizing
  · exact (drawPlan_sameLaw grid levels hε h size valid).map _
  refine .bind (((drawGeometrics_sameLaw (mul_pos valid.1 hε) _).map _).trans (.of_eq ?_))
    fun count ↦ (drawSized_sameLaw grid levels hε h size valid edges count).map _
  simp [h _]

omit levels in
theorem drawIntervals_sameLaw (margin : ℚ → ℚ) : (setting.drawIntervals margin ε tally).SameLaw
    (setting.levels.mapM fun q ↦ drawEnds (borders.length + 1) q (margin q)
      (setting.rateFor ε q) (points.map some)) := by
  refine .mapM fun q _ ↦ ?_
  have one := (h.valid_pieces grid.1 strictMono_id).drawCell_sameLaw (z := points.map some)
    (n := (Ranks.of tally).total) (fun q c ↦ by rw [Ranks.pieces, Pieces.below_of, h.surplus])
    ((setting.plain .row []).rateFor_nonneg hε.le q) q
  simp only [Ranks.pieces, Pieces.mass, Pieces.before_of, Pieces.size_of, id_eq,
    Nat.add_sub_cancel_left, Nat.cast_one] at one
  rw [size]
  exact (one _).bind fun _ ↦ (one _).map _

end Setting

theorem _root_.Oracle.QuantileRelease.counts_tally (job : QuantileRelease)
    (table : Table (Option ℚ)) : (job.tally table).Counts (job.points table) := by
  refine Tally.counts_of fun x mem ↦ ?_
  by_contra past
  have none : (job.points table).countP (· = x) = 0 := by
    have empty (values : List ℚ) : values.countP ((fun c ↦ decide (c = x)) ∘ job.cell) = 0 :=
      List.countP_eq_zero.2 fun y _ same ↦ past (of_decide_eq_true same ▸ job.cell_lt_size y)
    simp only [QuantileRelease.points, countP_points, empty]
    cases job.unit <;> simp [summaries]
  exact List.countP_eq_zero.1 none x mem (decide_eq_true rfl)

namespace Job

variable {job : Job} {unit : PrivacyUnit} {borders : List ℚ} {rule : Rule}

/-- Every base mass of the plain job is positive, as its guarantee requires. -/
theorem mass_plain_pos (grid : job.grid.Valid) (c : ℕ) : 0 < (job.plain unit borders rule).mass c :=
  Nat.cast_pos.2 (Nat.sub_pos_of_lt (grid.strictMono c.lt_succ_self))

/-- The plain job's cost does not depend on how a table's summary is made. -/
theorem cost_plain : (job.plain unit borders rule).cost = job.plain.cost := by
  obtain ⟨_, _ | _, _, _, _⟩ := job <;> rfl

/-- Nor does its cost with groups. -/
theorem groupsCost_plain : (job.plain unit borders rule).groupsCost = job.plain.groupsCost := by
  obtain ⟨_, _ | _, _, _, _⟩ := job <;> rfl

/-- On the summary of any table, the quick quantile job has the law of the plain job on that table.
That holds for every method, ladder and interval, for rows and for people, for any borders between
the cells, and whatever points stand for a person. -/
theorem run_sameLaw (valid : job.plain.Valid) (grid : job.grid.Valid) (hε : 0 < ε)
    (size : borders.length + 1 = job.grid.size) (table : Table (Option ℚ))
    (edges : Option (List ℕ)) :
    (job.run ε ((job.plain unit borders rule).tally table) edges).SameLaw
      ((job.plain unit borders rule).run ε table edges) := by
  have each : 0 < ε / job.maxPoints := div_pos hε (Nat.cast_pos.2 valid.2.2.2)
  have h := (job.plain unit borders rule).counts_tally table
  refine .bind (Setting.drawStrategy_sameLaw grid valid.1 each h size valid.2.1 edges)
    fun _ ↦ .map ?_ _
  rw [show (job.plain unit borders rule).endShare = job.endShare from rfl]
  rcases used : job.endShare with _ | share
  · rfl
  exact Setting.drawIntervals_sameLaw grid (mul_pos (valid.2.2.1 share used) each) h size _

/-- On the summaries of a table's groups, the quick quantile job has the law of the plain grouped
job on that table, pooled quantiles and all. Each unit keeps at most g groups, and one without a
value has no point. -/
theorem runGroups_sameLaw (valid : job.plain.Valid) (grid : job.grid.Valid) (hε : 0 < ε)
    (size : borders.length + 1 = job.grid.size) (empty : ∀ p, rule p [] = [])
    {pooling : Option Pooling} (pooled : ∀ p ∈ pooling, p.Valid)
    {keep : Option ℕ → List (ℕ × Option ℚ) → List ℕ} {g : ℕ} (hg : 0 < g)
    (few : ∀ p cells, (keep p cells).length ≤ g) (groups : ℕ) (table : Table (ℕ × Option ℚ)) :
    (job.runGroups pooling g ε ((List.range groups).map fun group ↦
      (job.plain unit borders rule).tally (groupTable unit keep group table))).SameLaw
        ((job.plain unit borders rule).runGroups pooling keep g groups ε table) := by
  refine .bind ?_ fun _ ↦ .map ?_ _
  · rcases pooling with _ | pooling
    · rfl
    refine (Setting.drawPlan_sameLaw (setting := { job.toSetting with levels := pooling.levels })
      grid (pooled _ rfl).1 (div_pos hε (Nat.cast_pos.2 (Nat.mul_pos hg valid.2.2.2)))
      (fun test ↦ ?_) size (pooled _ rfl).2).map _
    rw [Tally.countP_sorted]
    refine Eq.trans ?_ ((job.plain unit borders rule).countP_pooledPoints empty few ..).symm
    simp only [← QuantileRelease.counts_tally _ _ test, Tally.countP_eq, List.map_flatten,
      List.sum_flatten, List.map_map]
    rfl
  have changed : 0 < changes job.relation := by cases job.relation <;> decide
  rw [List.mapM_map]
  exact .mapM fun _ _ ↦ run_sameLaw (job := { job with relation := .addRemove }) valid grid
    (div_pos hε (Nat.cast_pos.2 (Nat.mul_pos changed hg))) size ..

end Job

end Oracle.Fast.Quantile
