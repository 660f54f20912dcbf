"""From any form of data to summaries. This package knows no job.

`readers` only turn each form into batches of stored values, `cells` gives each value its meaning,
and `summaries` alone does the counting. `source` joins the three, and `cluster` does so on
Spark's executors.
"""
