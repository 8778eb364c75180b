import json
from random import Random
from xml.etree import ElementTree

import pytest

from harness.graph import Graph
from harness.layouts import declare
from harness.tables import random_text

SHOP = """<shop xmlns:x="urn:x" day="05.03.2024">
  <order id="1"><x:note> gift </x:note><note>plain</note><to><city>Oslo</city></to>
    <line no="1">pen</line><line no="2">ink</line></order>
  <order id="2"><line no="1">é</line></order>
</shop>"""
CLOVER = 'xmlns:clover="http://www.cloveretl.com/ns/xmlmapping"'


def extract(samovar, text, mapping, *outputs, type="XML_EXTRACT", **options):
    source = samovar.write("in.txt", text)
    mapping = f"<Mappings>{mapping}</Mappings>"
    return Graph(samovar).node(type, "In", outputs=outputs, sourceUri=source, mapping=mapping, **options)


def read(samovar, text, mapping, *outputs, type="XML_READER", **options):
    source = samovar.write("in.txt", text)
    return Graph(samovar).node(type, "In", outputs=outputs, fileURL=source, mapping=mapping, **options)


def ports(samovar, graph):
    streams = samovar.run(graph).streams
    return [streams[name].rows for name in sorted(streams)]


def test_extract_takes_values_from_above_and_from_itself(samovar):
    mapping = """<Mapping element="shop"><Mapping element="order" outPort="0" xmlFields="n:note" cloverFields="note">
        <Mapping element="line" outPort="1" xmlFields=".;../id;../../day;+" cloverFields="item;id;day;xml" numRecords="1"/>
        </Mapping></Mapping>"""
    graph = extract(samovar, SHOP, mapping, "id:integer, note, city", "id, item, day, xml", namespaceBindings="n=urn:x")
    assert ports(samovar, graph) == [
        [[1, "gift", "Oslo"], [2, None, None]],
        [["1", "pen", "05.03.2024", '<line no="1">pen</line>'], ["2", "é", "05.03.2024", '<line no="1">é</line>']],
    ]


def test_extract_without_nested_nodes_and_with_the_parents_record(samovar):
    mapping = """<Mapping element="order" outPort="0">
        <Mapping element="line" useParentRecord="true" xmlFields="." cloverFields="item"/></Mapping>"""
    graph = extract(samovar, SHOP, mapping, "id, city, item", useNestedNodes=False)
    assert ports(samovar, graph) == [[["1", None, "ink"], ["2", None, "é"]]]


def test_extract_repeats_a_template(samovar):
    mapping = """<Mapping element="leaf" outPort="0" templateId="node"/><Mapping element="n" outPort="0">
        <Mapping element="n" templateRef="node" nestedDepth="2" parentKey="id" generatedKey="up"/></Mapping>"""
    graph = extract(samovar, '<n id="1"><n id="2"><n id="3"/></n></n>', mapping, "id, up")
    assert ports(samovar, graph) == [[["3", "2"], ["2", "1"], ["1", None]]]


def test_a_bad_value_names_its_line_or_is_skipped(samovar):
    text, mapping = (
        "<r>\n<a>1</a>\n<a>x</a></r>",
        '<Context xpath="/r/a" outPort="0"><Mapping xpath="." cloverField="n"/></Context>',
    )
    assert 'in.txt", line 3' in samovar.fails(read(samovar, text, mapping, "n:integer"))
    assert ports(samovar, read(samovar, text, mapping, "n:integer", dataPolicy="Lenient")) == [[[1]]]


def test_the_old_reader_repeats_a_record_for_a_context_without_a_port(samovar):
    mapping = """<Context xpath="/shop/order" outPort="0" namespacePaths='n="urn:x"'>
        <Mapping xpath="n:note" cloverField="note"/>
        <Context xpath="line"><Mapping xpath="." cloverField="item"/></Context></Context>"""
    graph = read(samovar, SHOP, mapping, "note, item", type="XML_XPATH_READER")
    assert ports(samovar, graph) == [[["gift", "pen"], ["gift", "ink"], [None, "é"]]]
    assert "more than one" in samovar.fails(read(samovar, SHOP, mapping, "note, item"))


