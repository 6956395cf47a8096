"""A protein's structure, with its residues matched to the columns of an alignment."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy.spatial.distance import cdist

from utils.validation import Array

from .alignment import Alignment
from .files import FileName
from .packages import MissingPackage

CONTACT_DISTANCE = 8.0  # angstrom


@dataclass(frozen=True, eq=False, repr=False)
class Structure:
    """One molecule, with one entry for each column of an alignment.

    backbone: the C-alpha atoms in angstrom, shape (L, 3). NaN where the chain has no residue.
    side_chains: the same for C-beta, or C-alpha where there is none, as in glycine.
    residues: the file's own numbers, such as "184A". Empty where the chain has no residue.
    identity: the fraction of matched residues that are the query's amino acid.
    notes: one sentence for each thing that is odd about the file.
    """

    chain: str
    backbone: Array
    side_chains: Array
    residues: tuple[str, ...]
    identity: float
    notes: tuple[str, ...] = ()

    def __repr__(self) -> str:
        found, name = sum(map(bool, self.residues)), self.chain.strip() or "with no id"
        lines = [
            f"Chain {name}: {found} of {len(self.residues)} columns have a residue, "
            f"{self.identity:.0%} of them the same as the query's"
        ]
        if found < len(self.residues):
            lines.append("Pairs with a missing residue cannot be judged, and are left out.")
        if found < 0.7 * len(self.residues):
            lines.append(
                "L pairs are then a lot to ask of so few residues: expect a low precision."
            )
        if np.array_equal(self.backbone, self.side_chains, equal_nan=True):
            lines.append("The file has no C-beta atoms, so distances are between C-alpha atoms.")
        return "\n  ".join([*lines, *self.notes])

    @property
    def distances(self) -> Array:
        """The distances between side chains, shape (L, L). NaN where a residue is missing."""
        return cdist(self.side_chains, self.side_chains)

    @property
    def contacts(self) -> NDArray[np.bool_]:
        """Which pairs are under 8 angstrom apart, shape (L, L)."""
        return self.distances < CONTACT_DISTANCE


def read_structure(
    path: FileName, alignment: Alignment, *, chain: str | None = None, query: int = 0
) -> Structure:
    """Read a PDB or mmCIF file, and match one molecule to the alignment's row number `query`.

    The match is by sequence, so residue numbers play no part. The molecule that matches best is
    taken, from all chains or from the one named. Of several models, the first is used.

    >>> from utils import proteins
    >>> alignment_file, structure_file = proteins.dhfr_files()
    >>> part = proteins.read_alignment(alignment_file).focus(0).crop(37, 88)
    >>> structure = read_structure(structure_file, part)
    >>> structure.chain, structure.residues[:3], structure.contacts.shape
    ('A', ('38', '39', '40'), (51, 51))
    """
    if not isinstance(alignment, Alignment):
        raise ValueError("alignment must be an Alignment, such as read_alignment returns.")
    try:
        from .matching import match_molecule
    except ModuleNotFoundError as error:
        raise MissingPackage("gemmi" if error.name == "gemmi" else "biopython") from None
    return Structure(*match_molecule(path, alignment, chain, query))
