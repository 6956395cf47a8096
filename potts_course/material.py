"""Where the notebooks and pages are, in a checkout or in an installed wheel."""

from collections.abc import Sequence
from pathlib import Path

PACKAGE = Path(__file__).resolve().parent
_PACKAGED = PACKAGE / "packaged"

CHECKOUT = None if _PACKAGED.is_dir() else PACKAGE.parent
ROOT = CHECKOUT or _PACKAGED


def student_files(root: Path | None = None) -> list[Path]:
    """Return what a student gets, relative to `root` or ROOT. Twins and solutions lie deeper."""
    patterns = ("course/*.ipynb", "course/*.md", "course/problems/*.md", "labs/*.ipynb")
    root = root or ROOT
    return sorted(path.relative_to(root) for pattern in patterns for path in root.glob(pattern))


# A handout of some notebooks alone may lack lesson 00.
FIRST_LESSON = next(
    (path for path in student_files() if path.suffix == ".ipynb"),
    Path("course/00_start_here.ipynb"),
)


def named(
    notebooks: list[Path], names: Sequence[str], *, whole_numbers: bool = False
) -> list[Path]:
    """Return the notebooks whose names hold one of `names`, or all of them if there is none.

    With `whole_numbers` a number means that one lesson, so that 1 is never taken for 10.

    >>> named([Path("01_spin.ipynb"), Path("10_heads.ipynb")], ["1"], whole_numbers=True)[0].name
    '01_spin.ipynb'
    """

    def matches(name: str, path: Path) -> bool:
        wanted = Path(name).stem.casefold()
        if wanted.isdecimal() and whole_numbers:
            return path.name.startswith(f"{int(wanted):02}_")
        return bool(wanted) and wanted in path.stem

    names = [part for name in names for part in name.split(",") if part]
    for name in names:
        if not any(matches(name, path) for path in notebooks):
            known = ", ".join(dict.fromkeys(path.stem for path in notebooks))
            raise ValueError(f"No notebook is named {name!r}. There are: {known}.")
    return [path for path in notebooks if not names or any(matches(n, path) for n in names)]


def require_clone(task: str) -> Path:
    """Return the clone's folder, or say that the task needs one."""
    if not (ROOT / "labs" / "solutions").is_dir():
        raise ValueError(
            f"{task} needs the course's sources, which a handout or a wheel does not carry. "
            "Run it from a clone of the repository."
        )
    return ROOT


def needs_weights(path: Path) -> bool:
    """Whether the notebook or deck of this name loads DistilBERT, which is a download."""
    twins = (
        ROOT / folder / "source" / f"{path.stem}.md" for folder in ("course", "labs/solutions")
    )
    return any(twin.is_file() and b"load_masked_model(" in twin.read_bytes() for twin in twins)


def user_path(text: str) -> Path:
    """Read a path from the command line, where a shell may have left `~` as it is."""
    return Path(text).expanduser()
