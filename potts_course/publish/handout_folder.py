"""Writing a handout over an earlier one, and over nothing that a person has made or changed."""

import hashlib
import json
from contextlib import suppress
from pathlib import Path

from utils.storage import write_whole

# {"format": 1, "files": {relative path: [fingerprint of each version that the command wrote]}}
MANIFEST = ".potts-handout.json"
# The first release wrote no manifest. This is the one that it would have written.
FIRST_RELEASE = Path(__file__).with_name("first_handout.json")
FIRST_RELEASE_SIGN = "utils/classroom/material.py"


def fingerprint(content: bytes) -> str:
    """Line ends do not count, since git may change them."""
    return hashlib.sha256(content.replace(b"\r\n", b"\n")).hexdigest()[:12]


def refresh(folder: Path, files: dict[Path, bytes]) -> list[str]:
    """Make `folder` hold `files` in place of the last handout's. Return what is worth telling."""
    ours = _read_manifest(folder)
    wanted = {path.as_posix(): [fingerprint(content)] for path, content in files.items()}
    known = {name: ours.get(name, []) + wanted.get(name, []) for name in sorted(ours | wanted)}
    present = {n: fingerprint((folder / n).read_bytes()) for n in known if (folder / n).exists()}
    edited = [name for name, found in present.items() if found not in known[name]]
    # An edit may stay if the handout has nothing new to put in its place.
    if clashes := [n for n in edited if n not in wanted or wanted[n][0] not in ours.get(n, [])]:
        raise ValueError(
            f"Nothing was written, since these files in {folder} hold changes of yours that would "
            f"be lost: {', '.join(clashes)}. Move them away, and run the command again."
        )
    folder.mkdir(parents=True, exist_ok=True)
    _write_manifest(folder, known)  # so that a run which is cut short can be repeated
    for path, content in files.items():
        name = path.as_posix()
        if name not in edited and [present.get(name)] != wanted[name]:
            (folder / path).parent.mkdir(parents=True, exist_ok=True)
            write_whole(folder / path, content)
    for name in sorted(present.keys() - wanted):
        (folder / name).unlink()
        with suppress(OSError):
            (folder / name).parent.rmdir()
    _write_manifest(folder, wanted)
    return [f"Your own version of {name} was kept." for name in edited]


def _read_manifest(folder: Path) -> dict[str, list[str]]:
    path = folder / MANIFEST
    if not path.exists() and (folder / FIRST_RELEASE_SIGN).exists():
        path = FIRST_RELEASE
    if not path.exists():
        if folder.exists() and (folder.is_file() or {p.name for p in folder.iterdir()} - {".git"}):
            raise ValueError(
                f"{folder} is not an empty folder, nor an earlier handout. Name a new one."
            )
        return {}
    try:
        listed = json.loads(path.read_text(encoding="utf-8"))["files"]
        if all((folder / name).resolve().is_relative_to(folder) for name in listed):
            return {name: list(versions) for name, versions in listed.items()}
    except (ValueError, KeyError, TypeError, AttributeError):
        pass
    raise ValueError(f"{path} is damaged. Restore it, or write the handout to a new folder.")


def _write_manifest(folder: Path, files: dict[str, list[str]]) -> None:
    manifest = json.dumps({"format": 1, "files": files}, indent=0, sort_keys=True)
    write_whole(folder / MANIFEST, f"{manifest}\n".encode())
