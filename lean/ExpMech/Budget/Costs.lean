/-
Copyright (c) 2027 The expmech project. All rights reserved.
Released under Apache 2.0 license as described in the file LICENSE.
Authors: The expmech project
-/
module

public import ExpMech.Budget.ApproxConcentrated
public import ExpMech.Fast.SameLaw
public import Oracle.Currency

/-!
# What a running job costs, in one currency

`ExpMech.Guarantees` gives a job both an ε and a ρ. Gaussian noise has no ε, and a threshold needs a
δ. `ExpMech.Costs` is the shape of the theorems of such jobs.

* `ExpMech.Costs.map`, `bind`, `mapM`, `comap`, `table`, `congr`: programs made of programs.
* `ExpMech.Guarantees.costs`, `ExpMech.Guarantees.of_costs`: a guarantee is a cost in each currency.
* `ExpMech.Costs.isApproxPrivate`, `ExpMech.Costs.isApproxZCDP`: what the ledger's theorems ask for.
-/

@[expose] public section

open MeasureTheory Oracle Draws

namespace ExpMech

variable {D D' : Type*} {α β ι : Type} {adj : D → D → Prop} {job : D → Draws α} {c : Currency}
  {a a' δ δ' ε ρ : ℝ}

/-- How close two laws are, at an amount and a δ: as (ε, δ)-DP asks, or as δ-approximate ρ-zCDP
does. -/
def _root_.Oracle.Currency.Close :
    Currency → (α : Type) → [MeasurableSpace α] → ℝ × ℝ → Measure α → Measure α → Prop
  | .epsilon => ApproxClose
  | .rho => ApproxRenyiClose

theorem _root_.Oracle.Currency.composes : ∀ c : Currency, Composes c.Close
  | .epsilon => composes_approxClose
  | .rho => composes_approxRenyiClose

/-- The first amount for the currency ε, and the second for ρ. -/
@[simp]
def _root_.Oracle.Currency.pick {β : Type} (ε ρ : β) : Currency → β
  | .epsilon => ε
  | .rho => ρ

theorem RenyiClose.approx [MeasurableSpace α] {P Q : Measure α} (h : RenyiClose α ρ P Q) :
    ApproxRenyiClose α (ρ, 0) P Q :=
  ⟨le_rfl, P, Q, by simp, by simp, h⟩

section Lists

variable [MeasurableSpace α] [DiscreteMeasurableSpace α] {p q : ι → Draws α} {l : List ι}

/-- Independent draws, each at its own cost. -/
theorem Composes.mapM {C : Type} [AddCommMonoid C] [PartialOrder C]
    {close : (α : Type) → [MeasurableSpace α] → C → Measure α → Measure α → Prop}
    (hc : Composes close) {cost : ι → C} (h : ∀ i ∈ l, close α (cost i) (p i).law (q i).law) :
    close _ (l.map cost).sum (l.mapM p).law (l.mapM q).law := by
  induction l with
  | nil => exact hc.refl (.dirac [])
  | cons i l ih =>
    rw [List.forall_mem_cons] at h
    simp only [mapM_cons_eq, law_bind, law_map]
    exact hc.bind h.1 fun _ ↦ hc.map (ih h.2) _

theorem _root_.List.sum_map_prodMk (l : List ι) (f g : ι → ℝ) :
    (l.map fun i ↦ (f i, g i)).sum = ((l.map f).sum, (l.map g).sum) := by
  induction l with
  | nil => rfl
  | cons i l ih => simp [ih]

theorem _root_.Oracle.Currency.close_mapM {amount : ι → ℝ}
    (h : ∀ i ∈ l, c.Close α (amount i, 0) (p i).law (q i).law) (total : (l.map amount).sum ≤ a) :
    c.Close _ (a, 0) (l.mapM p).law (l.mapM q).law :=
  c.composes.mono (c.composes.mapM h) (by simpa [List.sum_map_prodMk])

/-- Of some distinct parts, only those on a short list cost anything. -/
theorem _root_.List.Nodup.sum_ite_le [DecidableEq ι] (h : l.Nodup) {own : List ι} {n : ℕ}
    (few : own.length ≤ n) (ha : 0 ≤ a) :
    (l.map fun i ↦ if i ∈ own then a else 0).sum ≤ n * a := by
  have paid : (l.filter (· ∈ own)).length ≤ n :=
    ((h.filter _).subperm fun _ h ↦ of_decide_eq_true (List.mem_filter.1 h).2).length_le.trans few
  simpa [List.sum_map_ite] using mul_le_mul_of_nonneg_right (Nat.cast_le (α := ℝ) |>.2 paid) ha

end Lists

/-- Run on uniform random bytes, the job answers with probability 1. Between neighbours its answer
is (`amount`, δ)-DP if the currency is ε, and δ-approximately `amount`-zCDP if it is ρ. The answers
may have any type, and every set of them is an event. -/
structure Costs (c : Currency) (adj : D → D → Prop) (job : D → Draws α) (amount δ : ℝ) : Prop where
  isMechanism [MeasurableSpace α] [DiscreteMeasurableSpace α] : IsMechanism fun z ↦ (job z).law
  close [MeasurableSpace α] [DiscreteMeasurableSpace α] :
    ∀ z z', adj z z' → c.Close α (amount, δ) (job z).law (job z').law

namespace Costs

theorem of_law [events : MeasurableSpace α] [all : DiscreteMeasurableSpace α] {M : D → Measure α}
    (law : ∀ z, (job z).law = M z) (hM : IsMechanism M)
    (h : ∀ z z', adj z z' → c.Close α (a, δ) (M z) (M z')) : Costs c adj job a δ := by
  obtain rfl := funext law
  constructor <;> intro events' all' <;>
    obtain rfl : events' = events := MeasurableSpace.ext fun S ↦ iff_of_true (all'.1 S) (all.1 S)
  exacts [hM, h]

/-- A cost in ε and δ is (ε, δ)-differential privacy. -/
theorem isApproxPrivate [MeasurableSpace α] [DiscreteMeasurableSpace α]
    (h : Costs .epsilon adj job ε δ) : IsApproxPrivate adj (fun z ↦ (job z).law) ε δ :=
  fun z z' hz ↦ ApproxClose.le (h.close z z' hz)

/-- A cost in ρ and δ is δ-approximate ρ-zCDP. -/
theorem isApproxZCDP [MeasurableSpace α] [DiscreteMeasurableSpace α] (h : Costs .rho adj job ρ δ) :
    IsApproxZCDP adj (fun z ↦ (job z).law) ρ δ :=
  fun z z' hz ↦ And.right (h.close z z' hz)

/-- A cost in ρ alone is ρ-zCDP. -/
theorem isZCDP [MeasurableSpace α] [DiscreteMeasurableSpace α] (h : Costs .rho adj job ρ 0) :
    IsZCDP adj (fun z ↦ (job z).law) ρ := fun z z' hz ↦ by
  obtain ⟨P, Q, hP, hQ, close⟩ := h.isApproxZCDP z z' hz
  have : ∀ y, IsProbabilityMeasure (job y).law := h.isMechanism
  have := close.left
  have := close.right
  simp only [sub_zero, ENNReal.ofReal_one, one_smul] at hP hQ
  simpa only [← Measure.eq_of_le_of_isProbabilityMeasure hP,
    ← Measure.eq_of_le_of_isProbabilityMeasure hQ] using close.le

theorem mono (h : Costs c adj job a δ) (ha : a ≤ a') (hδ : δ ≤ δ') : Costs c adj job a' δ' :=
  ⟨h.isMechanism, fun z z' hz ↦ c.composes.mono (h.close z z' hz) ⟨ha, hδ⟩⟩

