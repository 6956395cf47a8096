"""The amino acids of a PDB or mmCIF file, which gemmi reads, in unbroken pieces of chain."""

import re
from collections.abc import Iterator
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple

import gemmi
import numpy as np
from Bio.Data.PDBData import protein_letters_3to1_extended

from .alignment import ALPHABET
from .files import FileName, read_lines

# Simulation programs rename an amino acid by its charge, or when it is in a disulphide bond.
RENAMED = {"H": "HID HIE HIP HSD HSE HSP", "C": "CYX CYM", "D": "ASH", "E": "GLH", "K": "LYN"}
LETTER_OF = protein_letters_3to1_extended | {
    name: letter for letter, names in RENAMED.items() for name in names.split()
}
# In angstrom. A C-beta is 1.5 from its own C-alpha, and that is 3.8 from the next C-alpha.
OWN_ATOM, BONDED, TORN = 3.0, 4.5, 10.0


class Residue(NamedTuple):
    """One amino acid. `part` changes wherever the file says that a molecule may end."""

    chain: str
    part: tuple[int, str, str]
    number: gemmi.SeqId
    letter: str
    alpha: gemmi.Atom
    side_chain: gemmi.Position


def read_pieces(path: FileName) -> list[list[Residue]]:
    """Return the first model's amino acids, cut wherever one molecule may end and another begin.

    A chain's id is not enough to tell: simulations give several molecules one id, or none. So a
    chain is cut where a residue number repeats, where the backbone breaks at a TER, an END, a new
    segment or a new label_asym_id, and where consecutive residues are over 10 angstrom apart.

    A blank chain id is " ". Two-letter ids, numbers past 9999, and missing occupancies, B factors
    or elements are read. mmCIF needs only each atom's name, its residue's name and number, and
    Cartn_x, y and z.
    """
    text = "".join(f"{line.strip()}\n" for line in read_lines(path) if line.strip())
    text = text.encode("ascii", "replace").decode()  # both formats are ASCII, but titles may not be
    name = Path(path).name
    try:
        is_mmcif = re.search(r"^(loop_\s+)?_atom_site\.", text, re.MULTILINE | re.IGNORECASE)
        model = (_read_mmcif if is_mmcif else _read_pdb)(text)[0]
        residues = [r for k, chain in enumerate(model) for r in _amino_acids(chain, k)]
    except (RuntimeError, ValueError) as error:
        raise ValueError(f"Cannot read {name} as a structure: {error}") from None
    if not (residues or is_mmcif) and re.search(r"^ATOM.* CA +(ALA|GLY|LEU)", text, re.MULTILINE):
        raise ValueError(
            f"{name} has amino acids, but their names are out of their columns, as in a PQR file "
            "with added spaces. Export it again in PDB or mmCIF format."
        )
    if not residues:
        raise ValueError(f"{name} holds no protein chain: it has no amino acid with a C-alpha.")
    chains: dict[str, list[Residue]] = {}
    for residue in residues:
        chains.setdefault(residue.chain, []).append(residue)
    return [piece for chain in chains.values() for piece in _cut(chain)]


def _read_pdb(text: str) -> gemmi.Structure:
    atom = re.compile(r"^(?:ATOM|HETATM).*", re.MULTILINE)
    models = re.split(r"^(?:MODEL|ENDMDL).*", text, flags=re.MULTILINE)
    text = next(filter(atom.search, models), "")
    if not text:
        raise ValueError("it lists no atoms. Give a file in PDB or mmCIF format.")
    for line in atom.findall(text):  # gemmi would take what is no number for zero
        if not re.match(r".{30}[ \d.+-]{24}", line):
            raise ValueError(
                f"the line {line[:60]!r} has no x, y and z in columns 31 to 54. The file is "
                "damaged, or cut short, or its spaces were changed. Download or export it again."
            )
    # gemmi stops at END, which stands between files that were joined end to end.
    text = re.sub(r"^END$", "TER", text, flags=re.MULTILINE)
    # Column 21 is part of a two-letter chain id, or else of a force field's name such as HISE.
    if not re.search(r"^ATOM.{13}(ALA|GLY|LEU)\S", text, re.MULTILINE):
        text = re.sub(r"^(ATOM.{16})\S", r"\1 ", text, flags=re.MULTILINE)
    # The segment's name ends at column 76. Docking programs put a charge in its place.
    width = 72 if re.search(r"^ATOM.{68}\.\d", text, re.MULTILINE) else 76
    return gemmi.read_pdb_string(text, max_line_length=width, split_chain_on_ter=True)


