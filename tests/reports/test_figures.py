from types import SimpleNamespace

import pytest

import acomtr
from acomtr.reports.figures import ants_figure, measures_figure, save_figures
from acomtr.reports.frontier_chart import MOST_POINTS, frontier_figure, plot_frontier
from acomtr.reports.grouping import comparisons

NOT_MATHS = r"$\frac{x$"
CONFIG = {
    "datasets": [{"path": "zoo", "label": "a/b"}, {"path": "voting", "label": "A b"}],
    "costs": ["uniform", "normal"],
    "algorithms": [
        {"name": "aco-distributed", "ants": 1, "label": NOT_MATHS},
        {"name": "info-gain", "label": "_first"},
    ],
    "trials": 10,
}


def test_bars_show_the_measures(tmp_path):
    results = acomtr.run(CONFIG, out=tmp_path)
    figure = measures_figure(comparisons(results)[0])
    zoo = results.to_frame().query("dataset == 'a/b'").sort_values("algorithm", kind="stable")
    for ax, measure in zip(figure.axes, ["fof", "mef", "aef"], strict=True):
        assert [bar.get_height() for bar in ax.patches] == zoo[measure].tolist()
    assert [text.get_text().strip() for text in figure.legends[0].texts] == [NOT_MATHS, "_first"]


def test_lines_show_fof_against_ants(tmp_path):
    results = acomtr.sweep(CONFIG, ants=[1, 5, 20], out=tmp_path)
    normal = results.to_frame().query("distribution == 'normal' and dataset == 'a/b'")
    line = ants_figure(results.measures).axes[1].lines[0]
    assert line.get_xydata().tolist() == normal[["ants", "fof"]].to_numpy().tolist()


def test_every_dataset_gets_its_png_and_pdf_whatever_its_name(tmp_path):
    paths = save_figures(acomtr.run(CONFIG, out=tmp_path))
    assert len({path.name.casefold() for path in paths}) == 4
    assert [path.read_bytes()[1:4] for path in paths] == [b"PNG", b"PDF"] * 2


def score(accuracy):
    return SimpleNamespace(accuracy=accuracy, standard_error=0.02)


def points(count):
    return [
        SimpleNamespace(
            cost=at**2,
            positive_region=at,
            attributes=(NOT_MATHS, "age", "sex")[:at],
            optimal=at < 2,
            accuracy=score(0.7),
            recommended=at == 1,
        )
        for at in range(count)
    ]


@pytest.mark.parametrize(
    ("suffix", "mark", "count"), [("png", b"PNG", 9), ("PDF", b"PDF", 1), ("svg", b"<svg", 3)]
)
def test_a_frontier_is_saved_by_its_suffix(tmp_path, suffix, mark, count):
    validation = SimpleNamespace(
        classifier="tree", all_tests=score(0.8), commonest_class=score(0.5)
    )
    path = tmp_path / f"chart.{suffix}"
    plot_frontier(points(count), 10, path, title=NOT_MATHS, validation=validation)
    assert mark in path.read_bytes()[:300]


def test_a_frontier_names_its_tests_and_marks_what_is_not_proven():
    steps, tests = frontier_figure(points(4), 10, "title", None).axes
    marked = {line.get_label(): list(line.get_xdata()) for line in steps.lines}
    assert (marked["Proven cheapest"], marked["Not proven"]) == ([0, 1], [4, 9])
    assert marked["Recommended"] == [1]
    assert [label.get_text() for label in tests.get_yticklabels()] == [NOT_MATHS, "age", "sex"]
    assert [list(line.get_ydata()) for line in tests.lines] == [[], [0], [0, 1], [0, 1, 2]]


def test_a_long_frontier_names_some_points_and_says_so():
    tests = frontier_figure(points(500), 500, "title", None).axes[1]
    assert tests.get_ylabel() == f"Tests of {MOST_POINTS + 1} of 500 points"  # with the recommended


@pytest.mark.parametrize("name", ["chart.txt", "absent/chart.png"])
def test_a_bad_chart_name_is_refused(tmp_path, name):
    with pytest.raises(acomtr.InputError, match="chart"):
        plot_frontier(points(2), 10, tmp_path / name, title="title")
    assert not list(tmp_path.iterdir())
