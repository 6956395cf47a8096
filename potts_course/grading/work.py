"""What a student has added to the notebook that they were given, and what each part answers."""

import re
from dataclasses import dataclass
from functools import cached_property

from potts_course.teaching.prose import ELSEWHERE, is_prose, sort_prose, text_of

from .assignments import Assignment, Test
from .notebook import ID_NAME, Cell, Notebook
from .statements import Statement, statements

_ELSEWHERE = "[The answer's cell is blank or missing. Text found elsewhere:]"
_QUOTED = re.compile(r"""(?s)("{3}|'{3})(.*?)\1|(["'])([^\n]*?)\3|#([^\n]*)""")
# In words. Less than a sentence in quotes or a comment is a label. Beside a step's code, less
# than a paragraph is a remark on that code.
_SENTENCE, _PARAGRAPH = 5, 40


@dataclass(frozen=True)
class Work:
    assignment: Assignment
    notebook: Notebook

    @cached_property
    def own_cells(self) -> list[Cell]:
        """The cells that the student added or changed."""
        return [cell for cell in self.notebook.cells if self._is_own(cell)]

    @cached_property
    def own_code(self) -> list[Statement]:
        cells, given = {cell.number for cell in self.own_cells}, self.assignment.given_code
        return [s for s in self.notebook.code if s.cell in cells and s.code not in given]

    def code_for(self, test: Test) -> list[Statement]:
        """Return the student's statements that work on the answer to a test."""
        code, names = self.own_code, test.subjects
        return [s for s in code if (s.binds | s.alters) & names or test.exercise in s.checks]

    @cached_property
    def content(self) -> frozenset[str]:
        """All that the student wrote, in a form in which two copies can be compared."""
        code = {statement.code for statement in self.own_code if ID_NAME not in statement.binds}
        texts = {" ".join(text_of(cell).split()) for cell in self.own_cells if is_prose(cell)}
        return frozenset(code | texts)

    @property
    def is_begun(self) -> bool:
        return bool(self.content) or any(r.choices for r in self.notebook.records.values())

    @property
    def attempted(self) -> int:
        """The number of steps and questions that have an answer."""
        steps = sum(bool(self.code_for(test)) for test in self.assignment.tests)
        return steps + sum(bool(self._sorted_prose[q.name]) for q in self.assignment.questions)

    def answer(self, question: str) -> list[Cell]:
        """Return a question's own cell, and the text that was added below it.

        Where those are blank, the answer may be in any other text that the student added.
        """
        return self._sorted_prose[question] or self._sorted_prose[ELSEWHERE]

    def answer_text(self, question: str) -> str:
        texts = [text_of(cell) for cell in self.answer(question)]
        elsewhere = bool(texts) and not self._sorted_prose[question]
        return "\n\n".join([_ELSEWHERE] * elsewhere + texts)

    @cached_property
    def loose_cells(self) -> list[Cell]:
        """The student's cells that hold text or an answer which nothing else accounts for."""
        tests, questions = self.assignment.tests, self.assignment.questions
        called = {name for statement in self.own_code for name in statement.reads}
        functions = [s for s in self.own_code if s.code.startswith("def ")]
        marked = {statement.cell for test in tests for statement in self.code_for(test)}
        marked |= {function.cell for function in functions if function.binds & called}
        read = {cell.number for question in questions for cell in self.answer(question.name)}
        names = "|".join(self.assignment.subjects)
        answer = re.compile(rf"(?m)^[# ]*(def ({names})\(|({names}) =)")

        def is_loose(cell: Cell) -> bool:
            lines = (line for line in cell.source.split("\n") if line not in self._given_lines)
            added = "\n".join(lines)
            quotes = (len(quote[0].split()) for quote in _QUOTED.finditer(added))
            said = sum(words for words in quotes if words >= _SENTENCE)
            if cell.number in marked:
                return said >= _PARAGRAPH
            if answer.search(cell.source) and cell.kind != "code":  # turned to text by a slip
                return True
            defines = any(function.cell == cell.number for function in functions)
            is_text = is_prose(cell) or answer.search(added)  # such as one that is commented out
            return cell.number not in read and bool(said or defines or (is_text and added.strip()))

        return list(filter(is_loose, self.own_cells))

    @cached_property
    def _given_lines(self) -> set[str]:
        return {line for text in self.assignment.given_texts for line in text.split("\n")}

    @cached_property
    def _sorted_prose(self) -> dict[str, list[Cell]]:
        own = {cell.number for cell in self.own_cells}
        names = [question.name for question in self.assignment.questions]
        return sort_prose(self.notebook.cells, names, lambda cell: cell.number in own)

    def _is_own(self, cell: Cell) -> bool:
        if not text_of(cell) or cell.source.strip() in self.assignment.given_texts:
            return False
        # An id that fits the text shows another edition's cell. An answer counts in any case.
        code = statements(cell.source, 0) if cell.kind == "code" else []
        is_answer = any(statement.binds & self.assignment.subjects for statement in code)
        is_answer |= any(cell.grade_id == question.name for question in self.assignment.questions)
        return is_answer or not cell.unedited
