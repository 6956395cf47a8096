"""Remembering results, so that a rerun runs only the submissions that have changed."""

import json
import re
from dataclasses import asdict
from importlib.metadata import version
from pathlib import Path

from potts_course.material import ROOT
from utils.storage import write_whole

from .runner import Incident, Job, Outcome, Result, run_submission
from .store import digest_of

FOLDER = "cache"  # a file for each Result, named by all that it depends on
# These count only if a notebook or the grader imports them, at however many removes.
_PART = re.compile(r"potts_course/(?:exercises|widgets|teaching)/(?!__)(\w+)\.py|utils/(\w+)/.*")
_NEVER_RUN = ("potts_course/publish/", "potts_course/workspace/")
_IMPORT = re.compile(r"\n *(?:from [\w.]+ )?import (?:\([^)]*|.*)")


class ResultCache:
    def __init__(self, out: Path) -> None:
        self.folder, self.runs = out / FOLDER, 0
        self.parts: dict[str, str] = {}  # their code by name, and all the rest under ""
        for path in sorted([*ROOT.glob("potts_course/**/*.py"), *ROOT.glob("utils/**/*.py")]):
            if not (name := path.relative_to(ROOT).as_posix()).startswith(_NEVER_RUN):
                part = (match[1] or match[2]) if (match := _PART.fullmatch(name)) else ""
                self.parts[part] = self.parts.get(part, "") + path.read_text(encoding="utf-8")
        self.digests = {name: digest_of(code.encode()) for name, code in self.parts.items()}
        self.digests[""] += version("numpy") + version("scipy")
        self.uses = {n: self._named(_IMPORT.findall(f"\n{c}")) for n, c in self.parts.items()}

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
        if result.is_repeatable:
            self.folder.mkdir(exist_ok=True)
            write_whole(path, json.dumps(asdict(result) | {"timeout": job.timeout}).encode())
        return result

    def _fingerprint(self, job: Job) -> str:
        assignment, own = job.work.assignment, set(job.work.own_code)
        texts = [s.code for s in job.work.notebook.code] + [t.source for t in assignment.tests]
        texts += [*assignment.given_code, *(f.decode("latin-1") for f in job.files.values())]
        used = self._named(texts) | {""}
        while more := {name for part in used for name in self.uses[part]} - used:
            used |= more
        inputs = [
            sorted(self.digests[part] for part in used),
            [sorted(assignment.given_code), [(t.name, t.source) for t in assignment.tests]],
            [(s.cell, s.code, s in own) for s in job.work.notebook.code],
            [(parts, digest_of(content)) for parts, content in job.files.items()],
            [job.student_id, job.key, job.with_evidence] if assignment.is_personal else [],
        ]
        return digest_of(json.dumps(inputs).encode())

    def _named(self, texts: list[str]) -> set[str]:
        return set(re.findall(r"\w+", " ".join(texts))) & self.parts.keys()
