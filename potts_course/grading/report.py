"""The results as people read them: the feedback pages, the markers' page and the class's."""

import base64
import mimetypes
from collections import defaultdict
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from markupsafe import Markup

from potts_course.teaching.prose import text_of
from utils.storage import write_whole

from .assignments import Assignment, Question, Test, read_assignments
from .class_page import CLASS_PAGE, class_page
from .entries import FEEDBACK, Entry
from .notebook import PICTURE_TYPES, read_notebook
from .render import PAGES, markdown
from .scores import Score
from .store import Handed, Store, digest_of
from .work import Work
from .written import BLANK, Written

MARKING = "marking.html"
ATTACHED = "marking-files"  # the saved figures and other files that the markers' page shows
_TEXTS = (".txt", ".md", ".py", ".tex", ".html", ".htm")
_DOCUMENTS = (".pdf", ".docx", ".doc", ".odt", ".rtf", ".pages", ".png", ".jpg", ".jpeg", ".gif")


@dataclass(frozen=True)
class Exhibit:
    """A cell of a student's notebook as they saved it, or what a hidden test knows to be true."""

    cell: int
    code: str = ""  # if the cell is the student's own
    texts: tuple[str, ...] = ()
    figures: tuple[str, ...] = ()  # their paths in the folder of results
    computed: Markup | None = None
    step: str = ""  # the title and marks of the step that `code` answers
    rank: int = 2  # 0 for a figure of the student's own results, and 1 for a step's answer


def write_pages(
    out: Path, scores: list[Score], answers: Written, store: Store, recorded: dict[str, str]
) -> None:
    """`recorded` holds what a feedback page says of the gradebook, by the page's path."""
    (out / FEEDBACK).mkdir(exist_ok=True)
    entries = [score.entry for score in scores]
    # Stale pages go first: a volume may list a current one under another spelling of its accents.
    pages = set((out / FEEDBACK).glob(f"*-{'[0-9a-f]' * 10}.html"))
    for path in pages - {out / entry.feedback for entry in entries}:
        path.unlink()
    for score in scores:
        page = score.entry.feedback
        _write(out / page, _feedback(score, store, recorded.get(page, "")))
    _write(out / MARKING, _marking(out, entries, answers, store))
    _write(out / CLASS_PAGE, class_page(entries))


def _feedback(score: Score, store: Store, recorded: str) -> str:
    code, texts, page = {}, {}, PAGES.get_template("feedback.html")
    if work := score.entry.work:
        code = {test.name: _code(work, test) for test in work.assignment.tests}
        texts = {q.name: _answer(score.entry, q, store) for q in work.assignment.questions}
    return page.render(score=score, entry=score.entry, code=code, texts=texts, recorded=recorded)


def _code(work: Work, test: Test) -> str:
    cells = {statement.cell for statement in work.code_for(test)}
    own = [c for c in work.own_cells if c.number in cells or c.grade_id == test.name]
    return "\n\n".join(cell.source.strip() for cell in own)


def _answer(entry: Entry, question: Question, store: Store) -> Markup:
    assert entry.work
    beside = {
        "/".join(parts): f"data:{kind};base64,{base64.b64encode(store.read(file)).decode()}"
        for parts, file in entry.helpers.items()
        if (kind := mimetypes.guess_type(parts[-1])[0] or "") in PICTURE_TYPES
    }
    return Markup("").join(
        Markup("<pre>{}</pre>").format(cell.source)
        if cell.kind == "code"
        else markdown(text_of(cell), cell.pasted, beside)
        for cell in entry.work.answer(question.name)
    )


def _marking(out: Path, entries: list[Entry], answers: Written, store: Store) -> str:
    """Put each question's answers together, each beside its writer's own evidence."""
    papers: dict[tuple[Assignment, Question], list[dict[str, Any]]] = defaultdict(list)
    earlier = [lab for lab in read_assignments() if lab.release]
    for entry in entries:
        if not (work := entry.work) or not work.assignment.questions:
            continue
        exhibits = _exhibits(out, entry, store)
        files = [_other_file(out, file, store) for file in entry.unread]
        start = 0
        for question in work.assignment.questions:
            ruling = answers.ruling(entry, question)
            end = next((cell.number for cell in work.answer(question.name)), question.cell)
            # A question asks about what stands between it and the one before.
            shown = sorted(exhibits, key=lambda e: (not start < e.cell < end, e.rank, e.cell))
            paper = {"entry": entry, "ruling": ruling, "exhibits": shown, "files": files}
            paper["answer"] = _answer(entry, question, store)
            begun_in = {cell.begun_in for cell in work.answer(question.name)}
            paper["begun_in"] = [a for a in earlier if a.edition.digest in begun_in]
            papers[work.assignment, question] += [] if ruling.status == BLANK else [paper]
            start = end
    return PAGES.get_template(MARKING).render(papers={k: v for k, v in papers.items() if v})


def _exhibits(out: Path, entry: Entry, store: Store) -> list[Exhibit]:
    """Return the master's evidence cells as saved, the student's own, and the tests' evidence."""
    work = entry.work
    assert work and entry.file
    own = {cell.number for cell in work.own_cells}
    answers = {cell.number for q in work.assignment.questions for cell in work.answer(q.name)}
    loose = {cell.number for cell in work.loose_cells}
    theirs = {s.cell for s in work.notebook.code if s.reads & work.assignment.subjects}
    exhibits = []
    for cell in read_notebook(store.read(entry.file), figures=True).cells:
        # A step's cell is of interest only if it shows more than the verdict of its check.
        shows = cell.pictures or len(cell.texts) > bool(cell.grade_id)
        chosen = cell.source.strip() in work.assignment.evidence or cell.number in own - answers
        if cell.number in loose or (chosen and shows):
            figures = []
            for picture in (*cell.pictures, *cell.pasted.values()):
                with suppress(ValueError):  # a damaged picture is left out
                    kind, _, code = picture.removeprefix("data:image/").partition(";base64,")
                    figures.append(_attach(out, base64.b64decode(code), f".{kind}"))
            code = cell.source if cell.number in own else ""
            rank = 0 if figures and cell.number in theirs else 2
            exhibits.append(Exhibit(cell.number, code, cell.texts, tuple(figures), rank=rank))
    result = entry.really_solved[1] if entry.really_solved else entry.result
    for test in work.assignment.tests:
        if not (result and test.is_personal):
            continue
        cells = (cell.number for cell in work.notebook.cells if cell.grade_id == test.name)
        step = f"{test.title}: {result.marks(test):g} of {test.points:g}"
        computed = markdown(result.evidence.get(test.name, ""))
        exhibits.append(Exhibit(next(cells, 0), _code(work, test), (), (), computed, step, rank=1))
    return exhibits


def _other_file(out: Path, file: Handed, store: Store) -> dict[str, str]:
    """A text is quoted, and a document linked. Nothing that could run is ever linked."""
    ending, content = Path(file.parts[-1]).suffix.lower(), store.read(file)
    text = content[:30_000].decode(errors="replace") if ending in _TEXTS else ""
    return {
        "path": file.path,
        "text": Markup(text).striptags() if ending.startswith(".htm") else text,
        "link": _attach(out, content, ending) if ending in _DOCUMENTS and content else "",
    }


def _attach(out: Path, content: bytes, ending: str) -> str:
    name = f"{ATTACHED}/{digest_of(content)}{ending}"
    if not (out / name).exists():
        (out / ATTACHED).mkdir(exist_ok=True)
        write_whole(out / name, content)
    return name


def _write(path: Path, page: str) -> None:
    write_whole(path, page.encode(errors="replace"))
