/-
Copyright (c) 2027 The expmech project. All rights reserved.
Released under Apache 2.0 license as described in the file LICENSE.
Authors: The expmech project
-/
module

public import ExpMech.Fast.Canonical
public import ExpMech.Fast.Peeling
public import ExpMech.Fast.Tally
public import Oracle.Groups

/-!
# The jobs that pick, from their summaries

Each theorem takes any list of tables: one, or those of the groups (`Oracle.grouped_eq_mapM`). On
their tallies, the program that is served has the law of the plain job on each table in turn.
-/

@[expose] public section

open Oracle Draws ExpMech

namespace Oracle

/-- A grouped release runs its job on the list of the groups' tables. -/
theorem grouped_eq_mapM {α β : Type} (unit : PrivacyUnit)
    (keep : Option ℕ → List (ℕ × α) → List ℕ) (groups : ℕ) (job : Table α → Draws β)
    (table : Table (ℕ × α)) : grouped unit keep groups job table =
      ((List.range groups).map (groupTable unit keep · table)).mapM job :=
  List.mapM_map.symm

namespace Fast

/-- The summary of a table for the mode and the top `k`: how many units name each label. -/
def labelTally (unit : PrivacyUnit) (d : ℕ) (keep : Option ℕ → List ℕ → List ℕ)
    (table : Table (Option ℕ)) : Tally :=
  .of d (holders (unitLabels unit table keep))

/-- The summary of a table for the auction: how many units' bids are in each bin of some edges. -/
def bidTally (unit : PrivacyUnit) (edges : List ℚ) (table : Table (Option ℚ)) : Tally :=
  .of (edges.length + 1) fun bin ↦ (unitValues unit table).countP (·.any (cellOf edges · = bin))

/-- The summary of a table for the best option: each one's total rating, which is a whole number. -/
def ratingTally (unit : PrivacyUnit) (d : ℕ) (step lo hi : ℚ) (table : Table (ℕ → Option ℚ)) :
    Tally :=
  .of d fun option ↦ ⌊meanRatingScore unit step lo hi table option⌋₊

variable {d k : ℕ}

private theorem modeScore_eq (named : List (List ℕ)) (c : ℕ) :
    modeScore named c = holders named c := by
  induction named with
  | nil => rfl
  | cons labels named ih =>
    simp only [modeScore, holders] at ih
    simp [modeScore, holders, List.countP_cons, ih, add_comm]

private theorem rate_nonneg {ε Δ : ℚ} (hε : 0 ≤ ε) (hΔ : 0 ≤ Δ) (monotone : Bool) :
    0 ≤ rate ε Δ monotone := by
  unfold rate
  positivity

private theorem bestTotal_sameLaw {α : Type} (s : Settings) (hε : 0 ≤ s.epsilon) {most : ℚ}
    (nonneg : 0 ≤ most) (pos : 0 < d) {total : α → ℕ → ℕ} {score : α → ℕ → ℚ}
    (h : ∀ z i, score z i = total z i) (bar : Option ℕ) (tables : List α) :
    (bestTotal s.kind s.relation s.epsilon most d bar
      (tables.map fun z ↦ .of d (total z))).SameLaw <| tables.mapM fun z ↦
        bar.elim (some <$> s.kind.draw d (score z) (s.sumRate most))
          fun bar ↦ drawOrNone s.kind d (score z) (s.sumRate most) bar := by
  simp only [bestTotal, List.mapM_map]
  refine .mapM fun z _ ↦ ?_
  simpa only [mul_one, one_mul, Settings.sumRate, Function.comp_apply] using
    pick_sameLaw s.kind (rate_nonneg hε nonneg (s.relation = .addRemove)) zero_le_one pos
      (scores := (Tally.of d (total z)).dense d) (score := score z) (by simp)
      (fun i hi ↦ by simp [h, hi]) bar

/-- On the tallies of any tables, the mode that is served has the law of the plain job, which may
withhold if there is a bar. -/
theorem mode_sameLaw (s : Settings) (hε : 0 ≤ s.epsilon) (pos : 0 < d) (bar : Option ℕ)
    (tables : List (Table (Option ℕ))) :
    (bestTotal s.kind s.relation s.epsilon 1 d bar
      (tables.map (labelTally s.unit d fun _ labels ↦ labels))).SameLaw <| tables.mapM fun table ↦
        bar.elim (some <$> mode s d table) fun bar ↦ modeOrNone s d bar table :=
  bestTotal_sameLaw s hε zero_le_one pos (fun _ ↦ modeScore_eq _) bar tables

/-- On the tallies of any tables, the peeling that is served has the law of the plain job, which may
give fewer labels if there is a bar. -/
theorem mostCommon_sameLaw (s : Settings) (hε : 0 ≤ s.epsilon) (hk : k ≤ d) (bar : Option ℕ)
    (keep : Option ℕ → List ℕ → List ℕ) (tables : List (Table (Option ℕ))) :
    (mostCommon s.kind s.relation s.epsilon d k bar (tables.map (labelTally s.unit d keep))).SameLaw
      <| tables.mapM fun table ↦ bar.elim (Oracle.mostCommon s d k keep table)
        fun bar ↦ mostCommonOrFewer s d bar k keep table := by
  simp only [mostCommon, List.mapM_map]
  exact .mapM fun _ _ ↦ pickSeveral_sameLaw s.kind (rate_nonneg hε zero_le_one _) hk
    (by simp [labelTally]) (fun i hi ↦ by simp [labelTally, modeScore_eq, hi]) bar

