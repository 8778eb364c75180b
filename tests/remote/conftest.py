from contextlib import ExitStack

import pytest

from harness import file_servers

KINDS = {
    "ftp": file_servers.ftp,
    "ftps": lambda root, folder, **options: file_servers.ftp(root, folder, tls=True, **options),
    "openssh": file_servers.openssh,
    "sftp": file_servers.sftp_with_password,
    "web": file_servers.web,
}


@pytest.fixture
def serve(samovar, tmp_path_factory):
    """Starts a server for the test's folder `server`, and lets the binary trust it."""
    (samovar.folder / "server").mkdir()
    samovar.env |= {"SAMOVAR_KNOWN_HOSTS": str(samovar.folder / "known_hosts"), "no_proxy": file_servers.HOST}
    with ExitStack() as stack:

        def start(kind, **options):
            server = stack.enter_context(
                KINDS[kind](samovar.folder / "server", tmp_path_factory.mktemp(kind), **options)
            )
            samovar.env |= server.env
            return server

        yield start
