import pytest

from springline.core.ranges import Range
from springline.core.wording import chainage, rounded, span


@pytest.mark.parametrize(
    ("value", "words"),
    [
        (17_480, "17,000"),
        (43.6, "44"),
        (1.26, "1.3"),
        (0.456, "0.46"),
        (0, "0"),
        (-0.001, "0.00"),
        (-7.44, "-7.4"),
    ],
)
def test_numbers_keep_two_digits(value, words):
    assert rounded(value) == words


def test_a_range_without_width_is_one_number():
    assert span(Range(1200, 1500, 2049), "l") == "1,200 to 2,000 l"
    assert span(Range(35, 35, 35)) == "35"


def test_chainage_keeps_every_digit():
    assert [chainage(value) for value in (1200.0, 182_826.125, 0.0)] == ["1200 m", "182826.125 m", "0 m"]
