import pytest

import springline as sl
from cases import case, lined_case


def test_an_elastic_circle_has_the_indices_of_kirschs_formula():
    """At a Poisson's ratio of 0.25 its crown settles as (3 - K) / E, whose variance splits by hand."""
    ranges = {"k": (0.5, 2.0), "modulus_mpa": (1000, 2000)}
    indices = sl.sensitivity(case(vertical_mpa=5), ranges)
    of_k, of_modulus = 1.5**2 / 12 / 1.75**2, 0.5 / 0.693147**2 - 1
    whole = of_k + of_modulus + of_k * of_modulus
    assert indices["first"].tolist() == pytest.approx([of_k / whole, of_modulus / whole], abs=0.02)
    assert (indices["total_low"] < indices["total"]).all()
    assert (indices["total"] < indices["total_high"]).all()


def test_the_same_question_gets_the_same_answer():
    first, second = (
        sl.sensitivity(lined_case(), {"gsi": (25, 55), "k": (0.5, 2)}, "left_wall") for _ in range(2)
    )
    assert first.equals(second)


@pytest.mark.parametrize(
    ("ranges", "target", "named"),
    [
        ({"gsi": (55, 25)}, "crown", "low"),
        ({"gis": (1, 2)}, "crown", "gis"),
        ({"gsi": (20, 50)}, "roof", "roof"),
    ],
)
def test_a_wrong_question_is_named(ranges, target, named):
    with pytest.raises(sl.InputError, match=named):
        sl.sensitivity(lined_case(gsi=40), ranges, target)
