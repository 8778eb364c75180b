"""The steps that move, repeat and reshape rows, against plain Python on random tables."""

from itertools import groupby
from random import Random

import pytest

from harness.tables import SPILLING, random_text, read_table
from harness.transformation import fields


def named(*names):
    return {"field": [{"name": name} for name in names]}


@pytest.fixture
def table(samovar, ktr):
    random = Random(5)
    rows = [[i, random.choice("aaaaab"), random_text(random)] for i in range(300)]
    read_table(samovar, ktr, "In", "id:Integer, key, text", rows)
    return rows


def runs(rows):
    return [list(run) for _, run in groupby(rows, key=lambda row: row[1])]


@pytest.mark.parametrize("distance", [0, 1, 5])
def test_analytic_query_looks_only_within_a_group(samovar, ktr, table, distance):
    lines = [{"aggregate": kind, "subject": "id", "type": kind, "valuefield": distance} for kind in ("LEAD", "LAG")]
    ktr.step("AnalyticQuery", group=named("key"), fields={"field": lines})
    assert samovar.rows(ktr) == [
        [*row, *(run[j][0] if 0 <= j < len(run) else None for j in (i + distance, i - distance))]
        for run in runs(table)
        for i, row in enumerate(run)
    ]


def test_analytic_query_refuses_a_distance_past_the_limit(samovar, ktr, table):
    ktr.step("AnalyticQuery", fields={"field": {"aggregate": "x", "subject": "id", "valuefield": 1_000_001}})
    assert "limit of 1000000 rows" in samovar.fails(ktr)


def test_changing_sequence_and_last_row(samovar, ktr, table):
    ktr.step("FieldsChangeSequence", resultfieldName="n", start=10, increment=-2, fields=named("key"))
    ktr.step("DetectLastRow", resultfieldname="last")
    assert samovar.rows(ktr) == [
        [*row, 10 - 2 * i, row is table[-1]] for run in runs(table) for i, row in enumerate(run)
    ]


def test_flattener_fills_a_short_last_group(samovar, ktr, table):
    ktr.step("Flattener", field_name="text", fields=named(*"abcdefg"))
    groups = [table[i : i + 7] for i in range(0, len(table), 7)]
    assert samovar.rows(ktr) == [
        [*group[-1][:2], *(row[2] for row in group), *[None] * (7 - len(group))] for group in groups
    ]


def test_normaliser_is_undone_by_denormaliser(samovar, ktr, table):
    lines = [{"name": name, "value": name, "norm": "value"} for name in ("key", "text")]
    ktr.step("Normaliser", typefield="kind", fields={"field": lines})
    targets = [
        {"field_name": "value", "key_value": name, "target_name": name, "target_type": "String"}
        for name in ("key", "text")
    ]
    ktr.step("Denormaliser", key_field="kind", group=named("id"), fields={"field": targets})
    assert samovar.rows(ktr) == table


def test_split_to_rows(samovar, ktr, table):
    ktr.step("SplitFieldToRows3", splitfield="text", delimiter=",", newfield="part", rownum=True, rownum_field="n")
    parts = [[*row, part] for row in table for part in (row[2] or "").split(",")]
    assert samovar.rows(ktr) == [[*row, i + 1] for i, row in enumerate(parts)]


def test_one_row_may_have_more_clones_than_a_batch_holds(samovar, ktr):
    ktr.grid("n:Integer", [[5000], [0], [-1]])
    ktr.step("CloneRow", nrcloneinfield=True, nrclonefield="n", addclonenum=True, clonenumfield="clone")
    assert samovar.rows(ktr) == [*([5000, i] for i in range(5001)), [0, 0], [-1, 0]]


def test_sample_rows_takes_the_union_of_overlapping_ranges(samovar, ktr, table):
    ktr.step("SampleRows", linesrange="5..9, 2..6,7,299..400")
    assert samovar.rows(ktr) == table[1:9] + table[298:]


