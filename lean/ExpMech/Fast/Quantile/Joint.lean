/-
Copyright (c) 2027 The expmech project. All rights reserved.
Released under Apache 2.0 license as described in the file LICENSE.
Authors: The expmech project
-/
module

public import ExpMech.Fast.Quantile.Completions
public import ExpMech.Fast.SameLaw
public import ExpMech.Quantiles.Accuracy
public import Oracle.Fast.Quantile.Joint

/-!
# The quick joint draw has the plain one's law

* `Oracle.Fast.Quantile.Pieces.sumOver_one`: the recursion adds up the weights of the tuples.
* `Oracle.Fast.Quantile.Pieces.Valid.samplerLaw_next`: so each point has its law, given the earlier.
* `Oracle.Fast.Quantile.Pieces.Valid.drawJoint_sameLaw`: and the tuple has that of one mechanism.
-/

@[expose] public section

open MeasureTheory Finset ExpMech Oracle.Draws

/-- If candidates are in the order of a key, then one real gives the key of its outcome among them
as its outcome among the keys. -/
theorem ExpMech.outcome_key {n m : ℕ} {w v : ℕ → ℝ} {key : ℕ → ℕ} {K U : ℝ}
    (hw : ∀ r < n, 0 ≤ w r) (total : 0 < ∑ r ∈ range n, w r) (hv : ∀ c < m, 0 ≤ v c) (hK : 0 < K)
    (mono : ∀ r s, r ≤ s → s < n → key r ≤ key s) (keys : ∀ r < n, key r < m)
    (sums : ∀ j ≤ m, ∑ r ∈ range n with key r < j, w r = K * ∑ c ∈ range j, v c)
    (hU : U ∈ Set.Ico 0 1) : outcome m v U = key (outcome n w U) := by
  obtain ⟨lt, low, high⟩ := outcome_spec total hU
  generalize outcome n w U = r at *
  have all := sums m le_rfl
  rw [filter_true_of_mem fun r hr ↦ keys r (mem_range.1 hr)] at all
  rw [all, mul_left_comm] at low high
  refine outcome_eq hv (keys r lt) ⟨le_of_mul_le_mul_left (le_trans ?_ low) hK,
    lt_of_mul_lt_mul_left (high.trans_le ?_) hK.le⟩
  · rw [← sums _ (keys r lt).le]
    exact sum_le_sum_of_subset_of_nonneg (fun s hs ↦ by have := mono r s; grind)
      fun s hs _ ↦ hw s (by grind)
  · rw [← sums _ (keys r lt)]
    exact sum_le_sum_of_subset_of_nonneg (fun s hs ↦ by have := mono s r; grind)
      fun s hs _ ↦ hw s (by grind)

namespace Oracle

theorem tupleMass_perm (mass : ℕ → ℚ) {t u : List ℕ} (h : t.Perm u) :
    tupleMass mass t = tupleMass mass u := by
  induction h with
  | nil => rfl
  | cons c perm ih => rw [tupleMass, tupleMass, ih, perm.count_eq]
  | swap a b l =>
    rcases eq_or_ne a b with rfl | ne
    · rfl
    simp only [tupleMass, List.count_cons_of_ne ne, List.count_cons_of_ne ne.symm]
    ring
  | trans _ _ first second => exact first.trans second

theorem pairwise_sortedTuples (size m least : ℕ) :
    (sortedTuples size (m + 1) least).Pairwise (·.headD 0 ≤ ·.headD 0) := by
  refine List.pairwise_flatMap.2 ⟨fun c _ ↦ List.pairwise_map.2 (List.pairwise_of_forall fun _ _ ↦
    le_rfl), (List.pairwise_le_range.filter _).imp fun le ↦ ?_⟩
  simp +contextual [le]

namespace Fast.Quantile.Pieces

variable {P : Pieces} {η d t : ℚ} {ts : List ℚ} {earlier : List ℕ} {c : ℕ} {g : List ℕ → ℝ}

/-- The sum of `g` over the completions, each times the weight of its tuple from the offset on. -/
noncomputable def sumOver (P : Pieces) (η : ℚ) (ts : List ℚ) (earlier : List ℕ) (d : ℚ)
    (g : List ℕ → ℝ) : ℝ :=
  ((sortedTuples P.size ts.length (earlier.headD 0)).map fun u ↦
    tupleMass (fun c ↦ P.mass c (c + 1)) (u ++ earlier) * grow η (-P.cost d (ts.zip u)) * g u).sum

