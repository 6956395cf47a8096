"""Finding the choices in a sentence, such as is/are."""

import re

_EDGE = r"""[^\s/.,;:!?"“”()]"""  # punctuation around a choice is the sentence's
CHOICE = re.compile(rf"{_EDGE}[^\s/]*(?:\s*/\s*[^\s/]+)+(?<={_EDGE})")


def offered(sentence: str) -> list[list[str]]:
    """Return the words of each choice. A word is read whole, with any punctuation inside it.

    >>> offered("It costs 1.50/2.75 (dollars / euros).")
    [['1.50', '2.75'], ['dollars', 'euros']]
    """
    return [re.split(r"\s*/\s*", choice) for choice in CHOICE.findall(sentence)]


def doubt(sentence: str) -> str:
    """Return a message if a choice seems to begin or end inside a name, and otherwise "".

    Only capitals can tell, and those of a sentence's first word say nothing.

    >>> doubt("In Spain/Germany I speak Spanish/German.")
    ''
    >>> doubt("New York/Los Angeles is big.").partition(". ")[0]
    'This would set “York” against “Los”, and keep “Angeles” with each'
    """
    for choice, words in zip(CHOICE.finditer(sentence), offered(sentence), strict=True):
        before = re.findall(r"[\w,]\s+(\w+)\s+$", sentence[: choice.start()])
        after = re.findall(r"^\s+(\w+)", sentence[choice.end() :])
        pairs = [*((word, words[0]) for word in before), *((word, words[-1]) for word in after)]
        if kept := [word for word, beside in pairs if _is_name(word) and _is_name(beside)]:
            return (
                f"This would set “{'” against “'.join(words)}”, and keep “{'” and “'.join(kept)}” "
                "with each. A site holds one token, so a choice cannot offer a name of several "
                "words. If you do mean just those words, write them without capitals."
            )
    return ""


def _is_name(word: str) -> bool:
    return word.istitle() and word != "I"
