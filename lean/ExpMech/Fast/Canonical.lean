/-
Copyright (c) 2027 The expmech project. All rights reserved.
Released under Apache 2.0 license as described in the file LICENSE.
Authors: The expmech project
-/
module

public import ExpMech.Counts.Canonical
public import ExpMech.Fast.Rows
public import ExpMech.Jobs.Summaries

/-!
# The quick canonical mechanism has the plain one's law

Its three draws give each triple `j`, `m`, `index` a chance in proportion to the weight of its
subset. Every subset but the best has a triple, and there are no more triples than those subsets.
So each subset is reached once (`Oracle.Fast.drawSubset_sameLaw`).
-/

@[expose] public section

open MeasureTheory Finset Real Oracle Draws ExpMech

namespace Oracle.Fast

section Weighted

variable {w : List ℕ → ℝ}

/-- The program gives each of the `answers` a chance in proportion to `w`. -/
private def Weighted (w : List ℕ → ℝ) (p : Draws (List ℕ)) (answers : Multiset (List ℕ)) : Prop :=
  0 < (answers.map w).sum ∧
    ∀ S, p.law {S} = ENNReal.ofReal (answers.count S * w S / (answers.map w).sum)

private theorem sum_map_sum (n : ℕ) (answers : ℕ → Multiset (List ℕ)) :
    ((∑ i ∈ range n, answers i).map w).sum = ∑ i ∈ range n, ((answers i).map w).sum := by
  induction n <;> simp [sum_range_succ, *]

