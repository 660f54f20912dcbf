"""The proved sampler: building the Lean oracle, and asking it to draw. It knows no job."""
