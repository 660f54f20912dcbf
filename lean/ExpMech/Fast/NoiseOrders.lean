/-
Copyright (c) 2027 The expmech project. All rights reserved.
Released under Apache 2.0 license as described in the file LICENSE.
Authors: The expmech project
-/
module

public import ExpMech.Counts.Costs
public import ExpMech.Fast.Totals
public import ExpMech.Totals.Costs
public import Oracle.Fast.NoiseOrders

/-!
# Noisy counts and totals that are accepted keep to their charge

`Oracle.Charge.Kept` is the promise, and `Oracle.Charge.kept_of_coversIn` proves it from a job's
cost. The theorems of the four jobs assume nothing of a request but that it was accepted.
-/

@[expose] public section

open ExpMech

namespace Oracle

variable {D α β κ : Type}

private theorem bind_eq_ok {first : Except String α} {rest : α → Except String β} {b : β} :
    first >>= rest = .ok b ↔ ∃ a, first = .ok a ∧ rest a = .ok b := by
  cases first <;> simp [bind, Except.bind]

private theorem pure_eq_ok {a b : β} : (pure a : Except String β) = .ok b ↔ a = b :=
  ⟨Except.ok.inj, congrArg _⟩

private theorem demand_eq_ok {condition : Prop} [Decidable condition] {why : String} {u : Unit} :
    demand condition why = .ok u ↔ condition := by
  unfold demand
  split_ifs with h
  exacts [iff_of_true rfl h, iff_of_false nofun h]

namespace Charge

variable {charge : Charge} {adj : D → D → Prop} {job : D → Draws β}

/-- In each currency that the charge has, the job costs at most that amount, with the charge's δ. -/
def Kept (charge : Charge) (adj : D → D → Prop) (job : D → Draws β) : Prop :=
  ∀ c, ∀ most ∈ charge.amount c, Costs c adj job most charge.delta

/-- A job keeps to a charge that covers its costs. -/
theorem kept_of_coversIn {cost : Currency → Option ℚ} {u : Unit}
    (covers : charge.coversIn cost = .ok u)
    (h : 0 ≤ (charge.delta : ℝ) → ∀ c, ∀ amount ∈ cost c, Costs c adj job amount charge.delta) :
    charge.Kept adj job := fun c most promised ↦ by
  obtain ⟨hδ, within⟩ := demand_eq_ok.1 covers
  obtain ⟨amount, mem, le⟩ := within c (by cases c <;> simp) most promised
  exact (h (mod_cast hδ) c amount mem).mono (Rat.cast_le.2 le) le_rfl

/-- A job keeps to a charge if it costs the price of the charge's noise for what a unit moves. -/
theorem kept_of_noise {moved : Currency → ℚ} {noise : Noise}
    (bought : charge.noise moved = .ok noise)
    (h : 0 < noise.rate → 0 ≤ (charge.delta : ℝ) → ∀ c price, noise.price c = some price →
      Costs c adj job (price * moved c : ℚ) charge.delta) : charge.Kept adj job := by
  simp only [Charge.noise, bind_eq_ok, pure_eq_ok, demand_eq_ok] at bought
  obtain ⟨_, -, _, pos, _, covers, rfl⟩ := bought
  refine kept_of_coversIn covers fun hδ c _ mem ↦ ?_
  obtain ⟨price, hp, rfl⟩ := Option.mem_map.1 mem
  exact h pos hδ c price hp

end Charge

/-- Noisy counts by position, with the label at each position put in its place. -/
def withLabels (labels : List κ) (passed : List (ℕ × ℤ)) : List (κ × ℤ) :=
  passed.filterMap fun pair ↦ labels[pair.1]?.map (·, pair.2)

theorem Noise.withLabels_survivors (noise : Noise) (bar : ℕ) (named : List (κ × ℕ)) :
    withLabels (named.map Prod.fst) <$>
        noise.survivors bar ((named.map Prod.snd).zipIdx.map (·.swap)) =
      noise.survivors bar named := by
  have back (all : List κ) (noisy : List ℤ) (places : List ℕ) (labels : List κ)
      (h : places.map (all[·]?) = labels.map some) :
      withLabels all ((places.zip noisy).filter fun pair ↦ (bar : ℤ) < pair.2) =
        (labels.zip noisy).filter fun pair ↦ (bar : ℤ) < pair.2 := by
    induction noisy generalizing places labels with
    | nil => simp [withLabels]
    | cons x noisy ih =>
      match places, labels, h with
      | [], [], _ => rfl
      | i :: places, label :: labels, h =>
        obtain ⟨head, tail⟩ := List.cons.inj h
        have := ih places labels tail
        by_cases passes : (bar : ℤ) < x <;> simp_all [withLabels]
  rw [survivors, survivors, Functor.map_map]
  exact congrArg₂ (· <$> noise.add ·)
    (funext fun _ ↦ back _ _ _ _ (List.ext_getElem (by simp) (by simp +contextual)))
    (List.ext_getElem (by simp) (by simp))

namespace Fast.NoiseOrder

variable {order : NoiseOrder} {maxItems listed groups : ℕ}

