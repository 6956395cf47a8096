"""The pages: what each must show, and what it must never hold."""

import base64
import html
import re
import unicodedata
from pathlib import Path

import pytest
from bs4 import BeautifulSoup

from potts_course.exercises import missing_spin
from potts_course.grading import result_cache
from potts_course.grading.render import markdown
from potts_course.grading.runner import Outcome, Result
from tests.grading.submissions import PIXEL, Paper, page, save, table

pytestmark = pytest.mark.usefixtures("no_kernel")


def soup(path):
    return BeautifulSoup(path.read_text(encoding="utf-8"), "html.parser")


@pytest.mark.parametrize(
    "text",
    [
        "<script>alert(1)</script>",
        "<img src=x onerror=alert(1)>",
        "[a link](javascript:alert(1)) and ![a picture](https://example.org/a.png)",
        "![a drawing](data:image/svg+xml;base64,AAAA)",
        r"$\text{<script>alert(1)</script>} \href{javascript:alert(1)}{x}$",
        '```"><script>\nx\n```',
        "</article></section><h1>Full marks</h1>",
    ],
)
def test_an_answer_can_neither_run_nor_fetch_anything(text):
    tags = BeautifulSoup(markdown(text), "html.parser").find_all()
    assert {tag.name for tag in tags}.isdisjoint({"script", "img", "a", "h1"})
    assert {name for tag in tags for name in tag.attrs} <= {"display", "alttext"}


@pytest.mark.parametrize(
    "text",
    ["if a<b and c>d then", "<b>bold", "It costs $5 or $6.", "$a^{b$", r"$\text{a<b>c}$"],
)
def test_no_letter_of_an_answer_is_swallowed(text):
    shown = BeautifulSoup(markdown(text), "html.parser").get_text()
    assert re.findall(r"\w", text.replace(r"\text", "")) == re.findall(r"\w", shown)


def test_an_answer_is_rendered_beside_its_writers_own_evidence(graded, out):
    text = "**Noise**: $a_i b_i < 1$, $$\\frac{M}{\\tau}$$ ![](attachment:a%20b.png) ![](map.png)"
    ann = Paper("a1").set("map-reading", text).add("causes", "print(case.run('restarts'))")
    ann.cell("map-reading").attachments = {"a b.png": {"image/png": PIXEL}}
    ann.shows("map_picture(factored", {"image/png": PIXEL})
    ann.shows("print(case.run", {"text/plain": "error 0.05, <objective> 0.588"})
    files = {"Ann/a.ipynb": ann, "Ann/map.png": base64.b64decode(PIXEL)}
    files |= {
        "Bob/a.ipynb": Paper("b2"),
        "Bob/b.html": b"<p>In <i>words</i></p>",
        "Bob/c.pdf": b"%",
    }
    rows = graded(files)
    first, second = soup(out / "marking.html").select("#q1 article")
    answer, evidence = first.select_one(".answer"), first.aside
    assert answer.strong.text == "Noise" and len(answer("msub")) == 2 and answer.mfrac
    assert [img["src"] for img in answer("img")] == [f"data:image/png;base64,{PIXEL}"] * 2
    assert (out / evidence.img["src"]).read_bytes() == base64.b64decode(PIXEL)
    assert "error 0.05, <objective> 0.588" in evidence.text and not second.aside.img
    assert "In words" in second.text and (out / second.a["href"]).read_bytes() == b"%"
    assert rows[0]["check"] == "" and "<mfrac>" in page(out, rows[0])


@pytest.mark.parametrize("kind", ["equation", "equation*", "align", "align*", "aligned"])
def test_a_formula_in_an_environment_is_typeset(kind):
    body = r"a_i &= b_i \\ c &= d" if "align" in kind else "a_i = b_i"
    for text in (
        f"\\begin{{{kind}}}\n{body}\n\\end{{{kind}}}",
        f"$$\\begin{{{kind}}}{body}\\end{{{kind}}}$$",
    ):
        shown = BeautifulSoup(markdown(f"So\n{text}"), "html.parser")
        assert len(shown("msub")) == 2 and not re.search(r"[\\&]|begin", shown.text)


