from harness.transformation import Transformation, fields


def reading(path, **info):
    return Transformation(**info).source("CsvInput", filename=path, separator=",", header=False, fields=fields("a"))


def test_precedence(samovar):
    for name in ("properties", "java", "given", "default"):
        samovar.write(name, name)
    samovar.write(".kettle/kettle.properties", "IN=properties")
    assert samovar.rows(reading("${IN}")) == [["properties"]]
    samovar.env["PENTAHO_DI_JAVA_OPTIONS"] = "-Xmx1g -DIN=java"
    assert samovar.rows(reading("%%IN%%")) == [["java"]]
    declared = reading("${IN}", parameters={"parameter": {"name": "IN", "default_value": "default"}})
    assert samovar.rows(declared) == [["default"]]
    assert samovar.rows(declared, "-p", "IN=given") == [["given"]]


def test_a_variable_that_refers_to_itself(samovar):
    assert "refers to itself" in samovar.fails(reading("${A}"), "-p", "A=x${A}")


def test_paths_from_windows(samovar):
    samovar.write("数据 1/in.csv", "茶", encoding="gbk")
    document = reading(r"c:\Work\数据 1\in.csv")
    assert "--map-path" in samovar.fails(document)
    assert samovar.rows(document, "--map-path", f"C:/work={samovar.folder}", "--charset", "GBK") == [["茶"]]
    samovar.write(".kettle/kettle.properties", f"SAMOVAR_PATH_MAP=C:/Work={samovar.folder}\nSAMOVAR_CHARSET=GBK")
    assert samovar.rows(document) == [["茶"]]
    assert samovar.rows(reading(r"${Internal.Entry.Current.Directory}\数据 1\in.csv")) == [["茶"]]
