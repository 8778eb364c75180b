"""Writes a .kjb from Python values."""

from harness.transformation import xml

HOPS = {"true": {"evaluation": True}, "false": {"evaluation": False}, "any": {"unconditional": True}}


def declared(parameters):
    """`{"NAME": "default"}` as a <parameters> element."""
    return {"parameter": [{"name": name, "default_value": value} for name, value in parameters.items()]}


class Job:
    def __init__(self, name="job", parameters=None, start=None, **more):
        self.file_name = f"{name}.kjb"
        self.last = "START"
        entries = [{"name": "START", "type": "SPECIAL", "start": True, **(start or {})}]
        self.elements = {"name": name, "parameters": declared(parameters or {}), **more}
        self.elements |= {"entries": {"entry": entries}, "hops": {"hop": []}}

    def hop(self, source, target, when="true"):
        self.elements["hops"]["hop"].append(
            {"from": source, "to": target, **HOPS["any" if source == "START" else when]}
        )
        return self

    def entry(self, type, name=None, /, after=None, when="true", **options):
        """Adds an entry with a hop from the one named in `after`; by default, from the entry added before."""
        name = name or type
        self.elements["entries"]["entry"].append({"name": name, "type": type, **options})
        self.hop(after or self.last, name, when)
        self.last = name
        return self

    def trace(self, text, file="trace.txt", **hop):
        """Appends a line to a file."""
        return self.entry("WRITE_TO_FILE", text, filename=file, content=f"{text}\n", appendFile=True, **hop)

    def shell(self, script, name="Shell", **options):
        return self.entry("SHELL", name, insertScript=True, script=script, **options)

    def call(self, samovar, child, **options):
        """Writes the child beside the job, and runs it."""
        samovar.write(child.file_name, child)
        file = "${Internal.Entry.Current.Directory}/" + child.file_name
        return self.entry("JOB" if isinstance(child, Job) else "TRANS", child.file_name, filename=file, **options)

    def __str__(self):
        return '<?xml version="1.0" encoding="UTF-8"?>\n' + xml("job", self.elements)
