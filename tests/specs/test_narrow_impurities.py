"""An impurity written for two classes is reported as narrow, even if it raises no error."""

import pytest

from tests.checking import account, from_text, judge

TWO_CLASSES = """
import numpy as np

def entropy(labels):
    p = np.mean(labels == 1)
    return -sum(share * np.log2(share) for share in (p, 1 - p) if share)

def gini(labels):
    p = np.mean(labels == 1)
    return 2 * p * (1 - p)
"""


@pytest.mark.parametrize("method", ["entropy", "gini"])
def test_counting_one_class_is_narrow_unless_more_is_required(method):
    record = judge(method, from_text(TWO_CLASSES, method))
    assert (record.verdict, record.declined) == ("conforms", ["multiclass"]), account(record)
    assert (
        judge(method, from_text(TWO_CLASSES, method), require=["multiclass"]).verdict == "deviates"
    )
