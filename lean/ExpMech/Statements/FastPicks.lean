/-
Copyright (c) 2027 The expmech project. All rights reserved.
Released under Apache 2.0 license as described in the file LICENSE.
Authors: The expmech project
-/
module

public import ExpMech.Fast.Picks

/-!
# The jobs that pick, as the Lean sampler draws them

Each program takes the summaries of some tables: one table, or one for each group. It has the law
of the plain job on each of them in turn, and so it has that job's guarantee.
-/

@[expose] public section

open Oracle

namespace ExpMech.Statements

variable {d k : ℕ}

@[inherit_doc Oracle.Fast.mode_sameLaw]
theorem mode_sameLaw (s : Settings) (hε : 0 ≤ s.epsilon) (pos : 0 < d) (bar : Option ℕ)
    (tables : List (Table (Option ℕ))) :
    (Fast.bestTotal s.kind s.relation s.epsilon 1 d bar
      (tables.map (Fast.labelTally s.unit d fun _ labels ↦ labels))).SameLaw <|
        tables.mapM fun table ↦
          bar.elim (some <$> mode s d table) fun bar ↦ modeOrNone s d bar table :=
  Oracle.Fast.mode_sameLaw s hε pos bar tables

theorem mode_sameLaw.witness :
    let tables := [[(none, some 2), (none, some 0), (none, some 2)], []]
    (Fast.bestTotal .permuteAndFlip .addRemove 1 1 3 (some 9)
      (tables.map (Fast.labelTally .row 3 fun _ labels ↦ labels))).SameLaw
        (tables.mapM (modeOrNone ⟨.permuteAndFlip, .row, .addRemove, 1⟩ 3 9)) :=
  Statements.mode_sameLaw ⟨.permuteAndFlip, .row, .addRemove, 1⟩ zero_le_one three_pos (some 9) _

@[inherit_doc Oracle.Fast.mostCommon_sameLaw]
theorem mostCommon_sameLaw (s : Settings) (hε : 0 ≤ s.epsilon) (hk : k ≤ d) (bar : Option ℕ)
    (keep : Option ℕ → List ℕ → List ℕ) (tables : List (Table (Option ℕ))) :
    (Fast.mostCommon s.kind s.relation s.epsilon d k bar
      (tables.map (Fast.labelTally s.unit d keep))).SameLaw <| tables.mapM fun table ↦
        bar.elim (mostCommon s d k keep table) fun bar ↦ mostCommonOrFewer s d bar k keep table :=
  Oracle.Fast.mostCommon_sameLaw s hε hk bar keep tables

theorem mostCommon_sameLaw.witness :
    let tables := [[(some 1, some 2), (some 1, some 0), (some 4, some 2)]]
    (Fast.mostCommon .exponential .replace 1 100000 100 none
      (tables.map (Fast.labelTally .person 100000 fun _ ↦ .take 5))).SameLaw <| tables.mapM
        (mostCommon ⟨.exponential, .person, .replace, 1⟩ 100000 100 fun _ ↦ .take 5) :=
  Statements.mostCommon_sameLaw ⟨.exponential, .person, .replace, 1⟩ zero_le_one (by omega) none _ _

@[inherit_doc Oracle.Fast.canonical_sameLaw]
theorem canonical_sameLaw {ε : ℚ} (hε : 0 ≤ ε) (pos : 0 < k) (hk : k ≤ d) (unit : PrivacyUnit)
    (rel : Relation) (keep : Option ℕ → List ℕ → List ℕ) (tables : List (Table (Option ℕ))) :
    (Fast.canonical rel ε d k (tables.map (Fast.labelTally unit d keep))).SameLaw <|
      tables.mapM fun table ↦ drawCanonical d (modeScore (unitLabels unit table keep))
        (rate ε 1 (rel = .addRemove) / 2) k :=
  Oracle.Fast.canonical_sameLaw hε pos hk unit rel keep tables

