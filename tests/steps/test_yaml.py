import pytest


def read(samovar, ktr, text, spec):
    parts = (item.strip().split(":", 2) for item in spec.split(","))
    listed = [{"type": "String", "path": part[0], **dict(zip(("name", "type", "format"), part))} for part in parts]
    return ktr.source("YamlInput", file={"name": samovar.write("in.yaml", text)}, fields={"field": listed})


@pytest.mark.parametrize(
    ("value", "type", "expected"),
    [
        ("yes", "String", "true"),
        ("'yes'", "String", "yes"),
        ("off", "Boolean", False),
        ("~", "String", None),
        ("0x1F", "Integer", 31),
        ("-010", "String", "-8"),
        ("1_000", "Integer", 1000),
        ("1:30", "Integer", 90),
        ("2.50", "String", "2.5"),
        ("1e3", "Number", 1000),
        ("123456789012345678901234567890", "BigNumber", "123456789012345678901234567890"),
        ("2001-12-14 21:59:43.10 -5", "Date", "2001-12-15T02:59:43.100Z"),
        ("2010-01-20", "String", "Wed Jan 20 00:00:00 UTC 2010"),
        ("20.01.2010", "Date:dd.MM.yyyy", "2010-01-20T00:00:00Z"),
        ("[a, '1', 2]", "String", "[a, '1', 2]\n"),
        ("{x: 1, y: [a, b]}", "String", "{x:  1,y:  [a, b]}"),
    ],
)
def test_values(samovar, ktr, value, type, expected):
    assert samovar.rows(read(samovar, ktr, f"a: {value}\n", f"a:{type}")) == [[expected]]


def test_a_list_of_maps_gives_rows_with_merged_keys(samovar, ktr):
    text = "- &first {id: 1, name: Ann}\n- {<<: *first, id: 2}\n- {id: 3}\n"
    assert samovar.rows(read(samovar, ktr, text, "id:Integer, name")) == [[1, "Ann"], [2, "Ann"], [3, None]]


LAUGHS = "a0: &a0 [lol]\n" + "".join(f"a{i + 1}: &a{i + 1} [{', '.join([f'*a{i}'] * 9)}]\n" for i in range(12))


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("a: 1\n b: 2\n", "line 2: this is not YAML"),
        ("a: &x [*x]", "*x"),
        ("just text", "must be a map or a list"),
        (LAUGHS, "aliases expand"),
        ("a: " + "[" * 100_000, "more than 1000 levels"),
    ],
    ids=range(5),
)
def test_bad_yaml_is_named(samovar, ktr, text, message):
    assert message in samovar.fails(read(samovar, ktr, text, "a"))
