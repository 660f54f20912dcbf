"""Sums, means and counts: each person's value is clamped to bounds, and totals get noise."""
