"""The cookbook's files, each a title, a description, example parameters and a query."""

import re
from typing import NamedTuple

from . import statement

_HEADER = re.compile(r"(?://.*\n)+")


class Recipe(NamedTuple):
    name: str
    title: str
    about: str
    example: str
    """A `:param` command, or nothing for a query without parameters."""
    query: str

    def filled_in(self, **values: str) -> str:
        """The query with texts in place of its parameters, for where none can be bound."""
        return re.sub(r"\$(\w+)", lambda parameter: literal(values[parameter[1]]), self.query)


def recipe(name: str) -> Recipe:
    text = statement(name)
    header = _HEADER.findall(text)[0]
    title, *lines = (line.removeprefix("//").strip() for line in header.splitlines())
    example = lines.pop() if lines[-1].startswith(":param") else ""
    return Recipe(name, title, " ".join(lines).strip(), example, text[len(header) :].strip())


def literal(text: str) -> str:
    """A Cypher string that also survives a Browser link, which `&` or `#` would cut short.

    Cypher resolves `\\\\uXXXX` before it reads strings, so a backslash is two such escapes.
    """
    escapes = {"\\": "\\u005C\\u005C", "'": "\\'", "&": "\\u0026", "#": "\\u0023"}
    return "'" + text.translate(str.maketrans(escapes)) + "'"