protected theorem min (h : Costs c adj job a δ) (h' : Costs c adj job a' δ) :
    Costs c adj job (min a a') δ := by
  rcases min_choice a a' with same | same <;> rwa [same]

/-- The job may read the database through any map that keeps neighbours neighbours. -/
theorem comap {adj' : D' → D' → Prop} (h : Costs c adj job a δ) (f : D' → D)
    (hf : ∀ z z', adj' z z' → adj (f z) (f z')) : Costs c adj' (fun z ↦ job (f z)) a δ :=
  ⟨fun _ ↦ h.isMechanism _, fun z z' hz ↦ h.close _ _ (hf z z' hz)⟩

/-- A cost on lists with one entry for each unit is a cost on tables. -/
theorem table {γ σ : Type} {rel : Relation} {job : List σ → Draws α}
    (h : Costs c (RowAdj rel) job a δ) (unit : PrivacyUnit) {summary : Option ℕ → List γ → σ}
    (hs : IgnoresOrder summary) :
    Costs c (TableAdj unit rel) (fun z ↦ job (summaries unit summary z)) a δ :=
  h.comap _ fun _ _ hz ↦ hz.rowAdj hs

/-- The job may read one column, or any other function of each row. -/
theorem column {γ σ : Type} {unit : PrivacyUnit} {rel : Relation} {job : Table σ → Draws α}
    (h : Costs c (TableAdj unit rel) job a δ) (read : γ → σ) :
    Costs c (TableAdj unit rel) (fun z : Table γ ↦ job (z.column read)) a δ :=
  h.comap _ fun _ _ hz ↦ hz.column read

