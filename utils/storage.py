"""Writing a file so that a crash or a full disk never leaves half of it."""

import secrets
import time
from contextlib import suppress
from pathlib import Path

PAUSES = (0.05, 0.15, 0.4, 1.4)  # seconds


def write_whole(path: Path, content: bytes) -> None:
    """Give `path` this content, or else raise OSError and leave it as it was."""
    draft = path.with_name(f".{path.name}.{secrets.token_hex(4)}.draft")
    try:
        draft.write_bytes(content)
        # On Windows an antivirus or a sync tool locks each new file for a moment.
        for pause in PAUSES:
            with suppress(PermissionError):
                draft.replace(path)
                return
            time.sleep(pause)
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)
