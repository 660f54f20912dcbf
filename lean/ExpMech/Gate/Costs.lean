/-
Copyright (c) 2027 The expmech project. All rights reserved.
Released under Apache 2.0 license as described in the file LICENSE.
Authors: The expmech project
-/
module

public import ExpMech.Counts.Costs
public import ExpMech.Gate.Tables
public import Oracle.Gate

/-!
# What a job behind a gate costs

* `ExpMech.Gate.costs`: the gate alone, which is also a count of people by group.
* `ExpMech.gated_costs`: the gate, and then any job on the groups that pass.
* `ExpMech.Gate.accuracy`: a large group passes, and a small one does not.
-/

@[expose] public section

open MeasureTheory Oracle Draws Oracle.Noise

namespace ExpMech

variable {α β : Type} {gate : Gate} {c : Currency} {price : ℚ} {g : ℕ} {a δ δ' : ℝ}
  {unit : PrivacyUnit} {rel : Relation} {keep : Option ℕ → List (ℕ × α) → List ℕ}

theorem _root_.Oracle.Gate.nodup_groups (gate : Gate) (kept : List (List ℕ)) :
    (gate.groups kept).Nodup := by
  rcases gate with ⟨_, _, _ | _⟩
  exacts [(List.mergeSort_perm _ _).nodup_iff.2 (List.nodup_eraseDups _), List.nodup_range]

private theorem sort_toFinset (l : List ℕ) : l.toFinset.sort = l.eraseDups.mergeSort (· ≤ ·) :=
  ((List.perm_ext_iff_of_nodup (Finset.sort_nodup _ _)
    ((List.mergeSort_perm _ _).nodup_iff.2 (List.nodup_eraseDups _))).2
      (by simp [List.mem_eraseDups])).eq_of_sortedLE (Finset.pairwise_sort _ _).sortedLE
        List.sortedLE_mergeSort

/-- A gate, where each unit keeps at most `g` groups by a rule that sees only its id and its own
cells. It costs the noise's price for each size that can differ between neighbours. If the groups
have no public list, it also costs δ, where a group of one passes with probability at most δ/g. -/
theorem Gate.costs (pos : 0 < gate.noise.rate) (hp : gate.noise.price c = some price)
    (hk : IgnoresOrder keep) (few : ∀ p cells, (keep p cells).length ≤ g) (nonneg : 0 ≤ δ)
    (rare : gate.listed = none → g * gate.noise.tail gate.bar ≤ δ) :
    Costs c (TableAdj unit rel) (fun z ↦ gate.draw (summaries unit keep z))
      (price * Gate.moved gate.listed rel g) δ := by
  rcases gate with ⟨noise, bar, _ | n⟩
  · have found := foundCounts_costs pos hp unit rel hk few (rare rfl)
    simp only [namedCounts, sort_toFinset] at found
    exact found
  refine (((listedCounts_costs pos hp unit rel hk few (List.nodup_range (n := n))).map fun noisy ↦
    ((List.range n).zip noisy).filter fun pair ↦ (bar : ℤ) < pair.2).congr fun z ↦ .of_eq ?_).mono
    (by rw [List.length_range]; rfl) nonneg
  simp only [Gate.draw, survivors, Gate.groups, Option.elim, List.map_map, Function.comp_def,
    List.map_id']

/-- Draw a gate, choose at most `most` groups by its answer alone, and run a job on them. The job
may be any that costs `a` and δ′ for each number of groups from 1 to `most`. The groups that pass,
their noisy sizes and the job's answer together cost what the gate does, plus `a` and δ′. That is so
in ε and in ρ, for rows and for people, and under both neighbour relations. -/
theorem gated_costs (pos : 0 < gate.noise.rate) (hp : gate.noise.price c = some price)
    (hk : IgnoresOrder keep) (few : ∀ p cells, (keep p cells).length ≤ g) (nonneg : 0 ≤ δ)
    (rare : gate.listed = none → g * gate.noise.tail gate.bar ≤ δ)
    {choose : List (ℕ × ℤ) → List ℕ} {most : ℕ} (short : ∀ passed, (choose passed).length ≤ most)
    {job : ℕ → Table (ℕ × α) → Draws β} (ha : 0 ≤ a) (hδ' : 0 ≤ δ')
    (each : ∀ n, 0 < n → n ≤ most → Costs c (TableAdj unit rel) (job n) a δ') :
    Costs c (TableAdj unit rel) (gated unit keep gate choose job)
      (price * Gate.moved gate.listed rel g + a) (δ + δ') := by
  refine (Gate.costs pos hp hk few nonneg rare).bind fun passed ↦ ?_
  by_cases nothing : choose passed = [] <;> simp only [nothing, ↓reduceIte]
  · exact (Costs.pure _).mono ha hδ'
  exact ((each _ (List.length_pos_iff.2 nothing) (short passed)).comap
    (fun z ↦ renumbered (choose passed) (keptRows unit keep z))
    fun _ _ hz ↦ (TableAdj.keptRows hz hk).renumbered _).map _

/-- One group's noisy size has its own law, whatever the other groups are. -/
private theorem law_le_of_size (pos : 0 < gate.noise.rate) {kept : List (List ℕ)} {group : ℕ}
    (mem : group ∈ gate.groups kept) (S : Set ℤ) {T : Set (List (ℕ × ℤ))}
    (h : ∀ noisy : List (ℕ × ℤ), group ∈ noisy.map Prod.fst →
      (∀ pair ∈ noisy, pair.1 = group → pair.2 ∈ S) →
        noisy.filter (fun pair ↦ (gate.bar : ℤ) < pair.2) ∈ T) :
    gate.noise.law (holders kept group) S ≤ (gate.draw kept).law T := by
  have own : ((gate.groups kept).mapM fun l ↦ gate.noise.draw (holders kept l)).law
      {xs | List.Forall₂ (fun l x ↦ x ∈ {x | l = group → x ∈ S}) (gate.groups kept) xs} =
        gate.noise.law (holders kept group) S := by
    rw [law_mapM_forall₂, List.prod_map_eq_pow_single group,
      List.count_eq_one_of_mem (gate.nodup_groups kept) mem, pow_one, Noise.law_draw pos]
    · simp
    intro l other _
    simpa [other] using (isProbabilityMeasure_draw pos (holders kept l)).measure_univ
  rw [← own, Gate.draw, survivors, law_map_apply, sameLaw_iff.1 (add_sameLaw pos _)]
  simp only [List.map_map, List.mapM_map, Function.comp_def, List.map_id']
  exact measure_mono fun xs all ↦ h _ (by rwa [List.map_fst_zip (List.Forall₂.length_eq all).le])
    fun _ both ↦ List.forall₂_zip all both

/-- Let the noise be `m` or more with probability t. A given group of at least `bar + m` units
passes the gate, and a given group of at most `bar + 1 - m` does not, each with probability at least
1 − t. -/
theorem Gate.accuracy (pos : 0 < gate.noise.rate) {kept : List (List ℕ)} {group : ℕ}
    (mem : group ∈ gate.groups kept) (m : ℕ) :
    (gate.bar + m ≤ holders kept group → ENNReal.ofReal (1 - gate.noise.tail m) ≤
      (gate.draw kept).law {passed | group ∈ passed.map Prod.fst}) ∧
    (holders kept group + m ≤ gate.bar + 1 → ENNReal.ofReal (1 - gate.noise.tail m) ≤
      (gate.draw kept).law {passed | group ∉ passed.map Prod.fst}) := by
  have rest {S : Set ℤ} (h : gate.noise.law (holders kept group) S = .ofReal (gate.noise.tail m)) :
      ENNReal.ofReal (1 - gate.noise.tail m) = gate.noise.law (holders kept group) Sᶜ := by
    have := isProbabilityMeasure_law pos (holders kept group)
    rw [prob_compl_eq_one_sub .of_discrete, h, ENNReal.ofReal_sub _ (tail_nonneg _ _),
      ENNReal.ofReal_one]
  constructor <;> intro size
  · rw [rest (S := {x | x ≤ holders kept group - m}) ?below]
    case below =>
      rw [← law_above pos 0, ← gate.noise.map_law (a := 0) (b := holders kept group)
        (.subLeft (holders kept group)) (by simp), Measure.map_apply .of_discrete .of_discrete]
      congr 1 with x
      simp only [Set.mem_preimage, Equiv.subLeft_apply, Set.mem_ofPred_eq]
      omega
    refine law_le_of_size pos mem _ fun noisy there near ↦ ?_
    obtain ⟨pair, both, same⟩ := List.mem_map.1 there
    have : ¬pair.2 ≤ holders kept group - m := near pair both same
    exact List.mem_map.2 ⟨pair, List.mem_filter.2 ⟨both, decide_eq_true (by omega)⟩, same⟩
  rw [rest (law_above pos _ m)]
  refine law_le_of_size pos mem _ fun noisy _ near passes ↦ ?_
  obtain ⟨pair, both, same⟩ := List.mem_map.1 passes
  have : ¬holders kept group + m ≤ pair.2 := near pair (List.mem_filter.1 both).1 same
  have := of_decide_eq_true (List.mem_filter.1 both).2
  omega

end ExpMech