/-- The job may read only the rows that pass a test. -/
protected theorem filter {γ : Type} {unit : PrivacyUnit} {rel : Relation} {job : Table γ → Draws α}
    (h : Costs c (TableAdj unit rel) job a δ) (test : Option ℕ × γ → Bool) :
    Costs c (TableAdj unit rel) (fun z ↦ job (z.filter test)) a δ :=
  h.comap _ fun _ _ hz ↦ hz.filter test

/-- A program with the same law as a job has its cost. -/
theorem congr {fast : D → Draws α} (h : Costs c adj job a δ)
    (same : ∀ z, (fast z).SameLaw (job z)) : Costs c adj fast a δ :=
  let _ : MeasurableSpace α := ⊤
  of_law same h.isMechanism h.close

protected theorem pure (x : α) : Costs c adj (fun _ ↦ (pure x : Draws α)) 0 0 :=
  ⟨isMechanism_const (.dirac x), fun _ _ _ ↦ c.composes.refl (.dirac x)⟩

/-- A job, then a job that may depend on its answer. The costs add. -/
protected theorem bind {next : D → α → Draws β} (h : Costs c adj job a δ)
    (h' : ∀ x, Costs c adj (next · x) a' δ') :
    Costs c adj (fun z ↦ job z >>= next z) (a + a') (δ + δ') :=
  let _ : MeasurableSpace α := ⊤
  let _ : MeasurableSpace β := ⊤
  of_law (fun _ ↦ law_bind _ _) (h.isMechanism.bind fun x ↦ (h' x).isMechanism) fun z z' hz ↦
    c.composes.bind (h.close z z' hz) fun x ↦ (h' x).close z z' hz

/-- Any report on a job's answer, such as the labels that lead its counts, costs no more. -/
protected theorem map (h : Costs c adj job a δ) (f : α → β) :
    Costs c adj (fun z ↦ f <$> job z) a δ := by
  simpa only [add_zero, bind_pure_comp] using
    h.bind (next := fun _ x ↦ pure (f x)) fun x ↦ .pure (f x)

/-- One job for each member of a public list. The costs add. -/
protected theorem mapM {job : D → ι → Draws α} {a δ : ι → ℝ} {l : List ι}
    (h : ∀ i ∈ l, Costs c adj (job · i) (a i) (δ i)) :
    Costs c adj (fun z ↦ l.mapM (job z)) (l.map a).sum (l.map δ).sum := by
  induction l with
  | nil => exact .pure []
  | cons i l ih =>
    rw [List.forall_mem_cons] at h
    simp only [mapM_cons_eq]
    exact h.1.bind fun x ↦ (ih h.2).map (x :: ·)

end Costs

/-- A guarantee is a cost in either currency, with no δ. -/
theorem Guarantees.costs (h : Guarantees adj job ε ρ) (c : Currency) :
    Costs c adj job (c.pick ε ρ) 0 := by
  refine ⟨h.isMechanism, fun z z' hz ↦ ?_⟩
  cases c
  · exact (h.isPrivate.isApproxPrivate 0).close h.isMechanism le_rfl hz
  · exact (h.isZCDP.close h.isMechanism hz).approx

/-- A cost in each currency, with no δ, is a guarantee. -/
theorem Guarantees.of_costs (hε : Costs .epsilon adj job ε 0) (hρ : Costs .rho adj job ρ 0) :
    Guarantees adj job ε ρ :=
  ⟨hε.isMechanism, isApproxPrivate_zero.1 hε.isApproxPrivate, hρ.isZCDP⟩

end ExpMech
