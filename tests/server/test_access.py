import contextlib
import re
import socket
import ssl
import subprocess

import pytest

from harness.job import Job
from harness.server import basic

ROLES = ["viewer", "operator", "editor", "admin"]


def test_every_route_refuses_those_below_its_role(server):
    tokens = {role: server.token_of(role) for role in ROLES}
    routes = [
        (method.upper(), re.sub(r"{\w+}", "1", path), operation["x-role"])
        for path, methods in server.get("openapi.json")["paths"].items()
        for method, operation in methods.items()
    ]
    assert len(routes) > 40
    assert sorted(path for _, path, role in routes if role == "nobody") == ["/api/v1/session", "/healthz"]
    for method, path, needed in routes:
        if needed == "nobody":
            continue
        assert server.send(method, path, headers={}).status == 401, path
        assert server.send(method, path, token="wrong").status == 401, path
        for role in ROLES:
            is_refused = server.send(method, path, token=tokens[role]).status in (401, 403)
            assert is_refused == (ROLES.index(role) < ROLES.index(needed)), (method, path, role)


def test_a_link_signs_in_once(server):
    link = {"link": server.link().split("=")[1]}
    assert [server.send("POST", "session", link, {}).status for _ in range(2)] == [200, 401]


def test_passwords_tokens_and_the_audit_trail(server, samovar):
    server.put("accounts/night", role="operator", password="green tea 緑茶")
    session = server.post("session", name="night", password="green tea 緑茶")["token"]
    made = server.send("POST", "tokens", {"label": "cron", "role": "admin"}, token=session).json
    assert server.send("GET", "session", token=made["token"]).json["role"] == "operator"
    assert server.send("GET", "accounts", token=made["token"]).status == 403
    server.call("DELETE", f"tokens/{made['id']}")
    assert server.send("GET", "session", token=made["token"]).status == 401
    server.put("accounts/night", role="operator", password="another one")
    assert server.send("GET", "session", token=session).status == 401
    trail = [(entry["account"], entry["action"], entry["status"]) for entry in server.get("audit")]
    assert ("night", "GET /api/v1/accounts", 403) in trail
    assert ("owner", "PUT /api/v1/accounts/night", 200) in trail
    stored = b"".join(path.read_bytes() for path in (samovar.folder / ".samovar").glob("server.db*"))
    assert b"$argon2id$" in stored
    assert not any(secret.encode() in stored for secret in ("green tea", "another one", session, server.token))


def test_guessing_a_password_is_cut_short(server):
    server.put("accounts/night", role="viewer", password="the right one")
    statuses = [server.send("GET", "session", headers=basic("night", f"guess {n}")).status for n in range(6)]
    assert statuses == [401] * 5 + [429]
    assert server.send("GET", "session", headers=basic("night", "the right one")).status == 429
    assert server.get("session")["name"] == "owner"


@pytest.mark.parametrize(
    "header", [{"Host": "other.example"}, {"Origin": "http://other.example"}, {"Sec-Fetch-Site": "cross-site"}]
)
def test_other_sites_are_refused(server, header):
    for path in ("session", "/kettle/status"):
        assert server.send("GET", path, headers={"Authorization": f"Bearer {server.token}", **header}).status == 403


def test_paths_stay_inside_the_folder(server, samovar, tmp_path_factory):
    outside = tmp_path_factory.mktemp("outside")
    (outside / "x.kjb").write_text(str(Job()))
    (samovar.folder / "link").symlink_to(outside)
    (samovar.folder / "dangling.kjb").symlink_to(outside / "new.kjb")
    for path in (f"../{outside.name}/x.kjb", f"{outside}/x.kjb", "link/x.kjb", "dangling.kjb", ".samovar/key"):
        assert server.send("GET", f"document?path={path}").status == 403, path
        assert server.send("PUT", f"files?path={path}", b"x").status == 403, path
        assert server.send("POST", "runs", {"document": path}).status == 403, path
        assert server.send("POST", "fields", {"file": path}).status == 403, path
    assert server.get("files") == []
    assert [path.name for path in outside.iterdir()] == ["x.kjb"]


def test_an_operator_gives_only_plain_values(server, samovar):
    job = Job(parameters={"NAME": "", "TOOL": "true"}).shell("${TOOL}\necho ${NAME} > said.txt")
    server.add(job)
    token = server.token_of("operator")

    def start(**order):
        return server.send("POST", "runs", {"document": "job.kjb", "wait": True, **order}, token=token)

    for value in ("a; touch b", "$(id)", "`id`", "a\nb", "it's", "/etc/x", "a /etc", "../x", "file:/x", "-rf", "~"):
        assert start(parameters={"NAME": value}).status == 403, value
        assert start(table=[{"NAME": value}]).status == 403, value
    assert start(parameters={"TOOL": "id"}).status == 403
    assert start(parameters={"java.io.tmpdir": "x"}).status == 403
    assert start(parameters={"NAME": "华东 2024-03-05 08:00"}).json["status"] == "succeeded"
    assert samovar.read("said.txt") == "华东 2024-03-05 08:00\n"


def test_bad_requests_do_not_harm_others(server):
    def exchange(data):
        with socket.create_connection(("127.0.0.1", server.port)) as connection:
            connection.sendall(data.encode())
            return connection.makefile().readline().split()[1]

    head = f"POST /api/v1/runs HTTP/1.1\r\nHost: localhost\r\nAuthorization: Bearer {server.token}\r\n"
    assert exchange("nonsense\r\n\r\n") == "400"
    assert exchange(f"{head}X: {'x' * 100_000}\r\n\r\n") == "431"
    assert exchange(f"{head}Content-Length: {10**12}\r\n\r\n") == "413"
    assert exchange(f"{head}Transfer-Encoding: chunked\r\n\r\nffffffff\r\nabc") == "413"
    assert exchange("GET /%zz HTTP/1.1\r\nHost: localhost\r\n\r\n") == "400"
    for body in ("{", "[" * 100_000, '{"document": 1}', '{"document": "a.kjb", "wiat": true}'):
        assert server.send("POST", "runs", body).status == 400
    with contextlib.ExitStack() as slow:
        for _ in range(900):
            slow.enter_context(socket.create_connection(("127.0.0.1", server.port))).sendall(b"GET / HT")
        assert server.run(Job())["status"] == "succeeded"


def test_tls(unstarted_server, samovar):
    make = "openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN=localhost -out c -keyout k"
    subprocess.run(make.split(), cwd=samovar.folder, check=True, capture_output=True)
    unstarted_server.tls = ssl.create_default_context(cafile=samovar.folder / "c")
    server = unstarted_server.start("--certificate", "c", "--key", "k")
    assert server.url.startswith("https:")
    assert server.run(Job())["status"] == "succeeded"
