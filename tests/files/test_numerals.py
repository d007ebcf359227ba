import pytest

from hedgerow.files.numerals import EXACT_LIMIT, Stored, parse_all, parse_number, split_pair


@pytest.mark.parametrize(
    ("text", "halves"),
    [
        ("(6,4)", ("6", "4")),
        ("[1/2, -1/2]", ("1/2", "-1/2")),
        ("0,5, 1,5", ("0,5", "1,5")),
        ("0.5,0.5", ("0.5", "0.5")),
        ("1,05", None),
        ("-0,5", None),
        ("1,250.50", None),
        ("a,b", None),
    ],
)
def test_pairs(text, halves):
    assert split_pair(text) == halves


@pytest.mark.parametrize("repeats", [1, EXACT_LIMIT])
def test_a_stored_number_differs_from_its_text(repeats):
    texts = ["1.125", Stored(1.125)] * repeats
    numbers = parse_all(texts, lambda text: parse_number(text, ","), ",")
    assert numbers[:2].tolist() == [1125, 1.125]
