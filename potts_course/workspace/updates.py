"""Bringing what is new in the course to a work folder, without the loss of any work.

A file that the student never changed is replaced. Any other is left as it is, and gets a successor
beside it only for a correction or for released solutions. A link that a handout has turned into
text, or back, is neither.
"""

import hashlib
import re
from collections.abc import Iterator
from copy import deepcopy
from dataclasses import dataclass, replace
from itertools import count
from pathlib import Path
from typing import Literal

from potts_course.cells import LINK, as_bytes
from utils.storage import write_whole

from .carry import carry_answers
from .copies import Copy, main_copy, signed


@dataclass(frozen=True)
class News:
    """What the course has that the student's file lacks, and where it was put, if it was."""

    path: Path
    reason: Literal["corrected", "solutions"]
    put_in: Path | None = None  # `path` itself, if the student had never changed that
    carried: int = 0  # cells of the student's


def renew_notebook(folder: Path, new: Copy, copies: list[Copy], *, write: bool) -> News | None:
    """Return what the student's copies of a notebook lack. With `write`, give it to them."""
    for copy in copies if write else ():
        is_same = (copy.edition, copy.cells) == (new.edition, new.cells)
        if copy.is_blank and not is_same:
            write_whole(folder / copy.path, as_bytes(new.notebook))

    main = main_copy(copies)
    news = _lack(main, new)
    current = [copy for copy in copies if not _lack(copy, new)]
    has_moved_on = any(c.succeeds(main) or (c.work and not c.is_untouched) for c in current)
    if news is None or has_moved_on:
        return None
    if not write:
        return news
    if main.is_blank:
        return replace(news, put_in=main.path)
    spare = (copy.path for copy in copies if copy.carried and copy.is_untouched)
    target = main.path if main.is_untouched else next(spare, None) or _free_name(folder, new.path)
    successor = deepcopy(new.notebook)
    carried = carry_answers(main.notebook, successor)
    write_whole(folder / target, signed(successor, after=main))
    return replace(news, put_in=target, carried=carried)


def _lack(copy: Copy, new: Copy) -> News | None:
    if copy.edition.digest != new.edition.digest:
        return News(copy.path, "corrected")
    return News(copy.path, "solutions") if new.has_solutions and not copy.has_solutions else None


def page_version(content: bytes) -> str:
    """Return the SHA-256 of a Markdown page, with LF line ends and its links as plain text."""
    page = LINK.sub(r"\1", content.decode(errors="surrogateescape").replace("\r\n", "\n"))
    return hashlib.sha256(page.encode(errors="surrogateescape")).hexdigest()


def renew_page(folder: Path, page: Path, content: bytes, given: str, *, write: bool) -> News | None:
    """Do the same for a Markdown page, of which the student was last given the version `given`."""

    def is_given(content: bytes) -> bool:
        return given in (page_version(content), hashlib.sha256(content).hexdigest())

    untouched = [
        path for path in _namesakes(folder, page) if is_given((folder / path).read_bytes())
    ]
    news = None if is_given(content) else News(page, "corrected")
    if not write or not (news or untouched):
        return news
    target = untouched[0] if untouched else _free_name(folder, page)
    if not untouched or (folder / target).read_bytes() != content:
        write_whole(folder / target, content)
    return news and replace(news, put_in=target)


def _namesakes(folder: Path, page: Path) -> Iterator[Path]:
    for path in sorted((folder / page.parent).glob(f"*{page.suffix}")):
        if re.fullmatch(rf"{re.escape(page.stem)}(_update\d+)?", path.stem) and path.is_file():
            yield path.relative_to(folder)


def _free_name(folder: Path, original: Path) -> Path:
    """Number on from the highest, so that the newest is always the last."""
    numbers = (path.stem.removeprefix(original.stem) for path in _namesakes(folder, original))
    start = max((int(n.removeprefix("_update")) for n in numbers if n), default=0) + 1
    names = (original.with_stem(f"{original.stem}_update{number}") for number in count(start))
    return next(name for name in names if not (folder / name).exists())
