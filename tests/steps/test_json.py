import json
from random import Random

import pytest

from harness.tables import random_integer, random_text
from harness.transformation import fields

STORE = {
    "limit": 10,
    "books": [
        {"title": "A", "price": 8.5, "tags": ["x", "y"], "by": {"name": "Ann"}},
        {"title": "B", "price": 12, "tags": [], "isbn": "1-2"},
        {"title": "C/D", "price": 30, "tags": ["y"], "by": {"name": "Cy"}},
    ],
}


def read(samovar, ktr, text, *paths, **options):
    """A path may end with ` as Type`."""
    parts = [[*path.split(" as "), "String"] for path in paths]
    listed = [
        {"name": f"f{i}", "path": path, "type": type, "repeat": False} for i, (path, type, *_) in enumerate(parts)
    ]
    options = {"ignoreMissingPath": True, **options}
    return ktr.source("JsonInput", file={"name": samovar.write("in.json", text)}, fields={"field": listed}, **options)


@pytest.mark.parametrize(
    ("path", "values"),
    [
        ("$.books[*].title", ["A", "B", "C/D"]),
        ("books[-1].title", ["C/D"]),
        ("$['books'][0,2].by.name", ["Ann", "Cy"]),
        ("$.books[1:].price", ["12", "30"]),
        ("$.books[?(@.price < $.limit)].title", ["A"]),
        ("$.books[?(@.isbn)].title", ["B"]),
        ("$.books[?('y' in @.tags && @.title =~ /c.*/i)].price", ["30"]),
        ("$..books[0].tags", ['["x","y"]']),
        ("$.books[2]", ['{"title":"C\\/D","price":30,"tags":["y"],"by":{"name":"Cy"}}']),
        ("$.nothing[*].a", [None]),
    ],
)
def test_paths(samovar, ktr, path, values):
    assert samovar.rows(read(samovar, ktr, json.dumps(STORE), path)) == [[value] for value in values]


def test_an_index_at_the_top_is_no_byte_escape(samovar, ktr):
    assert samovar.rows(read(samovar, ktr, '[{"a":1},{"a":2}]', "$[1].a")) == [["2"]]


@pytest.mark.parametrize("form", ["lines", "array", "nested", "indented"])
def test_random_records_come_back(samovar, ktr, form):
    random = Random(form)
    texts = ['"},{"id":', "\n{", "\\", "\u2028\x01"]
    rows = [[i, (random_text(random) or "a") + random.choice(texts), random_integer(random)] for i in range(1500)]
    records = [{"id": i, "more": [{"id": 0}, {"id": 1}], "text": text, "in": {"n": n}} for i, text, n in rows]
    text, start = {
        "lines": ("".join(json.dumps(record) + "\r\n" for record in records), "$"),
        "array": (json.dumps(records, ensure_ascii=False), "$[*]"),
        "nested": (json.dumps({"a": [1], "d": {"rows": records}, "z": [{"id": 5}]}), "$.d.rows[*]"),
        "indented": (json.dumps({"rows": records}, indent=0), "$.rows[*]"),
    }[form]
    read(samovar, ktr, text, f"{start}.id as Integer", f"{start}.text", f"{start}.in.n as Integer")
    assert samovar.rows(ktr) == rows


def test_reads_what_kettles_lenient_parser_reads(samovar, ktr):
    text = "[{a: one, 'b': 'x\ny',}, , {a: 2} {a: \"3\"}]"
    assert samovar.rows(read(samovar, ktr, text, "$[*].a", "$[*].b")) == [["one", "x\ny"], ["2", None], ["3", None]]


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_byte_order_marks(samovar, ktr, encoding):
    assert samovar.rows(read(samovar, ktr, '{"a":"é"}'.encode(encoding), "$.a")) == [["é"]]


def test_numbers_keep_their_digits(samovar, ktr):
    text = '{"a": 12345678901234567890.123, "b": 1e+3, "c": "7"}'
    read(samovar, ktr, text, "$.a as BigNumber", "$.b as Number", "$.c as Integer")
    assert samovar.rows(ktr) == [["12345678901234567890.123", 1000, 7]]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ('{"a":1}\n{"a":2', "line 2: the JSON value that starts here is not complete"),
        ('{"a":1}\n{"a" 2}', "line 2: this is not JSON"),
        ("<html>", "this is not JSON"),
        (b'{"a":"\xe9"}', "not valid UTF-8"),
        ("[" * 100_000, "more than 1000 levels"),
        ('{"a":1}\n{"a":"x"}', "line 2"),
    ],
    ids=range(6),
)
def test_bad_json_is_named(samovar, ktr, text, message):
    log = samovar.fails(read(samovar, ktr, text, "$.a as Integer"))
    assert message in log
    assert "in.json" in log


def test_a_missing_path_fails_unless_it_is_ignored(samovar, ktr):
    assert '"$.b" finds no value' in samovar.fails(read(samovar, ktr, '{"a":1}', "$.b", ignoreMissingPath=False))


def test_an_array_is_read_within_the_memory_budget(samovar, ktr):
    read(samovar, ktr, json.dumps({"rows": [{"a": "x" * 100}] * 100_000}), "$.rows[*].a")
    samovar.run(ktr, "--memory", "4M", capture=False)
    ktr.elements["step"][0]["fields"]["field"][0]["path"] = "$..a"
    assert "raise --memory" in samovar.fails(ktr, "--memory", "4M")


def test_bad_documents_go_to_the_error_hop(samovar, ktr):
    ktr.grid("doc", [['{"a":1}'], ["{"], ['{"a":"x"}'], ['{"a":4}']])
    listed = {"field": {"name": "a", "path": "$.a", "type": "Integer"}}
    ktr.step("JsonInput", IsInFields=True, valueField="doc", removeSourceField=True, fields=listed).error_hop()
    assert samovar.rows(ktr, step="JsonInput") == [[1], [4]]
    assert samovar.rows(ktr) == [["{"], ['{"a":"x"}']]


def test_output_is_read_back_by_python(samovar, ktr):
    random = Random(2)
    rows = [[i, (random_text(random) or "a") + '"\\/\n\u2028'] for i in range(25)]
    options = {"jsonBloc": "data", "nrRowsInBloc": 10, "outputValue": "json", "fields": fields("id, text")}
    ktr.grid("id:Integer, text", rows).step("JsonOutput", operation_type="both", file={"name": "out"}, **options)
    values = samovar.rows(ktr)
    assert [row[0] for row in values] == [9, 19, None]
    assert [row[2] for row in values] == [samovar.read(f"out_{i}") for i in range(3)]
    assert [[item["id"], item["text"]] for row in values for item in json.loads(row[2])["data"]] == rows
