"""GraphML and GEXF, streamed through expat. No entity is ever declared, fetched or expanded."""

import re
from typing import NoReturn
from xml.parsers import expat

from ...core.errors import InputError
from .arcs import Arcs, Collector, Options
from .content import Content, shown

_PIECE = 2**24
_LABEL_NAMES = ("name", "label")  # the later is preferred


def read_markup(content: Content, options: Options) -> Arcs:
    return _Reader(content, options).read()


class _Reader:
    """The two formats agree on `graph`, `node` and `edge`, and differ in labels and directions."""

    def __init__(self, content: Content, options: Options) -> None:
        self.content = content
        self.collector = Collector(content)
        self.parser = expat.ParserCreate(options.encoding and "utf-8")
        self.parser.buffer_text = True
        self.parser.StartElementHandler = self.start_root
        self.parser.EntityDeclHandler = self.refuse_entity
        self.parser.SkippedEntityHandler = self.refuse_entity
        self.parser.StartDoctypeDeclHandler = self.watch_doctype
        self.path: list[str] = []
        self.open_nodes: list[bytes] = []
        self.directed: list[bool] = []
        self.graphs = 0
        self.label_keys: dict[str, int] = {}
        self.label_rank = self.label_depth = -1
        self.label: list[str] = []

    def read(self) -> Arcs:
        data = self.content.data
        try:
            for start in range(0, len(data), _PIECE):
                self.parser.Parse(data[start : start + _PIECE], False)
            self.parser.Parse(b"", True)
        except InputError:
            raise
        except (expat.ExpatError, ValueError, LookupError) as error:
            cause = str(error).partition(": line")[0]
            self.fail(f"the XML is broken ({cause}). Correct it, or give its --encoding.")
        return self.collector.arcs()

    def fail(self, problem: str) -> NoReturn:
        line = self.parser.CurrentLineNumber
        raise InputError(f"{self.content.name}, line {line}: {problem}") from None

    def refuse_entity(self, name: str, *details: object) -> None:
        self.fail(f"the XML entity {shown(name)} is never expanded. Write its text in its place.")

    def watch_doctype(self, name: str, system: str | None, *details: object) -> None:
        """Under an outside DTD, expat would silently drop an unknown entity from an id."""
        unknown = rb"&(?!(?:amp|lt|gt|quot|apos);)([A-Za-z_][\w.-]{0,80});"
        if system and (entity := re.search(unknown, self.content.data)):
            self.refuse_entity(entity[1].decode())

    def start_root(self, tag: str, attributes: dict[str, str]) -> None:
        if tag.rpartition(":")[2].lower() not in ("graphml", "gexf"):
            self.fail(f"the XML holds {shown(tag)}. Give a GraphML or GEXF file.")
        self.path.append("root")
        self.parser.StartElementHandler = self.start
        self.parser.EndElementHandler = self.end

    def start(self, tag: str, attributes: dict[str, str]) -> None:
        if ":" in tag:
            tag = tag.rpartition(":")[2]
        parent = self.path[-1]
        try:
            if parent in ("data", "inside"):  # an attribute's value may be any XML
                if tag == "NodeLabel" and self.open_nodes:  # yEd
                    self.start_label(0)
                tag = "inside"
            elif tag == "edge":
                kind = attributes.get("directed") or attributes.get("type")
                directed = kind in ("true", "1", "directed") if kind else self.directed[-1]
                source, target = attributes["source"], attributes["target"]
                self.collector.edge(source.encode(), target.encode(), directed)
            elif tag == "data":
                if parent == "node" and attributes.get("key") in self.label_keys:
                    self.start_label(self.label_keys[attributes["key"]])
            elif tag == "node":
                self.open_nodes.append(attributes["id"].encode())
                self.collector.node(self.open_nodes[-1], attributes.get("label", "").encode())
                self.label_rank = -1
            else:
                self.start_other(tag, parent, attributes)
        except KeyError as key:
            self.fail(f"this {tag} has no {key.args[0]}. Add it.")
        except IndexError:
            self.fail("this edge is outside any graph. Move it into one.")
        self.path.append(tag)

    def start_other(self, tag: str, parent: str, attributes: dict[str, str]) -> None:
        if tag == "graph":
            self.graphs += parent == "root"
            if self.graphs > 1:
                self.fail("a second graph starts. Give one a file.")
            default = attributes.get("edgedefault") or attributes.get("defaultedgetype")
            self.directed.append(default == "directed")
        elif tag == "key" and attributes.get("for", "all") in ("node", "all"):
            name = attributes.get("attr.name", attributes["id"]).lower()
            if name in _LABEL_NAMES:
                self.label_keys[attributes["id"]] = 1 + _LABEL_NAMES.index(name)
        elif tag == "hyperedge":
            self.fail("a hyperedge is no edge. Replace it with edges.")

    def start_label(self, rank: int) -> None:
        if rank > self.label_rank:
            self.label_rank, self.label_depth, self.label = rank, len(self.path), []
            self.parser.CharacterDataHandler = self.label.append

    def end(self, _: str) -> None:
        tag = self.path.pop()
        if len(self.path) == self.label_depth:
            self.parser.CharacterDataHandler, self.label_depth = None, -1
            label = "".join(self.label)
            label = label if tag == "data" else label.strip()
            self.collector.node(self.open_nodes[-1], label.encode())
        elif tag == "node":
            self.open_nodes.pop()
        elif tag == "graph":
            self.directed.pop()