/-- The weight of the points, if none is before cell `c`, which holds `k` earlier ones. -/
noncomputable def sharing (P : Pieces) (η : ℚ) (c : ℕ) : List ℚ → (k : ℕ) → ℚ → ℝ :=
  pile η (P.mass c (c + 1)) (P.below c) (P.below (c + 1)) (P.weight η (c + 1))

/-- The weight of the completions that begin with cell `c`. -/
noncomputable def nextWeight (P : Pieces) (η t : ℚ) (ts : List ℚ) (earlier : List ℕ) (d : ℚ)
    (c : ℕ) : ℝ :=
  if earlier.headD 0 ≤ c then
    P.mass c (c + 1) * (1 / (earlier.count c + 1)) * decay η (P.below c - t - d) *
      P.sharing η c ts (earlier.count c + 1) (moved (P.below c) (P.below (c + 1)) t d)
  else 0

/-- The points so far are on the grid, and the first in the list is the greatest. -/
def Follows (P : Pieces) (earlier : List ℕ) : Prop :=
  earlier.headD 0 < P.size ∧ ∀ x ∈ earlier, x ≤ earlier.headD 0

theorem Follows.cons (h : P.Follows earlier) (low : earlier.headD 0 ≤ c) (high : c < P.size) :
    P.Follows (c :: earlier) :=
  ⟨high, List.forall_mem_cons.2 ⟨le_rfl, fun x hx ↦ (h.2 x hx).trans low⟩⟩

theorem nextWeight_nonneg : 0 ≤ P.nextWeight η t ts earlier d c :=
  have := decay_pos η (P.below c - t - d)
  ite_nonneg (mul_nonneg (by positivity) (pile_nonneg (Nat.cast_nonneg _) (weight_nonneg _))) le_rfl

theorem Follows.weight_eq (h : P.Follows earlier) (later : earlier.headD 0 < c) :
    P.weight η c (t :: ts) d = ∑ j ∈ Ico c P.size, P.nextWeight η t ts earlier d j := by
  induction left : P.size - c generalizing c with
  | zero => rw [Ico_eq_empty_of_le (by omega), sum_empty, weight_cons_of_size_le (by omega)]
  | succ n ih =>
    have empty : earlier.count c = 0 := List.count_eq_zero.2 fun mem ↦ (h.2 c mem).not_gt later
    rw [sum_eq_sum_Ico_succ_bot (by omega), ← ih (by omega) (by omega), nextWeight,
      if_pos later.le, empty, weight, if_pos (by omega)]
    exact add_comm ..

theorem Follows.sharing_eq (h : P.Follows earlier) :
    P.sharing η (earlier.headD 0) (t :: ts) (earlier.count (earlier.headD 0)) d =
      ∑ j ∈ Ico (earlier.headD 0) P.size, P.nextWeight η t ts earlier d j := by
  rw [sum_eq_sum_Ico_succ_bot h.1, ← h.weight_eq (Nat.lt_add_one _), nextWeight, if_pos le_rfl,
    add_comm]
  rfl

theorem sumOver_cons : P.sumOver η (t :: ts) earlier d g = ∑ c ∈ range P.size,
    if earlier.headD 0 ≤ c then decay η (P.below c - t - d) *
      P.sumOver η ts (c :: earlier) (moved (P.below c) (P.below (c + 1)) t d) fun u ↦ g (c :: u)
    else 0 := by
  rw [sumOver, List.length_cons, sortedTuples, List.flatMap_def, List.map_flatten, List.sum_flatten,
    List.map_map, List.map_map, ← List.sum_toFinset _ (List.nodup_range.filter _),
    List.toFinset_filter, List.toFinset_range, sum_filter]
  refine sum_congr rfl fun c _ ↦ if_congr decide_eq_true_iff ?_ rfl
  simp only [sumOver, ← List.sum_map_mul_left, Function.comp_apply, List.map_map, List.headD_cons]
  refine congrArg _ (List.map_congr_left fun u _ ↦ ?_)
  rw [Function.comp_apply, List.zip_cons_cons, cost, neg_add, grow_add, decay,
    tupleMass_perm _ List.perm_middle, List.cons_append]
  ring

private theorem next_eq {x : ℝ} (low : earlier.headD 0 ≤ c)
    (rest : x = tupleMass (fun c ↦ P.mass c (c + 1)) (c :: earlier) *
      P.sharing η c ts ((c :: earlier).count c) (moved (P.below c) (P.below (c + 1)) t d)) :
    decay η (P.below c - t - d) * x =
      tupleMass (fun c ↦ P.mass c (c + 1)) earlier * P.nextWeight η t ts earlier d c := by
  rw [rest, nextWeight, if_pos low, tupleMass, List.count_cons_self]
  push_cast
  ring

