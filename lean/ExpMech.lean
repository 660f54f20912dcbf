module

public import ExpMech.Accuracy.Net
public import ExpMech.Accuracy.Quantile
public import ExpMech.Budget.ApproxConcentrated
public import ExpMech.Budget.Groups
public import ExpMech.Budget.Ledger
public import ExpMech.Fast.Above
public import ExpMech.Fast.Geometric
public import ExpMech.Finite.Measurable
public import ExpMech.Flip.Half
public import ExpMech.Flip.NoisyMax
public import ExpMech.Jobs.Survey
public import ExpMech.Limits.Optimality
public import ExpMech.Limits.Reals
public import ExpMech.Limits.Reconstruction
public import ExpMech.Limits.Tightness
public import ExpMech.Limits.Universality
public import ExpMech.Paper.Usefulness
public import ExpMech.Picks.Accuracy
public import ExpMech.Picks.Guarantees
public import ExpMech.Privacy.Incentives
public import ExpMech.Privacy.Sequential
public import ExpMech.Quantiles.Coverage
public import ExpMech.Quantiles.Guarantees
public import ExpMech.Quantiles.Misses
public import ExpMech.Running.Feed
public import ExpMech.Score.Range
