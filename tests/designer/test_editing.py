import difflib
import shutil

from playwright.sync_api import expect

from harness.binary import ROOT
from harness.job import Job


def open_example(designer, samovar):
    shutil.copytree(ROOT / "examples" / "sales", samovar.folder, dirs_exist_ok=True)
    designer.page.reload()
    designer.open("sales-by-region.ktr")
    return samovar.read("sales-by-region.ktr")


def save(designer):
    designer.press("Save")
    expect(designer.page.get_by_role("button", name="Save")).to_be_disabled()


def test_one_option_changes_one_line_and_survives_a_reload(designer, samovar):
    old = open_example(designer, samovar)
    designer.select("Write totals")
    designer.fill({"Separator": ";"})
    designer.page.reload()
    save(designer)
    changes = difflib.ndiff(old.splitlines(), samovar.read("sales-by-region.ktr").splitlines())
    assert [line[0] + line[1:].strip() for line in changes if line[0] in "+-"] == [
        "-<separator>,</separator>",
        "+<separator>;</separator>",
    ]
    designer.run()
    designer.select("Amount")


def test_copy_paste_delete_and_undo(designer, samovar):
    open_example(designer, samovar)
    keys, steps, hops = designer.page.keyboard, designer.page.locator(".step"), designer.page.locator(".hop")
    designer.select("Amount")
    designer.step("By region").click(modifiers=["Shift"])
    keys.press("Control+c")
    keys.press("Control+v")
    expect(steps).to_have_count(8)
    designer.connect("Read orders", "Amount 2")
    expect(hops).to_have_count(7)
    designer.select("Amount 2")
    keys.press("Delete")
    expect(hops).to_have_count(5)
    for _ in range(3):
        keys.press("Control+z")
    expect(steps).to_have_count(6)
    expect(designer.page.get_by_role("button", name="Save")).to_be_disabled()


def test_a_change_on_disk_is_asked_about(designer, samovar):
    old = open_example(designer, samovar)
    designer.fill({"Description": "mine"})
    samovar.write("sales-by-region.ktr", old + "<!-- theirs -->")
    designer.press("Save")
    designer.press("Cancel", designer.dialog)
    assert "mine" not in samovar.read("sales-by-region.ktr")


def test_problems_and_errors_lead_to_their_step(designer, samovar):
    open_example(designer, samovar)
    designer.select("Largest first")
    designer.fill({"Name 1": "totl"})
    expect(designer.step("Largest first").get_by_role("img", name='Did you mean "total"?')).to_be_visible()
    designer.select("Read orders")
    designer.run("failed")
    designer.press("Largest first", designer.results)
    expect(designer.form.get_by_label("Step name")).to_have_value("Largest first")


def test_markup_shows_as_text(designer, server, ktr):
    markup = "<img src=x onerror=throw(1)>"
    server.add(ktr.grid(markup, [[markup]], name=markup).step("WriteToLog", loglevel="log_level_basic"))
    designer.page.reload()
    designer.open("test.ktr")
    designer.run()
    designer.select(markup)
    expect(designer.results.get_by_role("cell")).to_have_text(markup)
    expect(designer.results.get_by_role("columnheader")).to_contain_text(markup)
    designer.page.get_by_role("tab", name="Log").click()
    expect(designer.page.get_by_role("log")).to_contain_text(markup)
    expect(designer.page.locator("main img")).to_have_count(0)


def test_schedules_and_sweeps(designer, server, samovar):
    page = designer.page
    samovar.write("sites.csv", "CODE\n" + "".join(f"H{number:03}\n" for number in range(24)))
    server.add(Job("audit", {"CODE": "H000"}).shell("test ${CODE} != H007 -o -e fixed"))
    page.reload()
    page.get_by_role("link", name="Schedules").click()
    designer.press("New schedule")
    designer.dialog.get_by_text("More options").click()
    designer.fill(
        {"Document": "audit.kjb", "Cron expression": "0 3 1 1 *", "Parameter table": "sites.csv"}, designer.dialog
    )
    expect(designer.dialog).to_contain_text("-01-01 03:00:00")
    designer.photograph("schedule-form")
    designer.press("Save")
    designer.press("Run now")
    designer.photograph("schedules")
    page.get_by_role("link", name="failed").click()
    expect(page.locator(".sweep [data-status=failed]")).to_have_text(["H007"])
    designer.photograph("sweep")
    samovar.write("fixed", "")
    designer.press("Rerun failed")
    expect(page.locator(".sweep [data-status=succeeded]")).to_have_count(24)
    page.get_by_role("link", name="H007").click()
    expect(page.locator(".timeline")).to_contain_text("Shell")


def test_a_run_and_a_schedule_can_be_sent_to_spark(designer, server):
    page = designer.page
    server.add(Job("audit"))
    page.goto("about:blank")
    server.stop()
    page.goto(server.start("--master", "unix:absent").link())
    designer.open("audit.kjb")
    designer.press("Run", page.get_by_role("toolbar"))
    designer.fill({"Runs on": "Spark"}, designer.dialog)
    designer.press("Run", designer.dialog)
    expect(page.get_by_role("toolbar")).to_contain_text("failed")
    assert "unix:absent" in server.get("runs")[0]["error"]
    page.get_by_role("link", name="Schedules").click()
    designer.press("New schedule")
    designer.fill({"Document": "audit.kjb", "Runs on": "Spark"}, designer.dialog)
    designer.press("Save")
    expect(designer.dialog).to_be_hidden()
    assert server.get("schedules")[0]["schedule"]["engine"] == "spark"


def test_chinese_with_an_input_method(designer, samovar):
    page = designer.page
    open_example(designer, samovar)
    for _ in range(2):
        designer.run()
    page.get_by_label("Language").select_option("zh-CN")
    designer.press("浅色或深色")
    designer.select("Not cancelled")
    name, keyboard = page.get_by_label("步骤名称"), page.context.new_cdp_session(page)
    name.fill("")
    keyboard.send("Input.imeSetComposition", {"text": "guolv", "selectionStart": 5, "selectionEnd": 5})
    keyboard.send("Input.insertText", {"text": "过滤"})
    name.press("Enter")
    expect(designer.step("过滤")).to_be_visible()
    page.get_by_label("搜索步骤").fill("排序")
    expect(page.get_by_role("region", name="步骤").get_by_role("button").first).to_contain_text("排序")
    designer.photograph("zh-design")
    designer.press("历史")
    expect(page.locator(".trend a")).to_have_count(4)
    designer.photograph("zh-history")
    page.get_by_role("link", name="成功").first.click()
    expect(page.get_by_role("button", name="sales-by-region.csv")).to_be_visible()
    designer.photograph("zh-run")
    page.get_by_role("link", name="owner").click()
    designer.photograph("zh-account")
    designer.press("退出登录")
    expect(page.get_by_role("button", name="登录")).to_be_visible()
