"""Find, contract and analyse the isolated cliques of a graph, in Neo4j or in memory.

The public names are listed in `__init__.pyi`. Each loads on first use, so that `--help` and small
jobs do not pay for every library.
"""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
