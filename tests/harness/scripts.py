"""JavaScript steps for tests."""

from harness.transformation import Transformation, fields


def script(ktr, source, outputs="r", compatible=False, **others):
    roles = {"start": 1, "end": 2}
    tabs = [{"jsScript_type": 0, "jsScript_name": "Main", "jsScript_script": source}]
    tabs += [{"jsScript_type": roles.get(n, -1), "jsScript_name": n, "jsScript_script": s} for n, s in others.items()]
    results = fields(outputs) if outputs else None
    return ktr.step("ScriptValueMod", "Script", compatible=compatible, jsScripts={"jsScript": tabs}, fields=results)


def values(samovar, *expressions, before=""):
    """What the expressions give, as text."""
    source = before + "".join(f"\nvar r{i} = '' + ({text});" for i, text in enumerate(expressions))
    ktr = script(Transformation().grid("only", [["row"]]), source, ",".join(f"r{i}" for i in range(len(expressions))))
    return samovar.run(ktr).streams["Script"].rows[0][1:]
