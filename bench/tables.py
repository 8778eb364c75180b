"""The benchmark's text files: their columns, how they are spelt, and the seeded queries that make them."""

from __future__ import annotations

import shutil
from dataclasses import dataclass, replace
from pathlib import Path

import duckdb

import data

ISO_DATE = "%Y-%m-%d"
EXACT = "decimal(15,2)"  # A decimal for every contestant. Money in decimal(12,2) is a double for all but DuckDB.
MONEY = "decimal(12,2)"
CUSTOMER = {
    "id": "bigint",
    "name": "text",
    "firstname": "text",
    "zip": "bigint",
    "city": "text",
    "birthdate": "date",
    "street": "text",
    "housenr": "bigint",
    "state_code": "text",
    "state": "text",
}
ORDER = {
    "order_id": "bigint",
    "customer_id": "bigint",
    "order_date": "date",
    "product": "text",
    "quantity": "bigint",
    "price": "decimal(12,2)",
    "status": "text",
    "note": "text",
}
MACROS = """
create macro words(i, salt, count) as
  array_to_string(list_transform(range(count), lambda n: word(pick(i * 997 + n, salt, 5000), salt, 2, 9)), ' ');
create macro hanzi(i, salt, count) as
  array_to_string(list_transform(range(count), lambda n: chr(19968 + pick(i * 97 + n, salt, 20000)::int)), '');
create macro cents(i, salt, n) as (pick(i, salt, n) / 100)::decimal(12, 2);
create macro ordered(key) as date '1992-01-01' + pick(key, 61, 2406)::int;
"""


