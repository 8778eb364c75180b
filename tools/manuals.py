"""Writes man pages and shell completion from what each command says of itself with --help."""

from __future__ import annotations

import argparse
import re
import shlex
import subprocess
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

FRONT_DOORS = {
    "pan.sh": "Run a Kettle transformation, with the options of Pan",
    "kitchen.sh": "Run a Kettle job, with the options of Kitchen",
    "clover": "Run a CloverETL graph, with the flags of runGraph",
    "carte": "Serve the working folder, with the arguments of Carte",
}
COMMAND_HEADINGS = ("Commands", "Subcommands")
# A term and its text, which follows on the next line where the term is long.
ITEM = re.compile(r"^  (\S.*?)(?:  +|\n {8,})(\S.*)$", re.MULTILINE)


@dataclass
class Command:
    words: list[str]
    summary: str
    usage: str
    lists: dict[str, list[tuple[str, str]]] = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)

    @property
    def subcommands(self) -> list[tuple[str, str]]:
        return [item for heading in COMMAND_HEADINGS for item in self.lists.get(heading, [])]

    @property
    def options(self) -> list[tuple[str, str]]:
        """Each spelling of each option, up to its value."""
        spellings = re.compile(r"(?:^|,\s*)(--?\w[\w-]*[=:]?)")
        return [(name, text) for term, text in self.lists.get("Options", []) for name in spellings.findall(term)]


def commands(folder: Path, words: list[str], summary: str = "") -> Iterator[Command]:
    arguments = [str(folder / words[0]), *words[1:], "--help"]
    text = subprocess.run(arguments, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True, check=False).stdout
    before, usage, after = re.split(r"^Usage: (.*(?:\n {7}.*)*)", text, maxsplit=1, flags=re.MULTILINE)
    command = Command(words, summary or before.strip().removesuffix("."), usage)
    for paragraph in filter(None, (part.strip("\n") for part in after.split("\n\n"))):
        heading = "Options" if paragraph.startswith("  -") else paragraph.partition(":\n")[0]
        if heading in ("Positionals", "Options", *COMMAND_HEADINGS):
            # CLI11 adds the C++ type of a value.
            items = [(re.sub(r" TEXT REQUIRED$|:INT in .*", "", term), what) for term, what in ITEM.findall(paragraph)]
            command.lists.setdefault(heading, []).extend(items)
        else:
            command.notes.append(paragraph)
    yield command
    for name, what in command.subcommands:
        yield from commands(folder, [*words, name], what)


def roff(text: str) -> str:
    return "\n".join("\\&" + line for line in text.replace("\\", "\\e").replace("-", "\\-").splitlines())


def man_page(command: Command, version: str) -> str:
    name = "-".join(command.words)
    lines = [f'.TH {name.upper()} 1 "" "{version}"', ".SH NAME", f"{name} \\- {roff(command.summary)}"]
    lines += [".SH SYNOPSIS", ".nf", roff(re.sub(r"\n +", "\n", command.usage)), ".fi"]
    for heading, items in command.lists.items():
        lines.append(".SH " + heading.upper().replace("POSITIONALS", "ARGUMENTS"))
        lines += [f".TP\n.B {roff(term)}\n{roff(text)}" for term, text in items]
    for note in command.notes:
        if note.startswith("Examples:\n"):
            lines += [".SH EXAMPLES", ".nf", roff(note.partition("\n")[2]), ".fi"]
        else:
            lines += [".SH NOTES", roff(note)]
    related = [f"{name}-{sub}" for sub, _ in command.subcommands] or ["samovar"]
    lines += [".SH SEE ALSO", roff(", ".join(f"{page}(1)" for page in related))]
    return "\n".join([*lines, ".PP", "The manual is in share/samovar/docs of the installation.", ""])


def bash_completion(every: list[Command]) -> str:
    cases = "".join(
        f"    {shlex.quote(' '.join(command.words))}) commands='{' '.join(name for name, _ in command.subcommands)}'"
        f" options='{' '.join(name for name, _ in command.options)}' ;;\n"
        for command in every
    )
    return f"""_samovar_words() {{
  case $1 in
{cases}  esac
}}

_samovar() {{
  local command=${{COMP_WORDS[0]##*/}} commands options word
  _samovar_words "$command"
  for word in "${{COMP_WORDS[@]:1:COMP_CWORD-1}}"; do
    [[ " $commands " == *" $word "* ]] && _samovar_words "$command $word" && command+=" $word"
  done
  word=${{COMP_WORDS[COMP_CWORD]}}
  [[ $word == -* ]] && commands=$options
  mapfile -t COMPREPLY < <(compgen -W "$commands" -- "$word")
  [[ ${{COMPREPLY[0]-}} != *[=:] ]] || compopt -o nospace
}}

complete -o default -F _samovar {" ".join(command.words[0] for command in every if len(command.words) == 1)}
"""


def zsh_completion(every: list[Command]) -> str:
    def described(items: list[tuple[str, str]]) -> str:
        return " ".join(shlex.quote(name.replace(":", "\\:") + ":" + text) for name, text in items)

    # The longest command comes first, so that it is the one that matches.
    cases = "".join(
        f"  {shlex.quote(' '.join(command.words) + ' ')}*)\n"
        f"    subcommands=({described(command.subcommands)})\n    flags=({described(command.options)}) ;;\n"
        for command in sorted(every, key=lambda command: -len(command.words))
    )
    return f"""#compdef {" ".join(command.words[0] for command in every if len(command.words) == 1)}
local -a subcommands flags
case "${{words[1]:t}} ${{words[2,CURRENT-1]}} " in
{cases}esac
if [[ $PREFIX == -* ]]; then
  _describe option flags
elif (( $#subcommands )); then
  _describe command subcommands
else
  _files
fi
"""


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("programs", type=Path, help="the folder of the commands")
    parser.add_argument("share", type=Path, help="the folder to write to")
    args = parser.parse_args()
    every = [*commands(args.programs, ["samovar"])]
    every += [command for name, summary in FRONT_DOORS.items() for command in commands(args.programs, [name], summary)]
    version = subprocess.check_output([args.programs / "samovar", "--version"], text=True).strip()
    files = {f"man/man1/{'-'.join(command.words)}.1": man_page(command, version) for command in every}
    # Bash loads the file that has the command's name.
    files |= {f"bash-completion/completions/{name}": bash_completion(every) for name in ["samovar", *FRONT_DOORS]}
    files["zsh/vendor-completions/_samovar"] = zsh_completion(every)
    for name, text in files.items():
        (args.share / name).parent.mkdir(parents=True, exist_ok=True)
        (args.share / name).write_text(text, encoding="utf-8")


if __name__ == "__main__":
    main()