theorem canonical_sameLaw.witness :
    let tables := [[(none, some 2), (none, some 0), (none, some 2)]]
    (Fast.canonical .addRemove 1 4 2 (tables.map (Fast.labelTally .row 4 fun _ ↦ id))).SameLaw <|
      tables.mapM fun table ↦
        drawCanonical 4 (modeScore (unitLabels .row table fun _ ↦ id)) (rate 1 1 true / 2) 2 :=
  Statements.canonical_sameLaw zero_le_one two_pos (by omega) .row .addRemove _ _

@[inherit_doc Oracle.Fast.auction_sameLaw]
theorem auction_sameLaw (s : Settings) (hε : 0 ≤ s.epsilon) {unit : ℚ} (hunit : 0 < unit)
    {prices places : Array ℕ} (pos : 0 < prices.size) {edges : List ℚ}
    (sorted : edges.Pairwise (· ≤ ·)) (inside : ∀ r < prices.size, places.getD r 0 < edges.length)
    (bar : Option ℕ) (tables : List (Table (Option ℚ))) :
    let money := prices.toList.map fun price : ℕ ↦ unit * price
    let threshold (r : ℕ) := edges.getD (places.getD r 0) 0
    (Fast.auction s.kind s.epsilon prices places (edges.length + 1) bar
      (tables.map (Fast.bidTally s.unit edges))).SameLaw <| tables.mapM fun table ↦
        bar.elim (some <$> auction s money threshold table)
          fun bar ↦ auctionOrNone s money threshold (unit * bar) table :=
  Oracle.Fast.auction_sameLaw s hε hunit pos sorted inside bar tables

theorem auction_sameLaw.witness :
    let tables := [[(none, some 1), (none, some 3)]]
    (Fast.auction .exponential 1 #[4, 2] #[1, 0] 3 none
      (tables.map (Fast.bidTally .row [1, 2]))).SameLaw <| tables.mapM fun table ↦
        some <$> auction ⟨.exponential, .row, .replace, 1⟩ [1 / 2 * 4, 1 / 2 * 2]
          (fun r ↦ [1, 2].getD (#[1, 0].getD r 0) 0) table :=
  Statements.auction_sameLaw ⟨.exponential, .row, .replace, 1⟩ zero_le_one one_half_pos
    (prices := #[4, 2]) (places := #[1, 0]) (edges := [1, 2]) two_pos (by simp) (by decide) none _

@[inherit_doc Oracle.Fast.bestOption_sameLaw]
theorem bestOption_sameLaw (s : Settings) (hε : 0 ≤ s.epsilon) (pos : 0 < d) (step lo hi : ℚ)
    (bar : Option ℕ) (tables : List (Table (ℕ → Option ℚ))) :
    (Fast.bestTotal s.kind s.relation s.epsilon (ratingSpan step lo hi) d bar
      (tables.map (Fast.ratingTally s.unit d step lo hi))).SameLaw <| tables.mapM fun table ↦
        bar.elim (some <$> bestOptionByMean s d step lo hi table)
          fun bar ↦ bestOptionOrNone s d step lo hi bar table :=
  Oracle.Fast.bestOption_sameLaw s hε pos step lo hi bar tables

theorem bestOption_sameLaw.witness :
    let tables : List (Table (ℕ → Option ℚ)) := [[(none, fun option ↦ some (option + 2))]]
    (Fast.bestTotal .exponential .replace 1 (ratingSpan 1 1 5) 3 (some 64)
      (tables.map (Fast.ratingTally .row 3 1 1 5))).SameLaw
        (tables.mapM (bestOptionOrNone ⟨.exponential, .row, .replace, 1⟩ 3 1 1 5 64)) :=
  Statements.bestOption_sameLaw ⟨.exponential, .row, .replace, 1⟩ zero_le_one three_pos 1 1 5
    (some 64) _

end ExpMech.Statements
