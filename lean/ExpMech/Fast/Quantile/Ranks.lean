/-
Copyright (c) 2027 The expmech project. All rights reserved.
Released under Apache 2.0 license as described in the file LICENSE.
Authors: The expmech project
-/
module

public import ExpMech.Fast.Above
public import ExpMech.Fast.Quantile.Pieces
public import Oracle.Fast.Quantile.Ranks

/-!
# A tally gives the ranks of its points

* `Oracle.Fast.Tally.Counts`: a tally is a summary of some points.
* `Oracle.Fast.Tally.Counts.below`: it then gives their ranks.
* `Oracle.Fast.Tally.Counts.walkUp_sameLaw`, `Oracle.Fast.Tally.Counts.treeCounts`: and so the
  ladders, and the counts of the tree.
-/

@[expose] public section

open List Oracle.Draws Oracle.Fast.Quantile

namespace Oracle.Fast.Tally

variable {tally : Tally} {points : List ℕ} {size : ℕ} {ε : ℚ}

theorem countP_eq (tally : Tally) (test : ℕ → Bool) :
    tally.countP test = (tally.map fun entry ↦ if test entry.1 then entry.2 else 0).sum := by
  rw [sum_eq_foldl, foldl_map, countP]
  simp only [add_ite, add_zero]

theorem _root_.Oracle.Fast.Quantile.sorted_eq (tally : Tally) :
    sorted tally = tally.mergeSort (·.1 ≤ ·.1) := by
  have ordered (least) (h : ascending least tally) :
      (∀ x ∈ tally, least ≤ x.1) ∧ tally.Pairwise (·.1 ≤ ·.1) := by
    induction tally generalizing least with
    | nil => simp
    | cons entry rest ih =>
      rw [ascending, Bool.and_eq_true, decide_eq_true_eq] at h
      obtain ⟨later, order⟩ := ih _ h.2
      exact ⟨forall_mem_cons.2 ⟨h.1, fun x hx ↦ h.1.trans (later x hx)⟩, .cons later order⟩
  exact ite_eq_right_iff.2 fun h ↦ (mergeSort_of_pairwise (by simpa using (ordered 0 h).2)).symm

theorem countP_sorted (tally : Tally) (test : ℕ → Bool) :
    (sorted tally).countP test = tally.countP test := by
  rw [countP_eq, countP_eq, sorted_eq, ((mergeSort_perm ..).map _).sum_eq]

/-- The tally and the list have as many points in any set of cells. -/
def Counts (tally : Tally) (points : List ℕ) : Prop :=
  ∀ test, tally.countP test = points.countP test

theorem counts_of (h : ∀ x ∈ points, x < size) :
    (of size fun c ↦ points.count c).Counts points := by
  intro test
  rw [countP_eq, of, map_map, ← sum_toFinset _ (nodup_range.filter _),
    show points.countP test = points.countP (test · = true) by simp,
    ← Finset.sum_filter_count_eq_countP, Finset.sum_filter]
  exact Finset.sum_congr (by ext x; simpa [count_eq_zero] using h x) fun _ _ ↦ rfl

namespace Counts

variable (h : tally.Counts points)
include h

protected theorem map (f : ℕ → ℕ) :
    Counts (tally.map fun entry ↦ (f entry.1, entry.2)) (points.map f) := fun test ↦ by
  rw [countP_map, ← h, countP_eq, countP_eq, map_map]
  rfl

theorem total : (Ranks.of tally).total = points.length := (h _).trans (congrFun countP_true _)

theorem below (c : ℕ) : (Ranks.of tally).below c = points.countP (· < c) := by
  have sorted := pairwise_mergeSort (le := fun a b : ℕ × ℕ ↦ a.1 ≤ b.1) (by grind) (by grind) tally
  rw [← h, countP_eq, ← ((mergeSort_perm tally (·.1 ≤ ·.1)).map _).sum_eq, Ranks.below]
  obtain ⟨-, le, early, late⟩ := bisect_spec ((Ranks.of tally).cells.getD · 0 < c)
    (Ranks.of tally).cells.size.zero_le
  generalize bisect _ 0 _ = k at *
  simp only [Ranks.of, sorted_eq, size_toArray, length_map, Array.getD_eq_getD_getElem?,
    getElem?_toArray, decide_eq_true_eq, pairwise_iff_getElem] at le early late sorted ⊢
  generalize tally.mergeSort _ = l at *
  rw [getElem?_scanl, if_pos (by simpa), Option.getD_some, ← sum_eq_foldl, ← map_take]
  conv_rhs => rw [← take_append_drop k l, map_append, sum_append]
  rw [sum_eq_zero (l := (drop k l).map _) (forall_mem_map.2 fun x hx ↦ if_neg ?_), add_zero]
  · refine congrArg _ (map_congr_left fun x hx ↦ (if_pos ?_).symm)
    obtain ⟨i, hi, rfl⟩ := mem_take_iff_getElem.1 hx
    have := sorted i (k - 1)
    grind
  · obtain ⟨i, hi, rfl⟩ := mem_drop_iff_getElem.1 hx
    have := sorted k (k + i)
    grind

