/-
Copyright (c) 2027 The expmech project. All rights reserved.
Released under Apache 2.0 license as described in the file LICENSE.
Authors: The expmech project
-/
module

public import Mathlib.Data.Finset.Sort
public import Mathlib.Data.Prod.Lex
public import ExpMech.Counts.Holders
public import ExpMech.Noise.Vector

/-!
# What noisy counts cost, with either noise

A label may be anything, such as a pair of a group and a label in it. So the counts of all the
groups are one vector, and pay only for the counts that one unit can move.

* `ExpMech.listedCounts_costs`: for a public list of labels.
* `ExpMech.foundCounts_costs`: for the labels of the data whose noisy counts pass a bar.

For the second, take two neighbours, and in each set to 0 the counts that are 0 in the other. What
is left differs only in counts that both noise. A count that was set to 0 was 1, and so most likely
left no trace, which costs δ.
-/

@[expose] public section

open MeasureTheory Oracle Draws Oracle.Noise

namespace ExpMech

variable {α κ : Type} {noise : Noise} {c : Currency} {price : ℚ} {own bar : ℕ} {δ : ℝ}
  {keep : Option ℕ → List α → List κ}

theorem _root_.Oracle.Currency.size_le_one {x : ℤ} (h : x.natAbs ≤ 1) : ∀ c : Currency, c.size x ≤ 1
  | .epsilon => h
  | .rho => pow_le_one₀ x.natAbs.zero_le h

@[simp] theorem _root_.Oracle.Currency.size_zero (c : Currency) : c.size 0 = 0 := by
  cases c <;> rfl

/-- A cost on lists in which every unit names few labels is a cost on tables. -/
private theorem costs_of_take {β : Type} {rel : Relation} {job : List (List κ) → Draws β} {a : ℝ}
    (h : Costs c (RowAdj rel) (fun named : List (List κ) ↦ job (named.map (·.take own))) a δ)
    (unit : PrivacyUnit) (hk : IgnoresOrder keep) (few : ∀ p cells, (keep p cells).length ≤ own) :
    Costs c (TableAdj unit rel) (fun z ↦ job (summaries unit keep z)) a δ :=
  (h.table unit hk).congr fun z ↦ .of_eq <| congrArg job <| by
    cases unit <;> simp [summaries, Function.comp_def, List.take_of_length_le (few _ _)]

