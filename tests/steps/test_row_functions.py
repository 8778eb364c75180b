import hashlib
import operator
import zlib
from decimal import ROUND_HALF_UP, Decimal
from fractions import Fraction
from random import Random

import pytest

from harness.tables import java_order, random_integer, random_text, read_table


def calculate(ktr, function, *operands, type=None):
    line = {"field_name": function, "calc_type": function, "value_type": type, "conversion_mask": "#"}
    return ktr.step("Calculator", function, calculation={**line, **dict(zip(("field_a", "field_b"), operands))})


def replace(ktr, search, replacement, **options):
    line = {"in_stream_name": "text", "replace_string": search, "replace_by_string": replacement, **options}
    return ktr.step("ReplaceString", fields={"field": line})


def results(samovar, ktr):
    return [row[-1] for row in samovar.rows(ktr)]


@pytest.mark.parametrize("kind", ["String", "Integer"])
def test_filter_orders_as_a_sort_does(samovar, ktr, kind):
    random = Random(2)
    make = random_text if kind == "String" else random_integer
    values = [make(random) for _ in range(30)] + [None]
    rows = [[a, b] for a in values for b in values]
    read_table(samovar, ktr, "In", f"a:{kind}, b:{kind}", rows)
    tests = {"=": operator.eq, "<>": operator.ne, ">": operator.gt, ">=": operator.ge, "<": operator.lt}
    for sign in tests:
        condition = {"leftvalue": "a", "function": sign, "rightvalue": "b"}
        ktr.step("FilterRows", sign, after="In", compare={"condition": condition})
    streams = samovar.run(ktr).streams
    for sign, holds in tests.items():
        kept = [[a, b] for a, b in rows if holds(java_order(a), java_order(b)) and (sign != "<" or a is not None)]
        assert streams[sign].rows == kept


def test_filter_combines_conditions_from_left_to_right(samovar, ktr):
    rows = [[a, b, c] for a in (False, True) for b in (False, True) for c in (False, True)]
    true = {"function": "=", "value": {"type": "Boolean", "text": "Y"}}
    parts = [{"leftvalue": name, "operator": link, **true} for name, link in zip("abc", ("-", "OR", "AND NOT"))]
    ktr.grid("a:Boolean, b:Boolean, c:Boolean", rows)
    ktr.step("FilterRows", compare={"condition": {"conditions": {"condition": parts}}})
    assert samovar.rows(ktr) == [[a, b, c] for a, b, c in rows if (a or b) and not c]


def test_decimal_arithmetic_keeps_every_digit(samovar, ktr):
    random = Random(3)

    def decimal():
        return f"{Decimal(random.randrange(-(10**20), 10**20) // 10 ** random.randrange(20)).scaleb(-random.randrange(8)):f}"

    rows = [[decimal(), decimal()] for _ in range(300)]
    ktr.grid("a:BigNumber, b:BigNumber", rows)
    for function in ("ADD", "SUBTRACT", "MULTIPLY"):
        calculate(ktr, function, "a", "b", type="BigNumber")
    for row in samovar.rows(ktr):
        a, b, *found = map(Fraction, row)
        assert found == [a + b, a - b, a * b]


def test_a_number_rounds_as_it_is_written(samovar, ktr):
    texts = [f"{n / 1000:.3f}" for n in range(-2005, 2010, 5)]
    calculate(
        ktr.grid("a:Number, places:Integer", [[text, 2] for text in texts]), "ROUND_STD_2", "a", "places", type="Number"
    )
    assert results(samovar, ktr) == [float(Decimal(text).quantize(Decimal("0.01"), ROUND_HALF_UP)) for text in texts]


def test_integer_overflow_fails_the_row(samovar, ktr):
    calculate(ktr.grid("a:Integer", [[2**62]]), "ADD", "a", "a", type="Integer")
    assert f"{2**62} + {2**62} is out of range" in samovar.fails(ktr)


def test_adding_days_to_null_gives_null(samovar, ktr):
    calculate(ktr.grid("day:Date:yyyy-MM-dd, n:Integer", [[None, 1], ["2024-02-28", 2]]), "ADD_DAYS", "day", "n")
    assert results(samovar, ktr) == [None, "2024-03-01T00:00:00Z"]


def test_plain_replacement_matches_pythons(samovar, ktr):
    random = Random(4)
    texts = [random_text(random) for _ in range(500)]
    replace(read_table(samovar, ktr, "In", "text, n", [[t, 1] for t in texts]), "a", "𠮷.", case_sensitive="yes")
    assert [row[0] for row in samovar.rows(ktr)] == [text and text.replace("a", "𠮷.") for text in texts]


def test_plain_replacement_is_literal(samovar, ktr):
    replace(ktr.grid("text", [["a.b"]]), ".", r"$1\x")
    assert results(samovar, ktr) == [r"a$1\xb"]


# A pattern, a text, and that text with each match in brackets as Java 8 finds them.
JAVA_MATCHES = [
    (r"\w+", "café_1", "[caf]é[_1]"),
    (r"(?U)\w+", "café_1", "[café_1]"),
    (r"\d", "1١", "[1]١"),
    (r"\bé", "é aé", "[é] aé"),
    (r"[a-z&&[^aeiou]]+", "street", "[str]ee[t]"),
    (r"[a[0-3]]", "a1[", "[a][1]["),
    (r"\p{IsHan}+", "a東京b", "a[東京]b"),
    (r"\p{InHiragana}", "あア", "[あ]ア"),
    (r"\p{Alpha}\p{Punct}", "a!é!", "[a!]é!"),
    (r"\p{javaLowerCase}", "aAé", "[a]A[é]"),
    (r"(?i)é", "Éé", "É[é]"),
    (r"(?iu)é", "Éé", "[É][é]"),
    (r"\u00e9|\0101|\x{20BB7}", "éA𠮷", "[é][A][𠮷]"),
    (r"\Q.*\E+", "a.**", "a[.**]"),
    (r".+", "a\u2028b\x85c", "[a]\u2028[b]\x85[c]"),
    (r"(?x) a b # note", "ab a b", "[ab] a b"),
    (r"x*", "ax", "[]a[x][]"),
    (r"(?<twice>.)\k<twice>", "aab", "[aa]b"),
    (r"(?<=a|bc)d", "ad bcd d", "a[d] bc[d] d"),
]


