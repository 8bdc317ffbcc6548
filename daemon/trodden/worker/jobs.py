"""The worker's side: run one named job, reporting in JSON lines on standard output."""

import os
import pkgutil
import sys
import time
from collections.abc import Mapping
from contextlib import redirect_stdout
from typing import Any

import msgspec

from trodden.errors import explain

# Each takes a progress callback and keyword arguments, and returns what the host replies with.
JOBS = {
    "import": "trodden.worker.history_jobs:import_profiles",
    "profiles": "trodden.worker.history_jobs:list_profiles",
    "export": "trodden.worker.history_jobs:export_to_downloads",
    "evaluate": "trodden.worker.history_jobs:evaluate_history",
    "upkeep": "trodden.worker.history_jobs:upkeep",
    "repair": "trodden.worker.history_jobs:repair",
    "site-report": "trodden.sites.report:report_job",
}
_SECONDS_BETWEEN_REPORTS = 0.1


def work(job: str) -> None:
    """Run a job on the JSON arguments from standard input."""
    reports = sys.stdout.buffer
    due = 0.0

    def report(message: Mapping[str, Any]) -> None:
        reports.write(msgspec.json.encode(message) + b"\n")
        reports.flush()

    def advance(done: float, total: float | None) -> None:
        nonlocal due
        if time.monotonic() >= due:
            due = time.monotonic() + _SECONDS_BETWEEN_REPORTS
            report({"done": done, "total": total})

    if hasattr(os, "nice"):
        os.nice(10)  # browsing comes first
    arguments = msgspec.json.decode(sys.stdin.buffer.read())
    try:
        with redirect_stdout(sys.stderr):
            report({"result": pkgutil.resolve_name(JOBS[job])(advance, **arguments)})
    except Exception as error:
        if (known := explain(error)) is None:
            report({"error": f"Trodden met a bug in its {job} job.", "code": "internal"})
            raise
        report({"error": str(known), "code": known.code})
