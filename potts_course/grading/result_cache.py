"""Remembering results, so that a rerun runs only the submissions that have changed."""

import json
from dataclasses import asdict
from pathlib import Path

from potts_course.material import PACKAGE, ROOT
from utils.storage import write_whole

from .runner import Incident, Job, Outcome, Result, run_submission
from .store import digest_of

FOLDER = "cache"  # a file for each Result, named by all that it depends on


class ResultCache:
    def __init__(self, out: Path) -> None:
        self.folder, self.runs = out / FOLDER, 0
        sources = sorted([*PACKAGE.rglob("*.py"), *ROOT.glob("utils/**/*.py")])
        self.version = digest_of(b"".join(path.read_bytes() for path in sources))

    def result(self, job: Job) -> Result:
        path = self.folder / f"{self._fingerprint(job)}.json"
        try:
            known = json.loads(path.read_bytes())
            if known.pop("timeout") == job.timeout or not known["stopped"]:
                outcomes = {name: Outcome(**fields) for name, fields in known["outcomes"].items()}
                incidents = [Incident(**fields) for fields in known["incidents"]]
                return Result(**known | {"outcomes": outcomes, "incidents": incidents})
        except (FileNotFoundError, ValueError, KeyError, TypeError):
            pass  # the cache holds nothing that cannot be computed again
        result = run_submission(job)
        self.runs += 1
        if not result.died:  # the machine may have been short of memory, and may not be next time
            self.folder.mkdir(exist_ok=True)
            write_whole(path, json.dumps(asdict(result) | {"timeout": job.timeout}).encode())
        return result

    def _fingerprint(self, job: Job) -> str:
        assignment, own = job.work.assignment, set(job.work.own_code)
        inputs = [
            [self.version, job.with_evidence and assignment.is_personal],
            [sorted(assignment.given_code), [(t.name, t.source) for t in assignment.tests]],
            [(s.cell, s.code, s in own) for s in job.work.notebook.code],
            [(parts, digest_of(content)) for parts, content in job.files.items()],
            [job.student_id, job.key] if assignment.is_personal else [],
        ]
        return digest_of(json.dumps(inputs).encode())
