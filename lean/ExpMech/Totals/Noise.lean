/-
Copyright (c) 2027 The expmech project. All rights reserved.
Released under Apache 2.0 license as described in the file LICENSE.
Authors: The expmech project
-/
module

public import ExpMech.Counts.Costs
public import Oracle.Totals

/-!
# How far a unit moves one group's totals

A total is rounded down once, and not unit by unit. A unit still moves it by no more than the whole
number above its own value.

* `Oracle.Noise.shares_costs`: a vector to which each unit adds at most a given total.
* `Oracle.Totals.centres_costs`: the totals of a sum or of a mean.
* `Oracle.rowCounts_add_costs`: counts of rows.
-/

@[expose] public section

open ExpMech

namespace Oracle

variable {ι σ : Type} {c : Currency} {noise : Noise} {price : ℚ} {x y : ℤ}

namespace Currency

theorem size_le_size (h : x.natAbs ≤ y.natAbs) : c.size x ≤ c.size y := by
  cases c
  exacts [h, Nat.pow_le_pow_left h 2]

theorem size_sub_le (hx : 0 ≤ x) (hy : 0 ≤ y) : c.size (x - y) ≤ c.size x + c.size y := by
  rcases le_total x y with h | h
  exacts [le_add_left (size_le_size (by omega)), le_add_right (size_le_size (by omega))]

theorem size_add_size_le (hx : 0 ≤ x) (hy : 0 ≤ y) : c.size x + c.size y ≤ c.size (x + y) := by
  cases c <;> simp only [size, Int.natAbs_add_of_nonneg hx hy]
  exacts [le_rfl, by rw [add_sq]; omega]

theorem sum_size_le {d : ι → ℤ} (h : ∀ i, 0 ≤ d i) (l : List ι) :
    (l.map fun i ↦ c.size (d i)).sum ≤ c.size (l.map d).sum := by
  induction l with
  | nil => simp
  | cons i l ih =>
    exact (Nat.add_le_add_left ih _).trans
      (size_add_size_le (h i) (List.sum_nonneg (List.forall_mem_map.2 fun i _ ↦ h i)))

end Currency