theorem valid_pieces {before : ℕ → ℕ} (hd : 0 < size) (pos : StrictMono before) :
    ((Ranks.of tally).pieces size before).Valid :=
  Pieces.valid_of hd pos fun a b le ↦ by
    rw [h.below, h.below]
    exact countP_mono_left (by grind)

theorem drawRung_sameLaw {behind : ℕ → ℕ → Bool} {count : ℕ → ℕ}
    (same : ∀ rung, count rung = points.countP (behind · rung)) (hε : 0 < ε) (rungs : Array ℕ)
    (share : ℚ) (shift : ℤ) : ((Ranks.of tally).drawRung count rungs share shift ε).SameLaw
      (drawRung behind rungs.toList share shift ε points) := by
  refine ((drawFirstReaching_sameLaw (half_pos hε) (half_pos hε) _ _).map _).trans (.of_eq ?_)
  rw [drawRung]
  congr 2
  · simp
  · refine ext_getElem (by simp) fun i hi _ ↦ ?_
    have lt : i < rungs.size := by simpa using hi
    simp [rungScore, same, h.total, lt, sub_add]

theorem walkUp_sameLaw (hε : 0 < ε) (rungs : Array ℕ) (q : ℚ) (shift : ℤ) :
    ((Ranks.of tally).walkUp rungs q shift ε).SameLaw (walkUp rungs.toList q shift ε points) :=
  h.drawRung_sameLaw (fun _ ↦ by simp only [h.below, Nat.lt_add_one_iff]) hε ..

theorem walkDown_sameLaw (hε : 0 < ε) (rungs : Array ℕ) (q : ℚ) (shift : ℤ) :
    ((Ranks.of tally).walkDown rungs q shift ε).SameLaw
      (walkDown rungs.toList q shift ε points) := by
  rw [walkDown, ← Array.toList_reverse]
  refine h.drawRung_sameLaw (fun rung ↦ ?_) hε ..
  rw [h.below, h.total, length_eq_countP_add_countP (· < rung)]
  simp

omit h in
private theorem mem_treePath {b depth height j c : ℕ} (hh : height < depth)
    (hj : j < (size - 1) / b ^ height + 1) (hc : c < size) :
    nodesBelow size b height + j ∈ treePath size b depth c ↔ c / b ^ height = j := by
  have mono : Monotone (nodesBelow size b) :=
    monotone_nat_of_le_succ fun _ ↦ (Nat.le_add_right ..).trans (Nat.le_succ _)
  simp only [treePath, mem_map, mem_range]
  refine ⟨fun ⟨other, _, same⟩ ↦ ?_, fun same ↦ ⟨height, hh, by rw [same]⟩⟩
  have own := Nat.div_le_div_right (c := b ^ other) (Nat.le_sub_one_of_lt hc)
  rcases lt_trichotomy other height with lt | rfl | lt
  · have := mono (Nat.add_one_le_of_lt lt)
    rw [nodesBelow] at this
    omega
  · omega
  · have := mono (Nat.add_one_le_of_lt lt)
    rw [nodesBelow] at this
    generalize c / b ^ other = node at *
    omega

theorem treeCounts {b : ℕ} (hb : 0 < b) (inside : ∀ x ∈ points, x < size) (depth : ℕ) :
    (Ranks.of tally).treeCounts size b depth = (range (nodesBelow size b depth)).map fun node ↦
      (points.countP (node ∈ treePath size b depth ·) : ℤ) := by
  suffices ∀ n ≤ depth, (Ranks.of tally).treeCounts size b n = (range (nodesBelow size b n)).map
      fun node ↦ (points.countP (node ∈ treePath size b depth ·) : ℤ) from this depth le_rfl
  intro n le
  induction n with
  | zero => rfl
  | succ n ih =>
    rw [nodesBelow, add_assoc, range_add, map_append, ← ih (by omega), Ranks.treeCounts,
      range_succ (n := n), flatMap_append, flatMap_singleton, map_map]
    refine congrArg _ (map_congr_left fun j hj ↦ congrArg Nat.cast ?_)
    rw [h.below, h.below]
    refine Nat.sub_eq_of_eq_add ?_
    clear ih h
    induction points with
    | nil => rfl
    | cons x points ih =>
      rw [forall_mem_cons] at inside
      rw [countP_cons, ih inside.2]
      simp only [countP_cons, mem_treePath le (mem_range.1 hj) inside.1,
        ← Nat.div_lt_iff_lt_mul (Nat.pow_pos hb), decide_eq_true_eq]
      split_ifs <;> omega

end Counts

end Oracle.Fast.Tally
