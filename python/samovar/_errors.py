from samovar._report import Report


class Error(Exception):
    """The base of Samovar's exceptions."""


class EngineError(Error):
    """The engine is missing, refused a setting, or crashed."""


class RunFailed(Error):
    """The document has a problem or its run failed. The old output files are as they were."""

    def __init__(self, report: Report) -> None:
        super().__init__(report)
        self.report = report

    def __str__(self) -> str:
        return "\n".join(map(str, self.report.errors)) or f"{self.report.document}: {self.report.status}"
