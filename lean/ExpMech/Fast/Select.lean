/-
Copyright (c) 2027 The expmech project. All rights reserved.
Released under Apache 2.0 license as described in the file LICENSE.
Authors: The expmech project
-/
module

public import ExpMech.Fast.Locate
public import ExpMech.Fast.SameLaw
public import ExpMech.Selection.Running
public import Oracle.Fast.Select

/-!
# The quick selections have the plain ones' laws

* `Oracle.Fast.drawExponential_sameLaw`: the exponential mechanism, on gaps and masses.
* `Oracle.Fast.drawFlip_sameLaw`: permute-and-flip, with a draw for each coin.
* `Oracle.Fast.select_sameLaw`: either, on whole-number scores.
-/

@[expose] public section

open MeasureTheory Finset Filter Real Oracle Draws ExpMech

namespace Oracle.Fast

variable {η rate c : ℚ} {size : ℕ} {gap mass : ℕ → ℕ} {score : ℕ → ℚ}

theorem law_drawExponential (hη : 0 ≤ η) (bits : ℕ → ℕ) (pos : ∃ i < size, 0 < mass i) :
    (drawExponential (fun n ↦ .of η (bits n)) size gap mass).law =
      ofMasses (range size) fun i ↦
        mass i * exp (-(η * gap i)) / ∑ j ∈ range size, mass j * exp (-(η * gap j)) := by
  let P : Problem := ⟨size, fun i ↦ -(gap i : ℚ), η, (mass ·)⟩
  have valid : P.Valid := ⟨fun _ _ ↦ Nat.cast_nonneg _, pos.imp fun _ h ↦ ⟨h.1, Nat.cast_pos.2 h.2⟩⟩
  refine (Problem.law_attempting valid fun U bytes ↦ ?_).trans <| (law_draw valid).trans <| by
    unfold Problem.law mechanism prob
    simp [P]
  have each (i) := (Powers.encloses_get hη (bits bytes.length) (gap i)).const_mul (mass i)
  have weight (i) : P.weight i * 2 ^ bits bytes.length =
      mass i * (2 ^ bits bytes.length * exp (-(η * gap i))) := by
    simp [Problem.weight, P, mul_assoc, mul_comm (exp _)]
  refine locateEnclosed_sound (c := 2 ^ bits bytes.length) (by positivity)
    (fun i _ ↦ (each i).low.trans_eq (weight i).symm) ?_ U bytes
  simpa only [weight, addUp_eq, zero_add, sum_mul] using
    (Encloses.sum (S := range size) fun i _ ↦ each i).high

