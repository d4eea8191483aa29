"""The user's own table: reading it, and measuring agreement on it."""

import numpy as np
import pytest

import conformance
from conformance.catalogue import find_spec
from conformance.engine.dataset import read_dataset
from conformance.errors import UsageError
from tests import ridges
from tests.checking import correct_variants

CLEAN = "a,b,kind\n1.5,1200,x\n2,-3.25,y\n3,4,x\n4,5,y\n5,6,x\n"
X = [[1.5, 1200], [2, -3.25], [3, 4], [4, 5], [5, 6]]
GERMAN = CLEAN.replace(",", ";").replace(".", ",")
SAVED_AS = {
    "clean": CLEAN,
    "semicolons and decimal commas": GERMAN,
    "thousands": GERMAN.replace("1200", "1.200"),
    "quoted thousands": CLEAN.replace("1200", '"1,200"'),
    "tabs": CLEAN.replace(",", "\t"),
    "byte-order mark and CRLF": "\ufeff" + CLEAN.replace("\n", "\r\n"),
    "empty rows": "\n" + CLEAN.replace("\n", "\n,,\n\n"),
    "title": "Survey, May\nExported, by, hand\n\n" + GERMAN,
    "padded title": "Survey,,\n" + CLEAN,
    "sep line": "sep=;\n" + GERMAN,
    "trailing separators": CLEAN.replace("\n", ",\n"),
    "spaces and letter case": CLEAN.replace(",", " , ")
    .replace("kind", "KIND")
    .replace("x", "X", 1),
    "labels typed loosely": CLEAN.replace("4,x", "4,ｘ").replace("5,y", "5,y."),
    "row numbers": "".join(f"{i or ''},{line}\n" for i, line in enumerate(CLEAN.splitlines())),
}


@pytest.fixture
def saved(tmp_path):
    def save(content):
        path = tmp_path / "table.csv"
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return path

    return save


def as_text(*columns):
    table = np.column_stack(columns)
    header = [*(f"x{i}" for i in range(table.shape[1] - 1)), "y"]
    return "\n".join(",".join(map(str, row)) for row in [header, *table.tolist()])


@pytest.mark.parametrize("form", SAVED_AS)
def test_a_table_reads_the_same_however_it_was_saved(form, saved):
    dataset = read_dataset(saved(SAVED_AS[form]), "kind")
    assert (dataset.features, dataset.X.tolist()) == (["a", "b"], X)
    assert dataset.y.tolist() == [0, 1, 0, 1, 0]


def test_without_a_header_no_row_is_lost(saved):
    assert read_dataset(saved(CLEAN.partition("\n")[2]), "3").X.tolist() == X


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (CLEAN.replace("3,4", "3,"), "line 4, column 'b': the value is missing"),
        (CLEAN.replace("3,4", "NaN,4"), "line 4, column 'a': the value is missing"),
        (CLEAN.replace("4,x", "4,"), "line 4, column 'kind': the label is missing"),
        (CLEAN.replace("3,4", "3,tall"), "'tall' is text"),
        (CLEAN.replace("3,4", "3,1e999"), "too large"),
        (CLEAN.replace("3,4", "3,4,5"), "line 4 has 4 cells"),
        (GERMAN.replace("3;4", "3;4.5"), "another decimal mark"),
        ("a;kind\n" + "1.200;x\n950;y\n" * 3, "decimal mark or a thousands separator"),
        (CLEAN + "Total,9,\n", "totals"),
        (CLEAN.replace("kind", "kinds"), "the nearest is 'kinds'"),
        (CLEAN.replace("b,", "kind,"), "2 columns called"),
        ("a,b,kind\n", "0 rows"),
        ("\n", "empty"),
        (CLEAN.encode("utf-16"), "UTF-8"),
        (as_text(np.ones((5, 102))).replace(",y", ",kind"), "limit is 100"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_a_table_that_cannot_be_used_gets_the_cause(content, cause, saved):
    with pytest.raises(UsageError, match=cause):
        read_dataset(saved(content), "kind")


def test_a_table_over_the_limit_is_refused(saved):
    with pytest.raises(UsageError, match="limit of 20 MB"):
        read_dataset(saved(b"1" * 21 * 2**20), None)
    with pytest.raises(UsageError, match="limit of 200,000 rows"):
        read_dataset(saved(b"1\n" * 10**6), None)


@pytest.mark.parametrize(
    ("method", "label", "cause"),
    [("ridge", None, "--label"), ("ridge", "kind", "is text"), ("sigmoid", "kind", "takes z")],
)
def test_a_table_must_suit_the_method(method, label, cause, saved):
    with pytest.raises(UsageError, match=cause):
        conformance.check(ridges.Right, method, data=saved(CLEAN), label=label)


def test_agreement_is_measured_on_a_sample_of_a_long_table(saved):
    table = saved(as_text(np.random.default_rng(0).normal(size=(3000, 3))))
    right = conformance.check(ridges.MeanLoss, "ridge", data=table, label="y")
    assert right.verdict == "conforms"
    assert (right.data.rows, right.data.rows_fitted, right.data.rows_queried) == (3000, 500, 500)
    rows = right.data.measures[0]
    assert rows.candidate_vs_reference.agreeing == rows.reference_vs_twin.agreeing == 1500
    assert rows.candidate_vs_twin.agreeing < 750
    assert "Agreement on table.csv" in str(right)

    wrong = conformance.check(ridges.WrongOnManyRows, "ridge", data=table, label="y")
    assert wrong.verdict == "inconclusive"
    assert "ridge.minimiser does not on table.csv" in wrong.summary


@pytest.mark.parametrize("target", correct_variants("ridge"), ids=lambda one: one.split(":")[-1])
def test_an_ill_posed_table_does_not_fail_correct_code(target, saved):
    x = np.random.default_rng(0).normal(size=40)
    table = saved(as_text(1e9 + 1e6 * x, 1e6 * x, 1e-9 * x, x))
    record = conformance.check(target, "ridge", data=table, label="y")
    assert record.verdict == "conforms"
    assert record.data.fits
    assert ("does not always agree" in record.summary) == bool(record.data.notes)


def test_a_method_for_two_classes_gets_the_two_largest(saved):
    y = np.repeat([5, 6, 7], [12, 6, 13])
    table = saved(as_text(np.random.default_rng(0).normal(size=(len(y), 2)), y))
    data = conformance.check(find_spec("svm").reference, "svm", data=table, label="y").data
    assert (data.rows_fitted, data.rows_queried) == (20, 5)
    assert "'5.0' and '7.0'" in data.notes[0]
