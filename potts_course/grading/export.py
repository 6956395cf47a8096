"""The files of a folder or zip. Zips are read in memory, so no name in one can place a file."""

import io
import os
import re
import struct
import unicodedata
import zipfile
import zlib
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import IO, Any

from potts_course.teaching.record import PROGRESS_PAGE
from utils.identity import KEY_FILE

MAX_BYTES = 200 * 2**20
MAX_DEPTH = 3  # zips within zips
# What operating systems, editors and the course itself leave beside a student's work.
_LITTER = re.compile(
    r"\.(?!.*\.(ipynb|zip)$).*|\.[_~].*|__MACOSX|__pycache__|site-packages|Thumbs\.db|desktop\.ini"
    rf"|{KEY_FILE}|{PROGRESS_PAGE}",
    re.I,
)
_UTF8_FLAG, _UNICODE_PATH = 0x800, 0x7075  # two ways in which a zip declares a name's encoding

Parts = tuple[str, ...]


@dataclass(frozen=True)
class File:
    """A file with its `content`, or else with the `problem` that kept it from being read."""

    parts: Parts
    content: bytes = b""
    problem: str = ""


def files_of(source: Path) -> Iterator[File]:
    """Yield the files of a folder or zip, or one notebook that came by itself."""
    if source.is_dir():
        for folder, folders, names in os.walk(source, onerror=_fail):
            folders[:] = sorted(name for name in folders if not _LITTER.fullmatch(name))
            links = [name for name in folders if Path(folder, name).is_symlink()]
            for path in (Path(folder, name) for name in sorted(names + links)):
                parts = tuple(_text(os.fsencode(part)) for part in path.relative_to(source).parts)
                yield from _file(parts, partial(path.open, "rb"), depth=0)
    elif source.suffix == ".ipynb" and source.is_file():
        yield from _file((_text(os.fsencode(source.name)),), partial(source.open, "rb"), depth=0)
    elif zipfile.is_zipfile(source):
        try:
            yield from _members((), source, depth=1)
        except zipfile.BadZipFile as error:
            raise ValueError(f"{source} is a damaged zip ({error}). Download it again.") from None
    else:
        found = "is neither a folder nor a whole zip" if source.exists() else "does not exist"
        raise ValueError(f"{source} {found}. Name the folder or zip of submissions.")


def _fail(error: OSError) -> None:
    raise error


def _members(within: Parts, source: Path | IO[bytes], depth: int) -> Iterator[File]:
    with zipfile.ZipFile(source) as archive:
        for member in sorted(archive.infolist(), key=_name):
            name = _name(member)
            parts = tuple(part for part in re.split(r"[/\\]", name) if part not in ("", ".", ".."))
            if parts and not name.endswith(("/", "\\")):
                yield from _file(within + parts, partial(archive.open, member), depth)


def _name(member: zipfile.ZipInfo) -> str:
    """Read a name from its stored bytes, because Python 3.11 and 3.12 decode them differently."""
    stored = member.orig_filename.encode("utf-8" if member.flag_bits & _UTF8_FLAG else "cp437")
    extra = member.extra
    while len(extra) >= 4:
        kind, size = struct.unpack_from("<HH", extra)
        field, extra = extra[4 : 4 + size], extra[4 + size :]
        # The field holds a version, the checksum of the stored name, and the name in UTF-8.
        if kind == _UNICODE_PATH and field[1:5] == struct.pack("<I", zlib.crc32(stored)):
            return _text(field[5:] or stored)
    return _text(stored)


def _file(parts: Parts, opener: Callable[[], IO[Any]], depth: int) -> Iterator[File]:
    if any(map(_LITTER.fullmatch, parts)) or parts == ("index.html",):
        return
    try:
        with opener() as stream:
            content = stream.read(MAX_BYTES + 1)
        if len(content) > MAX_BYTES:
            yield File(parts, problem=f"is over the limit of {MAX_BYTES // 2**20} MB for one file")
        elif not parts[-1].lower().endswith(".zip"):
            yield File(parts, content)
        elif depth == MAX_DEPTH:
            yield File(parts, problem=f"is over the limit of {MAX_DEPTH} zips inside one another")
        else:
            inside = _members(parts, io.BytesIO(content), depth + 1)
            yield next(inside, File(parts, problem="is an empty zip"))
            yield from inside
    except Exception as error:  # each decompressor has errors of its own, and so has encryption
        yield File(parts, problem=f"is corrupt or cannot be opened ({type(error).__name__})")


def _text(name: bytes) -> str:
    """macOS writes UTF-8 without saying so, with accents apart. Windows writes a DOS code page."""
    try:
        return unicodedata.normalize("NFC", name.decode("utf-8"))
    except UnicodeDecodeError:
        return name.decode("cp850")
