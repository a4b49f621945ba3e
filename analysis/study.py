"""The whole analysis of a hierarchy: statistics, conclusions, figures and the report."""

from functools import cached_property
from pathlib import Path
from typing import Any

import pandas as pd
from matplotlib.axes import Axes
lazy import matplotlib.pyplot as plt

from ..core.errors import InputError
from ..core.progress import task
from ..loader.files import FilePath
from .findings import Findings
from .report.contents import Contents
from .report.folder import write_folder, write_page
from .report.page import notebook_html


class Analysis(Findings):
    """What `analyze` found, with its figures and its report."""

    @cached_property
    def _contents(self) -> Contents:
        return Contents(self)

    @cached_property
    def notable(self) -> pd.DataFrame:
        """The groups that the report lists, each with its members' and its ties' names."""
        return pd.DataFrame(self._contents.notable.records())

    def to_dict(self) -> dict[str, Any]:
        """Everything as JSON values, as `--json` prints it.

        Example:
            >>> found = ic.analyze([(1, 2), (1, 3), (2, 3)]).to_dict()
            >>> [(group["id"], group["members"]) for group in found["notable"]]
            [('L1:1', ['1', '2', '3'])]
        """
        return super().to_dict() | {"notable": self._contents.notable.records()}

    def plot(self, figure: str | None = None, ax: Axes | None = None) -> Axes:
        """Draw one of the report's figures with matplotlib.

        Args:
            figure: Its name, such as "sizes", "degrees" or "deepest". By default the first.
            ax: The axes to draw on. By default those of a new figure.

        Example:
            >>> from matplotlib.figure import Figure
            >>> analysis = ic.analyze([(1, 2), (1, 3), (2, 3)])
            >>> analysis.plot("sizes", Figure().add_subplot()).get_title()
            'Clique sizes'
        """
        named = {own.name: own for own in self._contents.figures}
        if not named:
            raise InputError("The graph has no edges, so nothing to plot. Use another graph.")
        if figure is not None and figure not in named:
            raise InputError(f"There is no figure {figure!r}. Choose from {', '.join(named)}.")
        if ax is None:
            ax = plt.subplots(layout="constrained")[1]
        return named[figure or next(iter(named))].draw(ax)

    def write_page(
        self, path: FilePath, *, command: str | None = None, force: bool = False
    ) -> Path:
        """Write the report as one HTML page that needs nothing else, and return its path.

        Args:
            path: The file. An earlier report there is replaced, unless it was edited.
            command: How the report was made, to be quoted in it.
            force: Whether to replace any other file too.

        Example:
            >>> ic.analyze([(1, 2), (1, 3), (2, 3)]).write_page("triangle.html").name
            'triangle.html'
        """
        with task("Writing the report"):
            return write_page(self._contents, Path(path).expanduser(), command, force)

    def write_report(
        self, folder: FilePath, *, command: str | None = None, force: bool = False
    ) -> Path:
        """Write report.html, whose path is returned, beside its figures and its full tables.

        Args:
            folder: Where to write. An earlier report there is replaced, unless it was edited.
            command: How the report was made, to be quoted in it.
            force: Whether to go on even if that replaces files that you made or edited.

        Example:
            >>> page = ic.analyze([(1, 2), (1, 3), (2, 3)]).write_report("triangle")
            >>> page.name, page.with_name("members.csv").exists()
            ('report.html', True)
        """
        with task("Writing the report"):
            return write_folder(self._contents, Path(folder).expanduser(), command, force)

    def _repr_html_(self) -> str:

        return notebook_html(self)
