"""Making sure that notebooks run in the Python that the course is installed in."""

import shutil
import sys
from pathlib import Path

from ipykernel.kernelspec import KERNEL_NAME, RESOURCES, get_kernel_dict
from jupyter_client.kernelspec import KernelSpec, KernelSpecManager, NoSuchKernel


class OwnPython(KernelSpecManager):
    """Offers one kernel, `python3`, which is this interpreter whatever a kernel.json says.

    A notebook that an editor saved under another kernel's name then gets this one too.

    >>> OwnPython().get_kernel_spec("python3").argv[0] == sys.executable
    True
    """

    def find_kernel_specs(self) -> dict[str, str]:
        return {KERNEL_NAME: RESOURCES}

    def get_kernel_spec(self, kernel_name: str) -> KernelSpec:
        if kernel_name.lower() != KERNEL_NAME:
            raise NoSuchKernel(kernel_name)
        # Or each kernel warns the student's terminal that its link on localhost is unencrypted.
        quiet = get_kernel_dict(["--log-level=ERROR"])
        return KernelSpec(resource_dir=RESOURCES, **quiet)


def other_python() -> str | None:
    """Return the program that a plain `jupyter lab` would run as `python3`, if it is not ours."""
    try:
        program: str = KernelSpecManager().get_kernel_spec(KERNEL_NAME).argv[0]
    except (NoSuchKernel, OSError, ValueError, IndexError):
        return "a kernel.json that cannot be read"
    major, minor = sys.version_info[:2]
    if program in ("python", f"python{major}", f"python{major}.{minor}"):
        return None  # Jupyter reads these as its own interpreter
    # Links are not followed: every virtual environment's python links to the same few.
    is_ours = Path(shutil.which(program) or program).parent == Path(sys.executable).parent
    return None if is_ours and shutil.which(program) else program
