import itertools
from decimal import Decimal, localcontext
from random import Random

import pytest

from harness.binary import TINY_BATCHES
from harness.tables import SPILLING, java_order, random_text, read_table

MODES = pytest.mark.parametrize("options", [(), TINY_BATCHES, SPILLING])


def grouping(key, *aggregates):
    fields = [
        {"aggregate": f"a{i}", **dict(zip(("type", "subject", "valuefield"), item.split()))}
        for i, item in enumerate(aggregates)
    ]
    return {"group": {"field": [{"name": name} for name in key.split()]}, "fields": {"field": fields}}


def table(samovar, ktr, count, keys, runs=False):
    random = Random(2)
    names = [random_text(random) for _ in range(50)]
    rows = []
    while len(rows) < count:
        key = random.randrange(keys)
        for _ in range(random.choice([1, 1, 2, 5, 130]) if runs else 1):
            rows.append([key, names[key % 50], random.choice([None, *range(-5, 9)]), random_text(random)])
    read_table(samovar, ktr, "In", "key:Integer, name, n:Integer, text", rows)
    return rows


AGGREGATES = ("COUNT_ANY", "SUM n", "MIN n", "MAX text", "FIRST text", "LAST_INCL_NULL n")


def model(rows):
    numbers, texts = ([row[i] for row in rows if row[i] is not None] for i in (2, 3))
    total = sum(numbers) if numbers else None
    first = texts[0] if texts else None
    return [len(rows), total, min(numbers, default=None), max(texts, key=java_order, default=None), first, rows[-1][2]]


def groups_of(rows):
    groups = {}
    for row in rows:
        groups.setdefault((row[0], row[1]), []).append(row)
    return groups


@pytest.mark.parametrize("options", [(), TINY_BATCHES, SPILLING, ("--memory", "16K", "--batch-rows", "50")])
def test_memory_groups_come_in_the_order_of_their_first_rows(samovar, ktr, options):
    rows = table(samovar, ktr, 12_000, 5_000)
    ktr.step("MemoryGroupBy", **grouping("key name", *AGGREGATES))
    expected = [[*key, *model(group)] for key, group in groups_of(rows).items()]
    assert samovar.run(ktr, *options).streams["MemoryGroupBy"].rows == expected


@MODES
def test_memory_groups_that_keep_their_values(samovar, ktr, options):
    rows = table(samovar, ktr, 6_000, 300)
    ktr.step("MemoryGroupBy", **grouping("key name", "COUNT_DISTINCT n", "CONCAT_STRING text |"))
    expected = [
        [*key, len({row[2] for row in group} - {None}), "|".join(row[3] for row in group if row[3])]
        for key, group in sorted(groups_of(rows).items())
    ]
    assert samovar.run(ktr, *options).streams["MemoryGroupBy"].rows == expected


@MODES
def test_adjacent_groups_and_unique_rows(samovar, ktr, options):
    rows = table(samovar, ktr, 6_000, 4, runs=True)
    ktr.step("GroupBy", **grouping("key", *AGGREGATES))
    ktr.step(
        "GroupBy",
        "All",
        after="In",
        all_rows=True,
        add_linenr=True,
        linenr_fieldname="nr",
        **grouping("key", "COUNT_ANY", "CUM_SUM key"),
    )
    ktr.step(
        "Unique",
        after="In",
        count_rows=True,
        count_field="count",
        reject_duplicate_row=True,
        fields={"field": {"name": "key"}},
    ).error_hop()
    runs = [list(run) for _, run in itertools.groupby(rows, lambda row: row[0])]
    streams = samovar.run(ktr, *options).streams
    assert streams["GroupBy"].rows == [[run[0][0], *model(run)] for run in runs]
    assert streams["All"].rows == [[*row, len(run), row[0] * i, i] for run in runs for i, row in enumerate(run, 1)]
    assert streams["Unique"].rows == [[*run[0], len(run)] for run in runs]
    assert streams["Rejects"].rows == [row for run in runs for row in run[1:]]


@MODES
def test_unique_by_hash_keeps_the_order(samovar, ktr, options):
    rows = [[i, key] for i, key in enumerate(Random(3).choices(range(9_000), k=15_000))]
    read_table(samovar, ktr, "In", "id:Integer, key:Integer", rows)
    ktr.step("UniqueRowsByHashSet", "Unique", reject_duplicate_row=True, fields={"field": {"name": "key"}}).error_hop()
    firsts = {key: i for i, key in reversed(rows)}
    streams = samovar.run(ktr, *options).streams
    assert streams["Unique"].rows == [row for row in rows if firsts[row[1]] == row[0]]
    assert streams["Rejects"].rows == [row for row in rows if firsts[row[1]] != row[0]]


def test_rows_whose_java_hashes_collide_are_both_kept(samovar, ktr):
    ktr.grid("text", [["Aa"], ["BB"], [None], [" "], [None]]).step("UniqueRowsByHashSet")
    assert samovar.rows(ktr) == [["Aa"], ["BB"], [None], [""]]


@pytest.mark.parametrize("step", ["GroupBy", "MemoryGroupBy"])
def test_results_that_kettle_gets_wrong(samovar, ktr, step):
    ktr.grid("price:BigNumber, none:Integer, x:Number", [["1", None, "2"], ["2", None, None]])
    ktr.step("SortRows", fields={"field": {"name": "price", "ascending": False}})
    ktr.step(step, **grouping("", "AVERAGE price", "MAX price", "COUNT_DISTINCT none", "STD_DEV x"))
    assert samovar.rows(ktr) == [["1.5", "2", 0, 0]]


def test_a_sum_past_64_bits_fails(samovar, ktr):
    log = samovar.fails(ktr.grid("n:Integer", [[2**63 - 1], [1]]).step("GroupBy", **grouping("", "SUM n")))
    assert '"a0"' in log and "9223372036854775807 + 1" in log


def test_switches_for_nulls(samovar, ktr):
    ktr.grid("n:Integer, none:Number", [[3, None], [None, None]]).step("GroupBy", **grouping("", "MIN n", "SUM none"))
    assert samovar.rows(ktr) == [[3, None]]
    assert samovar.rows(ktr, "-p", "KETTLE_AGGREGATION_MIN_NULL_IS_VALUED=Y") == [[None, None]]
    assert samovar.rows(ktr, "-p", "KETTLE_AGGREGATION_ALL_NULLS_ARE_ZERO=Y") == [[3, 0]]


def test_decimal_sums_keep_every_digit_of_mixed_scales(samovar, ktr):
    random = Random(7)
    sizes = [(3, 2)] * 6 + [(3, 0), (18, 1), (5, 7), (30, 3), (45, 12)]
    rows = []
    for _ in range(2_000):
        digits, scale = random.choice(sizes)
        rows.append([random.randrange(200), Decimal(f"{random.randrange(-(10**digits), 10**digits)}e-{scale}")])
    read_table(samovar, ktr, "In", "key:Integer, n:BigNumber:0.#", [[key, f"{n:f}"] for key, n in rows])
    ktr.step("MemoryGroupBy", **grouping("key", "SUM n", "MAX n"))
    with localcontext(prec=99):
        for key, total, highest in samovar.rows(ktr):
            values = [n for other, n in rows if other == key]
            assert (Decimal(total), Decimal(highest)) == (sum(values), max(values))
