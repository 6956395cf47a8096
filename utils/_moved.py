"""Import paths of earlier releases. Each gives the very module that now lies elsewhere."""

import sys
from importlib import import_module
from importlib.abc import Loader, MetaPathFinder
from importlib.machinery import ModuleSpec
from importlib.util import find_spec
from types import ModuleType

# A package takes its modules with it. The lines apply in order, so a module can move twice.
MOVED = {
    "utils.cli": "potts_course.cli",  # a `potts-course` script that was installed before an update
    "utils.exercises": "potts_course.exercises",
    "utils.teaching": "potts_course.teaching",
    "utils.widgets": "potts_course.widgets",
    "utils.language.manners": "utils.language.rude_words",
    "utils.potts.memory": "utils.potts.memory_limit",
    "utils.recovery.records": "utils.recovery.sweep_file",
    "potts_course.exercises.exercise": "potts_course.teaching.exercise",
    "potts_course.exercises.graded": "potts_course.teaching.step",
    "potts_course.exercises.prediction": "potts_course.teaching.prediction",
    "potts_course.teaching.memory": "potts_course.teaching.live_record",
    "potts_course.widgets.explorer": "potts_course.teaching.explorer",
    "potts_course.widgets.lettering": "potts_course.teaching.lettering",
    "potts_course.widgets.progress": "potts_course.teaching.progress",
    "potts_course.widgets.style": "potts_course.teaching.style",
}


def _today(name: str) -> str:
    for old, new in MOVED.items():
        if f"{name}.".startswith(f"{old}."):
            name = new + name.removeprefix(old)
    return name


class _Forwarder(MetaPathFinder, Loader):
    def find_spec(self, name: str, *_: object, **__: object) -> ModuleSpec | None:
        return ModuleSpec(name, self) if _today(name) != name and find_spec(_today(name)) else None

    def exec_module(self, module: ModuleType) -> None:
        # An import returns whatever it finds in sys.modules once the loader is done.
        sys.modules[module.__name__] = import_module(_today(module.__name__))


def install() -> None:
    """Make the old paths importable. Nothing is imported until one is asked for."""
    # First, or Python would load a second copy of a moved package's module under its old name.
    sys.meta_path.insert(0, _Forwarder())