/-- If a request for noisy counts of public labels is accepted, then its program, on a table's
counts, keeps to the charge. A label may be a pair of a group and a label. A unit names at most
`maxGroups * maxItems` of them, by a rule that sees only its id and its own cells. -/
theorem listedCounts_kept [DecidableEq κ] {labels : List κ} {program}
    (accepted : order.listedCounts maxItems listed labels.length = .ok program) (unit : PrivacyUnit)
    {keep : Option ℕ → List α → List κ} (hk : IgnoresOrder keep)
    (few : ∀ p cells, (keep p cells).length ≤ order.maxGroups * maxItems)
    (distinct : labels.Nodup) :
    order.charge.Kept (TableAdj unit order.relation) fun z ↦
      program (labels.map fun label ↦ (holders (summaries unit keep z) label : ℤ)) := by
  simp only [listedCounts, bind_eq_ok, pure_eq_ok, demand_eq_ok] at accepted
  obtain ⟨_, short, noise, bought, rfl⟩ := accepted
  refine Charge.kept_of_noise bought fun pos hδ c price hp ↦
    (listedCounts_costs pos hp unit _ hk few distinct).mono ?_ hδ
  rw [Rat.cast_mul, Rat.cast_natCast]
  exact mul_le_mul_of_nonneg_left (Nat.cast_le.2 (min_le_min_left _ short))
    (mod_cast Noise.price_nonneg pos hp)

/-- If a request for noisy counts of the data's labels is accepted, then its program, on a table's
counts and with the labels put back in place of their positions, keeps to the charge. The positions
themselves are not private. A unit names at most `maxGroups * maxItems` labels, by a rule that sees
only its id and its own cells. -/
theorem foundCounts_kept [LinearOrder κ] {bar : ℕ} {program}
    (accepted : order.foundCounts maxItems bar = .ok program) (unit : PrivacyUnit)
    {keep : Option ℕ → List α → List κ} (hk : IgnoresOrder keep)
    (few : ∀ p cells, (keep p cells).length ≤ order.maxGroups * maxItems) :
    order.charge.Kept (TableAdj unit order.relation) fun z ↦
      let named := namedCounts (summaries unit keep z)
      withLabels (named.map Prod.fst) <$> program (named.map Prod.snd) := by
  simp only [foundCounts, Noise.keeps, bind_eq_ok, pure_eq_ok, demand_eq_ok] at accepted
  obtain ⟨noise, bought, _, ⟨anyone, rare⟩, rfl⟩ := accepted
  simp only [Noise.withLabels_survivors]
  refine Charge.kept_of_noise bought fun pos _ c price hp ↦ ?_
  have tail := Noise.tail_le_of_rare pos rare
  rw [Rat.cast_div, Rat.cast_natCast, le_div_iff₀' (Nat.cast_pos.2 anyone)] at tail
  rw [Rat.cast_mul, Rat.cast_natCast]
  exact foundCounts_costs pos hp unit _ hk few tail

variable {keep : Option ℕ → List (ℕ × α) → List ℕ}

/-- If a request for noisy counts of rows is accepted, then its program, on the counts of a table's
groups, keeps to the charge. A unit's groups, and its labels in each, come from rules that see only
its id and its own cells. -/
theorem rowCounts_kept {maxRows : ℕ} {program}
    (accepted : order.rowCounts maxRows listed groups = .ok program) (unit : PrivacyUnit) (d : ℕ)
    (hk : IgnoresOrder keep) (few : ∀ p cells, (keep p cells).length ≤ order.maxGroups)
    {labels : Option ℕ → List α → List ℕ} (hl : IgnoresOrder labels) :
    order.charge.Kept (TableAdj unit order.relation) fun z ↦
      program ((groupValues unit keep labels groups z).map (Oracle.rowCounts d maxRows)) := by
  simp only [rowCounts, bind_eq_ok, pure_eq_ok, demand_eq_ok] at accepted
  obtain ⟨_, short, noise, bought, rfl⟩ := accepted
  exact Charge.kept_of_noise bought fun pos hδ c price hp ↦
    (rowCounts_costs pos hp unit _ d maxRows hk few hl short).mono le_rfl hδ

/-- If a request for a sum, a mean or a count is accepted, then its program, on the summaries of a
table's groups, keeps to the charge. That includes any search for bounds. A unit's groups, and its
value in each, come from rules that see only its id and its own cells. -/
theorem totals_kept {asked : TotalsRequest} {program}
    (accepted : order.totals asked groups = .ok program) (unit : PrivacyUnit)
    (hk : IgnoresOrder keep) (few : ∀ p cells, (keep p cells).length ≤ order.maxGroups)
    {value : Option ℕ → List α → ℚ} (hv : IgnoresOrder value) :
    order.charge.Kept (TableAdj unit order.relation) fun z ↦
      program ((groupValues unit keep value groups z).map (stepsOf asked.edges)) := by
  simp only [totals, totalsJob, bind_eq_ok, pure_eq_ok, demand_eq_ok] at accepted
  obtain ⟨_, ⟨_, -, _, valid, _, covers, _, short, rfl⟩, rfl⟩ := accepted
  refine Charge.kept_of_coversIn covers fun hδ c _ mem ↦ ?_
  obtain ⟨priced, ⟨⟩⟩ := Option.ite_none_left_eq_some.1 mem
  exact ((totals_costs valid (by cases c <;> simp_all) unit hk few hv short).mono le_rfl hδ).congr
    fun _ ↦ totals_sameLaw valid _

end Fast.NoiseOrder

end Oracle