@pytest.mark.parametrize("type", ["JSON_READER", "JSON_EXTRACT"])
def test_json_of_any_size_is_read_within_the_memory_budget(samovar, type):
    random = Random(4)
    rows = [[i, f'[{random_text(random)}"\\]'] for i in range(30_000)]
    text = json.dumps({"orders": [{"order_id": i, "to": None, "tags": [tag]} for i, tag in rows]}, indent=1)
    keys = 'outPort="1" parentKey="order_id" generatedKey="order_id"'
    outputs = ("order_id:integer", "order_id:integer, tag")
    if type == "JSON_READER":
        tags = f'<Context xpath="tags" {keys}><Mapping xpath="." cloverField="tag"/></Context>'
        mapping = f'<Context xpath="/root/object"><Context xpath="orders" outPort="0">{tags}</Context></Context>'
        graph = read(samovar, text, mapping, *outputs, type=type, implicitMapping=True)
    else:
        tags = f'<Mapping element="tags" {keys} xmlFields="." cloverFields="tag"/>'
        graph = extract(samovar, text, f'<Mapping element="orders" outPort="0">{tags}</Mapping>', *outputs, type=type)
    assert samovar.run(graph, "--memory", "2M").streams["In:1"].rows == rows


def test_json_that_is_cut_short_is_an_error(samovar):
    graph = extract(samovar, '{"a":[1,\n2', '<Mapping element="a" outPort="0"/>', "a", type="JSON_EXTRACT")
    assert "line 2: the JSON ends too early" in samovar.fails(graph)


def write(samovar, type, mapping, **options):
    graph = Graph(samovar).read("Orders", "id:integer, city", [[1, "<Oslo>"], [2, None], [3, "<Oslo>"]])
    graph.read("Lines", "order:integer, item", [[3, "é"], [1, "pen"], [1, "ink"]])
    samovar.run(graph.node(type, inputs=["Orders:0", "Lines:0"], mapping=mapping, **{"fileURL": "out", **options}))


ORDERS = f"""<shop {CLOVER}><order id="$0.id" clover:inPort="0"><clover:elements clover:include="$0.c*"/>
    <line clover:inPort="1" clover:key="order" clover:parentKey="id">a {{$1.item}}</line></order></shop>"""


def test_xml_writer_nests_by_key(samovar):
    write(samovar, "EXT_XML_WRITER", ORDERS, omitNewLines=True, charset="US-ASCII")
    assert samovar.read("out") == (
        '<?xml version="1.0" encoding="US-ASCII"?><shop><order id="1"><city>&lt;Oslo&gt;</city><line>a pen</line>'
        '<line>a ink</line></order><order id="2"/><order id="3"><city>&lt;Oslo&gt;</city><line>a &#xe9;</line></order></shop>'
    )


@pytest.mark.parametrize(
    ("options", "ids"),
    [
        ({"fileURL": "out$", "recordsPerFile": 2}, ["12", "3"]),
        ({"fileURL": "out#", "partitionKey": "city"}, ["13", "2"]),
    ],
)
def test_each_part_is_a_whole_document(samovar, options, ids):
    write(samovar, "EXT_XML_WRITER", ORDERS, **options)
    parts = [ElementTree.parse(path).getroot() for path in sorted(samovar.folder.glob("out*"))]
    assert ["".join(order.get("id") for order in part) for part in parts] == ids


def test_json_writer(samovar):
    mapping = f"""<root {CLOVER}><clover:collection clover:name="orders"><order clover:inPort="0">
        <clover:elements clover:include="$0.*"/>
        <clover:collection clover:name="items" clover:inPort="1" clover:key="order" clover:parentKey="id">
        <item>$1.item</item></clover:collection></order></clover:collection></root>"""
    write(samovar, "JSON_WRITER", mapping)
    orders = [
        {"id": 1, "city": "<Oslo>", "items": ["pen", "ink"]},
        {"id": 2},
        {"id": 3, "city": "<Oslo>", "items": ["é"]},
    ]
    assert json.loads(samovar.read("out")) == {"orders": orders}


