"""A saved sweep is read rightly, however a spreadsheet has rewritten it, or else left alone."""

import numpy as np
import pytest

from utils import potts, recovery
from utils.recovery.sweep_file import SweepFile
from utils.recovery.trial import Result, Trial

# As the first release wrote it, for the sweep of `test_a_file_of_the_first_release_opens_whole`.
SAVED = """\
study,strength,size,penalty,repeat,error,excess_loss,converged
factored-1ad3fa79a405,0.5,200,0.0001,0,0.6610988785186697,0.03558966299121735,True
factored-1ad3fa79a405,0.5,1000,0.0001,0,0.12140399072670692,0.0055884443650973115,True
factored-1ad3fa79a405,1.0,200,0.0001,0,0.31509497575523226,0.012475290349362345,True
factored-1ad3fa79a405,1.0,1000,0.0001,0,0.147464907670033,0.0027164011983333847,True
"""
HEADER, *ROWS = SAVED.splitlines()
STUDY = ROWS[0].partition(",")[0]
RESULTS = {
    Trial(float(g), int(size), 1e-4, 0): Result(float(error), float(excess), True)
    for _, g, size, _, _, error, excess, _ in (row.split(",") for row in ROWS)
}
MORE = {Trial(2.5, 200, 1e-4, 0): Result(0.25, -1.5e-5, False)}


def lines(change):
    return "".join(f"{change(line)}\n" for line in SAVED.splitlines())


REWRITTEN = {
    "CR": SAVED.replace("\n", "\r"),
    "CRLF": SAVED.replace("\n", "\r\n"),
    "no last newline": SAVED.rstrip(),
    "CR and no last newline": SAVED.rstrip().replace("\n", "\r"),
    "BOM": "\ufeff" + SAVED,
    "Excel's spellings": SAVED.replace("True", "TRUE").replace("0.0001,", "1.00E-04,"),
    "whole numbers as decimals": SAVED.replace(",200,", ",200.00,"),
    "semicolons and decimal commas": SAVED.replace(",", ";").replace(".", ","),
    "tabs": SAVED.replace(",", "\t"),
    "quoted": lines(lambda line: ",".join(f'"{cell}"' for cell in line.split(","))),
    "empty rows": f"\n{SAVED},,,,,,,\n\n",
    "a column of notes": lines(lambda line: f'{line},"caf\xe9, or not"'),
    "columns reversed": lines(lambda line: ",".join(line.split(",")[::-1])),
    "rows sorted": "\n".join([HEADER, *ROWS[::-1]]),
    "two files joined": "\n".join([HEADER, *ROWS[:2], HEADER, *ROWS[2:]]),
    "a row again": SAVED + ROWS[0],
}
REFUSED = {
    "headings sorted to the end": ("\n".join([*ROWS, HEADER]).encode(), "put that row first"),
    "UTF-16": (SAVED.encode("utf-16"), "UTF-8"),
    "a note at the end": (f"{SAVED}my best run".encode(), "line 6"),
    "a translated truth value": (SAVED.replace("True", "WAHR").encode(), "TRUE or FALSE"),
    "a thousands separator": (SAVED.replace(",1000,", ",1.000,").encode(), "size is '1.000'"),
    "a short row": (SAVED.replace(",True", "", 1).encode(), "line 2"),
    "a lost number": (SAVED.replace(ROWS[1].split(",")[5], "nan").encode(), "line 3: error"),
    "another study's last row": ((SAVED + ROWS[0].replace(STUDY, "x")).encode(), "another pattern"),
    "one endless field": (b'"' + b"x" * 200_000, "not a CSV file"),
}


def test_a_file_of_the_first_release_opens_whole(tmp_path):
    path = tmp_path / "map.csv"
    path.write_bytes(SAVED.encode())
    options = {"sizes": [200, 1000], "strengths": [0.5, 1], "penalties": 1e-4, "repeats": 1}
    read, fresh = (
        recovery.Sweep(potts.chain(3, np.eye(3)), **options, held_out=500, seed=0) for _ in "ab"
    )
    assert read.run(path=path).results == RESULTS
    assert path.read_bytes() == SAVED.encode()
    assert fresh.run().errors == pytest.approx(read.errors, abs=1e-4)


@pytest.mark.parametrize("text", REWRITTEN.values(), ids=REWRITTEN)
def test_a_rewritten_file_gives_the_same_results_and_only_grows(text, tmp_path):
    path = tmp_path / "map.csv"
    path.write_bytes(text.encode())
    file = SweepFile(path, STUDY)
    assert file.results == RESULTS
    file.add(RESULTS)
    assert path.read_bytes() == text.encode()
    file.add(MORE)
    assert path.read_bytes().startswith(text.encode())
    assert SweepFile(path, STUDY).results == RESULTS | MORE


def test_new_rows_follow_the_layout_of_the_file(tmp_path):
    path = tmp_path / "map.csv"
    path.write_bytes(REWRITTEN["semicolons and decimal commas"].replace("\n", "\r\n").encode())
    SweepFile(path, STUDY).add(MORE)
    assert path.read_bytes().endswith(
        f"\r\n{STUDY};2,5;200;0,0001;0;0,25;-1,5e-05;False\r\n".encode()
    )


def test_a_row_cut_short_at_any_place_is_made_again(tmp_path):
    path = tmp_path / "map.csv"
    for cut in range(2, len(ROWS[-1]) + 2):
        path.write_bytes(SAVED[:-cut].encode())
        file = SweepFile(path, STUDY)
        assert len(file.results) == len(ROWS) - 1
        file.add(RESULTS)
        assert path.read_bytes() == SAVED.encode()


@pytest.mark.parametrize(("content", "cause"), REFUSED.values(), ids=REFUSED)
def test_a_file_that_cannot_be_read_in_full_is_left_alone(content, cause, tmp_path):
    path = tmp_path / "map.csv"
    path.write_bytes(content)
    with pytest.raises(ValueError, match="left alone") as refusal:
        SweepFile(path, STUDY)
    assert cause in str(refusal.value)
    assert path.read_bytes() == content