/-- Noise on a vector to which each unit adds amounts that are not negative, and that come to at
most `most`. -/
theorem Noise.shares_costs (pos : 0 < noise.rate) (hp : noise.price c = some price)
    {f : List σ → ι → ℤ} (l : List ι) {most : ℕ} (order : ∀ v v', v.Perm v' → f v = f v')
    (grows : ∀ a v i, f v i ≤ f (a :: v) i)
    (little : ∀ a v, (l.map fun i ↦ f (a :: v) i - f v i).sum ≤ most) (rel : Relation) :
    Costs c (RowAdj rel) (fun v ↦ noise.add (l.map (f v)))
      (price * (changes rel * c.size most : ℕ)) 0 := by
  refine ExpMech.Noise.add_costs pos hp l fun v v' ⟨a, b, rest, hv, hv', one⟩ ↦ Nat.cast_le.2 ?_
  have nonneg (a : Option σ) (i : ι) : 0 ≤ f (a.toList ++ rest) i - f rest i := by
    cases a <;> simp [grows]
  have own (a : Option σ) : (l.map fun i ↦ c.size (f (a.toList ++ rest) i - f rest i)).sum ≤
      if a = none then 0 else c.size most := by
    rcases a with _ | a
    · simp
    have := List.sum_nonneg (List.forall_mem_map (l := l).2 fun i _ ↦ nonneg (some a) i)
    have := little a rest
    refine (Currency.sum_size_le (nonneg _) l).trans (Currency.size_le_size ?_)
    simp only [Option.toList_some, List.singleton_append] at *
    omega
  rw [order _ _ hv, order _ _ hv']
  refine (List.sum_le_sum fun i _ ↦ sub_sub_sub_cancel_right _ _ (f rest i) ▸
    Currency.size_sub_le (c := c) (nonneg a i) (nonneg b i)).trans ?_
  rw [List.sum_map_add]
  refine (Nat.add_le_add (own a) (own b)).trans ?_
  cases rel <;> simp only [changes] <;> grind

/-- Noise on a number that each unit lowers by at most `down`, and raises by at most `up`. -/
theorem Noise.signed_costs (pos : 0 < noise.rate) (hp : noise.price c = some price)
    {f : List σ → ℤ} {down up : ℕ} (order : ∀ v v', v.Perm v' → f v = f v')
    (near : ∀ a v, f v - down ≤ f (a :: v) ∧ f (a :: v) ≤ f v + up) (rel : Relation) :
    Costs c (RowAdj rel) (fun v ↦ noise.add [f v])
      (price * c.size (if rel = .addRemove then max down up else down + up : ℕ)) 0 := by
  refine ExpMech.Noise.add_costs (f := fun v (_ : Unit) ↦ f v) pos hp [()]
    fun v v' ⟨a, b, rest, hv, hv', one⟩ ↦ Nat.cast_le.2 ?_
  have own (a : Option σ) : f rest - down ≤ f (a.toList ++ rest) ∧
      f (a.toList ++ rest) ≤ f rest + up := by
    cases a
    exacts [by simp, near _ _]
  have := own a
  have := own b
  rw [List.map_singleton, List.sum_singleton, order _ _ hv, order _ _ hv']
  refine Currency.size_le_size ?_
  split_ifs with h
  · rcases one h with rfl | rfl <;> simp only [Option.toList_none, List.nil_append] <;> omega
  · omega

private theorem floor_add_mem {s t : ℚ} {down up : ℕ} (low : -(down : ℚ) ≤ t) (high : t ≤ up) :
    s.floor - down ≤ (t + s).floor ∧ (t + s).floor ≤ s.floor + up :=
  ⟨(Int.floor_sub_natCast s down).ge.trans (Int.floor_le_floor (by linarith)),
    (Int.floor_le_floor (by linarith)).trans (Int.floor_add_natCast s up).le⟩

namespace Totals

variable {job : Totals} {bounds : ℕ × ℕ}

theorem clamped_perm {v v' : List ℚ} (h : v.Perm v') :
    job.clamped bounds v = job.clamped bounds v' :=
  (h.map _).sum_eq

theorem clamped_cons (ordered : job.edge bounds.1 ≤ job.edge bounds.2) (a : ℚ) (v : List ℚ) :
    ∃ t, job.edge bounds.1 ≤ t ∧ t ≤ job.edge bounds.2 ∧
      job.clamped bounds (a :: v) = t + job.clamped bounds v :=
  ⟨_, le_max_left _ _, max_le ordered (min_le_left _ a), rfl⟩

/-- One group's noisy totals cost what `Oracle.Totals.moves` says. -/
theorem centres_costs (pos : 0 < noise.rate) (hp : noise.price c = some price)
    (ordered : job.edge bounds.1 < job.edge bounds.2) (rel : Relation) :
    Costs c (RowAdj rel) (fun v ↦ noise.add (job.centres bounds v.length (job.clamped bounds v)))
      (price * (if rel = .addRemove then (job.moves c (job.reach bounds)).1
        else (job.moves c (job.reach bounds)).2 : ℕ)) 0 := by
  cases mean : job.mean <;> simp only [centres, moves, reach, mean, Bool.false_eq_true, ↓reduceIte]
  · have far : 0 < max (-job.edge bounds.1) (job.edge bounds.2) := by
      rw [lt_max_iff, neg_pos]
      exact (lt_or_ge _ 0).imp_right (·.trans_lt ordered)
    have mono : Monotone (job.inParts bounds) := fun _ _ h ↦ by unfold inParts; gcongr
    have above (t : ℚ) : t ≤ (t.ceil.toNat : ℕ) :=
      Rat.le_ceil.trans (mod_cast Int.self_le_toNat t.ceil)
    refine (Noise.signed_costs (f := fun v ↦ (job.inParts bounds (job.clamped bounds v)).floor)
      (down := (-job.inParts bounds (job.edge bounds.1)).ceil.toNat)
      (up := (job.inParts bounds (job.edge bounds.2)).ceil.toNat) pos hp
      (fun _ _ h ↦ by rw [clamped_perm h]) (fun a v ↦ ?_) rel).mono (by split_ifs <;> rfl) le_rfl
    obtain ⟨t, low, high, same⟩ := clamped_cons ordered.le a v
    rw [same, show job.inParts bounds (t + job.clamped bounds v) =
      job.inParts bounds t + job.inParts bounds (job.clamped bounds v) by unfold inParts; ring]
    exact floor_add_mem ((neg_le.1 (above _)).trans (mono low)) ((mono high).trans (above _))
  · let A (v : List ℚ) : ℤ := (job.parts * (job.clamped bounds v - v.length * job.edge bounds.1) /
      (job.edge bounds.2 - job.edge bounds.1)).floor
    have near (a : ℚ) (v : List ℚ) :
        A v - (0 : ℕ) ≤ A (a :: v) ∧ A (a :: v) ≤ A v + job.parts := by
      obtain ⟨t, low, high, same⟩ := clamped_cons ordered.le a v
      have wide := sub_pos.2 ordered
      have := sub_nonneg.2 low
      convert floor_add_mem (down := 0) (up := job.parts)
        (s := job.parts * (job.clamped bounds v - v.length * job.edge bounds.1) /
          (job.edge bounds.2 - job.edge bounds.1))
        (t := job.parts * (t - job.edge bounds.1) / (job.edge bounds.2 - job.edge bounds.1))
        (by rw [Nat.cast_zero, neg_zero]; positivity) (by rw [div_le_iff₀ wide]; gcongr) using 2 <;>
        exact congrArg Rat.floor (by rw [same, List.length_cons]; push_cast; ring)
    refine (Noise.shares_costs (most := job.parts) pos hp [true, false]
      (f := fun v (i : Bool) ↦ if i then A v else job.parts * v.length - A v)
      (fun _ _ h ↦ by simp only [A, clamped_perm h, h.length_eq]) (fun a v i ↦ ?_)
      (fun a v ↦ ?_) rel).mono (by cases rel <;> simp [changes]) le_rfl
    · have := near a v
      cases i <;> simp only [List.length_cons, Nat.cast_succ, mul_add_one, Bool.false_eq_true,
        ↓reduceIte] <;> omega
    · simp only [List.map_cons, List.map_nil, List.sum_cons, List.sum_nil, List.length_cons,
        Nat.cast_succ, mul_add_one, Bool.false_eq_true, ↓reduceIte]
      omega

end Totals

theorem rowCounts_perm {own own' : List (List ℕ)} (h : own.Perm own') (d maxRows : ℕ) :
    rowCounts d maxRows own = rowCounts d maxRows own' := by
  simp only [rowCounts, (h.map _).sum_eq]

/-- One group's noisy counts of rows cost the size of `maxRows`, and twice that under `replace`. -/
theorem rowCounts_add_costs (pos : 0 < noise.rate) (hp : noise.price c = some price)
    (d maxRows : ℕ) (rel : Relation) :
    Costs c (RowAdj rel) (fun own ↦ noise.add (rowCounts d maxRows own))
      (price * (changes rel * c.size maxRows : ℕ)) 0 := by
  refine Noise.shares_costs pos hp (.range d) (fun _ _ h ↦ by simp only [(h.map _).sum_eq])
    (fun _ _ _ ↦ Nat.cast_le.2 (by simp)) (fun labels _ ↦ ?_) rel
  have counted (l : List ℕ) :
      ((List.range d).map fun i ↦ (l.count i : ℤ)).sum = l.countP (· < d) := by
    induction d with
    | zero => simp
    | succ d ih =>
      rw [List.sum_range_succ, ih]
      clear ih
      induction l <;> grind
  simp only [List.map_cons, List.sum_cons, Nat.cast_add, add_sub_cancel_right, counted, Nat.cast_le]
  exact List.countP_le_length.trans (List.length_take_le _ _)

end Oracle
