"""Check and time reductions from Python or a notebook.

>>> run = warpfold.run(my_sum, kernel=["torch", "cub"], sizes="2^10..2^28")
>>> run.table()
>>> run.save("run.json")
"""

from .measuring import run
from .program import WarpfoldError
from .runs import Run, load

__all__ = ["Run", "WarpfoldError", "load", "run"]
