/-
Copyright (c) 2027 The expmech project. All rights reserved.
Released under Apache 2.0 license as described in the file LICENSE.
Authors: The expmech project
-/
module

public import ExpMech.Budget.GroupTables
public import ExpMech.Counts.Holders
public import Oracle.Passed

/-!
# The table that a job sees behind a gate

* `ExpMech.TableAdj.keptRows`, `ExpMech.TableAdj.renumbered`: neighbours stay neighbours.
* `Oracle.groupTable_renumbered`: each group that passed has the rows that it had before. So the
  job's summary is a part of the one that was made before the gate, and the data is read once.
-/

@[expose] public section

open List Oracle

namespace ExpMech

variable {α : Type} {unit : PrivacyUnit} {rel : Relation} {g : ℕ}
  {keep : Option ℕ → List (ℕ × α) → List ℕ} {z z' own rest : Table (ℕ × α)}

/-- The kept rows are those of one unit, and the kept rows of the table without that unit. -/
theorem _root_.Oracle.keptRows_perm (hk : IgnoresOrder keep) (hz : z ~ own ++ rest)
    (h : unit.Adds own rest) : keptRows unit keep z ~
      own.filter (fun row ↦ row.2.1 ∈ keptGroups unit keep (own ++ rest) row) ++
        keptRows unit keep rest := by
  rw [keptRows, keptGroups_perm hk hz]
  refine (hz.filter _).trans (.of_eq ?_)
  rw [filter_append]
  exact congrArg _ (filter_congr fun row mem ↦ by rw [keptGroups_append h mem])

/-- Dropping the rows of the groups that their unit does not keep leaves tables neighbours. -/
theorem TableAdj.keptRows (h : TableAdj unit rel z z') (hk : IgnoresOrder keep) :
    TableAdj unit rel (keptRows unit keep z) (keptRows unit keep z') := by
  obtain ⟨own, own', rest, hz, hz', adds, adds', one⟩ := h
  have still {own : Table (ℕ × α)} (h : unit.Adds own rest) (p q : Option ℕ × ℕ × α → Bool) :
      unit.Adds (own.filter p) (rest.filter q) := by
    simpa only [filterMap_eq_filter] using
      h.filterMap (f := Option.guard (p ·)) (g := Option.guard (q ·)) (by grind) (by grind)
  exact ⟨_, _, _, keptRows_perm hk hz adds, keptRows_perm hk hz' adds', still adds _ _,
    still adds' _ _, fun h ↦ (one h).imp (by rintro rfl; rfl) (by rintro rfl; rfl)⟩

/-- So does keeping the groups of a public list, under new numbers. -/
theorem TableAdj.renumbered (h : TableAdj unit rel z z') (passed : List ℕ) :
    TableAdj unit rel (renumbered passed z) (renumbered passed z') :=
  (h.filter (·.2.1 ∈ passed)).column fun cell ↦ (passed.idxOf cell.1, cell.2)

/-- A unit that has at most `g` groups keeps them all. -/
theorem _root_.Oracle.mem_lowestGroups {cells : List (ℕ × α)} {groups : List ℕ} {cell : ℕ × α}
    (few : groups.length ≤ g) (within : ∀ cell ∈ cells, cell.1 ∈ groups) (mem : cell ∈ cells)
    (p : Option ℕ) : cell.1 ∈ lowestGroups g p cells := by
  rw [lowestGroups, take_of_length_le, mem_eraseDups, mem_mergeSort]
  · exact mem_map_of_mem mem
  refine Nat.le_trans ((nodup_eraseDups _).subperm fun group h ↦ ?_).length_le few
  obtain ⟨cell, mem, rfl⟩ := mem_map.1 (mem_mergeSort.1 (mem_eraseDups.1 h))
  exact within cell mem

/-- Behind the gate, no unit has a group to give up. -/
theorem _root_.Oracle.mem_keptGroups_renumbered (few : ∀ p cells, (keep p cells).length ≤ g)
    {passed : List ℕ} {row : Option ℕ × ℕ × α}
    (mem : row ∈ Oracle.renumbered passed (Oracle.keptRows unit keep z)) : row.2.1 ∈
      keptGroups unit (lowestGroups g) (Oracle.renumbered passed (Oracle.keptRows unit keep z))
        row := by
  have origin {row} (mem : row ∈ Oracle.renumbered passed (Oracle.keptRows unit keep z)) :
      ∃ old, old.2.1 ∈ keptGroups unit keep z old ∧ row.1 = old.1 ∧
        row.2.1 = passed.idxOf old.2.1 := by
    obtain ⟨old, stays, rfl⟩ := mem_map.1 mem
    exact ⟨old, of_decide_eq_true (mem_filter.1 (mem_filter.1 stays).1).2, rfl, rfl⟩
  obtain ⟨old, kept, id, -⟩ := origin mem
  cases unit
  · exact mem_lowestGroups (groups := [row.2.1])
      (Nat.le_trans (length_pos_of_mem kept) (few _ _)) (by simp) (mem_singleton_self _) row.1
  have person : old.1 ≠ none := fun h ↦ by simp [keptGroups, h] at kept
  rw [keptGroups, if_neg (id ▸ person)]
  refine mem_lowestGroups (groups := (keptGroups .person keep z old).map passed.idxOf) ?_ ?_
    (mem_map_of_mem (mem_filter.2 ⟨mem, decide_eq_true rfl⟩)) _
  · rw [length_map, keptGroups, if_neg person]
    exact few _ _
  refine forall_mem_map.2 fun other mem ↦ ?_
  obtain ⟨before, kept, id', place⟩ := origin (mem_filter.1 mem).1
  have same : before.1 = old.1 := by rw [← id', ← id, of_decide_eq_true (mem_filter.1 mem).2]
  exact place ▸ mem_map_of_mem (by simpa only [keptGroups, same] using kept)

/-- Behind a gate, let a job's units keep their `g` lowest groups, which are all that they have.
Its group `i` then has just the rows that the `i`-th group to pass had in the whole table. -/
theorem _root_.Oracle.groupTable_renumbered (few : ∀ p cells, (keep p cells).length ≤ g)
    {passed : List ℕ} (distinct : passed.Nodup) {i : ℕ} (hi : i < passed.length) :
    Oracle.groupTable unit (lowestGroups g) i
        (Oracle.renumbered passed (Oracle.keptRows unit keep z)) =
      Oracle.groupTable unit keep passed[i] z := by
  rw [Oracle.groupTable, groupRows, filter_congr (q := fun row ↦ row.2.1 = i) ?all]
  case all =>
    exact fun row mem ↦
      decide_eq_decide.2 (and_iff_left_of_imp fun h ↦ h ▸ mem_keptGroups_renumbered few mem)
  rw [Oracle.renumbered, Oracle.keptRows, filter_map, map_map, filter_filter, filter_filter]
  refine congrArg _ (filter_congr fun row _ ↦ ?_)
  have place : passed.idxOf row.2.1 = i ∧ row.2.1 ∈ passed ↔ row.2.1 = passed[i] :=
    ⟨fun ⟨h, _⟩ ↦ by subst h; rw [getElem_idxOf],
      fun h ↦ h ▸ ⟨distinct.idxOf_getElem i hi, getElem_mem hi⟩⟩
  simp only [Function.comp_apply, ← Bool.decide_and, place, decide_eq_decide]
  exact and_congr_right fun h ↦ by rw [h]

end ExpMech
