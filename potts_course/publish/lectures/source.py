"""Reading a deck: MyST Markdown in which each heading starts a slide."""

import re
from dataclasses import dataclass
from html import escape
from pathlib import Path

from markdown_it import MarkdownIt
from markdown_it.tree import SyntaxTreeNode
from mdit_py_plugins.dollarmath import dollarmath_plugin

PAUSE = ". . ."
TAGS = re.compile(r":tags:\s*\[(.*)\]\s*\n")


def _formula(tex: str, options: dict[str, bool]) -> str:
    return rf"\[{escape(tex)}\]" if options["display_mode"] else rf"\({escape(tex)}\)"


MARKDOWN = MarkdownIt("commonmark", {"typographer": True}).enable(["table", "smartquotes"])
MARKDOWN.use(dollarmath_plugin, renderer=_formula, double_inline=True)


@dataclass(frozen=True)
class Cell:
    source: str
    tags: frozenset[str]


@dataclass(frozen=True)
class Slide:
    """`columns[c][p]` is what column c gains at pause p: a list of cells and pieces of HTML."""

    title: str
    columns: list[list[list[Cell | str]]]
    notes: str
    minutes: float

    @property
    def blocks(self) -> list[Cell | str]:
        return [block for column in self.columns for step in column for block in step]


def read_deck(path: Path) -> list[Slide]:
    """Return the slides, of which the first is the title slide."""
    try:
        tree = SyntaxTreeNode(MARKDOWN.parse(path.read_text(encoding="utf-8-sig")))
    except UnicodeDecodeError:
        raise ValueError(f"{path.name} is not saved as UTF-8. Save it so.") from None
    groups: list[list[SyntaxTreeNode]] = []
    for node in tree.children:
        if node.type == "heading" and node.markup in ("#", "##"):
            groups.append([])
        elif node.type == "heading" and node.markup == "-":
            raise ValueError(f"{_place(path, node)}: leave a blank line above the `---`.")
        if not groups:
            raise ValueError(f"{_place(path, node)}: a deck must begin with `# Its title`.")
        groups[-1].append(node)
    if not groups:
        raise ValueError(f"{path.name} is empty. A deck must begin with `# Its title`.")
    return [_slide(path, heading, body) for heading, *body in groups]


def _slide(path: Path, heading: SyntaxTreeNode, body: list[SyntaxTreeNode]) -> Slide:
    notes, minutes = "", 0.0
    if body and body[-1].type == "fence" and body[-1].info.startswith("{notes}"):
        *body, last = body
        timed = re.fullmatch(r"\{notes\}\s*(\d*\.?\d+)?", last.info.strip())
        if not timed:
            raise ValueError(
                f"{_place(path, last)}: only the slide's minutes may follow, as in ```{{notes}} 1.5"
            )
        notes, minutes = MARKDOWN.render(last.content), float(timed[1] or 0)
    columns: list[list[list[Cell | str]]] = [[[]]]
    for node in body:
        if node.type == "hr":
            columns.append([[]])
        elif node.type == "paragraph" and node.children[0].content == PAUSE:
            columns[-1].append([])
        elif node.type == "fence" and node.info.startswith("{code-cell}"):
            columns[-1][-1].append(_cell(node.content))
        elif node.type == "fence" and node.info.startswith("{"):
            raise ValueError(f"{_place(path, node)}: {node.info} is out of place, or unknown.")
        else:
            columns[-1][-1].append(_html(node))
    return Slide(_html(heading.children[0]), columns, notes, minutes)


def _cell(text: str) -> Cell:
    tagged = TAGS.match(text)
    tags = re.findall(r"[\w-]+", tagged[1]) if tagged else []
    return Cell(text[tagged.end() if tagged else 0 :].strip(), frozenset(tags))


def _html(node: SyntaxTreeNode) -> str:
    return str(MARKDOWN.renderer.render(node.to_tokens(), MARKDOWN.options, {}))


def _place(path: Path, node: SyntaxTreeNode) -> str:
    return f"{path.name}, line {node.map[0] + 1 if node.map else 1}"
