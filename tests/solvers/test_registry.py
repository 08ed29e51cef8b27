import pytest

from acomtr.errors import InputError
from acomtr.solvers import make_solver


@pytest.mark.parametrize(
    ("name", "parameters", "message"),
    [
        ("aco-distributd", {}, "Did you mean 'aco-distributed'"),
        ("aco-distributed", {"ant": 5}, "Did you mean 'ants'"),
        ("aco-distributed", {"ants": 0}, "ants: .*>= 1"),
        ("aco-distributed", {"ants": True}, "ants: .*true or false"),
        ("aco-distributed", {"alpha": []}, "alpha: "),
        ("aco-distributed", {"beta": float("nan")}, "beta: "),
        ("info-gain", {"lambda": [-1, 2]}, r"lambda\[1\]: "),
    ],
)
def test_bad_parameters_are_named(name, parameters, message):
    with pytest.raises(InputError, match=message):
        make_solver(name, parameters)