/-- On tables of any precision, the quick draw has the law of the exponential mechanism. -/
theorem drawExponential_sameLaw (hη : 0 ≤ η) (bits : ℕ → ℕ) (pos : ∃ i < size, 0 < mass i)
    (h : ∀ i < size, rate * score i = c - η * gap i) :
    (drawExponential (fun n ↦ .of η (bits n)) size gap mass).SameLaw
      (Problem.draw ⟨size, score, rate, (mass ·)⟩) := by
  have weight (i) (hi : i ∈ range size) :
      (mass i : ℚ) * exp (rate * score i) = mass i * exp (-(η * gap i)) * exp c := by
    rw [← Rat.cast_mul, h i (mem_range.1 hi), mul_assoc, ← exp_add, neg_add_eq_sub]
    push_cast
    rfl
  rw [sameLaw_iff, law_drawExponential hη bits pos,
    law_draw ⟨fun _ _ ↦ Nat.cast_nonneg _, pos.imp fun _ h ↦ ⟨h.1, Nat.cast_pos.2 h.2⟩⟩]
  refine ofMasses_congr fun i hi ↦ ?_
  simp only [prob]
  rw [sum_congr rfl weight, weight i hi, ← sum_mul, mul_div_mul_right _ _ (exp_pos _).ne']

private theorem sampleCoin_sound (hη : 0 ≤ η) (bits gap : ℕ) :
    Sound (sampleCoin (.of η bits) gap) fun U ↦ if U < exp (-(η * gap)) then 1 else 0 := by
  intro U bytes side h hU
  have bias := Powers.encloses_get hη bits gap
  simp only [sampleCoin, Powers.bits_of, Powers.rate_of, Option.ite_none_left_eq_some] at h
  obtain ⟨-, h⟩ := h
  by_cases few : 8 * bytes.length ≤ bits
  swap
  · obtain ⟨b, hb, rfl⟩ := Option.map_eq_some_iff.1 ((if_neg few).symm.trans h)
    simp [coin_sound (by positivity) hb hU, Bool.toNat]
  have scale (x : ℝ) : 2 ^ bits * x / 2 ^ (bits - 8 * bytes.length) =
      x * 2 ^ (8 * bytes.length) := by
    rw [div_eq_iff (by positivity), mul_assoc, ← pow_add, Nat.add_sub_cancel' few, mul_comm]
  rw [if_pos few] at h
  split_ifs at h with tails heads <;> obtain rfl := Option.some.inj h
  · refine if_neg (not_lt.2 (le_trans ?_ hU.1))
    rw [cast_lower_eq, le_div_iff₀ (by positivity), ← scale]
    refine le_trans ?_ ((encloses_shiftRight _ _).high.trans (mod_cast tails))
    gcongr
    exact_mod_cast bias.high
  · refine if_pos (hU.2.trans_le ?_)
    rw [cast_upper_eq, div_le_iff₀ (by positivity), ← scale]
    refine le_trans (mod_cast heads) ((encloses_shiftRight _ _).low.trans ?_)
    gcongr
    exact bias.low

/-- A coin, and then one of two laws. -/
theorem bind_sampleCoin (hη : 0 ≤ η) (bits gap : ℕ) (next : ℕ → Measure ℕ) (S : Set ℕ) :
    (samplerLaw (sampleCoin (.of η bits) gap)).bind next S =
      ENNReal.ofReal (exp (-(η * gap))) * next 1 S +
        ENNReal.ofReal (1 - exp (-(η * gap))) * next 0 S := by
  have ends : ∀ᵐ U ∂uniform, ∃ m, (sampleCoin (.of η bits) gap (digits U m)).isSome := by
    filter_upwards [ae_mem_uniform, ae_ne_uniform (exp (-(η * gap : ℚ)))] with U hU off
    obtain ⟨m, ends, long⟩ := ((coin_terminates (by positivity) hU off).and
      (eventually_gt_atTop bits)).exists
    refine ⟨m, ?_⟩
    simp only [sampleCoin, length_digits, Powers.bits_of, Powers.rate_of]
    rwa [if_neg (by omega), if_neg (by omega), Option.isSome_map]
  rw [samplerLaw_eq_map (sampleCoin_sound hη bits gap) ends,
    Measure.bind_apply .of_discrete .of_discrete,
    lintegral_map .of_discrete (Measurable.ite measurableSet_Iio measurable_const measurable_const),
    ← lintegral_add_compl _ (measurableSet_Iio (a := exp (-(η * gap)))), Set.compl_Iio,
    setLIntegral_congr_fun (g := fun _ ↦ next 1 S) measurableSet_Iio fun U h ↦ by rw [if_pos h.out],
    setLIntegral_congr_fun (g := fun _ ↦ next 0 S) measurableSet_Ici
      fun U h ↦ by rw [if_neg (not_lt.2 h.out)],
    setLIntegral_const, setLIntegral_const, uniform_Iio (exp_neg_mul_le_one hη gap),
    uniform_Ici (exp_pos _).le, mul_comm, mul_comm (next 0 S)]

private theorem law_amongHeads {heads : List ℕ} (nodup : heads.Nodup) (some : heads ≠ []) (r : ℕ) :
    ((heads.reverse.getD · 0) <$> drawUniform heads.length).law {r} =
      ENNReal.ofReal ((if r ∈ heads.toFinset then 1 else 0) / #heads.toFinset) := by
  have renamed := map_ofMasses .of_discrete (List.injOn_getD (List.nodup_reverse.2 nodup) 0)
    fun _ ↦ 1 / heads.length
  rw [List.image_getD_range, List.length_reverse, List.toFinset_reverse] at renamed
  rw [law_map, law_drawUniform (List.length_pos_of_ne_nil some), List.toFinset_card_of_nodup nodup]
  refine (congrArg (· {r}) renamed).trans ((ofMasses_singleton r).trans ?_)
  split_ifs <;> simp

/-- With some coins flipped already, sum over the heads among the rest. -/
private theorem law_flipFrom (hη : 0 ≤ η) (bits : ℕ) {n i : ℕ} {heads : List ℕ}
    (nodup : heads.Nodup) (earlier : ∀ j ∈ heads, j < i)
    (some : heads ≠ [] ∨ ∃ j ∈ Ico i (i + n), gap j = 0) (r : ℕ) :
    (flipFrom (.of η bits) gap n i heads).law {r} = ∑ H ∈ (Ico i (i + n)).powerset,
      ENNReal.ofReal (headsProb (Ico i (i + n)) (fun j ↦ exp (-(η * gap j))) H) *
        ENNReal.ofReal ((if r ∈ H ∪ heads.toFinset then 1 else 0) / #(H ∪ heads.toFinset)) := by
  induction n generalizing i heads with
  | zero =>
    rw [flipFrom, law_amongHeads nodup (by simpa using some)]
    simp [headsProb]
  | succ n ih =>
    have split : Ico i (i + (n + 1)) = insert i (Ico (i + 1) (i + 1 + n)) := by
      ext
      simp only [mem_Ico, mem_insert]
      omega
    have fresh : i ∉ Ico (i + 1) (i + 1 + n) := by simp
    have out {H} (hH : H ∈ (Ico (i + 1) (i + 1 + n)).powerset) : i ∉ H :=
      notMem_of_mem_powerset_of_notMem hH fresh
    rw [flipFrom, Draws.law, bind_sampleCoin hη, if_pos rfl, if_neg zero_ne_one, split,
      sum_powerset_insert fresh, add_comm]
    congr 1
    · by_cases sure : gap i = 0
      · refine (by simp [sure] : _ = (0 : ENNReal)).trans (sum_eq_zero fun H hH ↦ ?_).symm
        simp [headsProb, insert_sdiff_of_notMem _ (out hH), sure]
      rw [ih nodup (fun j hj ↦ (earlier j hj).trans i.lt_succ_self) (by grind), mul_sum]
      refine sum_congr rfl fun H hH ↦ ?_
      rw [← mul_assoc, ← ENNReal.ofReal_mul (sub_nonneg.2 (exp_neg_mul_le_one hη _)), headsProb,
        headsProb, insert_sdiff_of_notMem _ (out hH), prod_insert (by simp), mul_left_comm]
    · rw [ih (nodup.cons fun h ↦ (earlier i h).false) (by grind) (.inl (by simp)), mul_sum]
      refine sum_congr rfl fun H hH ↦ ?_
      rw [← mul_assoc, ← ENNReal.ofReal_mul (exp_pos _).le, headsProb, headsProb,
        insert_sdiff_insert, sdiff_insert_of_notMem fresh, prod_insert (out hH), mul_assoc,
        List.toFinset_cons, union_insert, insert_union]

/-- To flip each coin in a draw of its own, and then pick among the heads, is permute-and-flip. -/
theorem drawFlip_sameLaw (hη : 0 ≤ η) (hrate : 0 ≤ rate) (top : ∃ i < size, gap i = 0)
    (h : ∀ i < size, rate * score i = c - η * gap i) :
    (drawFlip (.of η) size gap).SameLaw (Kind.permuteAndFlip.draw size score rate) := by
  obtain ⟨b, hb, zero⟩ := top
  have hrate' : (0 : ℝ) ≤ rate := mod_cast hrate
  have exponent (i) (hi : i ∈ range size) : (rate * score i : ℝ) = c - η * gap i :=
    mod_cast h i (mem_range.1 hi)
  have greatest : rate * best (range size) (score ·) = (c : ℝ) := by
    obtain ⟨j, hj, eq⟩ := exists_eq_best ⟨b, mem_range.2 hb⟩ fun i ↦ (score i : ℝ)
    refine le_antisymm (eq ▸ (exponent j hj).trans_le (sub_le_self _ (by positivity))) ?_
    simpa [exponent b (mem_range.2 hb), zero] using
      mul_le_mul_of_nonneg_left (le_best (fun i ↦ (score i : ℝ)) (mem_range.2 hb)) hrate'
  have coin (i) (hi : i ∈ range size) :
      exp (-(η * gap i)) = bias (range size) rate (score ·) i := by
    rw [bias, mul_sub, greatest, exponent i hi, sub_sub_cancel_left]
  rw [sameLaw_iff, Kind.law_draw _ (by omega) hrate (fun _ : Unit ↦ score) ()]
  refine Measure.ext_of_singleton fun r ↦ ?_
  rw [drawFlip, Decay.coarse_of, law_flipFrom hη _ .nil (by simp) (.inr ⟨b, by simpa, zero⟩)]
  simp only [zero_add, ← range_eq_Ico, List.toFinset_nil, union_empty, Kind.law, ExpMech.flip]
  rw [ofMasses_singleton]
  split_ifs with hr
  · rw [flipProb,
      ENNReal.ofReal_sum_of_nonneg fun _ _ ↦ mul_nonneg (headsProb_nonneg hrate') (by positivity)]
    refine sum_congr rfl fun H hH ↦ ?_
    rw [ENNReal.ofReal_mul (headsProb_nonneg hrate'), headsProb, headsProb,
      prod_congr rfl fun j hj ↦ coin j (mem_powerset.1 hH hj),
      prod_congr (s₁ := _ \ H) rfl fun j hj ↦ congrArg (1 - ·) (coin j (mem_sdiff.1 hj).1)]
  · exact sum_eq_zero fun H hH ↦ by simp [mt (mem_powerset.1 hH ·) hr]

/-- One quick draw of either kind has the law of the plain one, on scores that are whole numbers of
any `unit`. -/
theorem select_sameLaw (kind : Kind) {unit : ℚ} (hrate : 0 ≤ rate) (hunit : 0 ≤ unit)
    {scores : Array ℕ} (pos : 0 < scores.size)
    (h : ∀ i < scores.size, score i = unit * scores.getD i 0) :
    (select kind (.of (rate * unit)) scores).SameLaw (kind.draw scores.size score rate) := by
  obtain ⟨l⟩ := scores
  obtain ⟨mem, most⟩ := List.max?_eq_some_iff.1 (show (0 :: l).max? = some (l.foldl max 0) from rfl)
  simp only [select, List.foldl_toArray', List.size_toArray] at pos h ⊢
  generalize l.foldl max 0 = best at mem most
  have le (i) (hi : i < l.length) : l.toArray.getD i 0 ≤ best := most _ (by simp [hi])
  have exponent (i) (hi : i < l.length) : rate * score i =
      rate * unit * best - rate * unit * (best - l.toArray.getD i 0 : ℕ) := by
    rw [h i hi, Nat.cast_sub (le i hi)]
    ring
  cases kind
  · rw [funext (Decay.powers_of _)]
    exact drawExponential_sameLaw (mass := fun _ ↦ 1) (by positivity) _ ⟨0, pos, one_pos⟩ exponent
  · refine drawFlip_sameLaw (by positivity) hrate ?_ exponent
    rcases List.mem_cons.1 mem with rfl | mem
    · exact ⟨0, pos, Nat.zero_sub _⟩
    obtain ⟨i, hi, rfl⟩ := List.getElem_of_mem mem
    exact ⟨i, hi, by simp [hi]⟩

end Oracle.Fast
