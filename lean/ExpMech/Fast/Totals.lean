/-
Copyright (c) 2027 The expmech project. All rights reserved.
Released under Apache 2.0 license as described in the file LICENSE.
Authors: The expmech project
-/
module

public import ExpMech.Fast.Select
public import ExpMech.Totals.Search
public import Oracle.Fast.Totals

/-!
# The summary of steps loses nothing

Every bound is an edge, so all the values of a step lie on the same side of it.

* `Oracle.Fast.Totals.getD_losses`, `Oracle.Fast.Totals.clamped_stepsOf`: the summary gives each
  candidate's loss, and each clamped total, exactly.
* `ExpMech.totals_sameLaw`: the program that is served has the law of the plain job.
-/

@[expose] public section

open ExpMech

namespace Oracle.Fast

variable {edges : Array ℚ} {values : List ℚ} {steps : List Step} {test : ℕ → Bool} {k size : ℕ}

/-- A sum over the steps is a sum over the values, if it is so within each step. -/
theorem sum_stepsOf {M : Type} [AddCommMonoid M] {φ : Step → M} {ψ : ℚ → M}
    (h : ∀ index (own : List ℚ), (∀ x ∈ own, edges.findIdx (x < ·) = index) →
      φ ⟨index, own.length, if index = 0 ∨ index = edges.size then 0 else own.sum⟩ =
        (own.map ψ).sum) :
    ((stepsOf edges values).map φ).sum = (values.map ψ).sum := by
  have filtered {ι : Type} (p : ι → Bool) (f : ι → M) (l : List ι) :
      ((l.filter p).map f).sum = (l.map fun i ↦ if p i then f i else 0).sum := by
    simp [List.sum_map_ite]
  have parts : ∑ index ∈ Finset.range (edges.size + 1),
      (values.map fun x ↦ if edges.findIdx (x < ·) = index then ψ x else 0).sum =
        (values.map ψ).sum := by
    induction values with
    | nil => simp
    | cons x values ih => simp [Finset.sum_add_distrib, ih, Array.findIdx_le_size]
  rw [stepsOf, filtered, List.map_map, ← parts]
  refine congrArg List.sum (List.map_congr_left fun index _ ↦ ?_)
  have own := h index (values.filter fun x ↦ edges.findIdx (x < ·) = index) (by simp)
  have same := filtered (fun x ↦ edges.findIdx (x < ·) = index) ψ values
  simp only [decide_eq_true_eq] at same
  simp only [Function.comp_apply, own, ← same]
  generalize values.filter _ = l
  cases l <;> simp

theorem stepsOf_sorted : (stepsOf edges values).Pairwise (·.index ≤ ·.index) := by
  refine List.Pairwise.filter _ ?_
  rw [List.pairwise_map]
  exact List.pairwise_le_range

namespace Totals

@[simp] theorem weight_nil : weight test [] = 0 := rfl

@[simp] theorem weight_cons (step : Step) :
    weight test (step :: steps) = (if test step.index then step.count else 0) + weight test steps :=
  rfl

theorem weight_reverse : weight test steps.reverse = weight test steps := by simp [weight]

theorem weight_flatMap {γ : Type} (f : γ → List Step) (l : List γ) :
    weight test (l.flatMap f) = (l.map fun a ↦ weight test (f a)).sum := by
  induction l <;> simp_all [weight]

theorem weight_stepsOf :
    weight test (stepsOf edges values) = values.countP fun x ↦ test (edges.findIdx (x < ·)) := by
  rw [weight, sum_stepsOf (ψ := fun x ↦ if test (edges.findIdx (x < ·)) then 1 else 0)]
  · induction values <;> grind
  · intro index own h
    rw [List.map_congr_left fun x hx ↦ by rw [h x hx]]
    simp

/-- If the steps that pass a test come first, trimming takes from them first. -/
theorem weight_trim (first : steps.Pairwise fun a b ↦ test b.index → test a.index) (n : ℕ) :
    weight test (trim n steps) = weight test steps - n := by
  induction steps generalizing n with
  | nil => simp [trim]
  | cons step steps ih =>
    obtain ⟨before, rest⟩ := List.pairwise_cons.1 first
    have none (h : ¬test step.index) : weight test steps = 0 :=
      List.sum_eq_zero (List.forall_mem_map.2 fun b hb ↦ if_neg (mt (before b hb) h))
    have := ih rest (n - step.count)
    unfold trim
    split_ifs <;> simp only [weight_cons] <;> grind

theorem getElem?_histogram (h : k < size) :
    (histogram size steps)[k]? = some (weight (· = k) steps) := by
  induction steps using List.reverseRecOn with
  | nil => simp [histogram, h]
  | append_singleton steps step ih =>
    simp only [histogram, weight, List.foldl_append, List.foldl_cons, List.foldl_nil] at ih ⊢
    rw [Array.getElem?_modify, ih]
    split_ifs <;> simp_all

theorem running_eq (f : ℕ → ℕ) (n : ℕ) :
    running f n = ((List.range (n + 1)).map fun k ↦ ∑ i ∈ Finset.range k, f i).toArray := by
  induction n with
  | zero => rfl
  | succ n ih =>
    rw [running, ih, List.range_succ (n := n + 1)]
    simp [Finset.sum_range_succ]

