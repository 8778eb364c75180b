"""Clover records with a layout of their own."""

from harness.graph import Graph, tag

DELIMITED = {"type": "delimited", "fieldDelimiter": "|", "recordDelimiter": "\\n"}
FIXED = {"type": "fixed", "recordDelimiter": "\\n"}


def declare(graph, spec, layout=DELIMITED):
    """Adds metadata and gives its id. `spec` is "id:integer:size=4, name", and the default type is string."""
    fields = ""
    for item in spec.split(", "):
        name, *parts = item.split(":")
        attributes = dict(part.split("=") if "=" in part else ("type", part) for part in parts)
        fields += tag("Field", name=name, **{"type": "string", **attributes})
    name = f"record{len(graph.globals)}"
    graph.globals.append(tag("Metadata", tag("Record", fields, name=name, **layout), id=name))
    return name


def reading(samovar, content, spec, layout=DELIMITED, /, type="DATA_READER", version="4.0.8", **options):
    """A graph whose node Read reads in.txt."""
    samovar.write("in.txt", content)
    graph = Graph(samovar, version).node(type, "Read", **{"fileURL": "in.txt", "charset": "UTF-8", **options})
    graph.records["Read:0"] = declare(graph, spec, layout)
    return graph
