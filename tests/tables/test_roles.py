import pandas as pd
import pytest

from acomtr import InputError
from acomtr.tables import load

THIRTY_CLASSES = [row % 30 for row in range(90)]


def with_last(name, values):
    return pd.DataFrame({"a": [row % 2 for row in range(len(values))], name: values})


@pytest.mark.parametrize(
    ("names", "options", "decision"),
    [
        ("a b c", {}, "c"),
        ("a Target c", {}, "Target"),
        ("label b class", {}, "class"),
        ("a b c", {"ignore": "c"}, "b"),
        ("a class c", {"decision": "A"}, "a"),
        ("a class c", {"decision": "3"}, "c"),
        ("3 b c", {"decision": 3}, "3"),
    ],
)
def test_which_column_is_the_decision(names, options, decision):
    assert load(pd.DataFrame([[0, 0, 0]], columns=names.split()), **options).decision == decision


def test_two_likely_decisions_are_refused():
    with pytest.raises(InputError, match="'label' and 'class' could each be the decision"):
        load(pd.DataFrame([[0, 0, 0]], columns=["label", "class", "c"]))


@pytest.mark.parametrize(
    ("name", "values"),
    [
        ("score", THIRTY_CLASSES),
        ("class", [row / 4 for row in range(10)]),
        ("class", range(30)),
        ("who", [f"person {row}" for row in range(30)]),
        ("ward_id", [row % 4 for row in range(30)]),
    ],
)
def test_a_measurement_or_an_identifier_is_no_decision(name, values):
    with pytest.raises(InputError, match=f"'{name}' cannot be the decision.*--decision.*--cuts"):
        load(with_last(name, values))


def test_many_integer_classes_are_fine_once_named():
    named = load(with_last("score", THIRTY_CLASSES), decision="score")
    called = load(with_last("class", THIRTY_CLASSES))

    assert named.classes.tolist() == called.classes.tolist() == THIRTY_CLASSES


def test_cuts_make_classes_of_a_measurement():
    table = load(with_last("score", [row / 4 for row in range(10)]), cuts={"score": [1]})

    assert (table.classes.tolist(), table.cuts) == ([0] * 5 + [1] * 5, {"score": [1]})


def test_rows_with_no_decision_are_dropped_and_counted(file):
    table = load(file("a,class\n1,p\nword,\n3,?\n2,q\n"))

    assert (table.codes.tolist(), table.columns[0].kind) == ([[0, 1]], "number")
    assert table.notes == ("Dropped 2 rows with no decision.",)
    with pytest.raises(InputError, match="the decision 'class' is empty"):
        load(file("a,class\n1,\n"))
