"""A site's report: one HTML file that needs nothing else."""

from base64 import b64encode
from datetime import UTC, datetime
from hashlib import sha256
from importlib.resources import files
from typing import Any
from urllib.parse import unquote

from jinja2 import Environment, PackageLoader, StrictUndefined

from trodden.progress import Advance, quietly
from trodden.sites.analysis.stored import Analysis
from trodden.sites.periods import open_analysis
from trodden.sites.report.findings import Findings
from trodden.verdicts.judge import Method


def render_report(analysis: Analysis, method: Method, advance: Advance = quietly) -> str:
    templates = Environment(
        loader=PackageLoader(__name__, "templates"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    templates.policies["json.dumps_kwargs"] = {"separators": (",", ":"), "ensure_ascii": False}
    templates.filters |= {"number": "{:,}".format, "day": _day, "readable": unquote}
    script = (files(__name__) / "templates" / "pages.js").read_text(encoding="utf-8")
    return templates.get_template("report.html").render(
        analysis=analysis,
        site=analysis.site,
        summary=analysis.summary,
        method=method,
        found=Findings(analysis, method, advance),
        script=script,
        script_hash=b64encode(sha256(script.encode()).digest()).decode(),
    )


def report_job(advance: Advance, site: str) -> dict[str, Any]:
    with open_analysis(site) as analysis:
        return {"html": render_report(analysis, "combined", advance)}


def _day(time: int) -> str:
    day = datetime.fromtimestamp(time, UTC)
    return f"{day.day} {day:%B %Y}"
