/-
Copyright (c) 2027 The expmech project. All rights reserved.
Released under Apache 2.0 license as described in the file LICENSE.
Authors: The expmech project
-/
module

public import ExpMech.Fast.PickOrders
public import ExpMech.Instances.Accepted

/-!
# The jobs that pick, as the Lean sampler draws them

The oracle decodes a request and calls one of these five functions, which refuses or gives a
program. Each witness shows a request that is accepted.
-/

@[expose] public section

open Oracle Fast

namespace ExpMech.Statements

open Instances (exists_ok)

variable {order : PickOrder} {kind : Kind} {d k : ℕ} {bar : Option ℕ}

@[inherit_doc PickOrder.mode_kept]
theorem mode_kept {program} (accepted : order.mode kind d bar = .ok program) (unit : PrivacyUnit) :
    order.Kept unit (labelTally unit d fun _ labels ↦ labels) program :=
  PickOrder.mode_kept accepted unit

theorem mode_kept.witness :
    let order : PickOrder := ⟨⟨some 1, some (1 / 4), 0⟩, .replace, some 2, 51⟩
    ∃ program, order.mode .permuteAndFlip 3 (some 9) = .ok program ∧
      order.Kept .person (labelTally .person 3 fun _ labels ↦ labels) program :=
  exists_ok fun _ accepted ↦ Statements.mode_kept accepted _

@[inherit_doc PickOrder.bestOption_kept]
theorem bestOption_kept {step lo hi : ℚ} {program}
    (accepted : order.bestOption kind d step lo hi bar = .ok program) (unit : PrivacyUnit) :
    order.Kept unit (ratingTally unit d step lo hi) program :=
  PickOrder.bestOption_kept accepted unit

theorem bestOption_kept.witness :
    let order : PickOrder := ⟨⟨some 1, some (1 / 8), 0⟩, .replace, none, 1⟩
    ∃ program, order.bestOption .exponential 3 1 1 5 (some 64) = .ok program ∧
      order.Kept .row (ratingTally .row 3 1 1 5) program :=
  exists_ok fun _ accepted ↦ Statements.bestOption_kept accepted _

@[inherit_doc PickOrder.peeling_kept]
theorem peeling_kept {program} (accepted : order.peeling kind d k bar = .ok program)
    (unit : PrivacyUnit) (keep : Option ℕ → List ℕ → List ℕ) :
    order.Kept unit (labelTally unit d keep) program :=
  PickOrder.peeling_kept accepted unit keep

theorem peeling_kept.witness :
    let order : PickOrder := ⟨⟨some 1, some (1 / 800), 0⟩, .replace, none, 1⟩
    ∃ program, order.peeling .exponential 100000 100 none = .ok program ∧
      order.Kept .person (labelTally .person 100000 fun _ ↦ .take 5) program :=
  exists_ok fun _ accepted ↦ Statements.peeling_kept accepted _ _

@[inherit_doc PickOrder.canonical_kept]
theorem canonical_kept {program} (accepted : order.canonical d k = .ok program)
    (unit : PrivacyUnit) (keep : Option ℕ → List ℕ → List ℕ) :
    order.Kept unit (labelTally unit d keep) program :=
  PickOrder.canonical_kept accepted unit keep

theorem canonical_kept.witness :
    let order : PickOrder := ⟨⟨some 1, none, 0⟩, .addRemove, some 1, 7⟩
    ∃ program, order.canonical 4 2 = .ok program ∧
      order.Kept .row (labelTally .row 4 fun _ ↦ id) program :=
  exists_ok fun _ accepted ↦ Statements.canonical_kept accepted _ _

@[inherit_doc PickOrder.auction_kept]
theorem auction_kept {prices places : Array ℕ} {edges : List ℚ} {listed : ℕ} {program}
    (accepted : order.auction kind prices places (edges.length + 1) listed bar = .ok program)
    (unit : PrivacyUnit) (sorted : edges.Pairwise (· ≤ ·)) :
    order.Kept unit (bidTally unit edges) program :=
  PickOrder.auction_kept accepted unit sorted

theorem auction_kept.witness :
    let order : PickOrder := ⟨⟨some 1, some (1 / 24), 0⟩, .replace, some 2, 3⟩
    ∃ program, order.auction .exponential #[4, 2] #[1, 0] 3 3 none = .ok program ∧
      order.Kept .person (bidTally .person [1, 2]) program :=
  exists_ok fun _ accepted ↦ Statements.auction_kept (edges := [1, 2]) accepted _ (by simp)

end ExpMech.Statements
