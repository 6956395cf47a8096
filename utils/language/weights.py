"""Where DistilBERT's two files come from: a folder of the user's, the cache, or one download."""

import os
import sys
import warnings
from collections.abc import Callable
from pathlib import Path
from typing import Any

REPOSITORY = "distilbert/distilbert-base-uncased"
REVISION = "12040accade4e8a0f71eabdb258fecc2e7e948be"
TOKENIZER, PARAMETERS = FILES = ("tokenizer.json", "model.safetensors")
VARIABLE = "POTTS_WEIGHTS"  # names a folder that holds both files
Folder = str | os.PathLike[str] | None

_BY_HAND = (
    f"To do it by hand, get {PARAMETERS} (268 MB) and {TOKENIZER} from\n"
    f"https://huggingface.co/{REPOSITORY}/tree/{REVISION}\n"
    'and put both in one folder. Then run model = language.load_masked_model("path/to/folder"),\n'
    f"or name the folder in the environment variable {VARIABLE}. Only lessons 12 and 13 need them."
)


class WeightsUnavailable(OSError):
    """DistilBERT's files cannot be had, or cannot be read. The message says what to do."""

    def __init__(self, cause: str) -> None:
        super().__init__(f"{cause}\n{_BY_HAND}")
        self.cause = cause

    def _render_traceback_(self) -> list[str]:
        """Make Jupyter show the message alone: the calls that led here would not help."""
        return str(self).splitlines()


def weights_problem() -> str:
    """Return why the weights cannot be had, or "" if they can. This downloads nothing."""
    try:
        if _on_disk(None) is None:
            _from_hub(TOKENIZER, dry_run=True)
    except WeightsUnavailable as error:
        return error.cause
    return ""


def weights_folder(folder: Folder = None) -> Path:
    """Return the folder that holds the files. If none is named or cached, download them first."""
    if found := _on_disk(folder):
        return found
    paths = [_from_hub(name, tqdm_class=_text_bar) for name in FILES]
    return Path(paths[0]).parent


def read_files(folder: Path) -> tuple[Any, dict[str, Any]]:
    """Return the tokenizer, and the arrays by their names."""
    from safetensors.numpy import load_file  # here, so that lessons 00 and 11 skip them
    from tokenizers import Tokenizer

    return _read(folder / TOKENIZER, Tokenizer.from_file), _read(folder / PARAMETERS, load_file)


def _read(path: Path, reader: Callable[[str], Any]) -> Any:
    path = path.resolve()  # the cache holds links, and a deleted link is only made again
    try:
        path.open("rb").close()  # the readers do not say why a file will not open
        return reader(str(path))
    except OSError as error:
        raise WeightsUnavailable(f"{path} cannot be opened: {error.strerror or error}.") from None
    except MemoryError:
        raise
    except Exception:  # tokenizers raises nothing more specific
        raise WeightsUnavailable(
            f"{path} is damaged or cut short. Delete that file, and try again."
        ) from None


def _on_disk(folder: Folder) -> Path | None:
    if named := folder or os.environ.get(VARIABLE):
        path = Path(named).expanduser()
        try:
            present = [file.name for file in path.iterdir()]
        except (FileNotFoundError, NotADirectoryError):
            raise WeightsUnavailable(f"There is no folder {path.absolute()}.") from None
        except OSError as error:
            raise WeightsUnavailable(f"{path} cannot be opened: {error.strerror}.") from None
        if missing := [name for name in FILES if name not in present]:
            raise WeightsUnavailable(f"The folder {path.absolute()} lacks {' and '.join(missing)}.")
        return path
    from huggingface_hub import try_to_load_from_cache  # here, so that lessons 00 and 11 skip it

    cached = [try_to_load_from_cache(REPOSITORY, name, revision=REVISION) for name in FILES]
    return Path(str(cached[0])).parent if all(isinstance(path, str) for path in cached) else None


def _from_hub(name: str, **options: Any) -> Any:
    """The library retries by itself, so whatever it raises is final."""
    from huggingface_hub import hf_hub_download

    try:
        with warnings.catch_warnings():
            # On Windows it would urge a student to run as administrator, and save nothing by it.
            warnings.filterwarnings("ignore", ".*uses symlinks by default")
            return hf_hub_download(REPOSITORY, name, revision=REVISION, **options)
    except Exception as error:  # the hub's errors have no common base
        raise WeightsUnavailable(
            f"DistilBERT is not on this computer yet, and its download failed. {_why(error)}"
        ) from None


def _text_bar(*, name: str = "", **options: Any) -> Any:
    """The hub's own progress bar is a widget, which a reopened notebook shows as an error."""
    from huggingface_hub.utils import are_progress_bars_disabled
    from tqdm import tqdm

    # A notebook is no terminal, and cannot move up to a second bar.
    plain = {"file": sys.stdout, "position": 0, "disable": are_progress_bars_disabled()}
    return tqdm(**options | plain)


def _why(error: BaseException) -> str:
    """Name the cause of a failed download."""
    from huggingface_hub.errors import HfHubHTTPError, OfflineModeIsEnabled

    if isinstance(error, OSError) and error.errno:  # the hub's own OSErrors have no number
        return f"It could not be saved: {error}. The variable HF_HOME can name another place."
    if not isinstance(error, HfHubHTTPError):
        error = error.__cause__ or error  # the hub wraps most causes in one error
    if isinstance(error, OfflineModeIsEnabled):
        return "The environment variable HF_HUB_OFFLINE forbids downloads."
    if not isinstance(error, HfHubHTTPError):
        return f"Check the connection, which gave {type(error).__name__}: {error}"
    status = error.response.status_code
    if status == 429:
        return "Hugging Face has had too many requests from this network. Wait a few minutes."
    if status >= 500:
        return f"The server has a fault of its own (HTTP {status}). Try again later."
    return f"Hugging Face, or a proxy on the way, refused the request (HTTP {status})."