/-- The recursion gives the total weight of the completions. -/
theorem sumOver_one (h : P.Follows earlier) : P.sumOver η ts earlier d (fun _ ↦ 1) =
    tupleMass (fun c ↦ P.mass c (c + 1)) earlier *
      P.sharing η (earlier.headD 0) ts (earlier.count (earlier.headD 0)) d := by
  induction ts generalizing earlier d with
  | nil => simp [sumOver, sortedTuples, cost, sharing, pile, weight_nil, decay]
  | cons t ts ih =>
    rw [sumOver_cons, h.sharing_eq, ← sum_filter, mul_sum]
    exact sum_congr (by grind) fun c hc ↦
      next_eq (mem_Ico.1 hc).1 (ih (h.cons (mem_Ico.1 hc).1 (mem_Ico.1 hc).2))

theorem sumOver_head (h : P.Follows earlier) (f : ℕ → ℝ) :
    P.sumOver η (t :: ts) earlier d (fun u ↦ f (u.headD 0)) =
      tupleMass (fun c ↦ P.mass c (c + 1)) earlier *
        ∑ c ∈ range P.size, P.nextWeight η t ts earlier d c * f c := by
  rw [sumOver_cons, mul_sum]
  refine sum_congr rfl fun c hc ↦ ?_
  split_ifs with low
  · rw [← mul_assoc, ← next_eq low (sumOver_one (h.cons low (mem_range.1 hc))), mul_assoc]
    simp only [sumOver, List.headD_cons, mul_one, List.sum_map_mul_right]
  · rw [nextWeight, if_neg low, zero_mul, mul_zero]

theorem sumOver_eq_sum : P.sumOver η ts earlier d g = ∑ r ∈ range (P.remaining η ts earlier d).size,
    (P.remaining η ts earlier d).weight r *
      g ((sortedTuples P.size ts.length (earlier.headD 0)).getD r []) := by
  rw [sumOver, ← Fin.sum_univ_fun_getElem, sum_range]
  refine sum_congr rfl fun r _ ↦ ?_
  rw [List.getElem_eq_getD []]
  rfl

namespace Valid

variable (hP : P.Valid)
include hP

theorem tupleMass_pos (u : List ℕ) : (0 : ℝ) < tupleMass (fun c ↦ P.mass c (c + 1)) u :=
  Rat.cast_pos.2 (Oracle.tupleMass_pos fun c _ ↦ Nat.cast_pos.2 (hP.mass_pos c))

theorem remaining (h : P.Follows earlier) : (P.remaining η ts earlier d).Valid :=
  ⟨fun _ _ ↦ (Rat.cast_pos.1 (hP.tupleMass_pos _)).le, 0,
    List.length_pos_of_ne_nil (sortedTuples_ne_nil h.1 _), Rat.cast_pos.1 (hP.tupleMass_pos _)⟩

theorem weight_remaining_nonneg (r : ℕ) : 0 ≤ (P.remaining η ts earlier d).weight r :=
  mul_nonneg (hP.tupleMass_pos _).le (Real.exp_pos _).le

theorem sumOver_pos (h : P.Follows earlier) : 0 < P.sumOver η ts earlier d fun _ ↦ 1 := by
  simp only [sumOver_eq_sum, mul_one]
  exact (hP.remaining h).isBase.total_pos _

theorem sampleNext_sound (h : P.Follows earlier) :
    Sound (P.sampleNext η (t :: ts) earlier d)
      (outcome P.size (P.nextWeight η t ts earlier d)) := by
  intro U bytes c found hU
  obtain ⟨r, drawn, rfl⟩ := Option.map_eq_some_iff.1 found
  rw [← sampler_sound (hP.remaining h) drawn hU]
  set tuples := sortedTuples P.size (t :: ts).length (earlier.headD 0)
  refine outcome_key (n := tuples.length) (key := fun r ↦ (tuples.getD r []).headD 0)
    (fun r _ ↦ hP.weight_remaining_nonneg r) ((hP.remaining h).isBase.total_pos _)
    (fun _ _ ↦ nextWeight_nonneg) (hP.tupleMass_pos earlier) (fun r s le lt ↦ ?_) (fun r lt ↦ ?_)
    (fun j hj ↦ ?_) hU.mem_Ico
  · rcases le.eq_or_lt with rfl | before
    · rfl
    rw [← List.getElem_eq_getD (h := lt), ← List.getElem_eq_getD (h := before.trans lt)]
    exact List.pairwise_iff_getElem.1 (pairwise_sortedTuples ..) r s _ _ before
  · obtain ⟨c, hc, _, -, same⟩ := mem_sortedTuples_succ.1 (List.getElem_mem lt)
    rw [← List.getElem_eq_getD (h := lt), ← same]
    exact hc.1
  have sums := sumOver_eq_sum.symm.trans
    (sumOver_head (η := η) (t := t) (ts := ts) (d := d) h fun c ↦ if c < j then 1 else 0)
  simp only [mul_ite, mul_one, mul_zero, ← sum_filter] at sums
  exact sums.trans (congrArg _ (sum_congr (by grind) fun _ _ ↦ rfl))