/-- Noisy counts of d public labels, where a unit names at most `own` of them by a rule that sees
only its id and its own cells. Let m be the number of counts that can differ between neighbours:
`own` under `addRemove`, twice that under `replace`, and never more than d. The counts cost m times
the noise's price: mη in ε or mη²/2 in ρ for geometric noise of rate η, and m/(2σ²) in ρ for
Gaussian noise. A label may be a pair of a group and a label. -/
theorem listedCounts_costs [DecidableEq κ] (pos : 0 < noise.rate) (hp : noise.price c = some price)
    (unit : PrivacyUnit) (rel : Relation) (hk : IgnoresOrder keep)
    (few : ∀ p cells, (keep p cells).length ≤ own) {labels : List κ} (distinct : labels.Nodup) :
    Costs c (TableAdj unit rel)
      (fun z ↦ noise.add (labels.map fun label ↦ (holders (summaries unit keep z) label : ℤ)))
      (price * (min (countsMoved rel own) labels.length : ℕ)) 0 := by
  refine costs_of_take (job := fun named ↦ noise.add (labels.map fun l ↦ (holders named l : ℤ)))
    (Noise.add_costs pos hp labels fun z z' hz ↦ ?_) unit hk few
  obtain ⟨mine, mine', shared, -, -, moved, split⟩ := hz.exists_own (List.length_take_le own)
  generalize holders (z.map (List.take own)) = n, holders (z'.map (List.take own)) = n' at *
  have each (l : κ) : c.size (n l - n' l) ≤ if l ∈ mine ++ mine' then 1 else 0 := by
    have := split l
    split_ifs with mem
    · exact c.size_le_one (by grind only)
    · simp [show n l = n' l by rw [List.mem_append] at mem; grind only]
  refine Nat.cast_le.2 ((List.sum_le_sum fun l _ ↦ each l).trans ?_)
  simp only [List.sum_map_ite, List.map_const', List.sum_replicate, smul_eq_mul, mul_one, mul_zero,
    add_zero, ← List.countP_eq_length_filter]
  exact le_min ((List.countP_mem_le distinct _).trans moved) List.countP_le_length

/-! ### Labels that come from the data -/

/-- But for a weight `δ`, the second measure is the first. -/
private def IsPart (α : Type) [MeasurableSpace α] (δ : ℝ) (R P : Measure α) : Prop :=
  IsProbabilityMeasure R ∧ 0 ≤ δ ∧ ENNReal.ofReal (1 - δ) • R ≤ P

private theorem composes_isPart : Composes IsPart where
  mono h le := ⟨h.1, h.2.1.trans le, part_le_of_le h.2.2 le⟩
  refl P _ := ⟨‹_›, le_rfl, by simp⟩
  bind {_ _ _ _ _ _ _ P _ _ _} h h' := by
    have := h.1
    obtain ⟨x⟩ := nonempty_of_isProbabilityMeasure P
    exact ⟨IsMechanism.bind (D := Unit) (fun _ ↦ h.1) (fun x _ ↦ (h' x).1) (),
      add_nonneg h.2.1 (h' x).2.1, part_bind_le h.2.1 (h' x).2.1 h.2.2 fun x ↦ (h' x).2.2⟩

/-- Two laws are close at δ if, but for a weight δ of each, they are close at 0. -/
private theorem close_of_parts [MeasurableSpace α] {P Q R R' : Measure α} [IsProbabilityMeasure P]
    [IsProbabilityMeasure Q] {a : ℝ} (hP : IsPart α δ R P) (hQ : IsPart α δ R' Q)
    (h : c.Close α (a, 0) R R') : c.Close α (a, δ) P Q := by
  obtain ⟨_, hδ, hP⟩ := hP
  cases c
  · refine ⟨‹_›, ‹_›, hδ, fun S hS ↦ (le_part_add hP hS).trans (add_le_add ?_ le_rfl)⟩
    refine (mul_le_mul' le_rfl (ApproxClose.le h S hS)).trans ?_
    rw [ENNReal.ofReal_zero, add_zero, mul_left_comm]
    exact mul_le_mul' le_rfl (hQ.2.2 S)
  · obtain ⟨-, T, T', hT, hT', close⟩ := h
    simp only [sub_zero, ENNReal.ofReal_one, one_smul] at hT hT'
    exact ⟨hδ, T, T', fun S ↦ (mul_le_mul' le_rfl (hT S)).trans (hP S),
      fun S ↦ (mul_le_mul' le_rfl (hT' S)).trans (hQ.2.2 S), close⟩

/-- A count with its noise, if that is above `bar`. A count of 0 gets no chance. -/
private def shown (noise : Noise) (bar count : ℕ) : Draws (Option ℤ) :=
  if count = 0 then pure none
  else (fun x : ℤ ↦ if bar < x then some x else none) <$> noise.draw count

private theorem isProbabilityMeasure_shown (pos : 0 < noise.rate) (count : ℕ) :
    IsProbabilityMeasure (shown noise bar count).law := by
  unfold shown
  split_ifs
  exacts [Measure.dirac.isProbabilityMeasure,
    ⟨(law_map_apply _ _ _).trans (isProbabilityMeasure_draw pos _).measure_univ⟩]

private theorem isPart_shown (pos : 0 < noise.rate) :
    IsPart _ (noise.tail bar) (shown noise bar 0).law (shown noise bar 1).law := by
  refine ⟨isProbabilityMeasure_shown pos 0, tail_nonneg _ _, Measure.le_iff.2 fun S hS ↦ ?_⟩
  by_cases mem : none ∈ S
  swap
  · simp [shown, mem]
  have := isProbabilityMeasure_law pos (1 : ℕ)
  simp only [shown, ↓reduceIte, one_ne_zero, law_pure, Measure.smul_apply,
    Measure.dirac_apply_of_mem mem, smul_eq_mul, mul_one, law_map_apply, Noise.law_draw pos]
  rw [ENNReal.ofReal_sub _ (tail_nonneg _ _), ← law_above pos (1 : ℕ), ENNReal.ofReal_one,
    ← prob_compl_eq_one_sub .of_discrete]
  refine measure_mono fun x (low : ¬_ ≤ x) ↦ ?_
  rwa [Set.mem_preimage, if_neg (by omega)]

private theorem survivors_sameLaw (pos : 0 < noise.rate) (n : κ → ℕ) (labels : List κ) :
    (noise.survivors bar ((labels.filter (n · ≠ 0)).map fun l ↦ (l, n l))).SameLaw
      ((fun all ↦ (labels.zip all).filterMap fun pair ↦ pair.2.map (pair.1, ·)) <$>
        labels.mapM fun l ↦ shown noise bar (n l)) := by
  refine ((add_sameLaw pos _).map _).trans (.of_eq ?_)
  induction labels with
  | nil => rfl
  | cons l labels ih =>
    rw [mapM_cons_eq, shown]
    split_ifs with zero
    · rw [List.filter_cons_of_neg (by simpa), ih]
      simp
    rw [List.filter_cons_of_pos (by simpa), List.map_cons, List.map_cons, List.map_cons,
      mapM_cons_eq, map_bind, map_bind, bind_map_left]
    refine bind_congr fun x ↦ ?_
    by_cases passes : (bar : ℤ) < x
    · simpa [passes] using congrArg (((l, x) :: ·) <$> ·) ih
    · simpa [passes] using ih

variable [LinearOrder κ]

/-- The labels that somebody names, in order, each with the number who name it. -/
def namedCounts (named : List (List κ)) : List (κ × ℕ) :=
  (named.flatten.toFinset.sort).map fun label ↦ (label, holders named label)

theorem mem_namedCounts {named : List (List κ)} {label : κ} {count : ℕ} :
    (label, count) ∈ namedCounts named ↔ count ≠ 0 ∧ holders named label = count := by
  have mem : (∃ l ∈ named, label ∈ l) ↔ holders named label ≠ 0 := by simp [holders]
  simp only [namedCounts, List.mem_map, Finset.mem_sort, List.mem_toFinset, List.mem_flatten,
    Prod.mk.injEq]
  grind

theorem namedCounts_eq {named all : List (List κ)} (h : named ⊆ all) : namedCounts named =
    ((all.flatten.toFinset.sort).filter (holders named · ≠ 0)).map
      fun l ↦ (l, holders named l) := by
  refine congrArg _ (List.Perm.eq_of_pairwise (fun _ _ _ _ ↦ le_antisymm) (Finset.pairwise_sort _ _)
    ((Finset.pairwise_sort _ _).filter _) ((List.perm_ext_iff_of_nodup (Finset.sort_nodup _ _)
      ((Finset.sort_nodup _ _).filter _)).2 fun label ↦ ?_))
  simp only [Finset.mem_sort, List.mem_toFinset, List.mem_flatten, List.mem_filter, holders,
    ← Nat.pos_iff_ne_zero, List.countP_pos_iff, decide_eq_true_eq, iff_and_self]
  exact fun ⟨l, mem, names⟩ ↦ ⟨l, h mem, names⟩

/-- Labels that come from the data. A unit names at most `own` of them, by a rule that sees only its
id and its own cells. Add noise to the counts that are not 0, and keep those above `bar`. If a count
of 1 is kept with probability at most δ/`own`, then what is kept costs δ, and the noise's price for
`own` counts under `addRemove`, or for twice as many under `replace`. A label may be a group, or a
pair of a group and a label. -/
theorem foundCounts_costs (pos : 0 < noise.rate) (hp : noise.price c = some price)
    (unit : PrivacyUnit) (rel : Relation) (hk : IgnoresOrder keep)
    (few : ∀ p cells, (keep p cells).length ≤ own) (hδ : own * noise.tail bar ≤ δ) :
    Costs c (TableAdj unit rel) (fun z ↦ noise.survivors bar (namedCounts (summaries unit keep z)))
      (price * countsMoved rel own) δ := by
  have each (count) := isProbabilityMeasure_shown (bar := bar) pos count
  have total (labels : List κ) (n : κ → ℕ) :=
    isProbabilityMeasure_law_mapM (l := labels) fun l _ ↦ each (n l)
  have law {named all : List (List κ)} (h : named ⊆ all) := (congrArg
    (fun counts ↦ (noise.survivors bar counts).law) (namedCounts_eq h)).trans <|
      (sameLaw_iff.1 (survivors_sameLaw pos (holders named) _)).trans (law_map _ _)
  refine costs_of_take (job := fun named ↦ noise.survivors bar (namedCounts named))
    (.of_law (fun _ ↦ rfl) (fun z ↦ ?_) fun z z' hz ↦ ?_) unit hk few
  · rw [law (List.Subset.refl _)]
    exact Measure.isProbabilityMeasure_map Measurable.of_discrete.aemeasurable
  obtain ⟨mine, mine', shared, short, short', moved, split⟩ :=
    hz.exists_own (List.length_take_le own)
  generalize z.map _ = y, z'.map _ = y' at *
  rw [law (List.subset_append_left y y'), law (List.subset_append_right y y')]
  have nodup := Finset.sort_nodup (y ++ y').flatten.toFinset (· ≤ ·)
  generalize (y ++ y').flatten.toFinset.sort = labels, holders y = n, holders y' = n' at *
  have part {n n' : κ → ℕ} {mine : List κ} (short : mine.length ≤ own)
      (alone : ∀ l, n' l = 0 → n l = if l ∈ mine then 1 else 0) :
      IsPart _ δ (labels.mapM fun l ↦ shown noise bar (if n' l = 0 then 0 else n l)).law
        (labels.mapM fun l ↦ shown noise bar (n l)).law := by
    refine composes_isPart.mono (composes_isPart.mapM fun l _ ↦ ?_)
      ((nodup.sum_ite_le short (tail_nonneg _ _)).trans hδ)
    have := alone l
    split_ifs at this ⊢ with mem zero zero
    · exact this zero ▸ isPart_shown pos
    · exact composes_isPart.mono (composes_isPart.refl _) (tail_nonneg _ _)
    · exact (this zero).symm ▸ composes_isPart.refl _
    · exact composes_isPart.refl _
  have nonneg : (0 : ℝ) ≤ price := mod_cast price_nonneg pos hp
  refine c.composes.map (close_of_parts
    (part (n' := n') short fun l ↦ by have := split l; grind only)
    (part (n' := n) short' fun l ↦ by have := split l; grind only)
    (c.close_mapM (fun l _ ↦ ?_) ((nodup.sum_ite_le moved nonneg).trans_eq (mul_comm _ _)))) _
  by_cases same : (if n' l = 0 then 0 else n l) = if n l = 0 then 0 else n' l
  · rw [same]
    exact c.composes.mono (c.composes.refl _) (Prod.mk_le_mk.2 ⟨ite_nonneg nonneg le_rfl, le_rfl⟩)
  have ⟨mem, named, named', near⟩ : (l ∈ mine ∨ l ∈ mine') ∧ n l ≠ 0 ∧ n' l ≠ 0 ∧
      (n l - n' l : ℤ).natAbs ≤ 1 := by have := split l; grind only
  simp only [List.mem_append, mem, named, named', ↓reduceIte, shown, law_map]
  exact c.composes.mono (c.composes.map (close pos hp _ _) _)
    (Prod.mk_le_mk.2 ⟨mul_le_of_le_one_right nonneg (mod_cast c.size_le_one near), le_rfl⟩)

end ExpMech
