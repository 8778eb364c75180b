"""Draws the transformations of the workloads that have no file in documents/."""

from __future__ import annotations

from typing import Any
from xml.sax.saxutils import escape

import tables
from tables import EXACT, MONEY, Table

Options = dict[str, Any]

TYPES = {
    "bigint": ("Integer", "#"),
    "text": ("String", ""),
    "date": ("Date", "yyyy-MM-dd"),
    MONEY: ("Number", "0.00"),
    EXACT: ("BigNumber", "0.0000"),
}
NO_SIZE = {"length": -1, "precision": -1}
CSV = {"enclosure": '"', "header": True}


def element(tag: str, value: object) -> str:
    """A dict gives child elements, a list repeats the tag, and a bool is Y or N."""
    if isinstance(value, list):
        return "".join(element(tag, item) for item in value)
    if isinstance(value, dict):
        return f"<{tag}>{''.join(element(name, item) for name, item in value.items())}</{tag}>"
    return f"<{tag}>{('Y' if value else 'N') if isinstance(value, bool) else escape(str(value))}</{tag}>"


def transformation(*lines: list[Options]) -> str:
    """The steps of a line follow each other. A step's `from` also gets a hop from the step of that name."""
    steps: list[Options] = []
    hops = []
    for line in lines:
        named = [{"name": f"{step['type']} {len(steps) + i}", **step} for i, step in enumerate(line)]
        hops += [(source["name"], target["name"]) for source, target in zip(named, named[1:])]
        hops += [(step["from"], step["name"]) for step in named if "from" in step]
        steps += [{**step, "distribute": False, "copies": 1} for step in named]
    order = {"hop": [{"from": source, "to": target, "enabled": True} for source, target in hops]}
    return element("transformation", {"info": {"name": "bench", "size_rowset": 10000}, "order": order, "step": steps})


def fields(columns: dict[str, str], decimal: str = ".") -> Options:
    common = {"decimal": decimal, "group": "." if decimal == "," else "", **NO_SIZE, "trim_type": "none"}
    return {"field": [{"name": n, "type": TYPES[t][0], "format": TYPES[t][1], **common} for n, t in columns.items()]}


def reader(name: str) -> Options:
    table = tables.ALL[name]
    options = {**CSV, "separator": table.separator, "encoding": table.encoding}
    options["fields"] = fields(table.columns, table.decimal)
    if name in ("gzip", "small-files", "text-input"):
        return {"type": "TextFileInput", **options, **text_file_options(table)}
    options |= {"buffer_size": 1_000_000, "lazy_conversion": False, "newline_possible": name == "multiline"}
    return {"type": "CsvInput", "filename": f"${{DATA}}/{table.file}", **options}


def text_file_options(table: Table) -> Options:
    file = {
        "name": f"${{DATA}}/{table.file}",
        "filemask": r".*\.csv" if table.rows_in_part else "",
        "exclude_filemask": "",
        "file_required": True,
        "include_subfolders": False,
        "type": "CSV",
        "compression": "GZip" if table.file.endswith(".gz") else "None",
    }
    lines = {"nr_headerlines": 1, "noempty": True, "format": "Unix"}
    return {"file": file, **lines, "length": "Characters", "date_format_locale": "en_US"}


def writer(columns: dict[str, str]) -> Options:
    options = {**CSV, "separator": ",", "enclosure_fix_disabled": False, "format": "UNIX", "encoding": "UTF-8"}
    file = {"name": "${OUT}", "extention": "csv"}
    return {"type": "TextFileOutput", **options, "compression": "None", "file": file, "fields": fields(columns)}


def calculator(kind: str, **results: tuple[str, ...]) -> Options:
    """Each result is an operation and its operands."""
    sizes = {"value_length": -1, "value_precision": -1, "remove": False}
    calculations = [
        {"field_name": name, **dict(zip(("calc_type", "field_a", "field_b"), parts)), "value_type": kind, **sizes}
        for name, parts in results.items()
    ]
    return {"type": "Calculator", "calculation": calculations}


def where(field: str, function: str, kind: str = "", text: object = "") -> Options:
    condition: Options = {"negated": False, "leftvalue": field, "function": function}
    if kind:
        value = {"name": "constant", "type": TYPES[kind][0], "text": text}
        condition["value"] = {**value, **NO_SIZE, "isnull": False}
    return {"type": "FilterRows", "compare": {"condition": condition}}


def group_by(keys: list[str], **results: tuple[str, str]) -> Options:
    aggregates = [{"aggregate": name, "subject": field, "type": kind} for name, (kind, field) in results.items()]
    group = {"field": [{"name": key} for key in keys]}
    return {"type": "MemoryGroupBy", "group": group, "fields": {"field": aggregates}}