@dataclass(frozen=True)
class Table:
    file: str
    columns: dict[str, str]
    query: str = ""  # Of `{count}` rows. The files of data.generate have none.
    rows: int = 1_500_000  # At scale 1.
    separator: str = ","
    date_format: str = ISO_DATE
    decimal: str = "."
    encoding: str = "UTF-8"
    copy_options: str = ""
    rows_in_part: int = 0  # If set, `file` is a folder of files of this many rows.

    @property
    def pattern(self) -> str:
        return f"{self.file}/*.csv" if self.rows_in_part else self.file

    def write(self, folder: Path, scale: float) -> None:
        """Unless it is there."""
        path, partial = folder / self.file, folder / "partial"
        if path.exists():
            return
        count = max(int(self.rows * scale), 10)
        query = self.query.format(count=count, customers=count // 3)
        with duckdb.connect() as db:
            db.execute(data.MACROS + MACROS + "set enable_progress_bar = false")
            db.execute(f"copy ({query}) to '{partial}' (format csv, delimiter '{self.separator}'{self.copy_options})")
        if self.encoding != "UTF-8":
            partial.write_bytes(partial.read_text(encoding="utf-8").encode(self.encoding))
        if self.rows_in_part:
            header, *lines = partial.read_bytes().splitlines(keepends=True)
            partial.unlink()
            partial.mkdir()
            for first in range(0, count, self.rows_in_part):
                (partial / f"{first:09}.csv").write_bytes(b"".join([header, *lines[first : first + self.rows_in_part]]))
        shutil.move(partial, path)


def selected(file: str, rows: int, **columns: tuple[str, str]) -> Table:
    """Each column is its type and its value in row `i`."""
    values = ", ".join(f"{value} as {name}" for name, (_, value) in columns.items())
    types = {name: kind for name, (kind, _) in columns.items()}
    return Table(file, types, f"select {values} from range(1, {{count}} + 1) t(i)", rows)


def orders_with(column: str, value: str) -> str:
    return f"select * replace ({value} as {column}) from ({data.ORDERS})"


def wide_column(n: int) -> tuple[str, str]:
    return [
        ("bigint", f"pick(i, {n}, 100000)"),
        ("text", f"word(i, {n}, 3, 8)"),
        (MONEY, f"cents(i, {n}, 100000)"),
        ("text", f"if(pick(i, {n}, 3) = 0, 'Y', null)"),
        ("date", f"date '2020-01-01' + pick(i, {n}, 2500)::int"),
    ][n % 5]


CUSTOMERS = Table("customers.csv", CUSTOMER, separator=";", date_format="%Y/%m/%d")
PLAIN = Table("plain.csv", ORDER, data.ORDERS)
CJK = selected(
    "cjk.csv",
    1_000_000,
    id=("bigint", "i"),
    name=("text", "hanzi(i, 41, 2 + pick(i, 41, 2))"),
    city=("text", "hanzi(pick(i, 42, 600), 42, 3) || '市'"),
    address=("text", "hanzi(i, 43, 6 + pick(i, 43, 12)) || pick(i, 44, 999) || '号'"),
    joined=("date", "date '2010-01-01' + pick(i, 45, 5000)::int"),
    balance=(MONEY, "cents(i, 46, 9999999)"),
)
# Each of these is a workload, which reads it typed and writes it as plain CSV in UTF-8.
CONVERTED = {
    "quoted": replace(PLAIN, file="quoted.csv", copy_options=", force_quote *"),
    "multiline": replace(
        PLAIN,
        file="multiline.csv",
        query=orders_with("note", """note || chr(10) || 'said "' || status || '"' """),
    ),
    "cjk": CJK,
    "gbk": replace(CJK, file="gbk.csv", encoding="GBK"),
    "crlf": replace(PLAIN, file="crlf.csv", copy_options=r", new_line '\r\n'"),
    "wide": selected("wide.csv", 75_000, **{f"c{n}": wide_column(n) for n in range(200)}),
    "long-text": selected(
        "long-text.csv",
        30_000,
        id=("bigint", "i"),
        title=("text", "words(i, 51, 4)"),
        body=("text", """repeat(words(i, 52, 40) || ', "' || words(i, 53, 2) || '". ', 2 + pick(i, 54, 24))"""),
    ),
    "decimal-comma": replace(
        PLAIN,
        file="decimal-comma.csv",
        query=orders_with("price", "replace(price::text, '.', ',')"),
        separator=";",
        decimal=",",
    ),
    "gzip": replace(PLAIN, file="plain.csv.gz", copy_options=", compression gzip"),
    "small-files": replace(PLAIN, file="small-files", rows=1_000_000, rows_in_part=100),
    "text-input": PLAIN,
}
# The columns and value ranges of TPC-H at scale factor 0.25, from our own generator.
TPCH = {
    "customer": selected(
        "tpch-customer.csv",
        37_500,
        custkey=("bigint", "i"),
        name=("text", "'Customer#' || lpad(i::text, 9, '0')"),
        address=("text", "word(i, 81, 10, 20)"),
        nationkey=("bigint", "pick(i, 82, 25)"),
        phone=("text", "'13-' || (100 + pick(i, 83, 900)) || '-' || (1000000 + pick(i, 84, 8999999))"),
        acctbal=(MONEY, "cents(i, 85, 1099998) - 999.99"),
        mktsegment=("text", "['AUTOMOBILE', 'BUILDING', 'FURNITURE', 'MACHINERY', 'HOUSEHOLD'][1 + pick(i, 86, 5)]"),
        comment=("text", "words(i, 87, 10)"),
    ),
    "order": selected(
        "tpch-order.csv",
        375_000,
        orderkey=("bigint", "i"),
        custkey=("bigint", "1 + pick(i, 91, {count} // 10)"),
        orderstatus=("text", "['F', 'O', 'P'][1 + pick(i, 92, 3)]"),
        totalprice=(MONEY, "cents(i, 93, 50000000)"),
        orderdate=("date", "ordered(i)"),
        orderpriority=("text", "['1-URGENT', '2-HIGH', '3-MEDIUM', '4-NOT SPECIFIED', '5-LOW'][1 + pick(i, 94, 5)]"),
        clerk=("text", "'Clerk#' || lpad(pick(i, 95, 1000)::text, 9, '0')"),
        shippriority=("bigint", "0"),
        comment=("text", "word(i, 96, 9, 22) || ' ' || word(i, 97, 9, 22)"),
    ),
    "lineitem": selected(
        "tpch-lineitem.csv",
        1_500_000,
        orderkey=("bigint", "(i + 3) // 4"),
        partkey=("bigint", "1 + pick(i, 62, 50000)"),
        suppkey=("bigint", "1 + pick(i, 63, 2500)"),
        linenumber=("bigint", "1 + (i + 3) % 4"),
        quantity=(MONEY, "(1 + pick(i, 64, 50))::decimal(12, 2)"),
        extendedprice=(MONEY, "(quantity * (900 + cents(partkey, 65, 110000)))::decimal(12, 2)"),
        discount=(MONEY, "cents(i, 66, 11)"),
        tax=(MONEY, "cents(i, 67, 9)"),
        returnflag=("text", "if(ordered(orderkey) > '1995-04-01', 'N', ['A', 'R'][1 + pick(i, 68, 2)])"),
        linestatus=("text", "if(ordered(orderkey) + 1 + pick(i, 69, 121)::int > '1995-06-17', 'O', 'F')"),
        shipdate=("date", "ordered(orderkey) + 1 + pick(i, 69, 121)::int"),
        commitdate=("date", "ordered(orderkey) + 30 + pick(i, 70, 61)::int"),
        receiptdate=("date", "shipdate + 1 + pick(i, 71, 30)::int"),
        shipinstruct=("text", "['DELIVER IN PERSON', 'COLLECT COD', 'NONE', 'TAKE BACK RETURN'][1 + pick(i, 72, 4)]"),
        shipmode=("text", "['REG AIR', 'AIR', 'RAIL', 'SHIP', 'TRUCK', 'MAIL', 'FOB'][1 + pick(i, 73, 7)]"),
        comment=("text", "word(i, 74, 5, 16) || ' ' || word(i, 75, 4, 18)"),
    ),
}
ALL = {
    "customers": CUSTOMERS,
    "new": replace(CUSTOMERS, file="customers-new.csv"),
    "orders": Table("orders.csv", ORDER),
    **CONVERTED,
    # A twentieth of the orders have one key, and half of them have one of 700.
    "skewed": replace(
        PLAIN,
        file="skewed.csv",
        query=orders_with("customer_id", "floor(pow({customers}, pick(order_id, 31, 999983) / 999983))::bigint"),
    ),
    "decimals": selected(
        "decimals.csv",
        2_000_000,
        id=("bigint", "i"),
        price=(EXACT, "cents(i, 32, 99999999)"),
        quantity=(EXACT, "1 + pick(i, 33, 500)"),
        rate=(EXACT, "cents(i, 34, 26)"),
    ),
    **{name: replace(table, separator="|") for name, table in TPCH.items()},
}
