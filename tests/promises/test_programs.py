"""A program or notebook that was written against a release keeps working."""

import pkgutil
from importlib import import_module

import pytest

from tests.promises import stock as now
from tests.promises.releases import RELEASES, stock
from utils._moved import MOVED

pytestmark = pytest.mark.parametrize("release", RELEASES, ids=lambda path: path.name)


def accepts(new, old):
    """Whether every call that fitted the old signature fits the new one."""
    (was_placed, was_named), (placed, named) = (
        [part.split() for part in words.split("*")] for words in (old, new)
    )
    in_order = [w.rstrip("=") for w in placed[: len(was_placed)]]
    before, after = {*was_placed, *was_named}, {*placed, *named}
    return (
        in_order == [w.rstrip("=") for w in was_placed]
        and all(word in after or f"{word}=" in after for word in before)
        and all(word.endswith("=") or word in before for word in after)
    )


def broken(name, signature):
    owner, _, member = name.rpartition(".")
    try:
        found = now.parameters(pkgutil.resolve_name(name))
    except (AttributeError, ImportError):
        return None if member in now.members(pkgutil.resolve_name(owner)) else "is gone"
    if signature and not (found and accepts(found, signature)):
        return f"took ({signature}), and now takes ({found})"
    return None


def test_every_name_of_its_notebooks_and_manual_takes_the_arguments_that_it_took(release):
    names = stock(release)["names"]
    assert not [f"{name} {why}" for name in names if (why := broken(name, names[name]))]


@pytest.mark.parametrize(
    "signature", ["* count seed", "count model * seed", "model count= * seed", "model count * key"]
)
def test_a_changed_signature_would_be_noticed(release, signature):
    assert stock(release)["names"]["utils.potts.sample"] == "model count * seed"
    assert broken("utils.potts.sample", signature)


@pytest.mark.parametrize("old", [*MOVED, "utils.widgets.style", "utils.exercises.missing_spin"])
def test_an_old_path_gives_the_very_module_and_no_second_copy(release, old):
    module = import_module(old)
    assert module.__name__ != old and module is import_module(module.__name__)


def test_every_command_takes_the_flags_that_it_took(release):
    flags = now.flags()
    for command, old in stock(release)["flags"].items():
        assert set(old.split()) <= set(flags[command].split()), command


def test_the_same_id_and_key_give_the_same_problem(release):
    for student_id, key, problem in stock(release)["problems"]:
        assert now.problem(student_id, key) == problem