private theorem Weighted.pure (hw : ∀ S, 0 < w S) (S : List ℕ) : Weighted w (pure S) {S} := by
  refine ⟨by simpa using hw S, fun T ↦ ?_⟩
  by_cases same : T = S
  · simp [same, (hw S).ne']
  · simp [same, Ne.symm same]

/-- Draw a part in proportion to its total weight, and then draw within it. -/
private theorem Weighted.bind (hw : ∀ S, 0 < w S) {p : Draws ℕ} {next : ℕ → Draws (List ℕ)} {n : ℕ}
    {v : ℕ → ℝ} {answers : ℕ → Multiset (List ℕ)} (pos : 0 < n)
    (law : p.law = ofMasses (range n) fun i ↦ v i / ∑ j ∈ range n, v j) {c : ℝ}
    (total : ∀ i ∈ range n, ((answers i).map w).sum = c * v i)
    (h : ∀ i ∈ range n, Weighted w (next i) (answers i)) :
    Weighted w (p >>= next) (∑ i ∈ range n, answers i) := by
  have all := sum_pos (fun i hi ↦ (h i hi).1) (nonempty_range_iff.2 pos.ne')
  have hc : c ≠ 0 := left_ne_zero_of_mul (total 0 (mem_range.2 pos) ▸ (h 0 (mem_range.2 pos)).1.ne')
  refine ⟨sum_map_sum n answers ▸ all, fun S ↦ ?_⟩
  have := hw S
  rw [law_bind, law, ofMasses_bind, sum_map_sum, Multiset.count_sum', Nat.cast_sum, sum_mul,
    sum_div, ENNReal.ofReal_sum_of_nonneg fun _ _ ↦ by positivity,
    Measure.coe_finsetSum, Finset.sum_apply]
  refine sum_congr rfl fun i hi ↦ ?_
  have own := (h i hi).1
  rw [Measure.smul_apply, (h i hi).2, smul_eq_mul, ← mul_div_mul_left (v i) _ hc, mul_sum,
    ← sum_congr rfl total, ← total i hi, ← ENNReal.ofReal_mul (by positivity)]
  congr 1
  field_simp

end Weighted

variable {rate : ℚ} {k n j m d : ℕ} {candidate : ℕ → ℕ}

private theorem lt_of_mem_nthChoice {count size index i : ℕ}
    (h : i ∈ nthChoice n count size index) : i < n := by
  fun_induction nthChoice n count size index <;> grind

/-- Every choice has a number. -/
private theorem exists_nthChoice (chosen : ℕ → Bool) (n : ℕ) :
    let l := (List.range n).reverse.filter chosen
    ∃ index < n.choose l.length, nthChoice n l.length (n.choose l.length) index = l := by
  induction n with
  | zero => exact ⟨0, by simp, rfl⟩
  | succ n ih =>
    obtain ⟨index, small, eq⟩ := ih
    have without (count) : (n + 1).choose count * (n + 1 - count) / (n + 1) = n.choose count :=
      Nat.div_eq_of_eq_mul_left n.succ_pos (Nat.choose_mul_succ_eq n count).symm
    simp only [List.range_succ, List.reverse_concat, List.filter_cons, nthChoice, without]
    generalize (List.range n).reverse.filter chosen = l at small eq
    by_cases taken : chosen n <;> simp only [taken, ↓reduceIte, Bool.false_eq_true]
    · exact ⟨index + n.choose (l.length + 1), by simpa [Nat.choose_succ_succ'],
        by simpa [Nat.choose_succ_succ']⟩
    · exact ⟨index, small.trans_le (Nat.choose_le_succ _ _), by rw [if_pos small, eq]⟩

/-- Any `k` ranks are the best, or those of some triple. -/
private theorem exists_takenRanks {Q : Finset ℕ} (below : Q ⊆ range (k + n)) (card : #Q = k)
    (other : Q ≠ range k) :
    ∃ j < k, ∃ m < n, ∃ index < binomial m j, (takenRanks k j m index).Perm Q.toList := by
  obtain ⟨a, ⟨ha, missed⟩, first⟩ : ∃ a, (a < k ∧ a ∉ Q) ∧ ∀ i < a, ¬(i < k ∧ i ∉ Q) :=
    have h : ∃ a, a < k ∧ a ∉ Q := by
      by_contra! all
      exact other
        (eq_of_subset_of_card_le (fun i hi ↦ all i (mem_range.1 hi)) (by simp [card])).symm
    ⟨_, Nat.find_spec h, fun _ ↦ Nat.find_min h⟩
  obtain ⟨b, hb, last⟩ := Q.exists_max_image id (card_pos.1 (by omega))
  obtain ⟨m, rfl⟩ : ∃ m, b = k + m := Nat.exists_eq_add_of_le <| not_lt.1 fun lt ↦ other <|
    eq_of_subset_of_card_le (fun i hi ↦ mem_range.2 ((last i hi).trans_lt lt)) (by simp [card])
  obtain ⟨j, hk⟩ := Nat.exists_eq_add_of_lt ha
  obtain ⟨index, small, eq⟩ := exists_nthChoice (fun i ↦ k - j + i ∈ Q) (m + j)
  set l := (List.range (m + j)).reverse.filter fun i ↦ k - j + i ∈ Q
  have mem (i) : i ∈ l ↔ i < m + j ∧ k - j + i ∈ Q := by simp [l]
  have nodup : (l.map (k - j + ·)).Nodup :=
    ((List.nodup_reverse.2 List.nodup_range).filter _).map (add_right_injective _)
  clear_value l
  have between (i) : i ∈ l.map (k - j + ·) ↔ a < i ∧ i < k + m ∧ i ∈ Q := by
    simp only [List.mem_map, mem]
    refine ⟨?_, fun h ↦ ⟨i - (k - j), ⟨by omega, ?_⟩, by omega⟩⟩
    · rintro ⟨i, h, rfl⟩
      exact ⟨by omega, by omega, h.2⟩
    · rw [Nat.add_sub_cancel' (by omega)]
      exact h.2.2
  have perm : ((k + m) :: (l.map (k - j + ·) ++ List.range (k - 1 - j))).Perm Q.toList := by
    refine (List.perm_ext_iff_of_nodup ?_ Q.nodup_toList).2 fun i ↦ ?_
    · simp only [List.nodup_cons, List.nodup_append, List.mem_append, between, List.mem_range,
        nodup, List.nodup_range, true_and]
      exact ⟨by omega, fun _ _ _ _ ↦ by omega⟩
    · simp only [List.mem_cons, List.mem_append, between, List.mem_range, mem_toList]
      refine ⟨?_, fun mem ↦ ?_⟩
      · rintro (rfl | h | h)
        exacts [hb, h.2.2, not_not.1 fun out ↦ first i (by omega) ⟨by omega, out⟩]
      have : i ≤ k + m := last i mem
      have := ne_of_mem_of_not_mem mem missed
      simp only [mem, and_true]
      omega
  have length : l.length = j := by
    have := perm.length_eq
    simp only [List.length_cons, List.length_append, List.length_map, List.length_range,
      length_toList] at this
    omega
  rw [length, ← binomial_eq] at small eq
  exact ⟨j, by omega, m, by simpa using below hb, index, small, by rwa [takenRanks, eq]⟩

private theorem exists_ranks (ranks : Set.BijOn candidate (range d) (range d)) {S : List ℕ}
    (hS : S ∈ subsetsOf d k) :
    ∃ Q ⊆ range d, #Q = k ∧ ∀ l : List ℕ, l.Perm Q.toList → ofRanks candidate l = S := by
  obtain ⟨sub, length⟩ := mem_subsetsOf.1 hS
  let Q := {i ∈ range d | candidate i ∈ S}
  have own {i} : i ∈ Q.toList ↔ i ∈ range d ∧ candidate i ∈ S := by simp [Q]
  have perm : (Q.toList.map candidate).Perm S := by
    refine (List.perm_ext_iff_of_nodup (Q.nodup_toList.map_on fun i hi j hj ↦
      ranks.injOn (own.1 hi).1 (own.1 hj).1) (List.nodup_range.sublist sub)).2 fun r ↦ ?_
    simp only [List.mem_map, own]
    refine ⟨fun ⟨i, h, eq⟩ ↦ eq ▸ h.2, fun hr ↦ ?_⟩
    obtain ⟨i, hi, rfl⟩ := ranks.surjOn (mem_range.2 (List.mem_range.1 (sub.subset hr)))
    exact ⟨i, ⟨hi, hr⟩, rfl⟩
  refine ⟨Q, filter_subset _ _, by simpa [length] using perm.length_eq, fun l hl ↦ ?_⟩
  exact (List.mergeSort_eq_of_perm ((hl.map _).trans perm)).trans
    (List.mergeSort_eq_self _ (List.pairwise_le_range.sublist sub))

/-- The regret is that of the first rank that is left out, over the last that is taken. -/
private theorem regret_ofRanks (ranks : Set.BijOn candidate (range d) (range d)) {score : ℕ → ℚ}
    (sorted : ∀ i j, i ≤ j → j < d → score (candidate j) ≤ score (candidate i)) {l : List ℕ}
    {a b : ℕ} (ha : a < d) (hb : b < d) (missed : a ∉ l) (first : ∀ i < a, i ∈ l) (taken : b ∈ l)
    (last : ∀ i ∈ l, i ≤ b) :
    regret d score (ofRanks candidate l) = score (candidate a) - score (candidate b) := by
  have mem {r} : r ∈ ofRanks candidate l ↔ ∃ i ∈ l, candidate i = r := by simp [ofRanks]
  have out : candidate a ∈ leftOut d (ofRanks candidate l) := by
    refine mem_leftOut.2 ⟨mem_range.1 (ranks.mapsTo (mem_range.2 ha)), fun h ↦ ?_⟩
    obtain ⟨i, hi, same⟩ := mem.1 h
    exact missed (ranks.injOn (mem_range.2 ((last i hi).trans_lt hb)) (mem_range.2 ha) same ▸ hi)
  have inside := mem.2 ⟨b, taken, rfl⟩
  refine le_antisymm ?_ (le_regret score inside out)
  obtain zero | ⟨r, hr, s, hs, eq⟩ := regret_cases (d := d) score (ofRanks candidate l)
  · have := le_regret (fun r ↦ if r = candidate a then 1 else 0) inside out
    rw [zero, if_pos rfl, if_neg (ne_of_mem_of_not_mem inside (mem_leftOut.1 out).2)] at this
    linarith
  obtain ⟨i, hi, rfl⟩ := mem.1 hr
  obtain ⟨j, hj, rfl⟩ := ranks.surjOn (mem_range.2 (mem_leftOut.1 hs).1)
  exact eq ▸ sub_le_sub (sorted a j (not_lt.1 fun lt ↦ (mem_leftOut.1 hs).2
    (mem.2 ⟨j, first j lt, rfl⟩)) (mem_range.1 hj)) (sorted i b (last i hi) hb)

/-- The subsets that follow each outcome of the first draw. -/
private def row (k n : ℕ) (candidate : ℕ → ℕ) : ℕ → Multiset (List ℕ)
  | 0 => {ofRanks candidate (.range k)}
  | j + 1 => ∑ m ∈ range n, ∑ index ∈ range (binomial m j),
    {ofRanks candidate (takenRanks k j m index)}

private theorem sum_row (ranks : Set.BijOn candidate (range (k + n)) (range (k + n))) :
    ∑ i ∈ range (k + 1), row k n candidate i = (subsetsOf (k + n) k).val := by
  refine (Multiset.eq_of_le_of_card_le (val_le_iff_val_subset.2 fun S hS ↦ ?_) ?_).symm
  · obtain ⟨Q, below, card, eq⟩ := exists_ranks ranks hS
    rw [Multiset.mem_sum]
    by_cases best : Q = range k
    · exact ⟨0, by simp, Multiset.mem_singleton.2 (eq _ (Multiset.coe_eq_coe.1
        (best ▸ (coe_toList (range k)).symm))).symm⟩
    obtain ⟨j, hj, m, hm, index, small, perm⟩ := exists_takenRanks below card best
    exact ⟨j + 1, by simpa, Multiset.mem_sum.2 ⟨m, mem_range.2 hm, Multiset.mem_sum.2
      ⟨index, mem_range.2 small, Multiset.mem_singleton.2 (eq _ perm).symm⟩⟩⟩
  · rw [card_val, card_subsetsOf, add_comm k n, ← binomial_eq, ← sum_sum_binomial, sum_range_succ']
    simp [row, Multiset.card_sum]

private theorem weighted_drawRanked (hη : 0 ≤ rate) (pos : 0 < k)
    (ranks : Set.BijOn candidate (range (k + n)) (range (k + n))) {score : ℕ → ℕ}
    (sorted : ∀ i j, i ≤ j → j < k + n → score (candidate j) ≤ score (candidate i)) :
    Weighted (fun S ↦ exp (rate * (-regret (k + n) (score ·) S : ℚ)))
      (drawRanked rate k n candidate fun i ↦ score (candidate i))
      (∑ i ∈ range (k + 1), row k n candidate i) := by
  set w : List ℕ → ℝ := fun S ↦ exp (rate * (-regret (k + n) (score ·) S : ℚ))
  have hw (S) : 0 < w S := exp_pos _
  unfold drawRanked
  extract_lets y z
  split_ifs with all
  · simpa [sum_range_succ', row, all] using Weighted.pure hw (ofRanks candidate (.range k))
  have hn := Nat.pos_of_ne_zero all
  have regret :=
    @regret_ofRanks _ _ ranks (score ·) fun i j le lt ↦ Nat.cast_le.2 (sorted i j le lt)
  have weight {j m} (hj : j < k) (hm : m < n) (index) :
      w (ofRanks candidate (takenRanks k j m index)) =
        w (ofRanks candidate (.range k)) * (exp (-(rate * z j)) * exp (-(rate * y m))) := by
    have bounds (i) (h : i ∈ takenRanks k j m index) : i ≠ k - 1 - j ∧ i ≤ k + m := by
      simp only [takenRanks, List.mem_cons, List.mem_append, List.mem_map, List.mem_range] at h
      obtain rfl | ⟨i, h, rfl⟩ | h := h
      · omega
      · have := lt_of_mem_nthChoice h
        omega
      · omega
    simp only [w, y, z, ← exp_add]
    have best := @regret (.range k) k (k - 1) (by omega) (by omega) (by simp) (by simp) (by simpa)
      (by simp; omega)
    have own := @regret (takenRanks k j m index) (k - 1 - j) (k + m) (by omega) (by omega)
      (fun h ↦ (bounds _ h).1 rfl) (fun i hi ↦ .tail _ (List.mem_append_right _ (by simpa)))
      (.head _) fun i h ↦ (bounds i h).2
    rw [best, own, Nat.cast_add, Nat.cast_sub (sorted (k - 1) k (by omega) (by omega)),
      Nat.cast_sub (sorted (k - 1 - j) k (by omega) (by omega)),
      Nat.cast_sub (sorted k (k + m) (by omega) (by omega))]
    push_cast
    ring_nf
  have members {j m} (hj : j < k) (hm : m < n) : ((∑ index ∈ range (binomial m j),
      {ofRanks candidate (takenRanks k j m index)} : Multiset _).map w).sum =
      w (ofRanks candidate (.range k)) *
        (binomial m j * (exp (-(rate * z j)) * exp (-(rate * y m)))) := by
    simp only [sum_map_sum, Multiset.map_singleton, Multiset.sum_singleton, weight hj hm, sum_const,
      card_range, nsmul_eq_mul]
    ring
  refine .bind hw k.succ_pos (law_drawRow hη k n y z) (c := w (ofRanks candidate (.range k))) ?_ ?_
    <;> rintro (_ | j) hj
  · simp [row, rowMass]
  · rw [row, rowMass, sum_map_sum, mul_sum]
    exact sum_congr rfl fun m hm ↦ members (by simpa using hj) (mem_range.1 hm)
  · exact .pure hw _
  replace hj : j < k := by simpa using hj
  refine .bind hw hn (law_drawReach hη hn j y)
    (c := w (ofRanks candidate (.range k)) * exp (-(rate * z j)))
    (fun m hm ↦ (members hj (mem_range.1 hm)).trans (by ring)) fun m hm ↦ ?_
  exact .bind hw (v := fun _ ↦ 1) (binomial_pos m j) (by simp [law_drawUniform (binomial_pos m j)])
    (fun index _ ↦ by rw [Multiset.map_singleton, Multiset.sum_singleton, mul_one,
      weight hj (mem_range.1 hm)]) fun _ _ ↦ .pure hw _

/-- The quick canonical mechanism has the law of the plain one. -/
theorem drawSubset_sameLaw (hη : 0 ≤ rate) (pos : 0 < k) {scores : Array ℕ} (hk : k ≤ scores.size) :
    (drawSubset rate k scores).SameLaw (drawCanonical scores.size (scores.getD · 0) rate k) := by
  obtain ⟨n, size⟩ := Nat.exists_eq_add_of_le hk
  obtain ⟨l, perm, sorted, eq⟩ : ∃ l : List ℕ, l.Perm (.range (k + n)) ∧
      l.Pairwise (fun i j ↦ scores.getD j 0 ≤ scores.getD i 0) ∧
      (List.range (k + n)).mergeSort (fun i j ↦ scores.getD j 0 ≤ scores.getD i 0) = l :=
    ⟨_, List.mergeSort_perm _ _, (List.pairwise_mergeSort
      (by simpa using fun _ _ _ ↦ ge_trans) (by simp [le_total]) _).imp of_decide_eq_true, rfl⟩
  have length : l.length = k + n := by simpa using perm.length_eq
  have ranks := (List.injOn_getD (perm.nodup_iff.2 List.nodup_range) 0).bijOn_image
  rw [← coe_image, List.image_getD_range, List.toFinset_eq_of_perm _ _ perm, List.toFinset_range,
    length] at ranks
  have same (i) : l.toArray.getD i 0 = l.getD i 0 := by simp
  have weighted := weighted_drawRanked hη pos ranks (score := (scores.getD · 0)) fun i j le lt ↦ by
    rcases le.eq_or_lt with rfl | before
    · rfl
    rw [← List.getElem_eq_getD (h := by omega), ← List.getElem_eq_getD (h := by omega)]
    exact List.pairwise_iff_getElem.1 sorted i j _ _ before
  rw [sum_row ranks] at weighted
  simp only [drawSubset, size, eq, same, Nat.add_sub_cancel_left]
  rw [sameLaw_iff, law_drawCanonical (by omega) rate (fun (_ : Unit) i ↦ (scores.getD i 0 : ℕ)) ()]
  refine Measure.ext_of_singleton fun S ↦ ?_
  rw [weighted.2, mechanism, ofMasses_singleton, prob_one,
    Multiset.count_eq_of_nodup (subsetsOf _ _).nodup]
  by_cases mem : S ∈ subsetsOf (k + n) k <;> simp [mem]

end Oracle.Fast
