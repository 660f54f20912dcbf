/-
Copyright (c) 2027 The expmech project. All rights reserved.
Released under Apache 2.0 license as described in the file LICENSE.
Authors: The expmech project
-/
module

public import ExpMech.Budget.GroupCosts
public import ExpMech.Budget.Groups
public import ExpMech.Fast.Picks
public import ExpMech.Picks.Guarantees
public import Oracle.Fast.PickOrders

/-!
# A pick that is accepted keeps to its charge

`Oracle.Fast.PickOrder.Kept` is the promise. `Oracle.Fast.PickOrder.share_kept` proves it for the
sharing of a charge, from a plain job's guarantee and a program with that job's law. The theorems
of the five jobs assume nothing of a request but that it was accepted.
-/

@[expose] public section

open ExpMech

namespace Oracle

/-- The charge has an ε, and the job has that ε. If the charge has a ρ, the job has that too. -/
def Charge.Bounds {D β : Type} (charge : Charge) (adj : D → D → Prop) (job : D → Draws β) : Prop :=
  ∃ ε ∈ charge.epsilon, ∃ ρ : ℚ, (∀ promised ∈ charge.rho, ρ ≤ promised) ∧ Guarantees adj job ε ρ

theorem Charge.bounds_of_covers {D β : Type} {charge : Charge} {adj : D → D → Prop}
    {job : D → Draws β} {ε ρ : ℚ} (pure : charge.epsilon ≠ none)
    (covers : charge.covers ε ρ = .ok ()) (h : Guarantees adj job ε ρ) : charge.Bounds adj job := by
  obtain ⟨most, eq⟩ := Option.ne_none_iff_exists'.1 pure
  unfold Charge.covers at covers
  split_ifs at covers with within
  simp only [Option.all_eq_true, decide_eq_true_eq] at within
  exact ⟨most, eq, ρ, within.2, h.mono (Rat.cast_le.2 (within.1 _ eq)) le_rfl⟩

namespace Fast.PickOrder

variable {α β : Type} {order : PickOrder} {kind : Kind} {d k : ℕ} {bar : Option ℕ}

/-- Between neighbouring tables, the program has the ε and the ρ of the order's charge. Without
groups, it runs on the table's tally. With groups, it runs on the tally of each, where a unit keeps
at most `maxGroups` of them by any rule that sees only its id and its own cells. -/
def Kept (order : PickOrder) (unit : PrivacyUnit) (tally : Table α → Tally)
    (program : List Tally → Draws β) : Prop :=
  match order.maxGroups with
  | none => order.charge.Bounds (TableAdj unit order.relation) fun table ↦ program [tally table]
  | some most => ∀ keep : Option ℕ → List (ℕ × α) → List ℕ, IgnoresOrder keep →
    (∀ p cells, (keep p cells).length ≤ most) →
    order.charge.Bounds (TableAdj unit order.relation) fun table ↦
      program ((List.range order.groups).map fun j ↦ tally (groupTable unit keep j table))

private theorem refuse_eq_ok {refused : Prop} [Decidable refused] {why : String}
    {rest : Except String β} {b : β} :
    (if refused then throw why else rest) = .ok b ↔ ¬refused ∧ rest = .ok b := by
  split_ifs with h <;> simp [h]

