/-
Copyright (c) 2027 The expmech project. All rights reserved.
Released under Apache 2.0 license as described in the file LICENSE.
Authors: The expmech project
-/
module

public import ExpMech.Fast.Geometric
public import ExpMech.Instances.Bytes
public import ExpMech.Running.Feed

/-!
# The loop that draws a release

With `sampler="lean"`, the oracle program feeds the operating system's bytes to an efficient
program. These results say that its answer has the law, and so the guarantee, of the plain one.
-/

@[expose] public section

open MeasureTheory Oracle ExpMech.Instances.Bytes

namespace ExpMech.Statements

variable {α : Type}

@[inherit_doc ExpMech.IsUniformBytes.feed_eq_law]
theorem feed_eq_law [MeasurableSpace α] [DiscreteMeasurableSpace α] {Ω : Type*} [MeasurableSpace Ω]
    {P : Measure Ω} {X : Ω → ℕ → UInt8} (hX : IsUniformBytes P X) (p : Draws α) (S : Set α) :
    P {ω | ∃ a ∈ S, ∃ n, (p.feed (firstBytes (X ω) n)).1 = .done a} = p.law S :=
  ExpMech.IsUniformBytes.feed_eq_law hX p S

theorem feed_eq_law.witness :
    uniform {U | ∃ a ∈ ({2} : Set ℕ), ∃ n, (staged.feed (digits U n)).1 = .done a} =
      staged.law {2} :=
  Statements.feed_eq_law ExpMech.isUniformBytes_digit _ _

@[inherit_doc Oracle.Draws.feed_append]
theorem feed_append (p : Draws α) (first second : List UInt8) :
    (p.feed first).1.feed ((p.feed first).2 ++ second) = p.feed (first ++ second) :=
  Oracle.Draws.feed_append p first second

theorem feed_append.witness :
    (staged.feed [200]).1.feed ((staged.feed [200]).2 ++ [7]) = staged.feed [200, 7] :=
  Statements.feed_append _ _ _

@[inherit_doc Oracle.Fast.drawGeometrics_sameLaw]
theorem drawGeometrics_sameLaw {rate : ℚ} (hη : 0 < rate) (centres : List ℤ) :
    (Fast.drawGeometrics rate centres).SameLaw (centres.mapM (drawGeometric rate)) :=
  Oracle.Fast.drawGeometrics_sameLaw hη centres

theorem drawGeometrics_sameLaw.witness :
    (Fast.drawGeometrics 1 [40, 2]).SameLaw ([40, 2].mapM (drawGeometric 1)) :=
  Statements.drawGeometrics_sameLaw one_pos _

end ExpMech.Statements