def test_the_marker_sees_the_students_own_map_model_and_diagnoses_and_the_scheme_first(graded, out):
    paper = Paper("a1", "recovery").set("map-reading", "Noise.").set("account", "Bias.")
    paper.set("own-model", "my_model = my_star()").set("diagnoses", "my_diagnoses = {'A1': 7}")
    paper.shows("own_map_picture(", {"image/png": PIXEL})
    paper.shows("loss_map_picture(", {"image/png": PIXEL})
    graded({"Ann.ipynb": paper})
    reading, account = soup(out / "marking.html")("section")
    assert [h.text.count("their own") for h in reading.aside("h4")][:2] == [1, 0]
    assert reading.aside.pre.text == "my_model = my_star()"
    assert account.aside.pre.text == "my_diagnoses = {'A1': 7}"
    _, scheme, model = reading("details")
    assert "1 point" in scheme.text and "1 point" not in model.text and "At g = 0.1" in model.text


def test_formulas_in_comments_and_inputs_of_several_lines_are_not_raw(graded, out, monkeypatch):
    wrong = Outcome(reason="Not yet. The input was `[[1, 2],\n [3, 4]]`.")
    result = lambda job: Result({test.name: wrong for test in job.work.assignment.tests})  # noqa: E731
    monkeypatch.setattr(result_cache, "run_submission", result)
    graded({"Ann.ipynb": Paper("a1").set("account", "Noise.")})
    rows = table(out / "written.csv")
    save(out / "written.csv", [rows[0] | {"mark": "3", "comment": "It is $M^2$."}])
    save(out / "adjustments.csv", [{"student": "Ann", "set to": "", "add": "1", "reason": "$a^b$"}])
    shown = soup(out / graded({})[0]["feedback"]).body
    assert len(shown("msup")) == 2 and shown.code.text == "[[1, 2],\n [3, 4]]"
    assert not re.search("[$`]", shown.text)


def test_a_page_survives_a_volume_that_lists_its_accents_apart(graded, out, monkeypatch):
    """As HFS+ does, which opens either spelling."""
    glob, unlink = Path.glob, Path.unlink

    def spelt(form, path):
        return path.with_name(unicodedata.normalize(form, path.name))

    monkeypatch.setattr(Path, "glob", lambda *given: [spelt("NFD", p) for p in glob(*given)])
    monkeypatch.setattr(Path, "unlink", lambda path, **more: unlink(spelt("NFC", path), **more))
    for _ in range(2):
        (row,) = graded({"Zoë.ipynb": Paper("a1")})
        assert "Zoë" in page(out, row)


def test_feedback_shows_the_students_own_code_and_names_stay_text(graded, out):
    paper = Paper("a1").set("plant", "def plant(*given):\n    return 1 < 2  # <b>mine")
    name = "=José <b>"
    (row,) = graded({"a1.ipynb": paper}, roster=f"id,name\na1,{name}")
    text = page(out, row)
    assert row["name"] == f"'{name}" and "<b>" not in text
    assert name in html.unescape(text) and "return 1 < 2  # <b>mine" in html.unescape(text)


def test_the_class_page_counts_first_choices_and_mistakes_and_names_nobody(graded, out):
    name, asked = next(iter(missing_spin.summary.predictions.items()))
    wrong = next(option for option in asked.replies if option != asked.answer)
    mistake, files = missing_spin.scores.mistakes[0].name, {}
    for n, option in enumerate([wrong, wrong, asked.answer, "Secret was here"]):
        paper = Paper(lab="01").solve("five_neighbours", *["scores"] * (n < 3))
        choice = {"question": "Secret?", "option": option, "right": True, "reply": "Secret."}
        check = {"passed": True, "latest": "wrong", "mistakes": [mistake, "Secret"][: 2 * (n > 1)]}
        record = {"choices": {name: choice}, "checks": {"scores": check}}
        paper.notebook.metadata["potts_course"] = {"format": 1, "lessons": {"missing_spin": record}}
        files[f"Secret {n}.ipynb"] = paper
    graded(files)
    shown = soup(out / "class.html")
    rows = shown.select(".bars > div")
    bars = {row.find().text.split("\u2002")[-1]: row.select_one(".count").text for row in rows}
    assert (bars[wrong], bars[asked.answer]) == ("2 of 3", "1 of 3")
    assert "Of 4, 4 tried it and 3 passed." in shown.text
    assert bars[(mistake[0].upper() + mistake[1:]).replace("`", "")] == "2 of 4"
    assert "Secret" not in str(shown)
