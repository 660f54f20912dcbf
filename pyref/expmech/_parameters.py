"""What each parameter that several public functions share means. It is written here alone."""

import textwrap
from collections.abc import Callable
from typing import Any

SHARED = {
    "data": "A list, an array, a series, a table or frame, or a `TableFile`.",
    "column": "The name, key or position of the column. Leave it out if the data is one column.",
    "person": "The column of ids, or a sequence of ids, if a person may have several rows.",
    "candidates": "The possible answers. They must be public: never take them from the data.",
    "match": '"loose" compares labels whatever their case and spacing; "exact", as written.',
    "epsilon": "The ε to spend. Give this or `rho`.",
    "rho": "The ρ of zCDP to spend, in place of `epsilon`.",
    "neighbors": '"replace" protects a changed, added or removed person; "add-remove" protects '
    "only the last two, with less error.",
    "mechanism": '"exponential", "permute-and-flip", or "auto" for the most accurate proved '
    "method under this kind of budget.",
    "withhold": "Whether to give None, or fewer picks, where no candidate has enough support. "
    "Left out, it is True only with `by`.",
    "random_bytes": "A function from n to n random bytes. Replace it only in tests.",
    "where": "Each column's public labels, or intervals, as in {'state': ['CA', 'NY'], 'age': "
    "['[18, 65)']}. A row counts only if it has one of them in each of these columns.",
    "by": "A column, or a list of columns, to give an answer for each group.",
    "groups": "The public groups: labels for one column; for several, tuples of labels, or a dict "
    "with each column's labels, which stands for all their combinations. Or give `delta`.",
    "max_groups": "The most groups that a person counts in. Required with `by` and `person`.",
    "min_count": "With `by`, withhold a group unless its number of people, plus noise, is at least "
    "this. That takes up to a third of the budget.",
    "delta": "With `by`, in place of `groups`: the δ to spend on finding the large groups in the "
    "data. Keep it far below 1 over the number of people.",
    "name": "A name under which the release is drawn once. Asking again replays it for nothing.",
    "scores": "A score for each public candidate: a sequence, an array, a mapping or a Series.",
    "sensitivity": "The most by which a score can move between neighbouring data sets.",
    "monotone": "Whether all scores move the same way between neighbours. It halves the error.",
    "base_measure": "A public weight for each candidate, for the exponential mechanism.",
    "n_candidates": "The number of candidates.",
    "beta": "The chance that the bound fails.",
}


def documented[Function: Callable[..., Any]](**own: str) -> Callable[[Function], Function]:
    """End a function's docstring with each parameter's meaning: its `own`, or the shared one."""

    def extend(function: Function) -> Function:
        code, meanings = function.__code__, SHARED | own
        names = code.co_varnames[: code.co_argcount + code.co_kwonlyargcount]
        lines = [f"    {name}: {meanings[name]}" for name in names if name != "self"]
        first, _, rest = (function.__doc__ or "").partition("\n")
        text = f"{first}\n{textwrap.dedent(rest)}".rstrip()
        function.__doc__ = "\n".join([text, "", "Args:", *lines])
        return function

    return extend
