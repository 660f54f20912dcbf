/-
Copyright (c) 2027 The expmech project. All rights reserved.
Released under Apache 2.0 license as described in the file LICENSE.
Authors: The expmech project
-/
module

public import ExpMech.Counts.Costs
public import ExpMech.Picks.Lists

/-!
# The error of noisy counts, with either noise

* `ExpMech.Noise.survivors_accuracy`: for labels that come from the data.
* `ExpMech.Noise.leaders_accuracy`, `ExpMech.Noise.leaders_unnamed`: for the top `k` of a list.
-/

@[expose] public section

open MeasureTheory Oracle Draws Oracle.Noise

namespace ExpMech.Noise

variable {κ : Type} {noise : Noise} {d m bar : ℕ} {β : ℝ}

/-- Let there be at most d counts, and let the noise be `m` or more in absolute value with
probability at most β/d. With probability at least 1 − β, every count that is released is off by
less than `m`, and every label whose count is at least `bar + m` is released. -/
theorem survivors_accuracy (pos : 0 < noise.rate) (bar : ℕ) {counts : List (κ × ℕ)}
    (few : counts.length ≤ d) (hβ : d * (2 * noise.tail m) ≤ β) :
    ENNReal.ofReal (1 - β) ≤ (noise.survivors bar counts).law
      {kept | (∀ entry ∈ kept, ∃ n : ℕ, (entry.1, n) ∈ counts ∧ |entry.2 - n| < m) ∧
        ∀ pair ∈ counts, bar + m ≤ pair.2 → pair.1 ∈ kept.map Prod.fst} := by
  rw [survivors, law_map_apply]
  refine (add_accuracy pos (counts.map fun pair ↦ (pair.2 : ℤ)) (m := m) (le_trans ?_ hβ)).trans
    (measure_mono fun noisy near ↦ ?_)
  · have := tail_nonneg noise m
    rw [List.length_map]
    gcongr
  replace near := List.forall₂_map_left_iff.1 near
  simp only [Set.mem_preimage, Set.mem_ofPred_eq, List.zip_map_left, List.mem_filter, List.mem_map,
    decide_eq_true_eq]
  constructor
  · rintro _ ⟨⟨⟨pair, x⟩, mem, rfl⟩, -⟩
    exact ⟨pair.2, (List.of_mem_zip mem).1, List.forall₂_zip near mem⟩
  intro pair mem large
  rw [← List.map_fst_zip (List.Forall₂.length_eq near).le] at mem
  obtain ⟨⟨pair, x⟩, both, rfl⟩ := List.mem_map.1 mem
  have := abs_lt.1 (List.forall₂_zip near both)
  exact ⟨_, ⟨⟨_, both, rfl⟩, show (bar : ℤ) < x by simp only at large; omega⟩, rfl⟩

/-- Let the noise be more than `m` in absolute value with probability at most β/d. With probability
at least 1 − β, no label that is left out has a count more than `2 * m` above that of a leader of
the noisy counts. If only those that reach a bar may lead, that is so too; and if there are then
fewer than `k`, each label that is left out has a count below `bar + m`. -/
theorem leaders_accuracy (pos : 0 < noise.rate) (n : ℕ → ℕ) (bar k : ℕ) (ordered : Bool)
    (hβ : d * (2 * noise.tail (m + 1)) ≤ β) :
    ENNReal.ofReal (1 - β) ≤ (noise.add ((List.range d).map fun label ↦ (n label : ℤ))).law {noisy |
      let top := leaders k ordered ((List.range d).zip noisy)
      let fewer := leadersReaching bar k ordered ((List.range d).zip noisy)
      ∀ j < d, (j ∉ top → ∀ i ∈ top, n j ≤ n i + 2 * m) ∧
        (j ∉ fewer → (∀ i ∈ fewer, n j ≤ n i + 2 * m) ∧ (fewer.length < k → n j < bar + m))} := by
  refine (add_accuracy pos _ (m := m + 1) (by simpa using hβ)).trans
    (measure_mono fun noisy near j hj ↦ ?_)
  replace near : List.Forall₂ (fun label (x : ℤ) ↦ |x - n label| ≤ m) (List.range d) noisy :=
    (List.forall₂_map_left_iff.1 near).imp fun _ _ h ↦ Int.le_of_lt_add_one h
  refine ⟨fun out i hi ↦ ?_, leadersReaching_near near hj⟩
  obtain ⟨x, hx, leads⟩ := leaders_ge hi
  have long : d = noisy.length := by simpa using near.length_eq
  have hy : (j, noisy[j]) ∈ (List.range d).zip noisy :=
    List.mem_iff_getElem.2 ⟨j, by simpa [← long], by simp⟩
  have := leads _ hy out
  have := abs_le.1 (List.forall₂_zip near hx)
  have := abs_le.1 (List.forall₂_zip near hy)
  omega

/-- Let noise alone reach the bar with probability at most β/d. With probability at least 1 − β, no
leader of the noisy counts that reach the bar has a count of 0. -/
theorem leaders_unnamed (pos : 0 < noise.rate) (n : ℕ → ℕ) (k : ℕ) (ordered : Bool)
    (hβ : d * noise.tail bar ≤ β) :
    ENNReal.ofReal (1 - β) ≤ (noise.add ((List.range d).map fun label ↦ (n label : ℤ))).law
      {noisy | ∀ i ∈ leadersReaching bar k ordered ((List.range d).zip noisy), n i ≠ 0} := by
  refine (le_law_add pos (S := fun centre ↦ {x | x < centre + bar}) (tail_nonneg noise bar) _
    (fun centre ↦ ?_) (by simpa using hβ)).trans (measure_mono fun noisy low i hi ↦
      ne_zero_of_mem_leadersReaching (List.forall₂_map_left_iff.1 low) hi)
  simp only [Set.compl_ofPred, not_lt, law_above pos, le_rfl]

end ExpMech.Noise
