"""A figure's listing tells a wrong picture from one that only rounding has moved."""

import numpy as np
import pytest

from potts_course.material import ROOT
from potts_course.publish import figure_listing
from potts_course.teaching import style
from potts_course.teaching.explorer import picture

LOOSE_TITLE = "Three students keep improving, and two level off"


def figure(
    title="A title", bars=(1, 2), at=(0, 1), curve=(0.2, 0.9), image=((0, 1), (2, 3)), label="M"
):
    def frame():
        left, right = style.panels(title, 2)
        left.bar(at, bars)
        left.plot(curve)
        left.set(xlabel=label, xlim=(-1, 12), ylim=(0, 3))
        right.imshow(image)
        return [left, right]

    return picture(frame, "A caption.")


def differ(stored, fresh):
    return bool(
        list(
            figure_listing.differences(
                figure_listing.listing(stored), figure_listing.listing(fresh)
            )
        )
    )


@pytest.mark.parametrize(
    "fault",
    [{"bars": (2, 1)}, {"curve": (0.2, 0.89)}, {"image": ((0, 2), (1, 3))}, {"label": "T"}],
    ids=lambda fault: next(iter(fault)),
)
def test_a_wrong_part_is_seen(fault):
    assert differ([figure()], [figure(**fault)])


def test_rounding_is_not():
    assert not differ([figure()], [figure(curve=np.array([0.2, 0.9]) * 1.001)])


def test_a_looser_tolerance_holds_for_its_own_figure_alone():
    stored, moved = [figure(LOOSE_TITLE), figure()], (0.2, 0.89)
    assert not differ(stored, [figure(LOOSE_TITLE, curve=moved), figure()])
    assert differ(stored, [figure(LOOSE_TITLE, curve=(0.2, 0.8)), figure()])
    assert differ(stored, [figure(LOOSE_TITLE), figure(curve=moved)])


def test_a_looser_tolerance_lets_heights_move_but_not_places():
    title = "An ordinary head's weights move with the colours"
    stored = [figure(title, at=(10, 11))]
    assert not differ(stored, [figure(title, at=(10, 11), bars=(1.1, 2.2))])
    assert differ(stored, [figure(title, at=(8, 9))])  # two sites are under 20% of 11


@pytest.mark.parametrize("title", figure_listing.LOOSER)
def test_each_looser_tolerance_names_one_figure_of_the_course(title):
    listings = "".join(path.read_text("utf-8") for path in ROOT.glob("tests/figures/*.txt"))
    assert listings.count(f'\ntext "{title}"\n') == 1