def sort(**is_ascending: bool) -> Options:
    keys = [{"name": name, "ascending": up, "case_sensitive": True} for name, up in is_ascending.items()]
    return {"type": "SortRows", "directory": "${java.io.tmpdir}", "sort_size": 10_000_000, "fields": {"field": keys}}


def look_up(source: str, key: str, **types: str) -> Options:
    values = [{"name": name, "rename": name, "type": TYPES[kind][0]} for name, kind in types.items()]
    return {"type": "StreamLookup", "from": source, "lookup": {"key": {"name": key, "field": key}, "value": values}}


def skewed() -> str:
    results = {"orders": "bigint", "units": "bigint", "top_price": MONEY, "latest": "date"}
    group = group_by(
        ["customer_id"],
        orders=("COUNT_ANY", "order_id"),
        units=("SUM", "quantity"),
        top_price=("MAX", "price"),
        latest=("MAX", "order_date"),
    )
    return transformation([reader("skewed"), group, writer({"customer_id": "bigint", **results})])


def decimals() -> str:
    taxes = calculator(
        "BigNumber", net=("MULTIPLY", "price", "quantity"), tax=("MULTIPLY", "net", "rate"), gross=("ADD", "net", "tax")
    )
    output = writer({"id": "bigint", "net": EXACT, "tax": EXACT, "gross": EXACT})
    return transformation([reader("decimals"), taxes, output])


def chain() -> str:
    """Ten rounds of five steps."""
    steps, total, label = [reader("text-input")], "customer_id", "product"
    for n in range(1, 11):
        old, (total, label) = (total, label), (f"total{n}", f"label{n}")
        mapping = {"source_value": f"new{n - 1 or ''}", "target_value": f"new{n}"}
        steps += [
            calculator("Integer", **{total: ("ADD", old[0], "quantity")}),
            where(total, ">", "bigint", 100 * n),
            calculator("String", **{label: ("UPPER_CASE" if n % 2 else "LOWER_CASE", old[1])}),
            {"type": "ValueMapper", "field_to_use": "status", "fields": {"field": mapping}},
            {"type": "SelectValues", "fields": {"remove": [{"name": name} for name in old]}},
        ]
    columns = {"order_id": "bigint", "order_date": "date", total: "bigint", label: "text", "status": "text"}
    return transformation([*steps, writer(columns)])


DISCOUNTED = calculator(
    "Number",
    one=("CONSTANT", "1"),
    kept=("SUBTRACT", "one", "discount"),
    discounted=("MULTIPLY", "extendedprice", "kept"),
)


def tpch_q1() -> str:
    results = {
        "sum_qty": ("SUM", "quantity"),
        "sum_base_price": ("SUM", "extendedprice"),
        "sum_disc_price": ("SUM", "discounted"),
        "sum_charge": ("SUM", "charge"),
        "avg_qty": ("AVERAGE", "quantity"),
        "avg_price": ("AVERAGE", "extendedprice"),
        "avg_disc": ("AVERAGE", "discount"),
    }
    columns = {"returnflag": "text", "linestatus": "text", **dict.fromkeys(results, MONEY), "count_order": "bigint"}
    steps = [
        reader("lineitem"),
        where("shipdate", "<=", "date", "1998/09/02 00:00:00.000"),
        DISCOUNTED,
        calculator("Number", taxed=("ADD", "one", "tax"), charge=("MULTIPLY", "discounted", "taxed")),
        group_by(["returnflag", "linestatus"], **results, count_order=("COUNT_ANY", "orderkey")),
        sort(returnflag=True, linestatus=True),
        writer(columns),
    ]
    return transformation(steps)


def tpch_q3() -> str:
    customers = [reader("customer"), {**where("mktsegment", "=", "text", "BUILDING"), "name": "Builders"}]
    orders = [
        reader("order"),
        where("orderdate", "<", "date", "1995/03/15 00:00:00.000"),
        look_up("Builders", "custkey", mktsegment="text"),
        {**where("mktsegment", "IS NOT NULL"), "name": "Their orders"},
    ]
    items = [
        reader("lineitem"),
        where("shipdate", ">", "date", "1995/03/15 00:00:00.000"),
        look_up("Their orders", "orderkey", orderdate="date", shippriority="bigint"),
        where("orderdate", "IS NOT NULL"),
        DISCOUNTED,
        group_by(["orderkey", "orderdate", "shippriority"], revenue=("SUM", "discounted")),
        sort(revenue=False, orderdate=True),
        {"type": "SampleRows", "linesrange": "1..10"},
        writer({"orderkey": "bigint", "orderdate": "date", "shippriority": "bigint", "revenue": MONEY}),
    ]
    return transformation(customers, orders, items)


DRAWN = {
    **{name: transformation([reader(name), writer(table.columns)]) for name, table in tables.CONVERTED.items()},
    "skewed": skewed(),
    "decimals": decimals(),
    "chain": chain(),
    "tpch-q1": tpch_q1(),
    "tpch-q3": tpch_q3(),
}
