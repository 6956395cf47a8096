"""Columns find their residues by sequence, in any file that holds them."""

import gzip
import re

import numpy as np
import pytest

from tests.proteins import toy
from utils import proteins

gemmi = pytest.importorskip("gemmi")

BACKBONE = np.array([toy.place(k) for k in range(30)])


def moved(records, by=50):
    return [(*record[:5], record[5] + by, *record[6:]) for record in records]


def in_segment(text, name):
    return "".join(f"{line[:72]}{name:4}{line[76:]}\n" for line in text.splitlines())


@pytest.fixture
def read(tmp_path):
    def read(content, query=toy.QUERY, **options):
        (tmp_path / "family").write_text(query, encoding="utf-8")
        (tmp_path / "shape").write_bytes(content.encode() if isinstance(content, str) else content)
        alignment = proteins.read_alignment(tmp_path / "family")
        return proteins.read_structure(tmp_path / "shape", alignment, **options)

    return read


@pytest.mark.parametrize("write", [toy.pdb, toy.mmcif])
def test_both_formats_however_saved_give_the_coordinates(read, write):
    text = write(toy.atoms())
    windows = ("\n" + text + "\n").replace("\n", "\r\n").encode("utf-8-sig") + b"\0"
    for content in (text, gzip.compress(text.encode()), windows, text.replace(" ", "\xa0")):
        structure = read(content)
        np.testing.assert_allclose(structure.backbone, BACKBONE)
        assert structure.side_chains[:, 2].tolist() == [letter != "G" for letter in toy.QUERY]


def test_contact_means_under_eight_angstrom(read):
    structure = read(toy.pdb(toy.atoms()))
    assert structure.distances[0, 2] == 8
    assert np.flatnonzero(structure.contacts[0]).tolist() == [0, 1, 29]


