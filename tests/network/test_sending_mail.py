import io
import shutil
import zipfile
from random import Random

import pytest
from aiosmtpd.smtp import AuthResult

from harness.binary import ROOT
from harness.inbox import SmtpServer
from harness.job import Job

pytestmark = pytest.mark.filterwarnings("ignore:Requiring AUTH", "ignore:Session.login_data")


class Inbox(SmtpServer):
    def entry(self, job=None, **options):
        usual = {
            "server": "127.0.0.1",
            "port": self.port,
            "destination": "to@example.com",
            "replyto": "etl@example.com",
        }
        return (job or Job()).entry("MAIL", **{**usual, **options})

    def step(self, ktr, spec, rows, **options):
        ktr.grid(
            f"host, port:Integer:000000, from, {spec}",
            [["127.0.0.1", self.port, "etl@example.com", *row] for row in rows],
        )
        return ktr.step("Mail", server="host", port="port", replyto="from", destination="to", **options)


@pytest.fixture
def serve():
    started = []

    def start(**options):
        started.append(Inbox(**options))
        started[-1].server.start()
        return started[-1]

    yield start
    for inbox in started:
        inbox.server.stop()


@pytest.fixture
def inbox(serve):
    return serve()


def attachments(mail):
    return {part.get_filename(): part.get_payload(decode=True) for part in mail.iter_attachments()}


def with_files(samovar, files):
    for name, content in files.items():
        samovar.write(name, content)
    return Job().entry("ADD_RESULT_FILENAMES", fields={"field": [{"name": name} for name in files]})


GENERAL = {"include_files": True, "filetypes": {"filetype": "GENERAL"}}


def test_the_daily_report(samovar, inbox):
    shutil.copytree(ROOT / "tests/conformance/seeds/tree/mail", samovar.folder, dirs_exist_ok=True)
    samovar.run("mail-report.kjb", "-p", "SMTP_HOST=127.0.0.1", "-p", f"SMTP_PORT={inbox.port}")
    [envelope], [mail] = inbox.envelopes, inbox.mails
    assert envelope.rcpt_tos == [f"{name}@example.com" for name in ("ops", "boss", "audit", "archive")]
    assert b"archive" not in envelope.content
    assert (mail["From"], mail["Subject"]) == ("ETL 日报 <etl@example.com>", "日报 mail-report")
    assert (mail["To"], mail["Cc"]) == ("ops@example.com, boss@example.com", "audit@example.com")
    assert mail.get_body().get_content() == "你好，\n今天的统计见附件。\n\n"
    assert attachments(mail) == {"report.csv": (samovar.folder / "output/report.csv").read_bytes()}


def test_the_summary_tells_what_failed(samovar, inbox):
    job = Job("nightly").entry("ABORT", "Never", when="false").shell("exit 3", "Load", after="START")
    samovar.attempt(inbox.entry(job, when="false", contact_person="On call", include_date=True))
    text = inbox.mails[0].get_content()
    for part in ("nightly", "Message date: 2", "status : 3", "On call", "Load  : false, 1 of 1 runs failed"):
        assert part in text


@pytest.mark.parametrize("zipped", [False, True])
def test_attachments(samovar, inbox, zipped):
    files = {
        "日报 很长的名字很长的名字很长的名字.csv": b"a\r\n.\r\nb",
        'say "hi".bin': Random(1).randbytes(300_000),
        "empty": b"",
    }
    samovar.run(inbox.entry(with_files(samovar, files), **GENERAL, zip_files=zipped, zip_name="附件.zip"))
    found = attachments(inbox.mails[0])
    if zipped:
        archive = zipfile.ZipFile(io.BytesIO(found["附件.zip"]))
        found = {name: archive.read(name) for name in archive.namelist()}
    assert found == files
    assert max(map(len, inbox.envelopes[0].content.splitlines())) < 998


def test_only_the_chosen_kinds_are_attached(samovar, inbox):
    samovar.run(inbox.entry(with_files(samovar, {"a": "1"}), include_files=True, filetypes={"filetype": "LOG"}))
    assert attachments(inbox.mails[0]) == {}


def test_html_with_an_image(samovar, inbox):
    samovar.write("logo.png", b"\x89PNG")
    images = {
        "embeddedimage": [
            {"image_name": "logo.png", "content_id": "logo"},
            {"image_name": "gone", "content_id": "unused"},
        ]
    }
    options = {"use_HTML": True, "encoding": "ISO-8859-1", "use_Priority": True, "priority": "high"}
    samovar.run(inbox.entry(Job("<b>"), comment='日<img src="cid:logo">', embeddedimages=images, **options))
    [mail] = inbox.mails
    text, image = mail.iter_parts()
    assert (mail.get_content_type(), mail["X-Priority"], image["Content-ID"]) == ("multipart/related", "1", "<logo>")
    assert text.get_content().startswith("日<img")
    assert "&lt;b&gt;" in text.get_content()


