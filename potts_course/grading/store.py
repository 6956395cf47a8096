"""Every file that has been handed in, kept with the results, so that a late one joins the rest."""

import hashlib
import json
import math
from dataclasses import asdict, dataclass, field, replace
from pathlib import Path

from utils.storage import write_whole

from .export import Parts
from .owners import Owner

FOLDER = "handed-in"  # each file under the hash of its content, and the INDEX
INDEX = "index.json"  # {"format": 1, "files": [a Handed, ...]}, the oldest first


@dataclass(frozen=True)
class Handed:
    """One file, and where it came from."""

    source: str
    owner: Owner
    parts: Parts
    digest: str
    problem: str = ""  # why it could not be read, if so

    @property
    def path(self) -> str:
        return "/".join(self.parts)


@dataclass
class Store:
    folder: Path
    files: list[Handed] = field(default_factory=list)

    @classmethod
    def of(cls, out: Path) -> "Store":
        index = out / FOLDER / INDEX
        store = cls(index.parent)
        try:
            for file in json.loads(index.read_bytes())["files"] if index.exists() else ():
                owner = Owner(**file["owner"] | {"names": tuple(file["owner"]["names"])})
                store.files.append(Handed(**file | {"owner": owner, "parts": tuple(file["parts"])}))
            return store
        except (ValueError, KeyError, TypeError):
            raise ValueError(
                f"{index} is damaged. Delete it, and grade the whole class's export again."
            ) from None

    def keep(self, content: bytes) -> str:
        """Store a file's content, and return its digest."""
        digest = digest_of(content)
        if not (self.folder / digest).exists():
            self.folder.mkdir(parents=True, exist_ok=True)
            write_whole(self.folder / digest, content)
        return digest

    def read(self, file: Handed) -> bytes:
        return (self.folder / file.digest).read_bytes()

    def add(self, new: list[Handed]) -> None:
        """Add a source's files. What it said before about the same students is replaced.

        Students whom it no longer names are kept, unless their folder or file has been renamed.
        What another source gave is kept too, as an earlier copy, unless it is the very same file.
        A file that was there already keeps its place, so that a rerun makes nothing look later.
        """
        known = {file.owner.label: file.owner for file in self.files}
        new = [replace(file, owner=known.get(file.owner.label, file.owner)) for file in new]
        same = {(file.source, file.owner) for file in new}
        held = {(file.owner, file.digest): place for place, file in enumerate(self.files)}
        renamed = {(f.source, f.digest) for f in new if (f.owner, f.digest) not in held}
        repeated = {(file.owner, file.digest) for file in new}
        self.files = [
            old
            for old in self.files
            if (old.source, old.owner) not in same
            and (old.owner.number or (old.source, old.digest) not in renamed)
            and (old.owner, old.digest) not in repeated
        ] + new
        self.files.sort(key=lambda file: held.get((file.owner, file.digest), math.inf))

    def save(self) -> None:
        index = {"format": 1, "files": [asdict(file) for file in self.files]}
        write_whole(self.folder / INDEX, json.dumps(index).encode())


def digest_of(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()[:32]
