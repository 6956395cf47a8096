"""Finding an alignment's protein among the chains of a structure file, by its sequence."""

from functools import cache
from itertools import pairwise
from pathlib import Path

import numpy as np
from Bio.Align import PairwiseAligner, substitution_matrices

from utils.validation import Array, IntArray

from .alignment import Alignment
from .coordinates import TORN, Residue, read_pieces
from .files import FileName

# A chain must match the query better than chance would once in this many tries.
SIGNIFICANCE = 1e4
# A further piece of chain must improve the match by more than chance would once in so many.
PIECE_SIGNIFICANCE = 1e3
REPEAT = 8  # two pieces that share so many letters in a row are copies of one protein


def match_molecule(
    path: FileName, alignment: Alignment, chain: str | None, query: int
) -> tuple[str, Array, Array, tuple[str, ...], float, tuple[str, ...]]:
    """Return the fields of a `Structure`, for the molecule that best matches row `query`."""
    letters = alignment.focus(query).letters(query)
    pieces, name = read_pieces(path), Path(path).name
    chains = list(dict.fromkeys(piece[0].chain for piece in pieces))
    if chain is not None and chain not in chains:
        raise ValueError(f"{name} has no protein chain {chain!r}. Choose from {chains}.")
    molecules = (
        _best_molecule(letters, [piece for piece in pieces if piece[0].chain == c])
        for c in (chains if chain is None else [chain])
    )
    molecule = max(molecules, key=lambda residues: _surprise(letters, residues))
    chain = molecule[0].chain
    if _surprise(letters, molecule) < np.log(SIGNIFICANCE):
        raise ValueError(
            f"{name} seems to hold another protein: chain {chain!r} matches the alignment's row "
            f"{query} no better than chance. Check the file, and the chain: it has {chains}."
        )

    length = alignment.sequences.shape[1]
    backbone, side_chains = np.full((2, length, 3), np.nan)
    numbers, same = [""] * length, []
    columns, places = np.flatnonzero(alignment.sequences[query]), _places(letters, molecule)
    for in_query, k in places.T:
        residue, column = molecule[k], columns[in_query]
        backbone[column] = residue.alpha.pos.tolist()
        side_chains[column] = residue.side_chain.tolist()
        numbers[column] = str(residue.number)
        same.append(residue.letter == letters[in_query])
    others = sum(len(piece) for piece in pieces if piece[0].chain == chain) - len(molecule)
    notes = _notes(molecule, places, others)
    return chain, backbone, side_chains, tuple(numbers), float(np.mean(same)), notes


def _best_molecule(query: str, pieces: list[list[Residue]]) -> list[Residue]:
    """Return the piece that matches best, joined to the neighbours that carry the match on.

    A file may cut one molecule at each missing loop, just as it cuts between two molecules. Such
    a molecule is read whole, but for an end piece of only a few residues.
    """
    best = max(range(len(pieces)), key=lambda k: _surprise(query, pieces[k]))
    molecule = pieces[best]
    for side, neighbours in ((-1, pieces[:best][::-1]), (1, pieces[best + 1 :])):
        waiting: list[Residue] = []  # pieces too short to prove themselves, until a later one does
        for piece in neighbours:
            if _overlap(molecule + waiting, piece):
                break
            waiting = waiting + piece if side > 0 else piece + waiting
            joined = molecule + waiting if side > 0 else waiting + molecule
            if _surprise(query, joined) > _surprise(query, molecule) + np.log(PIECE_SIGNIFICANCE):
                molecule, waiting = joined, []
            elif len(waiting) > len(query):
                break
    return molecule


def _overlap(first: list[Residue], second: list[Residue]) -> bool:
    """Say whether two pieces cannot be one molecule: they share a number, or a run of letters."""
    one, other = _sequence(first), _sequence(second)
    shared = {str(r.number) for r in first} & {str(r.number) for r in second}
    return bool(shared) or any(other[k : k + REPEAT] in one for k in range(len(other) - REPEAT + 1))


def _notes(molecule: list[Residue], places: IntArray, others: int) -> tuple[str, ...]:
    notes = []
    if others:
        notes.append(
            f"Another {others:,} residues have this chain id. They seem to be in other molecules, "
            "and are left out."
        )
    for (column, k), (next_column, next_k) in pairwise(places.T):
        one, other = molecule[k], molecule[next_k]
        gap = one.alpha.pos.dist(other.alpha.pos)
        if next_column == column + 1 and next_k == k + 1 and gap > TORN:
            notes.append(
                f"Do not trust these distances: residues {one.number} and {other.number} are "
                f"neighbours in the query, but {gap:.0f} angstrom apart. If a simulation's box has "
                "cut the molecule, make it whole and save it again."
            )
            break
    return tuple(notes)


def _sequence(residues: list[Residue]) -> str:
    return "".join(residue.letter for residue in residues)


@cache
def _aligner(mode: str) -> PairwiseAligner:
    aligner = PairwiseAligner(mode=mode, open_gap_score=-12, extend_gap_score=-1)
    aligner.substitution_matrix = substitution_matrices.load("BLOSUM62")
    if mode == "global":
        aligner.end_gap_score = -0.5
    return aligner


def _surprise(query: str, residues: list[Residue]) -> float:
    """Return -ln(the number of matches as good that chance would give)."""
    score = _aligner("local").score(query, _sequence(residues))
    # Karlin and Altschul's E = K m n exp(-lambda score), with the constants of these penalties.
    return float(0.267 * score - np.log(0.041 * len(query) * len(residues)))


def _places(query: str, residues: list[Residue]) -> IntArray:
    """Return the places in the query and in the chain that align, shape (2, matches)."""
    # A local alignment would drop a mutated end, or the few residues beyond a missing loop.
    places = _aligner("global").align(query, _sequence(residues))[0].indices
    return places[:, (places >= 0).all(axis=0)]