/-- Take a plain job that ignores the order of the rows and has its guarantee at every setting, and
a program with its law. Whatever share of a charge is accepted keeps to that charge. -/
theorem share_kept {rounds : ℕ} {listed : Option ℕ} {unit : PrivacyUnit} {tally : Table α → Tally}
    {fast : Relation → ℚ → List Tally → Draws (List β)} {program : List Tally → Draws (List β)}
    (accepted : order.share kind rounds listed fast = .ok program)
    {job : Relation → ℚ → Table α → Draws β}
    (same : ∀ rel ε, 0 ≤ ε → ∀ tables : List (Table α),
      (fast rel ε (tables.map tally)).SameLaw (tables.mapM (job rel ε)))
    (each : ∀ rel ε, 0 ≤ ε → Guarantees (TableAdj unit rel) (job rel ε) ε (kind.rho ε / rounds))
    (perm : ∀ rel ε z z', z.Perm z' → job rel ε z = job rel ε z') :
    order.Kept unit tally program := by
  simp only [share, refuse_eq_ok, not_or, not_lt] at accepted
  generalize order.charge.epsilon.getD 0 / _ = ε at accepted
  obtain ⟨⟨pure, hε⟩, -, -, accepted⟩ := accepted
  generalize price : ε ^ 2 / _ / (rounds : ℚ) = ρ at accepted
  replace price : kind.rho ε / rounds = ρ := by cases kind <;> simp [← price, Kind.rho]
  have hρ : (0 : ℝ) ≤ ρ := by cases kind <;> rw [← price, Kind.rho] <;> positivity
  replace each (rel) := price ▸ each rel ε hε
  rcases covers : order.charge.covers _ _ with _ | _ <;> rw [covers] at accepted <;> cases accepted
  unfold Kept
  rcases groups : order.maxGroups with _ | most <;> simp only [factors, groups] at covers ⊢
  · refine Charge.bounds_of_covers pure covers ?_
    simp only [one_mul]
    exact ((each _).map ([·])).congr fun z ↦ by simpa using same order.relation ε hε [z]
  intro keep hk few
  have law (rel) (z : Table (ℕ × α)) :=
    same rel ε hε ((List.range order.groups).map (groupTable unit keep · z))
  simp only [← grouped_eq_mapM, List.map_map] at law
  have ignores (rel z z') (h : List.Perm z z') := congrArg (@Draws.law β ⊤) (perm rel ε z z' h)
  refine Charge.bounds_of_covers pure covers ?_
  cases listed <;> simp only [Option.isSome] <;> push_cast
  · exact (grouped_guarantee (each _) (mod_cast hε) hρ (ignores _) hk few _ _).congr (law _)
  · exact ((each _).grouped (mod_cast hε) hρ (ignores _) hk few _ _).congr (law _)

/-- Whenever a request for the mode is accepted, its program has the ε and the ρ of the charge, for
rows or for people, with or without "none" and groups. -/
theorem mode_kept {program} (accepted : order.mode kind d bar = .ok program) (unit : PrivacyUnit) :
    order.Kept unit (labelTally unit d fun _ labels ↦ labels) program := by
  simp only [mode, refuse_eq_ok, ← Nat.pos_iff_ne_zero] at accepted
  obtain ⟨pos, accepted⟩ := accepted
  refine share_kept accepted (fun rel ε hε ↦ mode_sameLaw ⟨kind, unit, rel, ε⟩ hε pos bar)
    (fun rel ε hε ↦ ?_) fun _ _ _ _ h ↦ by simp only [mode_perm _ _ h, modeOrNone_perm _ h]
  rw [Nat.cast_one, div_one]
  cases bar
  exacts [(mode_guarantee ⟨kind, unit, rel, ε⟩ hε pos).map _,
    modeOrNone_guarantee ⟨kind, unit, rel, ε⟩ hε _ _]

/-- Whenever a request for the best option is accepted, its program has the ε and the ρ of the
charge, whatever the ratings are. -/
theorem bestOption_kept {step lo hi : ℚ} {program}
    (accepted : order.bestOption kind d step lo hi bar = .ok program) (unit : PrivacyUnit) :
    order.Kept unit (ratingTally unit d step lo hi) program := by
  simp only [bestOption, refuse_eq_ok, ← Nat.pos_iff_ne_zero, not_le] at accepted
  obtain ⟨pos, span, accepted⟩ := accepted
  refine share_kept accepted
    (fun rel ε hε ↦ bestOption_sameLaw ⟨kind, unit, rel, ε⟩ hε pos step lo hi bar)
    (fun rel ε hε ↦ ?_)
    fun _ _ _ _ h ↦ by simp only [bestOptionByMean_perm _ h, bestOptionOrNone_perm _ h]
  rw [Nat.cast_one, div_one]
  cases bar
  exacts [(bestOptionByMean_guarantee ⟨kind, unit, rel, ε⟩ hε pos span).map _,
    bestOptionOrNone_guarantee ⟨kind, unit, rel, ε⟩ hε _ span _]

/-- Whenever a request for peeling is accepted, its program has the ε and the ρ of the charge. Each
unit's labels may first be cut down by any rule that sees only its id and its own labels. -/
theorem peeling_kept {program} (accepted : order.peeling kind d k bar = .ok program)
    (unit : PrivacyUnit) (keep : Option ℕ → List ℕ → List ℕ) :
    order.Kept unit (labelTally unit d keep) program := by
  simp only [peeling, refuse_eq_ok, not_or, ← Nat.pos_iff_ne_zero, not_lt] at accepted
  obtain ⟨⟨pos, hk⟩, accepted⟩ := accepted
  refine share_kept accepted (fun rel ε hε ↦ mostCommon_sameLaw ⟨kind, unit, rel, ε⟩ hε hk bar keep)
    (fun rel ε hε ↦ ?_)
    fun _ _ _ _ h ↦ by simp only [mostCommon_perm _ _ _ _ h, mostCommonOrFewer_perm _ _ h]
  cases bar
  exacts [mostCommon_guarantee ⟨kind, unit, rel, ε⟩ hε pos hk _,
    mostCommonOrFewer_guarantee ⟨kind, unit, rel, ε⟩ hε pos hk _ _]

/-- Whenever a request for the canonical mechanism is accepted, its program has the ε and the ρ of
the charge. Each unit's labels may first be cut down, as for peeling. -/
theorem canonical_kept {program} (accepted : order.canonical d k = .ok program)
    (unit : PrivacyUnit) (keep : Option ℕ → List ℕ → List ℕ) :
    order.Kept unit (labelTally unit d keep) program := by
  simp only [canonical, refuse_eq_ok, not_or, ← Nat.pos_iff_ne_zero, not_lt] at accepted
  obtain ⟨⟨pos, hk⟩, accepted⟩ := accepted
  refine share_kept accepted (fun rel _ hε ↦ canonical_sameLaw hε pos hk unit rel keep)
    (fun rel _ hε ↦ ?_) fun _ _ _ _ h ↦ drawCanonical_perm h keep
  rw [Nat.cast_one, div_one]
  exact canonical_guarantee hk hε unit rel keep

/-- Whenever a request for the auction is accepted, its program has the ε and the ρ of the charge.
The bins may have any sorted public edges. -/
theorem auction_kept {prices places : Array ℕ} {edges : List ℚ} {listed : ℕ} {program}
    (accepted : order.auction kind prices places (edges.length + 1) listed bar = .ok program)
    (unit : PrivacyUnit) (sorted : edges.Pairwise (· ≤ ·)) :
    order.Kept unit (bidTally unit edges) program := by
  simp only [auction, refuse_eq_ok, not_or, not_not, not_exists, not_and, not_le] at accepted
  obtain ⟨⟨any, free⟩, ⟨size, placed⟩, -, accepted⟩ := accepted
  have inside (r) (hr : r < prices.size) : places.getD r 0 < edges.length := by
    rw [← size] at hr
    simpa [hr] using placed _ (places.getElem_mem_toList hr)
  refine share_kept accepted (fun rel ε hε ↦ auction_sameLaw ⟨kind, unit, rel, ε⟩ hε one_pos
    (Nat.pos_of_ne_zero any) sorted inside bar) (fun rel ε hε ↦ ?_)
    fun _ _ _ _ h ↦ by simp only [auction_perm _ _ _ h, auctionOrNone_perm _ _ _ h]
  have priced : prices.toList.map (fun price : ℕ ↦ (1 * price : ℚ)) ≠ [] := by simpa using any
  have pos : ∀ price ∈ prices.toList.map fun price : ℕ ↦ (1 * price : ℚ), 0 < price :=
    List.forall_mem_map.2 fun _ mem ↦
      mul_pos one_pos (Nat.cast_pos.2 (Nat.pos_of_ne_zero (ne_of_mem_of_not_mem mem free)))
  rw [Nat.cast_one, div_one]
  cases bar
  exacts [(auction_guarantee ⟨kind, unit, rel, ε⟩ hε priced pos _).map _,
    auctionOrNone_guarantee ⟨kind, unit, rel, ε⟩ hε priced pos _ _]

end Fast.PickOrder

end Oracle
