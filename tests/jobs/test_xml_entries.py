import pytest

from harness.job import Job

SHEET = """<xsl:stylesheet version="1.0" xmlns:xsl="http://www.w3.org/1999/XSL/Transform">
<xsl:output encoding="ISO-8859-1"/><xsl:template match="/"><o><xsl:value-of select="."/></o></xsl:template>
</xsl:stylesheet>"""


def is_true(samovar, type, **options):
    samovar.attempt(Job().entry(type, **options).trace("true").trace("false", after=type, when="false"))
    return samovar.read("trace.txt") == "true\n"


@pytest.mark.parametrize(
    ("text", "options", "expected"),
    [
        ("<a><b/></a>", {"dtdfilename": "my rules.dtd"}, True),
        ("<a><c/></a>", {"dtdfilename": "my rules.dtd"}, False),
        ('<!DOCTYPE a SYSTEM "my%20rules.dtd"><a><b/></a>', {"dtdintern": True}, True),
        ('<!DOCTYPE a SYSTEM "my%20rules.dtd"><a/>', {"dtdintern": True}, False),
        ("<!DOCTYPE a [<!ELEMENT a EMPTY>]><a/>", {"dtdintern": True}, True),
        ("<a/>", {"dtdintern": True}, False),
    ],
)
def test_dtd_validator(samovar, text, options, expected):
    samovar.write("my rules.dtd", "<!ELEMENT a (b)><!ELEMENT b EMPTY>")
    assert is_true(samovar, "DTD_VALIDATOR", xmlfilename=samovar.write("in.xml", text), **options) == expected


@pytest.mark.parametrize(
    ("wildcard", "rule", "expected"),
    [
        (r".*good\.xml", {}, True),
        (r".*\.xml", {}, False),
        ("", {"success_condition": "success_if_bad_formed_files_less", "nr_errors_less_than": 2}, True),
        ("", {"success_condition": "success_if_bad_formed_files_less", "nr_errors_less_than": 1}, False),
        ("", {"success_condition": "success_when_at_least", "nr_errors_less_than": 1}, True),
    ],
)
def test_well_formed(samovar, wildcard, rule, expected):
    samovar.write("in/good.xml", "<a/>")
    samovar.write("in/short.xml", "<a>")
    files = {"field": {"source_filefolder": "in", "wildcard": wildcard}}
    assert is_true(samovar, "XML_WELL_FORMED", fields=files, **rule) == expected


@pytest.mark.parametrize(("if_exists", "expected", "files"), [(0, True, 2), (1, True, 1), (2, False, 1)])
def test_xslt_keeps_a_file_that_exists(samovar, if_exists, expected, files):
    names = {"xmlfilename": samovar.write("in.xml", "<a>é漢</a>"), "xslfilename": samovar.write("in.xsl", SHEET)}
    assert (
        is_true(samovar, "XSLT", outputfilename=samovar.write("out.xml", "old"), iffileexists=if_exists, **names)
        == expected
    )
    texts = [path.read_text("latin-1") for path in sorted(samovar.folder.glob("out*.xml"))]
    assert texts == ["old", '<?xml version="1.0" encoding="ISO-8859-1"?><o>é&#28450;</o>'][:files]
