"""The commands that the wheel installs. Each goes on as the engine's program, which acts by the name it is given."""

import os
import signal
import sys
from pathlib import Path

from samovar._engine import engine_folder


def main() -> None:
    name = Path(sys.argv[0]).name
    # Python ignores these, and a program would inherit that.
    for number in (signal.SIGPIPE, signal.SIGXFSZ):
        signal.signal(number, signal.SIG_DFL)
    os.environ.setdefault("SAMOVAR_PYTHON", sys.executable)
    os.execv(engine_folder() / ("samovar-server" if name == "carte" else "samovar"), [name, *sys.argv[1:]])


if __name__ == "__main__":
    main()
