import selectors
import socket
from http.server import SimpleHTTPRequestHandler

import asyncssh
import pytest
from pyftpdlib.filesystems import AbstractedFS

from harness.file_servers import HOST, new_key
from harness.job import Job

TLS = {"connection_type": "AUTH_TLS_FTP_CONNECTION", "ftps_connection_type": "AUTH_TLS_FTP_CONNECTION"}
ENTRIES = {
    "ftp": ("FTP", "FTP_PUT", {"protocol": "FTP"}),
    "ftps": ("FTPS_GET", "FTPS_PUT", {"protocol": "FTPS", **TLS}),
    "sftp": ("SFTP", "SFTPPUT", {"protocol": "SFTP"}),
    "openssh": ("SFTP", "SFTPPUT", {"protocol": "SSH", "publicpublickey": True}),
}


def entry(type, server, folder="", **options):
    folders = dict.fromkeys(["ftpdirectory", "sftpdirectory", "remoteDirectory"], folder)
    return Job().entry(type, **server.options(targetdirectory=".", localDirectory="local", **folders, **options))


def files_in(folder):
    return {str(path.relative_to(folder)): path.read_bytes() for path in folder.rglob("*") if path.is_file()}


@pytest.mark.parametrize("kind", ENTRIES)
def test_put_get_and_delete(samovar, serve, kind):
    server, (get, put, options) = serve(kind), ENTRIES[kind]
    for name, text in [
        ("local/é 1.csv", "a\r\nb\n"),
        ("local/2.csv", ""),
        ("local/3.txt", "c"),
        ("server/in/2.csv", "old"),
    ]:
        samovar.write(name, text)
    samovar.run(entry(put, server, "in", wildcard=r".*\.csv", remove=True, binary=True, **options))
    assert files_in(samovar.folder / "local") == {"3.txt": b"c"}
    samovar.run(entry(get, server, "in", wildcard="é.*", remove=True, binary=True, **options))
    assert samovar.read("é 1.csv") == "a\r\nb\n"
    samovar.run(entry("FTP_DELETE", server, "in", **options))
    assert files_in(server.root) == {"in/2.csv": b""}
    samovar.run(entry("FTP_DELETE", server, "in", wildcard=".*", **options))
    assert files_in(server.root) == {}
    samovar.run(entry(get, server, "in", **options))
    assert 'no folder "out"' in samovar.fails(entry(get, server, "out", **options))


@pytest.mark.parametrize("active", [False, True])
def test_ftp_gets_new_files_as_text_and_moves_them(samovar, serve, active):
    server = serve("ftp")
    for name, text in [("server/in/a.txt", "a\nb\n"), ("server/in/b.txt", "new"), ("b.txt", "old")]:
        samovar.write(name, text)
    moving = {"movefiles": True, "movetodirectory": "done", "createmovefolder": True}
    samovar.run(entry("FTP", server, "/in", only_new=True, active=active, **moving))
    assert (samovar.read("a.txt"), samovar.read("b.txt")) == ("a\nb\n", "old")
    assert set(files_in(server.root)) == {"in/done/a.txt", "in/b.txt"}


def test_ftp_sends_either_line_end_as_one(samovar, serve):
    server = serve("ftp")
    samovar.write("local/a.txt", "a\r\nb\n")
    samovar.run(entry("FTP_PUT", server))
    assert files_in(server.root) == {"a.txt": b"a\nb\n"}


def test_an_account_that_may_not_rename(samovar, serve):
    server = serve("ftp", permissions="elrwd")
    samovar.write("local/a.txt", "a")
    assert "SAMOVAR_UPLOAD_IN_PLACE" in samovar.fails(entry("FTP_PUT", server, remove=True))
    assert files_in(server.root) == {}
    samovar.run(entry("FTP_PUT", server), "-p", "SAMOVAR_UPLOAD_IN_PLACE=Y")
    assert files_in(server.root) == {"a.txt": b"a"}


def test_a_listed_name_cannot_leave_the_target_folder(samovar, serve):
    class Files(AbstractedFS):
        def format_list(self, *_):
            yield b"-rw-r--r--   1 etl      etl             1 Jan 01 10:00 ../out.txt\r\n"

    samovar.write("server/a.txt", "a")
    assert "lead out" in samovar.fails(entry("FTP", serve("ftp", abstracted_fs=Files)))


def test_ftps_needs_a_trusted_certificate(samovar, serve):
    server = serve("ftps")
    del samovar.env["SSL_CERT_FILE"]
    assert "SSL_CERT_FILE" in samovar.fails(entry("FTPS_GET", server, **TLS))


class Failing(asyncssh.SFTPServer):
    def read(self, file_obj, offset, size):
        if offset > 100_000:
            raise asyncssh.SFTPFailure("The disk failed")
        return super().read(file_obj, offset, size)

    def write(self, file_obj, offset, data):
        if offset > 100_000:
            raise asyncssh.SFTPFailure("The disk is full")
        return super().write(file_obj, offset, data)


