"""The report as a folder: the page, each figure as SVG and PDF, each table as CSV."""

import json
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING

import pandas as pd

from ...loader.write import whole_file, write_table
from .plots import save

if TYPE_CHECKING:
    from ..study import Analysis

RECORD = "reproduce.json"


def write_folder(analysis: "Analysis", folder: Path, command: str | None) -> None:
    """Everything but the page. What an earlier report wrote here and this one lacks is removed."""
    written = []
    for figure in analysis.figures:
        save(figure, folder)
        written += [f"{figure.name}.svg", f"{figure.name}.pdf"]
    for name, table in _tables(analysis).items():
        if table is not None and len(table.columns):
            write_table(table, folder / f"{name}.csv")
            written.append(f"{name}.csv")
    stale = set(_listed(folder / RECORD)) - set(written)
    for path in [path for path in folder.iterdir() if path.name in stale]:
        path.unlink()
    with whole_file(folder / RECORD) as draft:
        record = analysis.provenance(command) | {"files": written}
        draft.write_text(json.dumps(record, indent=1) + "\n", encoding="utf-8")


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
