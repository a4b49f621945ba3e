"""The report as a folder: the page, each figure as SVG and PDF, each table as CSV."""

import json
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING

import pandas as pd

from ...core.errors import InputError
from ...loader.write import whole_file, write_table
from .plots import FORMATS, save

if TYPE_CHECKING:
    from ..study import Analysis

RECORD = "reproduce.json"


def write_folder(analysis: "Analysis", folder: Path, command: str | None) -> Path:
    """Replace an earlier report's files, and no others: `RECORD` lists which those are."""
    tables = {
        f"{name}.csv": table
        for name, table in _tables(analysis).items()
        if table is not None and len(table.columns)
    }
    files = [f"{figure.name}.{suffix}" for figure in analysis.figures for suffix in FORMATS]
    files += [*tables, RECORD]
    present = {path.name for path in folder.iterdir()} if folder.is_dir() else set()
    earlier = present.intersection(_listed(folder / RECORD))
    if foreign := sorted(present.intersection(files) - earlier):
        raise InputError(
            f"{folder / foreign[0]} is not part of a report, and would be overwritten. "
            "Move it, or choose another folder."
        )
    page = analysis.write_page(folder / "report.html", command=command)
    for name in earlier.difference(files):
        (folder / name).unlink()
    with whole_file(folder / RECORD) as draft:  # first, so that an interrupted report is known
        record = analysis.provenance(command) | {"files": files}
        draft.write_text(json.dumps(record, indent=1) + "\n", encoding="utf-8")
    for figure in analysis.figures:
        save(figure, folder)
    for name, table in tables.items():
        write_table(table, folder / name)
    return page


def _tables(analysis: "Analysis") -> dict[str, pd.DataFrame | None]:
    comparison, notable = analysis.comparison, analysis.notable.copy()
    for column in {"members", "ties"} & set(notable):
        notable[column] = [json.dumps(names, ensure_ascii=False) for names in notable[column]]
    return {
        "conclusions": pd.DataFrame(map(asdict, analysis.conclusions)),
        "levels": analysis.levels,
        "degrees": analysis.hierarchy.degree_distribution,
        "sizes": analysis.hierarchy.size_distribution,
        "fits": analysis.fits,
        "chance": analysis.chance,
        "notable": notable,
        "theory": comparison.table if comparison else None,
        "theory-curves": comparison.curves if comparison else None,
        "bicliques": comparison.bicliques if comparison else None,
    }


def _listed(record: Path) -> list[str]:
    try:
        earlier = json.loads(record.read_bytes())
        return list(earlier["files"]) if "isoclique" in earlier["versions"] else []
    except (OSError, ValueError, KeyError, TypeError):
        return []