private theorem regret_congr {score score' : ℕ → ℚ} (h : ∀ i < d, score i = score' i) {S : List ℕ}
    (hS : S ∈ subsetsOf d k) : regret d score S = regret d score' S :=
  congrArg greatest <| List.flatMap_congr fun i hi ↦ List.map_congr_left fun j hj ↦ by
    rw [h j (mem_leftOut.1 hj).1, h i (List.mem_range.1 ((mem_subsetsOf.1 hS).1.subset hi))]

/-- On the tallies of any tables, the canonical mechanism that is served has the law of the plain
one, which lists every subset. -/
theorem canonical_sameLaw {ε : ℚ} (hε : 0 ≤ ε) (pos : 0 < k) (hk : k ≤ d) (unit : PrivacyUnit)
    (rel : Relation) (keep : Option ℕ → List ℕ → List ℕ) (tables : List (Table (Option ℕ))) :
    (canonical rel ε d k (tables.map (labelTally unit d keep))).SameLaw <| tables.mapM fun table ↦
      drawCanonical d (modeScore (unitLabels unit table keep))
        (rate ε 1 (rel = .addRemove) / 2) k := by
  simp only [canonical, List.mapM_map]
  refine .mapM fun table _ ↦ ?_
  have size : ((labelTally unit d keep table).dense d).size = d := by simp [labelTally]
  refine (drawSubset_sameLaw (div_nonneg (rate_nonneg hε zero_le_one _) zero_le_two) pos
    (hk.trans_eq size.symm)).trans ?_
  have same (S) (hS : S ∈ subsetsOf d k) := regret_congr
    (score := fun i ↦ (((labelTally unit d keep table).dense d).getD i 0 : ℕ))
    (score' := modeScore (unitLabels unit table keep))
    (fun i hi ↦ by simp [labelTally, modeScore_eq, hi]) hS
  rw [size, sameLaw_iff, law_drawCanonical hk _ (fun score ↦ score),
    law_drawCanonical hk _ (fun score ↦ score)]
  refine ofMasses_congr fun S hS ↦ ?_
  simp only [prob_one]
  rw [same S hS, Finset.sum_congr rfl fun T hT ↦ by rw [same T hT]]

private theorem ratingScore_whole (step lo hi : ℚ) (ratings : List (ℕ → Option ℚ)) (c : ℕ) :
    ∃ n : ℕ, ratingScore step lo hi ratings c = n := by
  have span (x : ℚ) : ratingSpan step lo x = ((units step x - units step lo).toNat : ℕ) := by
    rw [ratingSpan, max_comm, ← Int.toNat_eq_max, Int.cast_natCast]
  refine List.sum_induction (fun x : ℚ ↦ ∃ n : ℕ, x = n) ?_ ⟨0, rfl⟩
    (List.forall_mem_map.2 fun row _ ↦ ?_)
  · rintro _ _ ⟨m, rfl⟩ ⟨n, rfl⟩
    exact ⟨m + n, (Nat.cast_add _ _).symm⟩
  rcases row c with _ | x
  · exact ⟨0, rfl⟩
  · exact ⟨_, by rw [Option.elim_some, span, span, ← Nat.cast_min]⟩

/-- On the tallies of any tables, the best option that is served has the law of the plain job, which
may withhold if there is a bar. -/
theorem bestOption_sameLaw (s : Settings) (hε : 0 ≤ s.epsilon) (pos : 0 < d) (step lo hi : ℚ)
    (bar : Option ℕ) (tables : List (Table (ℕ → Option ℚ))) :
    (bestTotal s.kind s.relation s.epsilon (ratingSpan step lo hi) d bar
      (tables.map (ratingTally s.unit d step lo hi))).SameLaw <| tables.mapM fun table ↦
        bar.elim (some <$> bestOptionByMean s d step lo hi table)
          fun bar ↦ bestOptionOrNone s d step lo hi bar table := by
  refine bestTotal_sameLaw s hε (Int.cast_nonneg (le_max_left _ _)) pos
    (score := meanRatingScore s.unit step lo hi) (fun table i ↦ ?_) bar tables
  obtain ⟨n, whole⟩ : ∃ n : ℕ, meanRatingScore s.unit step lo hi table i = n :=
    ratingScore_whole _ _ _ _ _
  rw [whole, Nat.floor_natCast]

private theorem getD_le_iff_lt_cellOf {edges : List ℚ} (sorted : edges.Pairwise (· ≤ ·)) {place : ℕ}
    (inside : place < edges.length) (x : ℚ) : edges.getD place 0 ≤ x ↔ place < cellOf edges x := by
  induction sorted generalizing place with
  | nil => simp at inside
  | @cons edge edges first _ ih =>
    rw [cellOf, List.countP_cons]
    by_cases reached : edge ≤ x
    · rcases place with _ | place
      · simp [reached]
      · simpa [reached, cellOf] using ih (Nat.lt_of_succ_lt_succ inside)
    have above : ∀ e ∈ edge :: edges, ¬e ≤ x := by grind
    rw [List.countP_eq_zero.2 (by grind), ← List.getElem_eq_getD (h := inside)]
    exact iff_of_false (above _ (List.getElem_mem _)) (by simp [reached])

private theorem revenue_eq {edges : List ℚ} (sorted : edges.Pairwise (· ≤ ·)) {place : ℕ}
    (inside : place < edges.length) (price : ℚ) (bids : List (Option ℚ)) :
    revenue bids (edges.getD place 0) price = (∑ bin ∈ .Ioc place edges.length,
      bids.countP (·.any (cellOf edges · = bin)) : ℕ) * price := by
  induction bids with
  | nil => simp [revenue]
  | cons bid bids ih =>
    rw [revenue, List.map_cons, List.sum_cons, ← revenue, ih, add_comm]
    simp only [List.countP_cons, Finset.sum_add_distrib, Nat.cast_add, add_mul,
      getD_le_iff_lt_cellOf sorted inside]
    rcases bid with _ | x
    · simp
    · simp [show cellOf edges x ≤ edges.length from List.countP_le_length]

private theorem bidsFrom_eq (count : ℕ → ℕ) {place last : ℕ} (inside : place < last) :
    (((List.range (last + 1)).map count).scanr (· + ·) 0).toArray.getD (place + 1) 0 =
      ∑ bin ∈ .Ioc place last, count bin := by
  rw [Array.getD_eq_getD_getElem?, List.getElem?_toArray,
    List.getElem?_scanr_of_lt (by simp; omega), Option.getD_some, ← List.map_drop,
    ← List.sum_eq_foldr, ← List.sum_toFinset _ (List.nodup_range.sublist (List.drop_sublist _ _))]
  refine Finset.sum_congr (Finset.ext fun bin ↦ ?_) fun _ _ ↦ rfl
  simp only [List.mem_toFinset, List.range_eq_range', List.drop_range', List.mem_range'_1,
    Finset.mem_Ioc]
  omega

/-- On the tallies of any tables, the auction that is served has the law of the plain job, which may
withhold if there is a bar. Prices and the bar are whole numbers of some `unit`, and the least bid
that meets price `r` is edge number `places[r]`. -/
theorem auction_sameLaw (s : Settings) (hε : 0 ≤ s.epsilon) {unit : ℚ} (hunit : 0 < unit)
    {prices places : Array ℕ} (pos : 0 < prices.size) {edges : List ℚ}
    (sorted : edges.Pairwise (· ≤ ·)) (inside : ∀ r < prices.size, places.getD r 0 < edges.length)
    (bar : Option ℕ) (tables : List (Table (Option ℚ))) :
    let money := prices.toList.map fun price : ℕ ↦ unit * price
    let threshold (r : ℕ) := edges.getD (places.getD r 0) 0
    (auction s.kind s.epsilon prices places (edges.length + 1) bar
      (tables.map (bidTally s.unit edges))).SameLaw <| tables.mapM fun table ↦
        bar.elim (some <$> Oracle.auction s money threshold table)
          fun bar ↦ auctionOrNone s money threshold (unit * bar) table := by
  intro money threshold
  have listed : prices.toList ≠ [] := List.ne_nil_of_length_pos pos
  obtain ⟨top, mem, eq⟩ := List.mem_map.1
    (greatest_spec (l := prices.toList.map (Nat.cast (R := ℚ))) (mt List.map_eq_nil_iff.1 listed)).1
  have highest : greatest money = unit * top := by
    obtain ⟨p, hp, eq'⟩ :=
      List.mem_map.1 (greatest_spec (l := money) (mt List.map_eq_nil_iff.1 listed)).1
    exact le_antisymm (eq' ▸ mul_le_mul_of_nonneg_left (eq ▸ le_greatest (List.mem_map_of_mem hp))
      hunit.le) (le_greatest (List.mem_map.2 ⟨top, mem, rfl⟩))
  have scaled : rate s.epsilon top true = rate s.epsilon (greatest money) true * unit := by
    simp only [rate, ↓reduceIte, highest]
    rw [div_mul_eq_mul_div, mul_comm _ unit, mul_div_mul_left _ _ hunit.ne']
  simp only [auction, List.mapM_map, ← eq, scaled]
  refine .mapM fun table _ ↦ pick_sameLaw s.kind (rate_nonneg hε (by rw [highest]; positivity) _)
    hunit.le (by simpa [money]) (by simp [money, revenues]) (fun r hr ↦ ?_) bar
  replace hr : r < prices.size := by simpa [money] using hr
  rw [revenue_eq sorted (inside r hr), ← bidsFrom_eq _ (inside r hr)]
  simp [revenues, bidTally, money, hr, mul_left_comm]

end Fast

end Oracle
