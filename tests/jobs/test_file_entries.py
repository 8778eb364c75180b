import zipfile

import pytest

from harness.job import Job


def archive(samovar, name, members):
    with zipfile.ZipFile(samovar.write(name, ""), "w") as file:
        for member, text in members.items():
            file.writestr(zipfile.ZipInfo(member, (2020, 2, 3, 4, 5, 6)), text)


def members(samovar, name):
    with zipfile.ZipFile(samovar.folder / name) as file:
        return {member: file.read(member).decode() for member in file.namelist()}


def test_zip_adds_to_an_archive_and_keeps_it_when_that_fails(samovar, job):
    archive(samovar, "all.zip", {"old.txt": "1"})
    job.entry("ZIP_FILE", zipfilename="all.zip", sourcedirectory="in", ifzipfileexists=1, afterzip=1)
    source = samovar.write("in/新.txt", "2")
    samovar.run(job)
    assert not source.exists()
    samovar.write("in/新.txt", "3")
    assert "already has a member" in samovar.fails(job)
    assert (members(samovar, "all.zip"), source.read_text()) == ({"old.txt": "1", "新.txt": "2"}, "3")


def test_zip_takes_the_files_that_match_in_subfolders_and_never_itself(samovar, job):
    for name in ("in/a1.zip", "in/sub/a2.zip", "in/b.zip", "in/all.zip"):
        samovar.write(name, "x")
    options = {"wildcard": r"a.*\.zip", "include_subfolders": True, "afterzip": 1}
    samovar.run(job.entry("ZIP_FILE", zipfilename="in/all.zip", sourcedirectory="in", **options))
    assert sorted(members(samovar, "in/all.zip")) == ["a1.zip", "sub/a2.zip"]


@pytest.mark.parametrize(
    ("rule", "texts"),
    [
        ("SKIP", ["old", "old", "old"]),
        ("OVERWRITE", ["n", "new", "newer"]),
        ("OVERWRITE_DIFF_SIZE", ["n", "old", "newer"]),
        ("OVERWRITE_EQUAL_SIZE", ["old", "new", "old"]),
        ("OVERWRITE_ZIP_BIG_EQUAL", ["old", "new", "newer"]),
        ("OVERWRITE_ZIP_BIG_SMALL", ["n", "old", "old"]),
        ("UNIQ", ["n", "new", "newer", "old", "old", "old"]),
    ],
)
def test_unzip_onto_files_that_exist(samovar, job, rule, texts):
    archive(samovar, "a.zip", {"a": "n", "b": "new", "c": "newer"})
    for name in "abc":
        samovar.write(f"out/{name}", "old")
    samovar.run(job.entry("UNZIP", zipfilename="a.zip", targetdirectory="out", iffileexists=rule))
    found = [path.read_text() for path in sorted((samovar.folder / "out").iterdir())]
    assert (sorted(found) if rule == "UNIQ" else found) == texts


def test_unzip_can_use_the_time_of_a_member(samovar, job):
    archive(samovar, "in/a.zip", {"a.txt": "1"})
    options = {"adddate": True, "addOriginalTimestamp": True, "setOriginalModificationDate": True}
    samovar.run(job.entry("UNZIP", zipfilename="in", targetdirectory="out", createfolder=True, **options))
    assert (samovar.folder / "out/a_20200203.txt").stat().st_mtime == 1580702706


@pytest.mark.parametrize(("name", "message"), [("../up.txt", "outside the target"), ("taken", "already exists")])
def test_an_archive_with_a_fault_is_not_deleted(samovar, job, name, message):
    archive(samovar, "a.zip", {name: "new"})
    samovar.write("out/taken", "old")
    job.entry("UNZIP", zipfilename="a.zip", targetdirectory="out", iffileexists="FAIL", afterunzip=1)
    assert message in samovar.fails(job)
    assert sorted(path.name for path in samovar.folder.iterdir()) == ["a.zip", "job.kjb", "out"]


@pytest.mark.parametrize(
    ("options", "verdict"),
    [
        ({}, "same"),
        ({"compare_filesize": True}, "same"),
        ({"compare_filecontent": True}, "other"),
        ({"compare_filecontent": True, "compareonly": "only_folders"}, "same"),
        ({"include_subfolders": True}, "other"),
    ],
)
def test_folders_compare(samovar, options, verdict):
    for name, text in {"a/x": "1", "b/x": "2", "a/sub/y": "", "b/sub/z": ""}.items():
        samovar.write(name, text)
    job = Job().entry("FOLDERS_COMPARE", filename1="a", filename2="b", **options)
    samovar.run(job.trace("same").trace("other", after="FOLDERS_COMPARE", when="false"))
    assert samovar.read("trace.txt") == f"{verdict}\n"


def test_delete_folders_refuses_the_working_folder(samovar, job):
    samovar.fails(job.entry("DELETE_FOLDERS", fields={"field": {"name": samovar.folder}}))
    assert (samovar.folder / "job.kjb").exists()


@pytest.mark.parametrize(("direction", "text"), [("dostounix", "a\nb\n"), ("unixtodos", "a\r\nb\r\n")])
def test_line_ends_are_converted(samovar, job, direction, text):
    samovar.write("a.txt", "a\r\nb\n")
    samovar.run(
        job.entry("DOS_UNIX_CONVERTER", fields={"field": {"source_filefolder": "a.txt", "ConversionType": direction}})
    )
    assert samovar.read("a.txt") == text