def test_splitting_null_by_id_gives_nulls(samovar, ktr):
    parts = [{"name": name, "id": f"{name}=", "idrem": True, "type": "Integer"} for name in "ab"]
    ktr.grid("text", [["b=2,a=1"], [None]])
    ktr.step("FieldSplitter", splitfield="text", delimiter=",", fields={"field": parts})
    assert samovar.rows(ktr) == [[1, 2], [None, None]]


def test_blocking_step_spills_and_keeps_the_order(samovar, ktr):
    rows = [[i, "x" * 40] for i in range(20_000)]
    read_table(samovar, ktr, "In", "id:Integer, text", rows).step("BlockingStep", pass_all_rows=True)
    assert samovar.run(ktr, *SPILLING).streams["BlockingStep"].rows == rows


def test_waiting_for_a_step_that_shares_the_source_does_not_hang(samovar, ktr, table):
    ktr.step("Dummy", "Side").step("BlockUntilStepsFinish", after="In", steps={"step": {"name": "Side"}})
    assert samovar.rows(ktr) == table


def test_waiting_for_a_later_step_is_an_error(samovar, ktr, table):
    ktr.step("BlockUntilStepsFinish", steps={"step": {"name": "End"}}).step("Dummy").step("BlockingStep", "End")
    assert "would wait for ever" in samovar.fails(ktr)


def test_step_metrics_counts_the_rows(samovar, ktr, table):
    ktr.step("SampleRows", linesrange="1..7").step("Dummy")
    ktr.source(
        "StepsMetrics", steps={"step": {"name": "SampleRows"}}, steplinesreadfield="r", steplineswrittentfield="w"
    )
    assert samovar.rows(ktr.step("Dummy", "End")) == [[300, 7]]


def concat(ktr, **options):
    return ktr.step("ConcatFields", separator=";", ConcatFields={"targetFieldName": "all"}, **options)


def test_concat_fields_gives_each_mention_its_own_mask(samovar, ktr):
    lines = [{"name": "n", "format": mask} for mask in ("000", "0.0")]
    assert samovar.rows(concat(ktr.grid("n:Integer", [[7]]), fields={"field": lines})) == [[7, "007;7.0"]]


def test_concat_fields_header_footer_and_ending(samovar, ktr):
    concat(ktr.grid("a, b", [["1", "2"], ["3", "4"]]), header=True, footer=True, endedLine="end")
    assert [row[2] for row in samovar.rows(ktr)] == ["a;b", "1;2", "3;4", "a;b", "end"]


def test_fast_concat_encloses_every_value(samovar, ktr):
    ktr.grid("a, n:Integer, c", [['x"', 1, None]])
    concat(ktr, enclosure='"', enclosure_forced=True, file={"fast_dump": True})
    assert samovar.rows(ktr)[0][3] == '"x"";"1";""'


def closure(ktr):
    return ktr.step("ClosureGenerator", parent_id_field="parent", child_id_field="child", distance_field="distance")


def test_closure_of_a_deep_random_tree(samovar, ktr):
    random = Random(3)
    parents = {child: max(child - random.randint(1, 2), 0) for child in range(1, 120)}
    links = [[parent, child] for child, parent in parents.items()]
    random.shuffle(links)
    expected = []
    for child in parents:
        line = [child]
        while line[-1] in parents:
            line.append(parents[line[-1]])
        expected += sorted([ancestor, child, distance] for distance, ancestor in enumerate(line))
    assert samovar.rows(closure(ktr.grid("parent:Integer, child:Integer", links))) == expected


def test_closure_names_a_node_in_a_loop(samovar, ktr):
    assert "is its own ancestor" in samovar.fails(closure(ktr.grid("parent, child", [["a", "b"], ["b", "a"]])))


def test_closure_refuses_more_links_than_the_budget_holds(samovar, ktr):
    read_table(samovar, ktr, "In", "parent:Integer, child:Integer", [[None, i] for i in range(20_000)])
    assert "--memory" in samovar.fails(closure(ktr), *SPILLING)


def test_validator_tells_of_each_broken_rule(samovar, ktr):
    rules = [{"name": "n", "data_type": "Integer", "max_value": 5}, {"name": "s", "allowed_value": {"value": ["a"]}}]
    ktr.grid("n:Integer, s", [[1, "a"], [9, "b"]]).step("Validator", validate_all=True, validator_field=rules)
    ktr.error_hop(fields_valuename="field", codes_valuename="code")
    assert samovar.rows(ktr) == [[9, "b", "n", "KVD006"], [9, "b", "s", "KVD007"]]


