"""The clickable graph, the typed graph and the drill, without a browser."""

from itertools import combinations, pairwise, product

import networkx as nx
import numpy as np
import pytest
from matplotlib.font_manager import FontProperties
from matplotlib.textpath import text_to_path

from potts_course.outputs import WIDGET_VIEW
from potts_course.teaching.drill import NO, YES, Drill, as_prediction, random_question
from potts_course.teaching.graph import ClickableGraph, TypedGraph, nats
from potts_course.teaching.graph_labels import labels
from potts_course.teaching.graph_layout import FULL_WIDTH, lay_out
from potts_course.widgets import d_separation
from utils.graphical import explain_paths, from_tables, read_graph


def active_edges(graph):
    pairs = zip(graph.graph.edges, graph.widget.scene["edges"], strict=True)
    return {"".join(map(str, edge)) for edge, look in pairs if look["active"]}


def test_a_click_shades_the_node_and_moves_verdict_paths_and_information_together():
    graph = ClickableGraph(read_graph("a -> s <- b, s -> c"), "a", "b")
    assert graph.widget.scene["verdict"] == "X and Y are d-separated."
    assert "= 0 nats" in graph.widget.scene["information"] and not active_edges(graph)
    graph.click("c")
    scene = graph.widget.scene
    assert [node["role"] for node in scene["nodes"]] == ["x", "", "y", "given"]
    assert scene["verdict"] == "X and Y are not d-separated."
    assert "= 0 nats" not in scene["information"] and active_edges(graph) == {"as", "bs"}


def test_active_paths_beyond_the_capped_list_are_still_drawn():
    graph = ClickableGraph(nx.complete_bipartite_graph(2, 12), 0, 1)
    assert len(graph.widget.scene["paths"]) == 8 and "capped" in graph.widget.scene["note"]
    assert len(active_edges(graph)) == 24


def test_an_end_cannot_be_observed_and_an_empty_set_is_asked_for():
    graph = ClickableGraph(read_graph("a - s - b"), "a", "b")
    graph.click("a")
    assert "a is in X" in graph.widget.scene["notice"] and not graph.nodes("given")
    graph.click("b", "y")
    assert graph.widget.scene["note"] == "Put at least one node in Y."
    assert not graph.widget.scene["verdict"]


def test_independence_on_an_active_path_is_pointed_out():
    pair = read_graph("a -> b")
    coins = from_tables(pair, {"a": [0.5, 0.5], "b": [[0.3, 0.7]] * 2})
    graph = ClickableGraph(pair, "a", "b", distribution=coins)
    assert "Independent all the same" in graph.widget.scene["information"]
    assert [nats(value) for value in (1e-30, 3e-9, 0.25)] == ["0", "3.0e-09", "0.2500"]


@pytest.mark.parametrize(
    "make",
    [
        lambda: ClickableGraph(read_graph(r'"$\oops$" -> 雨 -> "<b>"'), "<b>", "雨"),
        lambda: TypedGraph("a - b", example="a -> b"),
        lambda: Drill(seed=1),
    ],
)
def test_without_a_kernel_there_is_a_picture_with_alternative_text(make):
    data, metadata = make()._repr_mimebundle_()
    assert set(data) == {WIDGET_VIEW, "image/png", "text/plain"}
    assert metadata["image/png"]["alt"] == data["text/plain"]
    assert "with edges: " in data["text/plain"] and "X = {" in data["text/plain"]


@pytest.mark.parametrize(
    "text, message",
    [
        ("a -> b -> a", "a → b → a"),
        ("a", "A question needs two"),
        ("", "empty"),
        ("-".join(f"n{k}" for k in range(17)), "17 nodes, and there is room to draw 16"),
    ],
)
def test_a_refused_graph_is_reported_and_loses_neither_text_nor_clicks(text, message):
    typed = TypedGraph("a - s - b", example="a -> b")
    typed.graph.click("s")
    typed.field.value = text
    assert message in typed.graph.widget.scene["notice"] and typed.field.value == text
    assert typed.graph.nodes("given") == ["s"]


WORDS = [
    *("smoking", "genotype", "pollution", "bronchitis", "tuberculosis", "cancer", "dyspnoea"),
    *("radiograph", "treatment", "recovery", "income", "education", "exercise", "cholesterol"),
    *("hypertension", "mortality"),
]
NAMES = {
    "words": WORDS,
    "phrases": [f"systolic blood pressure at visit {k} of the first trial" for k in range(16)],
    "wide letters": ["W" * 20 + str(k) for k in range(16)],
}


def drawn_width(line):
    font = FontProperties(family="DejaVu Sans", size=17)  # wider than most browsers' fonts
    return text_to_path.get_text_width_height_descent(line, font, False)[0]