def test_regular_expressions_follow_java(samovar, ktr):
    for number, (pattern, text, _) in enumerate(JAVA_MATCHES):
        line = {"in_stream_name": "text", "use_regex": "yes", "case_sensitive": "yes", "replace_by_string": "[$0]"}
        ktr.grid("text", [[text]], f"In{number}")
        ktr.step("ReplaceString", str(number), fields={"field": {**line, "replace_string": pattern}})
    streams = samovar.run(ktr).streams
    assert [streams[str(number)].rows[0][0] for number in range(len(JAVA_MATCHES))] == [m[2] for m in JAVA_MATCHES]


@pytest.mark.parametrize("pattern", ["(a", "a)", "[a", "a{x", r"\p{Nothing}", r"\y", "(*UTF)a", "(" * 5000])
def test_check_finds_a_malformed_pattern(samovar, ktr, pattern):
    replace(ktr.grid("text", [["a"]]), pattern, "", use_regex="yes")
    outcome = samovar("check", samovar.write("test.ktr", ktr))
    assert outcome.status != 0 and "regular expression" in outcome.log


def test_endless_backtracking_fails_the_row(samovar, ktr):
    ktr.grid("text", [["a" * 60 + "!b"]]).step("RegexEval", matcher="text", script="(a|aa)+b", resultfieldname="ok")
    assert "limit on backtracking" in samovar.fails(ktr)


def test_left_padding_keeps_the_filler_as_written(samovar, ktr):
    line = {"in_stream_name": "text", "padding_type": "left", "pad_char": "xy", "pad_len": 7}
    assert results(samovar, ktr.grid("text", [["a"]]).step("StringOperations", fields={"field": line})) == ["xyxyxya"]


def test_an_emoji_is_escaped_as_one_reference(samovar, ktr):
    line = {"in_stream_name": "text", "mask_xml": "escapexml"}
    assert results(samovar, ktr.grid("text", [["<😀"]]).step("StringOperations", fields={"field": line})) == [
        "&lt;&#128512;"
    ]


def test_checksums_match_pythons_and_skip_null(samovar, ktr):
    random = Random(5)
    rows = [[random_text(random), random_text(random)] for _ in range(200)]
    read_table(samovar, ktr, "In", "a, b", rows)
    common = {
        "fields": {"field": [{"name": "a"}, {"name": "b"}]},
        "compatibilityMode": False,
        "oldChecksumBehaviour": False,
    }
    for kind in ("CRC32", "SHA-256"):
        ktr.step("CheckSum", kind, checksumtype=kind, resultfieldName=kind, resultType="hexadecimal", **common)
    data = [((a or "") + (b or "")).encode() for a, b in rows]
    assert [row[2:] for row in samovar.rows(ktr)] == [[zlib.crc32(d), hashlib.sha256(d).hexdigest()] for d in data]


def test_aes_gives_the_standards_example_and_hides_its_key(samovar, ktr):
    key = "000102030405060708090a0b0c0d0e0f"
    ktr.grid("secret", [["69c4e0d86a7b0430d8cdb78070b4c55a"]])
    options = {"algorithm": "AES", "schema": "AES/ECB/NoPadding", "secretKey": key, "outputResultAsBinary": True}
    ktr.step(
        "SymmetricCryptoTrans", operation_type="decrypt", messageField="secret", resultfieldname="plain", **options
    )
    assert results(samovar, ktr) == ["00112233445566778899aabbccddeeff"]
    assert key not in samovar("explain", "test.ktr").log


@pytest.mark.parametrize("algorithm, bits", [("DES", 56), ("DESede", 168), ("AES", 256)])
def test_generated_keys_encrypt_and_decrypt(samovar, ktr, algorithm, bits):
    keys = {"field": {"algorithm": algorithm, "secretKeyLen": bits, "secretKeyCount": 5}}
    ktr.grid("text", [["héllo 東京"]]).step("SecretKeyGenerator", fields=keys, secretKeyFieldName="key")
    common = {"algorithm": algorithm, "secretKeyInField": True, "secretKeyField": "key"}
    for way, source, target in (("encrypt", "text", "secret"), ("decrypt", "secret", "plain")):
        ktr.step("SymmetricCryptoTrans", way, operation_type=way, messageField=source, resultfieldname=target, **common)
    rows = samovar.run(ktr).streams["decrypt"].rows
    assert len({row[2] for row in rows}) == 5 and {row[3] for row in rows} == {"héllo 東京"}


def test_fuzzy_match_takes_the_closest_text(samovar, ktr):
    ktr.grid("city", [["Berlin"], ["Bern"], ["Paris"]], "Cities").grid(
        "typed", [["bernn"], ["Pari"], ["Kyoto"], [None]]
    )
    options = {"from": "Cities", "lookupfield": "city", "mainstreamfield": "typed", "algorithm": "levenshtein"}
    outputs = {"closervalue": True, "maximalValue": 2, "outputmatchfield": "match", "outputvaluefield": "edits"}
    ktr.step("FuzzyMatch", after=["Grid", "Cities"], **options, **outputs)
    assert [row[1:] for row in samovar.rows(ktr)] == [["Bern", 1], ["Paris", 1], [None, None], [None, None]]