def test_random_card_numbers_pass_the_luhn_check(samovar, ktr):
    line = {"cctype": "Visa", "cclen": 16, "ccsize": 50}
    ktr.source("RandomCCNumberGenerator", "Cards", cardNumberFieldName="number", fields={"field": line})
    numbers = [row[0] for row in samovar.run(ktr).streams["Cards"].rows]
    assert len(set(numbers)) == 50
    for number in numbers:
        doubled = "".join(str(int(digit) * (2 - i % 2)) for i, digit in enumerate(number))
        assert number[0] == "4" and len(number) == 16 and sum(map(int, doubled)) % 10 == 0


def test_edifact_becomes_xml_and_a_bad_message_is_rejected(samovar, ktr):
    ktr.grid("message", [["UNH+1+A?+B:<'"], ["UNH+1"]])
    ktr.step("TypeExitEdi2XmlStep", "Edi", inputfield="message").error_hop(codes_valuename="code")
    streams = samovar.run(ktr).streams
    assert "<value>A+B</value>\n\t\t\t<value>&lt;</value>" in streams["Edi"].rows[0][0]
    assert streams["Rejects"].rows == [["UNH+1", "MALFORMED_EDI"]]


def test_injector_without_a_hop_has_its_fields_and_no_rows(samovar, ktr):
    ktr.source("Injector", fields=fields("id:Integer")).step("DetectEmptyStream")
    stream = samovar.stream(ktr)
    assert (stream.fields, stream.rows) == (["id:integer"], [[None]])


@pytest.mark.parametrize(
    ("method", "files"),
    [
        ("ModPartitioner", {"even": "b\nd\n", "odd": "a\nc\n"}),
        ("Mirror", {"even": "a\nb\nc\nd\n", "odd": "a\nb\nc\nd\n"}),
    ],
)
def test_each_partition_has_a_copy_of_the_step(samovar, ktr, method, files):
    schema = {"name": "halves", "partition": [{"id": name} for name in files]}
    ktr.elements["info"]["partitionschemas"] = {"partitionschema": schema}
    partitioning = {"method": method, "schema_name": "halves", "field_name": "letter"}
    ktr.grid("letter", "abcd").step("Dummy", partitioning=partitioning)
    samovar.run(ktr.step("TextFileOutput", partitioning=partitioning, file={"name": "out", "haspartno": True}))
    assert {name: samovar.read(f"out_{name}") for name in files} == files


def edit_distance(a, b, swaps):
    table = [[i + j for j in range(len(b) + 1)] for i in range(len(a) + 1)]
    for i in range(1, len(a) + 1):
        for j in range(1, len(b) + 1):
            table[i][j] = min(table[i - 1][j] + 1, table[i][j - 1] + 1, table[i - 1][j - 1] + (a[i - 1] != b[j - 1]))
            if swaps and i > 1 and j > 1 and a[i - 1] == b[j - 2] and a[i - 2] == b[j - 1]:
                table[i][j] = min(table[i][j], table[i - 2][j - 2] + 1)
    return table[-1][-1]


def test_edit_distances_of_texts_on_both_sides_of_a_word(samovar, ktr):
    random = Random(2)

    def text():
        return "".join(random.choices(random.choice(["ab", "abcé", "ab漢"]), k=random.choice([1, 2, 5, 9, 63, 64, 65])))

    pairs = [[text(), text()] for _ in range(200)]
    common = {"field_a": "a", "field_b": "b", "value_type": "Integer"}
    lines = [
        {"field_name": kind, "calc_type": kind, **common} for kind in ("LEVENSHTEIN_DISTANCE", "DAMERAU_LEVENSHTEIN")
    ]
    ktr.grid("a, b", pairs).step("Calculator", calculation=lines)
    assert samovar.rows(ktr) == [[a, b, edit_distance(a, b, False), edit_distance(a, b, True)] for a, b in pairs]
