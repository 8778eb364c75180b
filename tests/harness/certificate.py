"""A certificate for servers on loopback."""

import ssl
import subprocess


class Certificate:
    def __init__(self, folder):
        self.file, self.key = folder / "certificate.pem", folder / "key.pem"
        request = "openssl req -x509 -nodes -newkey ec -pkeyopt ec_paramgen_curve:P-256 -subj /CN=test -addext"
        command = [*request.split(), "subjectAltName=IP:127.0.0.1", "-out", self.file, "-keyout", self.key]
        subprocess.run(command, check=True, capture_output=True)

    def context(self):
        context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
        context.load_cert_chain(self.file, self.key)
        return context