@pytest.mark.parametrize("security", ["TLS", "SSL"])
def test_encryption_and_login(samovar, serve, certificate, security):
    def check(server, session, envelope, mechanism, data):
        return AuthResult(success=(data.login, data.password) == (b"etl", b"password"), handled=False)

    tls = {"tls_context" if security == "TLS" else "ssl_context": certificate.context()}
    inbox = serve(authenticator=check, auth_required=True, auth_require_tls=security == "TLS", **tls)
    options = {"use_auth": True, "auth_user": "etl", "use_secure_auth": True, "secureconnectiontype": security}
    job = inbox.entry(**options, auth_password="Encrypted 2be98afc86aa7f2e4bb18bd63c99dbdde")
    assert "certificate" in samovar.fails(job)
    samovar.env["SSL_CERT_FILE"] = str(certificate.file)
    log = samovar.fails(inbox.entry(**options, auth_password="wrong-secret"))
    assert "535" in log
    assert "wrong-secret" not in log
    assert inbox.mails == []
    samovar.run(job)
    assert len(inbox.mails) == 1


def test_no_mail_goes_in_the_clear_when_starttls_is_missing(samovar, inbox):
    assert "STARTTLS" in samovar.fails(inbox.entry(use_secure_auth=True, secureconnectiontype="TLS"))
    assert inbox.mails == []


def test_no_text_adds_a_header(samovar, inbox, ktr):
    random = Random(1)
    pieces = ["\r\n", "\n", "\r", "Bcc: x@example.com", " ", "日本", '"', "\\", "=?UTF-8?B?eA==?=", "<", ".", "a" * 500]
    texts = ["a" + "".join(random.choices(pieces, k=5)) + "z" for _ in range(40)]
    options = {"attachContentFromField": True, "attachContentField": "text", "attachContentFileNameField": "text"}
    inbox.step(
        ktr,
        "to, text",
        [["to@example.com", text] for text in texts],
        subject="text",
        replytoname="text",
        comment="text",
        **options,
    )
    samovar.run(ktr)
    assert len(inbox.sessions) == 1
    for text, mail, envelope in zip(texts, inbox.mails, inbox.envelopes, strict=True):
        assert mail.keys() == ["Date", "From", "To", "Message-ID", "Subject", "MIME-Version", "Content-Type"]
        assert envelope.rcpt_tos == ["to@example.com"]
        assert mail["Subject"] == text.replace("\r\n", " ").replace("\n", " ").replace("\r", " ")
        assert list(attachments(mail).values()) == [text.encode()]


def test_bad_addresses_go_to_the_error_hop(samovar, inbox, ktr):
    addresses = ['a@example.com; "Last, First" <b@example.com> c@example.com', "a@example.com\r\nBcc: x@example.com"]
    inbox.step(ktr, "to", [[to] for to in [*addresses, "a@example.com nobody@example.com", "${TO}", None]])
    rejects = samovar.run(ktr.error_hop(descriptions_valuename="why")).streams["Rejects"].rows
    for row, cause in zip(
        rejects, ["line break", "550 No such user", "not a mail address", "no recipient"], strict=True
    ):
        assert cause in row[-1]
    assert [envelope.rcpt_tos for envelope in inbox.envelopes] == [["a@example.com", "b@example.com", "c@example.com"]]


def test_a_failure_sends_no_more_and_a_missing_file_is_one(samovar, inbox, ktr):
    samovar.write("out/a.csv", "1")
    samovar.write("out/b.txt", "2")
    rows = [["to@example.com", path, r".*\.csv"] for path in ("out", "gone.csv", "out")]
    inbox.step(
        ktr,
        "to, path, pattern",
        rows,
        isFilenameDynamic=True,
        dynamicFieldname="path",
        dynamicWildcard="pattern",
        zip_files=True,
        zip_limit_size=1,
    )
    assert samovar("preview", samovar.write("a.ktr", ktr)).status == 0
    assert "gone.csv" in samovar.fails(ktr)
    assert [attachments(mail) for mail in inbox.mails] == [{"a.csv": b"1"}]


def test_a_script_sends_mail(samovar, inbox, ktr):
    source = f"sendMail('127.0.0.1:{inbox.port}', 'etl@example.com', 'a@example.com,b@example.com', '件名', 'text')"
    samovar.run(ktr.grid("s", [["a"]]).step("ScriptValueMod", script=source))
    assert (inbox.mails[0]["Subject"], len(inbox.envelopes[0].rcpt_tos)) == ("件名", 2)
