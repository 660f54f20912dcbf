/-
Copyright (c) 2027 The expmech project. All rights reserved.
Released under Apache 2.0 license as described in the file LICENSE.
Authors: The expmech project
-/
module

public import Oracle.Picks
public import Oracle.Protocol.Counts
public import Oracle.Protocol.Jobs

/-!
# Requests about picks that may be withheld

Nothing here is proved. `docs/oracle.md` gives the format.
-/

@[expose] public section

namespace Oracle

open Lean

/-- A job that picks, in which "none" has the score `bar`. Only `best_option` may have no bar. -/
def answerPick (request : Json) : Except String Json := do
  match ← field String request "job" with
  | "mode" =>
    let (d, bar) := (← field Nat request "candidates", ← field Rat request "bar")
    answerJob request (modeOrNone · d bar) (← readTable _ request)
  | "most_common" =>
    let (d, bar) := (← field Nat request "candidates", ← field Rat request "bar")
    let k ← readPicks request d
    answerJob request (mostCommonOrFewer · d bar k fun _ labels => labels) (← readTable _ request)
  | "auction_price" =>
    let (prices, bar) := (← field (List Rat) request "prices", ← field Rat request "bar")
    let thresholds ← readAlongside request "thresholds" prices
    answerJob request (auctionOrNone · prices (thresholds.getD · 0) bar) (← readTable _ request) 1
  | "best_option" =>
    let (d, step) := (← field Nat request "candidates", ← field Rat request "unit")
    let (lo, hi) := (← field Rat request "lo", ← field Rat request "hi")
    let table ← readRatings request
    match ← field (Option Rat) request "bar" with
    | none => answerJob request (bestOptionByMean · d step lo hi) table
    | some bar => answerJob request (bestOptionOrNone · d step lo hi bar) table
  | job => throw s!"job: unknown job {job}"

/-- The leaders of the noisy counts that reach `bar`. -/
def answerNoisyTopOrFewer (request : Json) : Except String Json := do
  answerDraws request (drawNoisyTopOrFewer (← field Nat request "candidates")
    (← field Nat request "max_items") (← readNoiseRate request) (← field Nat request "bar")
    (← field Nat request "k") (← field Bool request "ordered")
    (← field (List (List Nat)) request "named"))

/-- Each option's total of the units' mean ratings. -/
def answerMeanRatings (request : Json) : Except String Json := do
  let step ← field Rat request "unit"
  let lo ← field Rat request "lo"
  let hi ← field Rat request "hi"
  let score := meanRatingScore (readUnit request) step lo hi (← readRatings request)
  let options := List.range (← field Nat request "candidates")
  return .mkObj [("scores", toJson (options.map score))]

/-- The operations on picks, by name. -/
def pickOperations : Operations :=
  [("pick", answerPick), ("leaders", answerNoisyTopOrFewer), ("mean_ratings", answerMeanRatings)]

end Oracle
