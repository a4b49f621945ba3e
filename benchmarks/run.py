"""Time every path beside its alternative, check that the answers agree, and print the tables.

uv run --group benchmark python benchmarks/run.py [PART ...] [--inputs NAME_OR_FILE ...]
"""

import argparse
import os
import tempfile
from pathlib import Path

# These slow NumPy down on some machines, and must go before it is imported.
for variable in "OPENBLAS_CORETYPE", "OPENBLAS_L2_SIZE":
    os.environ.pop(variable, None)

PARTS = ["search", "read", "generate", "start", "database", "others"]
PARTS += ["growth", "database-growth", "small-heap", "largest"]


def main() -> None:
    import commands
    import in_database
    import in_memory
    import inputs
    import measure
    import scale

    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", choices=[[], *PARTS], help="by default, all")
    parser.add_argument("--inputs", nargs="+", default=["small", "shuffled", "cnr-2000", "model"])
    parser.add_argument("--repeats", type=int, default=1, help="of large writes to Neo4j")
    options = parser.parse_args()
    parts = options.parts or PARTS

    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        chosen = inputs.choose(options.inputs, folder)
        (small,) = inputs.choose(["small"], folder)
        alone = []
        if set(parts) & set(PARTS[:5]):
            measure.comparison_heading()
        for part, time_it in ("search", in_memory.search), ("read", in_memory.reading):
            for given in chosen if part in parts else []:
                time_it(given)
        if "generate" in parts:
            in_memory.generators(5_000, target=1)
            in_memory.generators(1_700_000, target=2)
        if "start" in parts:
            commands.start_up(small)
        if "database" in parts:
            in_database.prepare(folder)
        for given in chosen if "database" in parts else []:
            timings = in_database.database(given, 15 if given.is_small else options.repeats)
            alone += [(path, given.name, timing) for path, timing in timings]
        if "others" in parts:
            alone += commands.without_peer(small)
        if alone:
            measure.heading("Path", "Input", "isoclique")
            for path, name, timing in alone:
                measure.row(path, name, measure.shown(timing))
        for part, time_it in [
            ("growth", scale.growth_in_memory),
            ("database-growth", scale.growth_in_database),
            ("small-heap", scale.small_heap),
            ("largest", scale.largest),
        ]:
            if part in parts:
                time_it(folder)


if __name__ == "__main__":
    main()