def test_the_old_xml_writer(samovar):
    mapping = """<Mappings><Mapping inPort="0" element="order" fieldsAs="attributes" fieldsAsExcept="city">
        <Mapping inPort="1" element="line" key="order" parentKey="id" fieldsIgnore="order"/></Mapping></Mappings>"""
    write(samovar, "XML_WRITER", mapping)
    top = ElementTree.fromstring(samovar.read("out"))
    assert top.get("component") == "XML_WRITER"
    assert [(order.get("id"), order.findtext("city"), order.findtext("line/item")) for order in top] == [
        ("1", "<Oslo>", "pen"),
        ("2", "", None),
        ("3", "<Oslo>", "é"),
    ]


@pytest.mark.parametrize("type", ["XML_READER", "XML_EXTRACT", "JSON_EXTRACT"])
def test_a_list_field_takes_every_match(samovar, type):
    text = (
        '{"r": [{"n": [1, 20, 3]}, {}]}' if type == "JSON_EXTRACT" else "<a><r><n>1</n><n> 20</n><n>3</n></r><r/></a>"
    )
    if type == "XML_READER":
        graph = read(samovar, text, '<Context xpath="/a/r" outPort="0"><Mapping xpath="n" cloverField="n"/></Context>')
    else:
        graph = extract(samovar, text, '<Mapping element="r" outPort="0"/>', type=type)
    graph.records["In:0"] = declare(graph, "n:integer:containerType=list")
    assert samovar.rows(graph) == [[[1, 20, 3]], [None]]


def test_the_last_port_gets_bad_records(samovar):
    text = '<a><r n="1"><c d="x"/></r><r n="two"><c d="4"/></r></a>'
    inner = '<Context xpath="c" outPort="1"><Mapping xpath="@d" cloverField="d"/></Context>'
    mapping = f'<Context xpath="/a/r" outPort="0"><Mapping xpath="@n" cloverField="n"/>{inner}</Context>'
    errors = "port:integer, record:integer, field:integer, name, value, message, file"
    good, children, bad = ports(
        samovar, read(samovar, text, mapping, "s, n:integer", "d:long", errors, dataPolicy="Controlled")
    )
    assert (good, children) == ([[None, 1]], [[4]])
    assert [row[:5] for row in bad] == [[0, 2, 2, "n", "two"], [1, 1, 1, "d", "x"]]
    assert bad[0][6].endswith("in.txt")


def test_a_stylesheet_for_fields_and_for_files(samovar):
    stylesheet = """<xsl:stylesheet version="1.0" xmlns:xsl="http://www.w3.org/1999/XSL/Transform">
      <xsl:output method="text"/><xsl:template match="/"><xsl:value-of select="sum(//n)"/></xsl:template></xsl:stylesheet>"""
    graph = Graph(samovar).read("In", "id:integer, xml", [[1, "<a><n>1</n><n>2</n></a>"], [2, None]])
    graph.node(
        "XSL_TRANSFORMER",
        inputs=["In:0"],
        outputs=["sum, id:integer"],
        xslt=stylesheet,
        mapping="$sum:=transform($xml);$id:=$id;",
    )
    assert samovar.rows(graph) == [["3", 1], [None, 2]]
    samovar.write("a.xml", "<n>5</n>"), samovar.write("b.xml", "<n>6</n>")
    files = {"xsltFile": samovar.write("sum.xsl", stylesheet), "xmlInputFile": "*.xml", "xmlOutputFile": "out$.txt"}
    samovar.run(Graph(samovar).node("XSL_TRANSFORMER", **files))
    assert [samovar.read(f"out{number}.txt") for number in (0, 1)] == ["5", "6"]
