"""What expmech raises on bad input. Any other exception is a fault of ours."""


class Error(Exception):
    """A call that expmech refuses. No answer was given."""


class ParameterError(Error, ValueError):
    """A public parameter has a value that cannot be used."""


class ParameterTypeError(Error, TypeError):
    """A public parameter is of the wrong type."""


class DataError(Error, ValueError):
    """The data lacks a column, or is a file that is malformed or ambiguous."""


class DataTypeError(Error, TypeError):
    """The data, or one of its columns, is of a type that the job does not read."""


class BudgetError(Error, ValueError):
    """The release would pass the table's total. Nothing was drawn or spent."""


class LedgerError(Error, ValueError):
    """The ledger cannot be used: it is damaged, unwritable, newer, or for another budget."""


class OracleError(Error, RuntimeError):
    """The Lean sampler is missing, or it stopped. The message says whether anything was spent."""


class SpillError(Error, OSError):
    """The rows of many people found no room in the temporary folder. Nothing was spent."""


class ClusterError(Error, RuntimeError):
    """Spark's executors lack expmech, or one of them failed in it. Nothing was spent."""
