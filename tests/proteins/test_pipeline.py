"""From files to ranked pairs: a planted family, through the lab's last cell, and real ones."""

import csv
import tracemalloc

import numpy as np
import pytest

from potts_course.material import ROOT
from potts_course.widgets import protein_contacts as figures
from tests.notebooks import reading
from tests.proteins import toy
from tests.proteins.families import FAMILIES, FOLDER, summed_objective
from utils import potts, proteins


@pytest.fixture
def files(tmp_path):
    (tmp_path / "family.fa").write_text(toy.family(), encoding="utf-8")
    records = toy.atoms(skip=[0], number=lambda k: (k + 101, ""))
    (tmp_path / "shape.cif").write_text(toy.mmcif(records), encoding="utf-8")
    return tmp_path / "family.fa", tmp_path / "shape.cif"


def run_last_cell(alignment, structure=None, chain=None):
    """Run the lab's cell for one's own family, with these typed in. Return what it displays."""
    cell = reading.sources(reading.read(ROOT / "labs/protein_contacts.ipynb"), "code")[-1]
    cell = cell.replace("my_alignment = None", f"my_alignment = {alignment!r}")
    cell = cell.replace("my_structure = None", f"my_structure = {structure!r}")
    shown, cell = [], cell.replace("chain=None", f"chain={chain!r}")
    exec(
        cell, {"proteins": proteins, "figures": figures, "display": shown.append, "progress": iter}
    )
    return shown


@pytest.mark.parametrize(
    ("typed", "message"),
    [
        (["famly.fa"], "cannot open famly.fa"),
        (["family"], "Did you mean family.fa?"),
        (["family.fa", "SHAPE.cif.gz"], "Did you mean shape.cif?"),
        (["globins.sto"], "that the file is in"),
        (["elsewhere/family.fa"], "Check the path."),
        (["family.fa", "shape.cif", "Q"], "Choose from ['A']"),
    ],
)
def test_a_slip_in_the_last_cell_gets_one_line(files, typed, message, monkeypatch, capsys):
    monkeypatch.chdir(files[0].parent)
    assert not run_last_cell(*typed)
    (line,) = capsys.readouterr().out.splitlines()
    assert message in line


def test_an_empty_name_means_no_structure(files):
    assert proteins.predict_contacts(files[0], "").structure is None


@pytest.mark.parametrize("judged", [False, True])
def test_last_cell_of_the_lab_gives_a_figure_and_the_planted_pairs(files, judged, monkeypatch):
    monkeypatch.chdir(files[0].parent)
    if judged:
        pytest.importorskip("gemmi")
    shown = run_last_cell("family.fa", "shape.cif" if judged else None)
    assert shown[0].png.startswith(b"\x89PNG")
    text = (files[0].parent / "ranked_pairs.csv").read_text(encoding="utf-8")
    rows = list(csv.DictReader(text.splitlines()))
    assert len(rows) == 24 * 25 // 2
    best = {(row["i"], row["amino_acid_i"], row["j"]) for row in rows[:3]}
    assert best == {("3", "W", "28"), ("6", "E", "25"), ("10", "F", "21")}
    if judged:
        for row in rows[:3]:
            assert (row["distance_angstrom"], row["contact"]) == ("7.00", "1")
            assert int(row["residue_i"]) == int(row["i"]) + 100
        assert {row["contact"] for row in rows if row["i"] == "1"} == {""}


def test_csv_overwrites_nothing_and_does_not_pile_up(files, tmp_path):
    result, taken = proteins.predict_contacts(files[0]), tmp_path / "pairs.csv"
    taken.write_text("my notes", encoding="utf-8")
    assert result.save_csv(taken) == result.save_csv(taken) == tmp_path / "pairs-2.csv"
    assert taken.read_text(encoding="utf-8") == "my notes"
    with pytest.raises(ValueError, match="cannot write"):
        result.save_csv(tmp_path / "no folder" / "pairs.csv")


@pytest.mark.parametrize(
    ("rows", "message"),
    [
        ([toy.QUERY] * 2, "one distinct sequence"),
        (["MKVLE", "MKVLD"], "has 5 residues"),
        ([toy.QUERY * 1000, toy.OTHER * 1000], "GB of memory"),
    ],
)
def test_hopeless_family_is_refused(tmp_path, rows, message):
    (tmp_path / "family").write_text("\n".join(rows), encoding="utf-8")
    with pytest.raises(ValueError, match=message):
        proteins.predict_contacts(tmp_path / "family")


def fitted(alignment):
    sequences = alignment.sequences
    weights = proteins.sequence_weights(sequences)
    penalties = proteins.penalties(weights, sequences.shape[1])
    return potts.fit_pseudolikelihood(sequences, 21, weights=weights, **penalties), weights


@pytest.mark.parametrize("name", ["bpti", pytest.param("dhfr", marks=pytest.mark.slow)])
def test_real_family_reaches_the_lowest_objective_and_the_precision_of_plmc(name):
    if not FOLDER.is_dir():
        pytest.skip("../shared/proteins is absent")
    family = FAMILIES[name]
    alignment = proteins.read_alignment(FOLDER / family.alignment)
    structure = proteins.read_structure(FOLDER / family.structure, alignment)
    fit, weights = fitted(alignment)
    assert structure.chain == family.chain
    assert weights.sum() == pytest.approx(family.effective, abs=0.01)
    value = summed_objective(fit.model, alignment.sequences, weights)
    assert value == pytest.approx(family.lowest, rel=1e-3)
    precision = proteins.precision(proteins.contact_scores(fit.model), structure)
    assert precision >= family.plmc_precision - 0.03


def test_default_family_gives_what_the_lab_says_within_its_memory():
    alignment_file, structure_file = proteins.dhfr_files()
    alignment = proteins.read_alignment(alignment_file).focus()
    structure = proteins.read_structure(structure_file, alignment)
    tracemalloc.start()
    fit, weights = fitted(alignment)
    scores = proteins.contact_scores(fit.model)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert alignment.sequences.shape == (4422, 158) and round(weights.sum()) == 3708
    assert peak < 1e9
    lowest = 498_827  # reached with tolerance=1e-5, and evaluated in float64
    assert summed_objective(fit.model, alignment.sequences, weights) == pytest.approx(
        lowest, rel=1e-3
    )
    assert proteins.precision(scores, structure) >= 0.69
    assert proteins.precision(scores, structure, 158 // 5) > 0.9

    distances = structure.distances[proteins.ranked_pairs(scores)][: 2 * 158]
    assert np.mean(distances[distances >= 8] < 12) > 0.4  # many misses are near misses

    # The pair that uses the second pattern most prefers opposite charges.
    tables = potts.zero_sum(fit.model.couplings[np.triu_indices(158, k=1)]).reshape(-1, 441)
    second = np.linalg.eigh(tables.T @ tables)[1][:, -2]
    table = tables[np.abs(tables @ second).argmax()].reshape(21, 21)
    minus, plus = ([proteins.ALPHABET.index(a) for a in pair] for pair in ("DE", "KR"))
    assert table[np.ix_(minus, plus)].mean() > 0 > table[np.ix_(minus, minus)].mean()