theorem attempt_sound (hη : 0 ≤ η) {targets : List ℚ} (sorted : targets.Pairwise (· ≤ ·))
    (h : P.Follows earlier) (left : targets.drop earlier.length = t :: ts) (p : ℕ) :
    Sound ((P.tables η targets p).attempt earlier d)
      (outcome P.size (P.nextWeight η t ts earlier d)) := by
  intro U bytes c found hU
  have hC : (P.tables η targets p).completions.Valid η :=
    ⟨hP, hη, Bounds.holds_one, Growth.holds_atInt η targets _, Growth.holds_at η targets _,
      fun k ↦ by
        simp only [tables, Memo.get_of]
        exact Bounds.holds_between (by positivity) (by simp) (by simp)⟩
  have levels := (hC.tabulates_levels sorted (P.radius p η targets)).drop earlier.length
  rw [left] at levels
  unfold Tables.attempt at found
  refine locate_sound (P := P) (stop := P.size) (least := earlier.headD 0) found hU
    (fun _ _ ↦ nextWeight_nonneg) (fun _ lt ↦ if_neg lt.not_ge)
    fun c low high ↦ ?_
  split_ifs with last
  · exact last ▸ (hC.holds_pile levels (Bounds.holds_ofNat _)
      (fun _ _ d right ↦ hC.holds_fromCell right h.1 d) ..).congr h.sharing_eq
  · exact (hC.holds_fromCell levels high d).congr (h.weight_eq (low.lt_of_ne' last))

theorem samplerLaw_next (h : P.Follows earlier) {attempt : List UInt8 → Option ℕ}
    (sound : Sound attempt (outcome P.size (P.nextWeight η t ts earlier d))) :
    samplerLaw (attempting attempt (P.sampleNext η (t :: ts) earlier d)) =
      ofMasses (range P.size) fun c ↦ tupleMass (fun c ↦ P.mass c (c + 1)) earlier *
        P.nextWeight η t ts earlier d c / P.sumOver η (t :: ts) earlier d fun _ ↦ 1 := by
  have total := sumOver_head (η := η) (t := t) (ts := ts) (d := d) h fun _ ↦ 1
  simp only [mul_one] at total
  have pos := hP.tupleMass_pos earlier
  rw [samplerLaw_attempting sound (hP.sampleNext_sound h)
    ((sampler_terminates_ae (hP.remaining (η := η) (ts := t :: ts) (d := d) h)).mono
      fun _ ends ↦ ends.mono fun _ found ↦ by rw [sampleNext, found]; rfl),
    map_outcome (fun _ _ ↦ nextWeight_nonneg)
      ((mul_pos_iff_of_pos_left pos).1 (total ▸ hP.sumOver_pos h))]
  exact ofMasses_congr fun c _ ↦ by rw [total, mul_div_mul_left _ _ pos.ne']

theorem law_drawRest (hη : 0 ≤ η) {targets : List ℚ} (sorted : targets.Pairwise (· ≤ ·))
    {tables : Memo (Thunk Tables)} (right : ∀ n, ∃ p, (tables.get n).get = P.tables η targets p)
    (h : P.Follows earlier) (left : targets.drop earlier.length = ts) (S : Set (List ℕ)) :
    (P.drawRest η tables ts earlier d).law S = ENNReal.ofReal
      (P.sumOver η ts earlier d (S.indicator 1) / P.sumOver η ts earlier d fun _ ↦ 1) := by
  induction ts generalizing earlier d S with
  | nil =>
    by_cases mem : [] ∈ S <;>
      simp [drawRest, sumOver, sortedTuples, mem, (hP.tupleMass_pos _).ne', (grow_pos _ _).ne']
  | cons t ts ih =>
    have nonneg (c d) : 0 ≤ P.sumOver η ts (c :: earlier) d fun u ↦ S.indicator 1 (c :: u) :=
      sumOver_eq_sum (P := P) ▸ sum_nonneg fun r _ ↦ mul_nonneg (hP.weight_remaining_nonneg r)
        (Set.indicator_nonneg (fun _ _ ↦ zero_le_one) _)
    have total := hP.sumOver_pos (η := η) (ts := t :: ts) (d := d) h
    rw [drawRest, law_bind_eq_tsum, law_ofSampler, hP.samplerLaw_next h fun U bytes c found ↦ by
      obtain ⟨p, same⟩ := right (doublings bytes)
      exact hP.attempt_sound hη sorted h left p U bytes c (same ▸ found),
      tsum_eq_sum (s := range P.size) fun c hc ↦ by rw [ofMasses_singleton, if_neg hc, zero_mul],
      sumOver_cons (g := S.indicator 1), sum_div, ENNReal.ofReal_sum_of_nonneg fun c _ ↦
        div_nonneg (ite_nonneg (mul_nonneg (decay_pos ..).le (nonneg ..)) le_rfl) total.le]
    refine sum_congr rfl fun c hc ↦ ?_
    rw [ofMasses_singleton, if_pos hc]
    split_ifs with low
    swap
    · rw [nextWeight, if_neg low, mul_zero, zero_div, ENNReal.ofReal_zero, zero_mul]
    have next := h.cons low (mem_range.1 hc)
    have own := hP.sumOver_pos (η := η) (ts := ts)
      (d := moved (P.below c) (P.below (c + 1)) t d) next
    rw [law_map_apply, ih next (by rw [List.length_cons, ← List.tail_drop, left, List.tail_cons]),
      ← next_eq low (sumOver_one next),
      ← ENNReal.ofReal_mul (div_nonneg (mul_pos (decay_pos ..) own).le total.le),
      show ((c :: ·) ⁻¹' S).indicator (1 : List ℕ → ℝ) = fun u ↦ S.indicator 1 (c :: u) from rfl]
    congr 1
    field_simp

/-- On the pieces of any list of cells, the quick joint draw has the law of the plain one. -/
theorem drawJoint_sameLaw {ε : ℚ} (hε : 0 ≤ ε) {levels : List ℚ} (sorted : levels.Pairwise (· ≤ ·))
    {z : List (Option ℕ)} {n : ℕ} (ranks : ∀ q c, surplus z q c = P.below c - q * n) :
    (P.drawJoint (ε / 2) (levels.map (· * n))).SameLaw
      (Oracle.drawJoint P.size (fun c ↦ P.mass c (c + 1)) levels ε z) := by
  have cost (levels : List ℚ) (u d) : P.cost d ((levels.map (· * (n : ℚ))).zip u) =
      rise z d (levels.zip u) := by
    induction levels generalizing u d with
    | nil => rfl
    | cons q levels ih =>
      cases u
      · rfl
      · simp only [List.map_cons, List.zip_cons_cons, Pieces.cost, rise, ih, ranks, moved]
  have pos (c) (_ : c < P.size) : (0 : ℚ) < P.mass c (c + 1) := Nat.cast_pos.2 (hP.mass_pos c)
  refine sameLaw_iff.2 (Measure.ext fun S _ ↦ ?_)
  classical
  rw [drawJoint, hP.law_drawRest (earlier := []) (ts := levels.map (· * (n : ℚ))) (by positivity)
    (sorted.map (· * (n : ℚ)) fun _ _ le ↦ mul_le_mul_of_nonneg_right le n.cast_nonneg)
    (fun _ ↦ ⟨_, by rw [Memo.get_of]; rfl⟩) ⟨hP.size_pos, nofun⟩ rfl,
    law_drawJoint hP.size_pos pos, Measure.map_apply .of_discrete .of_discrete, jointLaw, mechanism,
    ofMasses_apply, ← ENNReal.ofReal_sum_of_nonneg fun r hr ↦
      prob_nonneg (isBase_tupleMass hP.size_pos pos _) (mem_filter.1 hr).1]
  simp only [sumOver_eq_sum, Pieces.remaining, Problem.weight, cost, List.length_map,
    List.append_nil, List.headD_nil, Set.indicator_apply, Pi.one_apply, mul_ite, mul_one, mul_zero,
    ← sum_filter, prob, ← sum_div, tupleAt, Set.mem_preimage]

end Valid

end Fast.Quantile.Pieces

end Oracle