theorem getD_below (h : k < size) : (below size steps).getD (k + 1) 0 = weight (· ≤ k) steps := by
  have each : ∑ i ∈ Finset.range (k + 1), weight (· = i) steps = weight (· ≤ k) steps := by
    induction steps <;> simp_all [Finset.sum_add_distrib]
  rw [← each, below, running_eq, Array.getD_eq_getD_getElem?, List.getElem?_toArray,
    List.getElem?_map, List.getElem?_range (by omega)]
  exact Finset.sum_congr rfl fun i hi ↦ by
    rw [Array.getD_eq_getD_getElem?, getElem?_histogram (by grind), Option.getD_some]

variable {job : Oracle.Totals} (valid : job.Valid)
include valid

theorem findIdx_le_iff (h : k < job.edges.size) (x : ℚ) :
    job.edges.findIdx (x < ·) ≤ k ↔ x < job.edge k := by
  have spelt {i} (hi : i < job.edges.size) : job.edge i = job.edges[i] := by
    simp [Oracle.Totals.edge, hi]
  refine ⟨fun le ↦ lt_of_lt_of_le ?_ (valid.edge_le le h), fun lt ↦ not_lt.1 fun later ↦ ?_⟩
  · rw [spelt (by omega)]
    exact of_decide_eq_true (Array.findIdx_getElem (p := (x < ·)) (w := by omega))
  · exact of_decide_eq_false (Array.not_of_lt_findIdx later) (spelt h ▸ lt)

theorem getD_losses (groups : List (List ℚ)) {i : ℕ} (hi : i < job.candidates.size) :
    (losses job (groups.map (stepsOf job.edges))).getD i 0 = job.loss groups (job.candidate i) := by
  obtain ⟨ordered, inside, -⟩ := valid.2.1 _ (Oracle.Totals.candidate_mem hi)
  have rest (k : ℕ) (l : List Step) :
      weight (fun _ ↦ true) l - weight (· ≤ k) l = weight (k < ·) l := by
    refine Nat.sub_eq_of_eq_add ?_
    induction l <;> grind [weight_nil, weight_cons]
  have same : job.candidates[i] = job.candidate i := by simp [Oracle.Totals.candidate, hi]
  rw [Array.getD_eq_getD_getElem?, losses, Array.getElem?_map, Array.getElem?_eq_getElem hi, same,
    Option.map_some, Option.getD_some, getD_below inside, getD_below (by omega), rest,
    weight_flatMap, weight_flatMap, ← List.sum_map_add, List.map_map, Oracle.Totals.loss]
  congr 3
  refine List.map_congr_left fun values _ ↦ ?_
  rw [Function.comp_apply, weight_trim (stepsOf_sorted.imp (by grind)),
    weight_trim (List.pairwise_reverse.2 (stepsOf_sorted.imp (by grind))), weight_stepsOf,
    weight_reverse, weight_stepsOf]
  simp only [Oracle.Totals.outside, ← not_le (b := (job.candidate i).stop),
    findIdx_le_iff valid inside, findIdx_le_iff valid (ordered.trans_lt inside), not_lt]

theorem pick_sameLaw (groups : List (List ℚ)) :
    (pick job (groups.map (stepsOf job.edges))).SameLaw (job.pick groups) := by
  unfold pick Oracle.Totals.pick
  split_ifs with several
  · rfl
  set all := losses job (groups.map (stepsOf job.edges))
  simp only [funext (Decay.powers_of job.rate)]
  refine drawExponential_sameLaw (mass := fun _ ↦ 1)
    (c := -(job.rate * (all.toList.min?.getD 0 : ℕ))) valid.rate_nonneg _ ⟨0, by omega, one_pos⟩
    fun i hi ↦ ?_
  have long : i < all.size := by simpa [all, losses] using hi
  rw [Nat.cast_sub (List.min?_getD_le_of_mem (by simp [long])), getD_losses valid groups hi]
  ring

theorem clamped_stepsOf {bounds : ℕ × ℕ} (ordered : bounds.1 < bounds.2)
    (inside : bounds.2 < job.edges.size) :
    clamped job bounds (stepsOf job.edges values) = job.clamped bounds values := by
  have lt := valid.edge_lt ordered inside
  refine sum_stepsOf fun index own h ↦ ?_
  have side {k} (hk : k < job.edges.size) (x) (hx : x ∈ own) : index ≤ k ↔ x < job.edge k :=
    h x hx ▸ findIdx_le_iff valid hk x
  have low := side (ordered.trans inside)
  have high := side inside
  clear side h
  dsimp only
  split_ifs with first second outer
  · rw [List.map_congr_left (g := fun _ ↦ job.edge bounds.1) (by grind)]
    simp
  · omega
  · rw [List.map_congr_left (g := id) (by grind), List.map_id]
  · rw [List.map_congr_left (g := fun _ ↦ job.edge bounds.2) (by grind)]
    simp

end Totals

end Oracle.Fast

open Oracle Oracle.Fast in
/-- The program that draws a sum, a mean or a count from the count and the total of each step has
the law of the plain job on the values themselves. -/
theorem ExpMech.totals_sameLaw {job : Oracle.Totals} (valid : job.Valid) (groups : List (List ℚ)) :
    (Fast.Totals.run job (groups.map (stepsOf job.edges))).SameLaw (job.run groups) := by
  refine (Fast.Totals.pick_sameLaw valid groups).bind fun i ↦ .of_eq ?_
  unfold Oracle.Totals.finish
  rcases picked : (job.candidate i).bounds with _ | bounds
  · rfl
  obtain ⟨ordered, inside⟩ := valid.bounds picked
  simp only [List.mapM_map, Function.comp_def, Fast.Totals.weight_stepsOf, List.countP_true,
    Fast.Totals.clamped_stepsOf valid ordered inside]
