import json
from itertools import combinations
from pathlib import Path

import pandas as pd
import pytest

import acomtr
from acomtr.shipped import DATA

CONFIG = {
    "datasets": ["zoo"],
    "costs": ["uniform", "normal"],
    "algorithms": ["info-gain", "ga-1", {"name": "aco-distributed", "ants": 3, "label": "few"}],
    "trials": 40,
}
WHICH = ["dataset", "distribution", "algorithm", "trial"]

pytestmark = pytest.mark.usefixtures("command")  # for its empty folder


def answers(results):
    rows = results.trials().set_index(WHICH)
    return {key: (*row.costs, *row.attributes, row.optimum) for key, row in rows.iterrows()}


def test_rows_agree_with_brute_force():
    table = pd.read_csv(DATA / "monks-1-train.csv").head(20)
    table.to_csv("small.csv", index=False)
    *names, decision = table.columns
    deciding = [
        subset
        for size in range(1, len(names) + 1)
        for subset in combinations(names, size)
        if table.groupby(list(subset))[decision].nunique().max() == 1
    ]
    results = acomtr.run(CONFIG | {"datasets": [{"path": "small.csv", "as_is": True}]})
    rows = pd.read_parquet(results.folder / "trials.parquet")
    assert len(rows) == 2 * 3 * 40 and len(deciding) > 1
    for row in rows.itertuples():
        price = dict(zip(names, row.costs, strict=True))
        assert tuple(row.attributes) in deciding
        assert row.cost == sum(map(price.get, row.attributes))
        assert row.proven and row.optimum == min(sum(map(price.get, each)) for each in deciding)


def test_measures_are_the_papers_definitions():
    results = acomtr.run(CONFIG)
    rows = results.trials().eval("ef = (cost - optimum) / optimum")
    cells = rows.groupby(WHICH[:3])["ef"]
    expected = cells.agg(fof=lambda ef: (ef == 0).mean(), mef="max", aef="mean")
    measured = results.to_frame().set_index(WHICH[:3]).sort_index()[["fof", "mef", "aef"]]
    pd.testing.assert_frame_equal(measured, expected)
    assert expected["fof"].min() < 1
    assert f"{expected['aef'].max():.4f}" in str(results)


def test_algorithms_are_paired_with_the_best_on_shared_trials():
    results = acomtr.run(CONFIG | {"costs": ["normal"]})
    costs = results.trials().pivot(index="trial", columns="algorithm", values="cost")
    measures = results.to_frame().set_index("algorithm")
    (best,) = set(measures["best"])
    assert measures["fof"][best] == measures["fof"].max()
    for other in set(costs) - {best}:
        assert measures["dearer_than_best"][other] == (costs[other] > costs[best]).sum()
        assert measures["cheaper_than_best"][other] == (costs[other] < costs[best]).sum()


@pytest.mark.parametrize(
    ("changes", "jobs", "shared"),
    [
        ({}, 5, 240),
        ({"algorithms": CONFIG["algorithms"][::-1]}, 2, 240),
        ({"algorithms": CONFIG["algorithms"][2:]}, 2, 80),
        ({"datasets": ["voting", "zoo"]}, 2, 240),
        ({"costs": ["pareto", "normal"]}, 2, 120),
        ({"trials": 70}, 2, 240),
    ],
)
def test_a_trial_depends_only_on_which_trial_it_is(changes, jobs, shared):
    first = answers(acomtr.run(CONFIG, jobs=1, out="first"))
    second = answers(acomtr.run(CONFIG | changes, jobs=jobs, out="second"))
    assert len(first.items() & second.items()) == shared


def test_run_prints_its_tables_and_saves_rows_and_figures(command):
    done = command("run", "zoo", "--trials", 5, "--out", "here")
    (folder,) = Path("here").iterdir()
    assert done.exit_code == 0 and done.stdout.count("aco-distributed") == 3
    assert done.stdout == command("report", "here").stdout
    assert sorted(path.name for path in folder.glob("[!.]*")) == [
        "experiment.json",
        "measures-zoo.pdf",
        "measures-zoo.png",
        "trials.parquet",
    ]
    described = json.loads((folder / "experiment.json").read_text())
    assert (described["format"], described["trials"]) == (1, 5)
    assert described["algorithms"][-1]["settings"]["alpha"] == [1, 2, 3, 4]
    assert described["packages"]["acomtr"] == acomtr.__version__


def test_the_default_sweep_is_the_papers():
    results = acomtr.sweep(trials=1)
    rows = results.to_frame()
    assert rows.groupby("ants").size().to_dict() == dict.fromkeys(range(100, 401, 50), 4 * 3 * 2)
    assert all(each.settings["alpha"] == [2] for each in results.experiment.algorithms)


def test_a_sweep_skips_what_has_no_ants(command):
    done = command("sweep", "zoo", "--ants", "10..30:10", "--trials", 4)
    assert "Skipping what has no ants: info-gain, ga-1, ga-2." in done.stderr
    rows = json.loads(command("report", "--format", "json").stdout)
    assert {(row["algorithm"], row["ants"]) for row in rows} == {
        (name, ants) for name in ("aco-centralized", "aco-distributed") for ants in (10, 20, 30)
    }
    assert len(list(Path("results").glob("*/ants-aco-*"))) == 4


def test_a_sweeps_trials_are_those_of_a_run():
    swept = answers(acomtr.sweep(CONFIG, ants=[3]))
    assert len(swept.items() & answers(acomtr.run(CONFIG)).items()) == 80


def test_an_unproven_trial_is_scored_against_the_best_found_and_says_so(command):
    results = acomtr.run(CONFIG | {"datasets": ["promoters"], "trials": 2, "work": 1})
    rows = results.trials()
    assert not rows["proven"].any()
    assert (rows["optimum"] <= rows["cost"]).all()
    assert "not proven in some trials (2 of promoters with uniform" in command("report").stdout
    assert "not proven" in str(results)


def drop_in_order(preserves, costs, rng, dearest_first=True):
    chosen = set(range(len(costs)))
    for attribute in sorted(chosen, key=costs.__getitem__, reverse=dearest_first):
        if preserves(chosen - {attribute}):
            chosen.remove(attribute)
    return chosen


def test_a_plain_function_is_ranked_beside_the_built_in_ones():
    backwards = {"name": drop_in_order, "dearest_first": False, "label": "backwards"}
    results = acomtr.run(CONFIG, algorithms=["exact", drop_in_order, backwards])
    aef = results.to_frame().groupby("algorithm")["aef"].mean()
    assert 0 == aef["exact"] < aef["drop_in_order"] < aef["backwards"]
    assert acomtr.replay(results, 5, functions=[drop_in_order])["same"].all()


@pytest.mark.parametrize(
    ("algorithm", "message"),
    [
        (lambda preserves, costs, rng: [0], "dataset 'zoo'.*<lambda>.*invalid"),
        ({"name": drop_in_order, "dearest_first": object()}, "must be plain"),
    ],
)
def test_a_faulty_function_is_named_before_anything_is_written(algorithm, message):
    with pytest.raises(acomtr.InputError, match=message):
        acomtr.run(CONFIG, algorithms=[algorithm])
    assert not Path("results").exists()
