"""Other libraries as candidates for change points and Apriori, which scikit-learn lacks."""

import pytest

from tests.checking import account, edited, from_text, judge, named

RUPTURES = """
import ruptures

def change_points(signal, n_changes):
    return ruptures.{}(model="l2", min_size={}, jump=1).fit(signal).predict(n_changes)
"""
MLXTEND = """
import pandas as pd
from mlxtend.frequent_patterns import fpgrowth
from mlxtend.preprocessing import TransactionEncoder

def apriori(transactions, min_support):
    encoder = TransactionEncoder()
    held = encoder.fit_transform([[str(item) for item in row] for row in transactions])
    table = fpgrowth(pd.DataFrame(held, columns=encoder.columns_), min_support, use_colnames=True)
    items = {str(item): item for row in transactions for item in row}
    return table.assign(itemsets=[{items[name] for name in one} for one in table.itemsets])
"""


def test_the_exact_search_of_ruptures_conforms():
    record = judge("change_points", from_text(RUPTURES.format("Dynp", 1), "change_points"))
    assert (record.verdict, record.conventions) == ("conforms", ["lists-the-end"]), account(record)


def test_binary_segmentation_is_not_optimal():
    record = judge("change_points", from_text(RUPTURES.format("Binseg", 1), "change_points"))
    assert named(record) == ["greedy-cuts"], account(record)


def test_a_table_from_mlxtend_conforms():
    record = judge("apriori", from_text(MLXTEND, "apriori"))
    assert record.verdict == "conforms", account(record)


@pytest.mark.parametrize("result", ["None", "[{'tea'}, {'tea', 'jam'}]"])
def test_a_result_without_supports_does_not_conform(result):
    text = f"def apriori(transactions, min_support):\n    return {result}\n"
    assert judge("apriori", from_text(text, "apriori")).verdict != "conforms"


def test_segment_errors_kept_as_integers_are_caught():
    edits = {
        'as_vector(signal, "signal")': "np.asarray(signal)",
        "segment_errors(signal)\n": "segment_errors(signal)\n"
        "    error = np.trunc(error) if signal.dtype.kind == 'i' else error\n",
    }
    record = judge("change_points", edited("change_points", edits))
    assert named(record) == ["integer-arithmetic"], account(record)