def typed_graph(shape, names):
    pairs = {
        "chain": pairwise(names),
        "star": ((names[0], name) for name in names[1:]),
        "tree": ((names[(k - 1) // 2], names[k]) for k in range(1, len(names))),
    }[shape.split()[-1]]
    return "\n".join(f'"{a}" {"-" if "undirected" in shape else "->"} "{b}"' for a, b in pairs)


@pytest.mark.parametrize("shape", ["chain", "star", "tree", "undirected chain"])
@pytest.mark.parametrize("count", [5, 12, 16])
@pytest.mark.parametrize("names", NAMES.values(), ids=NAMES)
def test_any_typed_graph_has_distinct_labels_that_fit_and_keep_their_size(shape, count, names):
    scene = lay_out(read_graph(typed_graph(shape, names[:count])))
    nodes = scene["nodes"]
    assert len({tuple(node["lines"]) for node in nodes}) == count
    assert 17 * min(1, FULL_WIDTH / scene["box"][2]) >= 12
    for node in nodes:
        assert max(map(drawn_width, node["lines"])) <= 2 * node["radii"][0]
    for one, other in combinations(nodes, 2):
        apart = np.subtract(one["at"], other["at"]) / np.add(one["radii"], other["radii"])
        assert np.linalg.norm(apart) > 1


def test_long_names_show_the_part_in_which_they_differ():
    shown = labels(NAMES["phrases"][2:4])
    assert "visit 2" in shown[0][1] and "visit 3" in shown[1][1]
    assert len({" ".join(lines) for lines in labels(["a b", "a  b", "a   b"])}) == 3


def test_a_long_active_path_has_a_short_reason():
    graph = read_graph("a -> b -> c -> d <- e <- f")
    assert explain_paths(graph, "a", "f", given="d").paths[0].reason == (
        "the collider d is observed; no other node along the way is observed"
    )


def test_a_graph_from_dagitty_asks_its_own_question():
    typed = TypedGraph("a - b", example="a -> b")
    typed.field.value = "dag { Z [adjusted] E [exposure] D [outcome] Z -> {E D} }"
    assert typed.graph.widget.scene["question"] == "X = {E}, Y = {D}. Observed: Z."


def test_the_drill_counts_the_paths_that_it_lists():
    rng, counts = np.random.default_rng(2), set()
    for _ in range(60):
        graph, x, y, given = question = random_question(rng)
        active = sum(path.active for path in explain_paths(graph, x, y, given=given).paths)
        counts.add(active)
        said = {0: "No path gets", 1: "One path gets"}.get(active, f"{active} paths get")
        assert as_prediction(*question).replies[NO].startswith(said)
    assert {0, 1, 2} <= counts


SHAPES = (12, 16), (0.2, 0.45)  # numbers of nodes, and chances of an edge


def many_graphs():
    rng = np.random.default_rng(0)
    yield from (random_question(rng)[0] for _ in range(30))
    mixed = [*WORDS[:4], *"abcd", *NAMES["phrases"][:4], *NAMES["wide letters"][:4]][::-1]
    for names, count, chance in product(
        [WORDS, NAMES["phrases"], mixed, "abcdefghijklmnop"], *SHAPES
    ):
        order = rng.permutation(list(names[:count])).tolist()
        pairs = [pair for pair in combinations(order, 2) if rng.random() < chance]
        yield from (nx.from_edgelist(pairs, kind) for kind in (nx.Graph, nx.DiGraph))


def test_no_edge_crosses_a_node_and_everything_lies_inside_the_drawing():
    t = np.linspace(0, 1, 12)[:, None, None]
    for scene in map(lay_out, many_graphs()):
        centres, radii, badges = (
            np.array([node[key] for node in scene["nodes"]]) for key in ("at", "radii", "badge")
        )
        drawn = [centres - radii, centres + radii, centres + badges - 9, centres + badges + 9]
        for edge in scene["edges"]:
            line = np.array(edge["line"] + edge["arrow"][:1])
            ink = ((1 - t) * line[:-1] + t * line[1:]).reshape(-1, 1, 2)
            room = np.full_like(radii, 5)  # a stranger's ring must not touch a thick edge
            room[edge["ends"]] = 0
            assert np.linalg.norm((ink - centres) / (radii + room), axis=-1).min() > 1
            ends = (line[[0, -1]] - centres[edge["ends"]]) / (radii[edge["ends"]] + 10)
            assert np.linalg.norm(ends, axis=1).max() < 1
            drawn.append(line)
        offsets = np.vstack(drawn) - scene["box"][:2]
        assert np.all((offsets > 0) & (offsets < scene["box"][2:]))


def test_each_example_of_lesson_08_fits_a_slide_and_can_change_its_verdict_by_a_click():
    typed = d_separation.your_graph()
    for text in typed.examples:
        typed.field.value = text
        assert not typed.graph.widget.scene["wide"], text
    typed.field.value = d_separation.EXAMPLES[0]
    assert typed.graph.widget.scene["verdict"] == "X and Y are d-separated."
    typed.graph.click("admitted")
    assert typed.graph.widget.scene["verdict"] == "X and Y are not d-separated."


def test_drill_answers_agree_with_networkx_and_guessing_does_not_pay():
    rng, answers = np.random.default_rng(1), []
    for _ in range(100):
        graph, x, y, given = random_question(rng)
        answers.append(as_prediction(graph, x, y, given).answer == YES)
        assert answers[-1] == nx.is_d_separator(graph, {x}, {y}, set(given))
    assert 35 <= sum(answers) <= 65


@pytest.mark.parametrize("seed", range(5))
def test_the_first_three_questions_of_a_drill_have_both_answers(seed):
    drill, answers = Drill(seed=seed), set()
    for _ in range(3):
        answers.add(drill.ballot.prediction.answer)
        drill.next.click()
    assert answers == {YES, NO}


def test_two_arrows_into_one_node_keep_their_own_heads():
    rng = np.random.default_rng(0)
    for _ in range(200):
        tips = [edge["arrow"][0] for edge in lay_out(random_question(rng)[0])["edges"]]
        assert min(np.hypot(*np.subtract(*pair)) for pair in combinations(tips, 2)) > 6


def test_a_drill_scores_only_first_answers():
    drill = Drill(seed=0)
    for wrong_first in (True, False):
        prediction = drill.ballot.prediction
        options = sorted(prediction.replies, key=lambda o: o == prediction.answer)
        for option in options if wrong_first else options[::-1]:
            drill.ballot.options.value = option
            drill.ballot.commit.click()
        drill.next.click()
    assert drill.score.value == "1 of 2 right at the first try"
