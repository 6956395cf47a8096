"""Refusing a calculation before it starts, if it would run out of memory on the way."""

from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path, PurePosixPath

import psutil

# Linux puts each process in a control group, or cgroup. A container, a Slurm job or a JupyterHub
# may allow that group, or any group above it, far less memory than the machine has.
OWN_GROUPS, ALL_GROUPS = Path("/proc/self/cgroup"), Path("/sys/fs/cgroup")
NEGLIGIBLE = 1e8  # bytes


def available_memory() -> int:
    """Return the bytes that this process could still take."""
    return max(0, min([psutil.virtual_memory().available, *_room_in_groups()]))


def _room_in_groups() -> Iterator[int]:
    """Yield what each limit leaves, once the processes under it have had their share."""
    try:
        lines = OWN_GROUPS.read_text(encoding="utf-8").splitlines()
    except OSError:  # not Linux
        return
    for _, controllers, name in (line.split(":", 2) for line in lines):
        if not controllers:  # version 2 has one tree of groups for everything
            tree, limit, used = ALL_GROUPS, "memory.max", "anon"
        elif "memory" in controllers.split(","):
            tree, limit, used = ALL_GROUPS / controllers, "memory.limit_in_bytes", "total_rss"
        else:
            continue
        own = PurePosixPath(name.lstrip("/"))
        for folder in (tree / group for group in (own, *own.parents)):
            with suppress(OSError, ValueError):  # a container hides the folder, or it says "max"
                allowed = int((folder / limit).read_text(encoding="utf-8"))
                yield allowed - _in_use(folder, used)


def _in_use(folder: Path, key: str) -> int:
    """Return a group's memory but for cached files, which Linux gives up when it needs to."""
    try:
        words = (folder / "memory.stat").read_text(encoding="utf-8").split()
        return int(words[words.index(key) + 1])
    except (OSError, ValueError):
        return psutil.Process().memory_info().rss


def require_memory(needed: float, count: int, sites: int, q: int) -> None:
    """Raise ValueError unless `needed` bytes are free for a problem of this size."""
    if needed > NEGLIGIBLE and needed > (free := available_memory()):
        raise ValueError(
            f"{count:,} samples of {sites:,} sites and {q} colours need about "
            f"{needed / 1e9:,.1f} GB of memory, and {free / 1e9:,.1f} GB is free. Use fewer sites "
            "(half as many need about a quarter of the memory), or a larger machine."
        )
