"""Time one rule in Java on the orders, in rows a second for one core.

A rule's time is the processor time of a run with it, which includes starting the JVM and its compilers, less that of a
run that only reads the same rows.
"""

from __future__ import annotations

import tempfile
from pathlib import Path
from xml.etree import ElementTree
from xml.sax.saxutils import escape

import data
import measuring
import scripts

CLASS = """public boolean processRow(StepMetaInterface smi, StepDataInterface sdi) throws KettleException {
  Object[] r = getRow();
  if (r == null) { setOutputDone(); return false; }
  r = createOutputRow(r, data.outputRowMeta.size());
  double amount = get(Fields.In, "price").getNumber(r) * get(Fields.In, "quantity").getInteger(r);
  String product = get(Fields.In, "product").getString(r).substring(0, 3).toUpperCase();
  get(Fields.Out, "code").setValue(r, product + (amount >= 200 ? "-large" : "-small"));
  putRow(data.outputRowMeta, r);
  return true;
}"""
EXPRESSION = (
    'product.substring(0, 3).toUpperCase(java.util.Locale.ROOT) + (price * quantity >= 200f ? "-large" : "-small")'
)
STEPS = {
    "class": f"""<type>UserDefinedJavaClass</type><clear_result_fields>N</clear_result_fields>
        <definitions><definition><class_type>TRANSFORM_CLASS</class_type><class_name>Processor</class_name>
        <class_source>{escape(CLASS)}</class_source></definition></definitions>
        <fields><field><field_name>code</field_name><field_type>String</field_type></field></fields>""",
    "expression": f"""<type>Janino</type><formula><field_name>code</field_name><value_type>String</value_type>
        <formula_string>{escape(EXPRESSION)}</formula_string></formula>""",
}


def document(step: str, out: Path) -> None:
    scripts.document("", out)
    tree = ElementTree.parse(out)
    scripts.child(tree.getroot(), "step[name='Script']")[:] = ElementTree.fromstring(
        f"<step><name>Script</name>{step}</step>"
    )
    tree.write(out, encoding="utf-8")


def main() -> None:
    parser = measuring.parser_for(__doc__)
    args = parser.parse_args()
    folder = data.folder_for(args.scale, args.data)
    reading = scripts.seconds(args.binary, "", folder, args.repeats)
    with tempfile.TemporaryDirectory() as scratch:
        for name, step in STEPS.items():
            document(step, path := Path(scratch) / "rule.ktr")
            own = scripts.least_seconds(args.binary, path, folder, args.repeats) - reading
            print(f"{name:11} {6 * args.scale / own:.1f}M rows/s", flush=True)


if __name__ == "__main__":
    main()
