"""Starts `samovar serve` on a test's own folder, and calls it."""

import base64
import http.client
import json
import subprocess
from dataclasses import dataclass
from urllib.parse import quote, urlencode, urlsplit

from harness.binary import BINARY


@dataclass
class Reply:
    status: int
    headers: http.client.HTTPMessage
    text: str

    @property
    def json(self):
        return json.loads(self.text)


def basic(name, password):
    return {"Authorization": "Basic " + base64.b64encode(f"{name}:{password}".encode()).decode()}


class Server:
    def __init__(self, samovar):
        self.samovar, self.process, self.token, self.tls = samovar, None, None, None

    def start(self, *arguments, command=("serve", ".", "--listen", "127.0.0.1:0"), program=BINARY):
        self.process = self.samovar.start(*command, *arguments, program=program, stderr=None)
        self.url = self.process.stdout.readline().split()[-1]
        self.port = urlsplit(self.url).port
        self.token = self.token or self.post("session", link=self.link().split("=")[1])["token"]
        return self

    def link(self):
        return self.samovar("account", "link", ".").stdout.strip()

    def stop(self, kill=False):
        """Returns its exit status."""
        process, self.process = self.process, None
        if process is None:
            return None
        with process:
            process.kill() if kill else process.terminate()
            try:
                return process.wait(timeout=60)
            except subprocess.TimeoutExpired:
                process.kill()
                raise

    def send(self, method, path, body=None, headers=None, token=None):
        """`path` is below /api/v1 unless it starts with a slash. `headers` replace the token."""
        if self.tls:
            connection = http.client.HTTPSConnection("localhost", self.port, timeout=120, context=self.tls)
        else:
            connection = http.client.HTTPConnection("127.0.0.1", self.port, timeout=120)
        headers = {"Authorization": f"Bearer {token or self.token}"} if headers is None else headers
        body = json.dumps(body) if isinstance(body, dict) else body
        try:
            connection.request(method, quote(path if path[0] == "/" else f"/api/v1/{path}", "/?&=%+"), body, headers)
            reply = connection.getresponse()
            return Reply(reply.status, reply.headers, reply.read().decode())
        finally:
            connection.close()

    def call(self, method, path, body=None):
        reply = self.send(method, path, body)
        assert reply.status < 300, reply.text
        return reply.json

    def get(self, route, /, **query):
        return self.call("GET", f"{route}?{urlencode(query)}")

    def post(self, route, /, **body):
        return self.call("POST", route, body)

    def put(self, route, /, **body):
        return self.call("PUT", route, body)

    def token_of(self, role):
        return self.post("tokens", label=role, role=role)["token"]

    def add(self, document):
        """Stores a builder's document, and returns its path."""
        return self.samovar.write(document.file_name, document).name

    def run(self, document, wait=True, **order):
        return self.post("runs", document=self.add(document), wait=wait, **order)

    def log(self, run):
        return "\n".join(line[3] for line in self.get(f"runs/{run['id']}/log")["lines"])
