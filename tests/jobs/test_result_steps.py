from harness.transformation import Transformation

COMMANDS = {"processfield": "program", "resultfieldname": "out", "exitvaluefieldname": "status"}
ARGUMENT = {"argumentsInFields": True, "argumentFields": {"argumentField": {"argumentFieldName": "argument"}}}


def test_files_pass_from_one_transformation_to_the_next(samovar, job):
    first = Transformation("first").grid("file", [["a b.txt"], ["logs/c.log"]])
    job.call(samovar, first.step("FilesToResult", filename_field="file", file_type="LOG"))
    second = Transformation("second").source("FilesFromResult")
    wanted = {"field": [{"name": name} for name in ("type", "filename", "parentorigin", "origin")]}
    second.step("TextFileOutput", file={"name": "out"}, separator=";", header=False, fields=wanted)
    samovar.run(job.call(samovar, second))
    assert samovar.read("out").splitlines() == ["Log;a b.txt;first;FilesToResult", "Log;c.log;first;FilesToResult"]


def test_an_argument_from_a_field_stays_one_word(samovar, ktr):
    ktr.grid("program, argument", [["echo", "a;  $(b)"]]).step("ExecProcess", **COMMANDS, **ARGUMENT)
    assert samovar.rows(ktr) == [["echo", "a;  $(b)", "a;  $(b)", 0]]


def test_no_command_starts_after_one_that_fails_the_run(samovar, ktr):
    ktr.grid("program", [["false"], ["touch later"]]).step("ExecProcess", failwhennotsuccess=True, **COMMANDS)
    assert "status 1" in samovar.fails(ktr)
    assert not (samovar.folder / "later").exists()
    assert samovar.rows(ktr.error_hop()) == [["false"]]
    assert (samovar.folder / "later").exists()
