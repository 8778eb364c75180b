"""Time the workload `convert` through each front door, on 100 customers and on all. The figures go to doors.json."""

from __future__ import annotations

import tempfile
from collections.abc import Callable
from functools import partial
from pathlib import Path

import data
import measuring
from measuring import Cost, run_command
from server import Client, new_token, serving
from workloads import DOCUMENTS

PARAMETERS = "<parameters><parameter><name>DATA</name></parameter><parameter><name>OUT</name></parameter></parameters>"


def submit(client: Client, parameters: dict[str, str]) -> None:
    run = client.call("runs", {"document": "convert.ktr", "parameters": parameters, "wait": True})
    if run.get("status") != "succeeded":
        raise RuntimeError(run)


def doors(binary: Path, client: Client, folder: Path, scratch: Path) -> dict[str, Callable[[], Cost]]:
    parameters = {"DATA": str(folder), "OUT": str(scratch / "out")}
    document, graph = scratch / "convert.ktr", DOCUMENTS / "clover-convert.grf"

    def command(flag: str, *words: str | Path) -> Callable[[], Cost]:
        return partial(run_command, [*words, *(f"{flag}{name}={value}" for name, value in parameters.items())])

    return {
        "run": command("-p", binary, "run", document),
        "pan": command("-param:", binary.with_name("pan"), f"-file={document}"),
        "clover": command("-P:", binary.with_name("clover"), graph),
        "api": partial(measuring.timed, partial(submit, client, parameters)),
        "preview": command("-p", binary, "preview", document, "--step", "Customers"),
    }


def main() -> None:
    args = measuring.parser_for(__doc__).parse_args()
    folder = data.folder_for(args.scale, args.data)
    figures: dict[str, dict[str, float]] = {}
    with tempfile.TemporaryDirectory(dir=folder.parent) as name:
        scratch = Path(name)
        (scratch / "customers.csv").symlink_to(folder / "customers-100.csv")
        document = (DOCUMENTS / "convert.ktr").read_text().replace("</info>", f"{PARAMETERS}</info>")
        (scratch / "convert.ktr").write_text(document)
        token = new_token(args.binary, scratch, "editor")
        with serving(args.binary, scratch) as (port, _):
            for size, inputs, repeats in (("small", scratch, 10 * args.repeats), ("large", folder, args.repeats)):
                for door, run in doors(Path(args.binary), Client(port, token), inputs, scratch).items():
                    costs = []
                    for _ in range(repeats):
                        (scratch / "out.csv").unlink(missing_ok=True)
                        costs.append(run())
                    figures.setdefault(door, {})[f"{size}_seconds"] = measuring.median(costs).seconds
    for door, seconds in figures.items():
        print(
            f"{door:8} small {1000 * seconds['small_seconds']:.1f} ms, large {1000 * seconds['large_seconds']:.0f} ms"
        )
    measuring.save(args.out / "doors.json", args.scale, figures)


if __name__ == "__main__":
    main()