def _read_mmcif(text: str) -> gemmi.Structure:
    start = re.search(r"^data_", text, re.MULTILINE | re.IGNORECASE)
    text = text[start.start() :] if start else f"data_x\n{text}"
    try:
        # Unchecked, as a tag that a header repeats or leaves empty does no harm to the atoms.
        blocks = gemmi.cif.read_string(text, check_level=0)
    except (RuntimeError, ValueError) as error:
        raise ValueError(f"its mmCIF is damaged or cut short ({error}).") from None
    tables = (block.get_mmcif_category("_atom_site.", raw=True) for block in blocks)
    atoms = {key.lower(): column for key, column in next(filter(None, tables), {}).items()}
    if missing := [f"Cartn_{axis}" for axis in "xyz" if not atoms.get(f"cartn_{axis}")]:
        raise ValueError(f"its table _atom_site has no values of {', '.join(missing)}.")
    # gemmi finds no atoms unless these columns are there. Nothing here depends on them.
    for key in ("id", "type_symbol", "label_alt_id", "label_asym_id"):
        atoms.setdefault(key, ["."] * len(atoms["cartn_x"]))
    block = gemmi.cif.Block("atoms")
    block.set_mmcif_category("_atom_site.", atoms, raw=True)
    return gemmi.make_structure_from_block(block)


def _amino_acids(chain: gemmi.Chain, place: int) -> list[Residue]:
    """Return one entry for each C-alpha atom, modified amino acids included."""
    found = []
    for residue in chain:
        if (letter := LETTER_OF.get(residue.name.upper())) is None:
            continue
        letter = letter if letter in set(ALPHABET) else "X"
        part = place, residue.segment, residue.subchain
        atoms = [atom for atom in residue if atom.name in ("CA", "CB") and _is_placed(atom)]
        for alpha in (atom for atom in atoms if atom.name == "CA"):
            betas = [a for a in atoms if a.name == "CB" and a.pos.dist(alpha.pos) < OWN_ATOM]
            side = max(betas, key=lambda a: a.occ, default=alpha).pos
            found.append(Residue(chain.name or " ", part, residue.seqid, letter, alpha, side))

    # Where two molecules with nothing between them agree in a residue's number and name, gemmi
    # makes one residue of both. The atoms' serial numbers restore the file's order.
    if any(_is_copy(*pair) for pair in pairwise(found)):
        serials = [
            atom.serial for residue in chain if residue.name in LETTER_OF for atom in residue
        ]
        if len(set(serials)) < len(serials):
            raise ValueError(
                f"chain {chain.name or ' '!r} holds several molecules with the same residue and "
                "atom numbers. Give each a chain id of its own, or put a line TER between them."
            )
        found.sort(key=lambda residue: residue.alpha.serial)
    return found


def _is_placed(atom: gemmi.Atom) -> bool:
    """mmCIF may list an atom whose coordinates are unknown, or are flagged as meaningless."""
    return atom.calc_flag != gemmi.CalcFlag.Dummy and bool(np.isfinite(atom.pos.length()))


def _is_copy(first: Residue, second: Residue) -> bool:
    """Say whether two entries with one number are in different molecules."""
    return (
        (first.number, first.part) == (second.number, second.part)
        and first.alpha.altloc == second.alpha.altloc
        and first.alpha.pos.dist(second.alpha.pos) > OWN_ATOM
    )


def _cut(residues: list[Residue]) -> Iterator[list[Residue]]:
    """Cut the residues of one chain id. Of alternative positions, keep the likeliest."""
    piece, numbers = residues[:1], {str(residues[0].number)}
    for residue in residues[1:]:
        last = piece[-1]
        if (residue.number, residue.part) == (last.number, last.part):
            piece[-1] = max(last, residue, key=lambda r: r.alpha.occ)
            continue
        gap = residue.alpha.pos.dist(last.alpha.pos)
        follows = residue.number.num == (last.number.num or 0) + 1
        ended = residue.part != last.part and gap > BONDED
        if ended or (follows and gap > TORN) or str(residue.number) in numbers:
            yield piece
            piece, numbers = [], set()
        piece.append(residue)
        numbers.add(str(residue.number))
    yield piece