@pytest.mark.parametrize("write", [toy.pdb, toy.mmcif])
def test_missing_residues_and_odd_numbers_move_no_column(read, write):
    missing = [0, 1, 12, 13, 14, 29]
    structure = read(write(toy.atoms(skip=missing, number=lambda k: (k // 2 - 4, "AB"[k % 2]))))
    wanted = BACKBONE.copy()
    wanted[missing] = np.nan
    np.testing.assert_allclose(structure.backbone, wanted)
    assert structure.residues[1:4] == ("", "-3A", "-3B")
    assert not structure.contacts[missing].any()


def test_gaps_in_the_query_and_a_longer_mutated_chain_move_no_column(read):
    structure = read(toy.pdb(toy.atoms()), query="A" + toy.QUERY[5:10] + "--" + toy.QUERY[10:25])
    assert structure.residues == (*map(str, range(5, 11)), "", "", *map(str, range(11, 26)))
    assert structure.identity == 20 / 21


def test_selenomethionine_is_a_residue_and_calcium_is_not(read):
    lines = toy.pdb([*toy.atoms(), ("A", 99, "", "CA", "CA", 0, 0, 0)]).replace("MET", "MSE")
    lines = [
        line.replace("ATOM  ", "HETATM") if line[17:20] in ("MSE", " CA") else line
        for line in lines.splitlines()
    ]
    structure = read("\n".join(lines), query=toy.QUERY + "A")
    assert structure.residues == (*map(str, range(1, 31)), "")


def test_a_simulations_residue_names_and_short_lines_lose_nothing(read):
    lines = toy.pdb(toy.atoms()).replace("HIS", "HIE").replace("CYS", "CYX").splitlines()
    lines[:1] = [f"{lines[0][:16]}{position}{lines[0][17:]}" for position in "AB"]
    structure = read("\n".join(line[:54] for line in lines))
    np.testing.assert_allclose(structure.backbone, BACKBONE)
    assert structure.identity == 1


def test_what_a_structure_lacks_is_reported(read):
    assert "\n" not in repr(read(toy.pdb(toy.atoms())))
    assert "low precision" in repr(read(toy.pdb(toy.atoms(skip=range(10)))))
    assert "no C-beta" in repr(read(toy.pdb(atom for atom in toy.atoms() if atom[4] == "CA")))


def test_first_model_is_used(read):
    first, second = toy.pdb(toy.atoms()), toy.pdb(toy.atoms(skip=range(5)))
    structure = read(f"MODEL        1\n{first}ENDMDL\nMODEL        2\n{second}ENDMDL\n")
    assert all(structure.residues)


def counted_from(first):
    return lambda k: (k + first, "")


# The same letters at two numbers: gemmi makes one residue of each such pair.
STRANGER = toy.OTHER[:3] + toy.QUERY[3] + toy.OTHER[4:20] + toy.QUERY[20] + toy.OTHER[21:]
BETWEEN = {
    "TER": lambda one, other: toy.pdb(one) + "TER\n" + toy.pdb(other),
    "END": lambda one, other: toy.pdb(one) + "END\n" + toy.pdb(other),
    "segments": lambda one, other: (
        in_segment(toy.pdb(one), "P1") + in_segment(toy.pdb(other), "P2")
    ),
    "nothing": lambda one, other: toy.pdb([*one, *other]),
    "nothing, in mmCIF": lambda one, other: toy.mmcif([*one, *other]),
}


@pytest.mark.parametrize("write", BETWEEN.values(), ids=BETWEEN)
@pytest.mark.parametrize("first", [1, 29], ids=["numbers restart", "numbers run on"])
@pytest.mark.parametrize("other", [STRANGER, toy.QUERY], ids=["another protein", "a copy"])
def test_two_molecules_with_one_chain_id_are_never_mixed(read, write, first, other):
    """The other molecule has residues just where the wanted one lacks them."""
    before = moved(toy.atoms(other, skip=[*range(12, 18), 28, 29]), by=100)
    wanted = toy.atoms(skip=[0, 1], number=counted_from(first - 2 * (first > 1)))
    structure = read(write(before, list(wanted)))
    np.testing.assert_allclose(structure.backbone, [[np.nan] * 3] * 2 + list(BACKBONE[2:]))
    assert "Another 22 residues have this chain id" in repr(structure)


@pytest.mark.parametrize("write", BETWEEN.values(), ids=BETWEEN)
@pytest.mark.parametrize("renumbered", [False, True])
def test_one_molecule_that_is_cut_at_a_missing_loop_is_whole(read, write, renumbered):
    start = toy.atoms(skip=range(8, 30))
    end = toy.atoms(skip=range(12), number=counted_from(-3 if renumbered else 1))
    wanted = BACKBONE.copy()
    wanted[8:12] = np.nan
    structure = read(write(list(start), list(end)))
    np.testing.assert_allclose(structure.backbone, wanted)
    assert not structure.notes


def test_a_chain_without_an_id_is_called_so(read):
    assert repr(read(toy.pdb(toy.atoms(chain=" ")))).startswith("Chain with no id: ")


def test_a_molecule_that_a_periodic_box_has_cut_gets_a_warning(read):
    records = [*toy.atoms(skip=range(20, 30)), *moved(toy.atoms(skip=range(20)))]
    assert "residues 20 and 21 are neighbours in the query, but 46" in repr(read(toy.pdb(records)))


PDB, MMCIF = toy.pdb(toy.atoms()), toy.mmcif(toy.atoms())
AS_PROGRAMS_WRITE = {
    "no chain id": toy.pdb(toy.atoms(chain=" ")),
    "four-letter names": PDB.replace("HIS ", "HISE").replace("LYS ", "LYSH"),
    "two-letter chain": PDB.replace(" A ", "BA "),
    "numbers that wrap": toy.pdb(toy.atoms(number=lambda k: ((k + 9990) % 10000, ""))),
    "hybrid-36 numbers": toy.pdb(toy.atoms(number=lambda k: (f"A0{k:02}", ""))),
    "a fusion's numbers": toy.pdb(toy.atoms(number=lambda k: (k + 1000 * (9 < k < 20), ""))),
    "line numbers": "".join(f"{x[:72]}1ABC{n:4}\n" for n, x in enumerate(PDB.splitlines())),
    "docking charges": "".join(
        f"{x[:70]}{n / 99:6.3f} C\n" for n, x in enumerate(PDB.splitlines())
    ),
    "frames": f"{PDB}END\n{toy.pdb(moved(toy.atoms()))}END\n",
    "no ENDMDL": f"MODEL 1\n{PDB}MODEL 1\n{toy.pdb(moved(toy.atoms()))}",
    "a free header": f"PFRMAT TS\nCRYST1 none\nHELIX\nREMARK   2\nSSBOND x\nPARENT N/A\n{PDB}",
    "indented": PDB.replace("ATOM", "    ATOM"),
    "upper-case tags": MMCIF.upper(),
    "a loose header": MMCIF.replace("data_toy", "data_Müller\n_entry.id 蛋白\n_entry.id x"),
    "a block before": f"data_notes\n_entry.id x\n{MMCIF}",
}


@pytest.mark.parametrize("text", AS_PROGRAMS_WRITE.values(), ids=AS_PROGRAMS_WRITE)
def test_what_programs_write_gives_the_distances_of_a_clean_file(read, text):
    structure = read(text)
    np.testing.assert_array_equal(structure.distances, read(PDB).distances)
    assert read(text, chain=structure.chain).identity == 1


def test_mmcif_needs_only_the_columns_that_say_which_atom_is_where(read):
    needed = {"label_atom_id", "label_comp_id", "Cartn_x", "Cartn_y", "Cartn_z"}
    columns = gemmi.cif.read_string(MMCIF)[0].get_mmcif_category("_atom_site.", raw=True)
    columns["label_seq_id"], spare = columns["auth_seq_id"], columns.keys() - needed
    for left_out in [*({name} for name in spare), spare - {"label_seq_id"}]:
        block = gemmi.cif.Block("toy")
        kept = {name: column for name, column in columns.items() if name not in left_out}
        block.set_mmcif_category("_atom_site.", kept, raw=True)
        np.testing.assert_array_equal(read(block.as_string()).distances, read(PDB).distances)


def test_an_atom_with_unknown_or_dummy_coordinates_is_missing(read):
    block = gemmi.cif.read_string(MMCIF)[0]
    columns = block.get_mmcif_category("_atom_site.", raw=True)
    columns["Cartn_x"][0] = "?"
    columns["calc_flag"] = ["dum" if number == "2" else "d" for number in columns["auth_seq_id"]]
    block.set_mmcif_category("_atom_site.", columns, raw=True)
    assert read(block.as_string()).residues[:3] == ("", "", "3")


def test_the_likelier_of_two_positions_is_used(read):
    rare = [f"{x[:16]}A{x[17:54]}  0.30" for x in toy.pdb(moved(toy.atoms(), 4)).splitlines()[:2]]
    usual = [f"{x[:16]}B{x[17:54]}  0.70" for x in PDB.splitlines()[:2]]
    structure = read("\n".join([*rare, *usual, *PDB.splitlines()[2:]]))
    np.testing.assert_array_equal(structure.side_chains, read(PDB).side_chains)


def test_matching_chain_is_found_and_a_wrong_one_is_refused(read):
    text = toy.pdb([*toy.atoms(toy.OTHER, "A"), *toy.atoms(chain="B")])
    assert read(text).chain == "B"
    with pytest.raises(ValueError, match="another protein: chain 'A'"):
        read(text, chain="A")
    with pytest.raises(ValueError, match=r"no protein chain 'C'. Choose from \['A', 'B'\]"):
        read(text, chain="C")


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "is empty"),
        (">a\nMKV", "lists no atoms"),
        ("ATOM      1  CA  MET A   1       one", "damaged"),
        ("data_x\nloop_\n_atom_site.id\n1\n", "no values of Cartn_x"),
        (toy.mmcif(toy.atoms())[:-20], "damaged or cut short"),
        (toy.pdb(toy.atoms())[:-40], "cut short"),
        (toy.pdb(toy.atoms()).replace(".", ","), "no x, y and z in columns 31 to 54"),
        (re.sub(" +", " ", toy.pdb(toy.atoms())), "its spaces were changed"),
        (re.sub(r"(?m)^(ATOM  )(.{10})", r"\1 \2 ", toy.pdb(toy.atoms())), "out of their columns"),
        (toy.pdb(toy.atoms()) + toy.pdb(moved(toy.atoms())), "chain 'A' holds several molecules"),
        (toy.pdb([("A", 1, "", "DG", "P", 0, 0, 0)]), "no protein chain"),
        (toy.pdb(toy.atoms(toy.OTHER)), "another protein"),
    ],
    ids=range(12),
)
def test_bad_file_gets_its_cause(read, content, message):
    with pytest.raises(ValueError, match=message):
        read(content)


def test_real_relatives_match_dhfr_and_real_strangers_do_not():
    alignment_file, structure_file = proteins.dhfr_files()
    alignment = proteins.read_alignment(alignment_file)
    assert proteins.read_structure(structure_file, alignment, query=2000).identity < 0.5
    for stranger in ("S1A_serine_proteases/3tgi.pdb", "rhomboid_proteases/2NRF.pdb"):
        with pytest.raises(ValueError, match="another protein"):
            proteins.read_structure(structure_file.parents[1] / stranger, alignment)
