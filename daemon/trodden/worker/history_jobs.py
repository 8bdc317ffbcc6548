"""The jobs on a person's history that the host hands to a worker."""

import time
from collections import Counter
from contextlib import closing
from pathlib import Path
from typing import Any

import platformdirs

from trodden.browsers.profiles import find_profiles
from trodden.errors import TroddenError
from trodden.folders import replacing
from trodden.history.evaluation import evaluate
from trodden.history.schema import open_history
from trodden.progress import Advance
from trodden.worker.archive import write_export
from trodden.worker.importing import KEPT, import_path, left_out
from trodden.worker.repairing import repair_history
from trodden.worker.upkeep import keep_up


def list_profiles(_: Advance) -> dict[str, Any]:
    profiles = []
    for profile in find_profiles():
        visits, problem = profile.survey()
        profiles.append(
            profile._asdict() | {"path": str(profile.path), "visits": visits, "problem": problem}
        )
    return {"profiles": profiles}


def import_profiles(advance: Advance, paths: list[str]) -> dict[str, Any]:
    """Only profiles that Trodden itself found: the browser may not have other files read."""
    if unknown := set(paths) - {str(profile.path) for profile in find_profiles()}:
        raise TroddenError(f"{min(unknown)} is not a browser profile on this computer.")
    counts = Counter[str]()
    with closing(open_history()) as db:
        for number, path in enumerate(paths):

            def of_all(done: float, total: float | None, before: int = number) -> None:
                advance(before + done / (total or 1), len(paths))

            counts += import_path(db, Path(path), of_all).counts
    return {name: counts[name] for name in KEPT} | {"skipped": sum(left_out(counts).values())}


def export_to_downloads(advance: Advance, everything: bool) -> dict[str, Any]:
    folder = platformdirs.user_downloads_path()
    folder.mkdir(parents=True, exist_ok=True)
    path = folder / time.strftime("trodden-%Y-%m-%d-%H%M%S.jsonl")
    with closing(open_history()) as db, replacing(path) as file:
        return {"path": str(path), "visits": write_export(db, file, everything, advance)}


def evaluate_history(advance: Advance) -> dict[str, Any]:
    with closing(open_history()) as db:
        return dict(evaluate(db, advance))


def upkeep(_: Advance) -> dict[str, Any]:
    with closing(open_history()) as db:
        keep_up(db)
    return {}


def repair(_: Advance) -> dict[str, Any]:
    aside = repair_history()
    return {"aside": aside and str(aside)}
