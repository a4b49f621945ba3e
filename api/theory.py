"""The models' exact expectations, limits and bounds."""

from isoclique.analysis.theory import *  # noqa: F403
from isoclique.analysis.theory import __all__ as __all__