def test_a_broken_transfer_changes_neither_side(samovar, serve):
    server = serve("sftp", files=Failing)
    for name, byte in [("server/a.bin", "s"), ("local/a.bin", "l"), ("a.bin", "o")]:
        samovar.write(name, byte * 500_000)
    assert "The disk failed" in samovar.fails(entry("SFTP", server, remove=True))
    assert "The disk is full" in samovar.fails(entry("SFTPPUT", server, remove=True))
    assert files_in(server.root) == {"a.bin": b"s" * 500_000}
    assert (samovar.read("a.bin"), samovar.read("local/a.bin")) == ("o" * 500_000, "l" * 500_000)


def test_a_server_that_gives_short_pieces(samovar, serve):
    class Short(asyncssh.SFTPServer):
        def read(self, file_obj, offset, size):
            return super().read(file_obj, offset, min(size, 20_000))

    text = samovar.write("server/a.txt", " ".join(map(str, range(30_000)))).read_text()
    samovar.run(entry("SFTP", serve("sftp", files=Short)))
    assert samovar.read("a.txt") == text


def test_a_host_key_is_trusted_once_and_must_not_change(samovar, serve):
    job = entry("SFTP", serve("openssh"))
    assert "Trusting the host key SHA256:" in samovar.run(job).log
    assert "Trusting" not in samovar.run(job).log
    other = new_key(samovar.folder / "other").with_suffix(".pub").read_text()
    samovar.write("known_hosts", samovar.read("known_hosts").split()[0] + " " + other)
    assert "has changed" in samovar.fails(job)


def test_a_key_with_a_passphrase(samovar, serve):
    server = serve("openssh")
    key = new_key(samovar.folder / "locked", passphrase="open up")
    server.key.with_suffix(".pub").write_text(key.with_suffix(".pub").read_text())
    samovar.run(entry("SFTP", server, keyfilename=key, keyfilepass="open up", compression="zlib"))
    assert "passphrase" in samovar.fails(entry("SFTP", server, keyfilename=key))


def test_sftp_through_an_http_proxy(samovar, serve):
    server, tunnels = serve("sftp"), []

    class Proxy(SimpleHTTPRequestHandler):
        def do_CONNECT(self):
            tunnels.append(self.path)
            with socket.create_connection((HOST, server.port)) as onward, selectors.DefaultSelector() as ends:
                self.wfile.write(b"HTTP/1.1 200 OK\r\n\r\n")
                ends.register(onward, selectors.EVENT_READ, self.connection)
                ends.register(self.connection, selectors.EVENT_READ, onward)
                while data := (end := ends.select()[0][0]).fileobj.recv(1 << 16):
                    end.data.sendall(data)

    samovar.write("server/a.txt", "a")
    samovar.run(entry("SFTP", server, proxyType="HTTP", proxyHost=HOST, proxyPort=serve("web", handler=Proxy).port))
    assert (samovar.read("a.txt"), tunnels) == ("a", [f"{HOST}:{server.port}"])


def test_a_server_that_says_nothing_times_out(samovar, ktr):
    with socket.create_server((HOST, 0)) as silent:
        options = {"servername": HOST, "port": silent.getsockname()[1], "username": "etl", "password": "etl"}
        samovar.env["SAMOVAR_KNOWN_HOSTS"] = "known_hosts"
        assert "cannot connect" in samovar.fails(
            ktr.source("SSH", timeOut=1, command="true", stdOutFieldName="out", **options)
        )


def test_ssh_runs_a_command_for_each_row(samovar, serve, ktr):
    commands = ["echo a; echo b", "echo out; echo err >&2; exit 3", "seq 300000 >&2; seq 300000", None]
    options = serve("openssh").options(stdOutFieldName="out", stdErrFieldName="failed")
    ktr.grid("command", [[command] for command in commands])
    streams = samovar.run(
        ktr.step("SSH", dynamicCommandField=True, commandfieldname="command", **options).error_hop()
    ).streams
    numbers = "\n".join(map(str, range(1, 300_001)))
    assert [row[1:] for row in streams["SSH"].rows] == [["a\nb", False], ["outerr", True], [numbers * 2, True]]
    assert streams["Rejects"].rows == [[None]]


def test_the_put_step_sends_files_and_texts(samovar, serve, ktr):
    server = serve("sftp")
    samovar.write("a.txt", "a")
    ktr.grid("source, folder, name", [["a.txt", "x/y", "b.txt"], ["missing", "x", "../c.txt"]])
    options = server.options(sourceFileFieldName="source", remoteDirectoryFieldName="folder", createRemoteFolder=True)
    ktr.step("SFTPPut", "Files", aftersftpput="delete", **options).error_hop("No file")
    ktr.step("SFTPPut", "Texts", after="Grid", inputIsStream=True, remoteFilenameFieldName="name", **options).error_hop(
        "No name"
    )
    ktr.elements["step"][-2]["remoteDirectoryFieldName"] = "name"
    streams = samovar.run(ktr).streams
    assert files_in(server.root) == {"x/y/a.txt": b"a", "b.txt/b.txt": b"a.txt"}
    assert [streams[name].rows[0][0] for name in ("No file", "No name")] == ["missing", "missing"]
    assert not (samovar.folder / "a.txt").exists()


def test_ftp_put_needs_its_local_folder(samovar, serve):
    assert "does not exist" in samovar.fails(entry("FTP_PUT", serve("ftp")))
