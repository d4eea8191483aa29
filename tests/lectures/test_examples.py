"""`conformance examples` gives every worked example at its exact value."""

import json
from math import log2

import numpy as np
import pytest
from click.testing import CliRunner

from conformance.cli import main


def bits(*counts):
    return -sum(count / sum(counts) * log2(count / sum(counts)) for count in counts)


def test_every_example_is_exact_and_the_slip_is_shown():
    result = CliRunner().invoke(main, ["examples", "--format", "json"])
    examples = {one["id"]: one for one in json.loads(result.stdout)}
    assert result.exit_code == 0
    assert {name: one["computed"] for name, one in examples.items()} == pytest.approx(
        {
            "entropy-14-6": bits(14, 6),
            "entropy-5-5": 1,
            "entropy-1-5": bits(1, 5),
            "split-entropy": 0.6 * bits(1, 5),
            "information-gain": 1 - 0.6 * bits(1, 5),
            "pass-fail-slope": 1.0285031647,
            "pass-fail-intercept": -2.6738147244,
            "polynomial-kernel": 121,
        },
        abs=1e-10,
    )
    assert examples["entropy-14-6"]["printed"] == 0.88
    row = next(
        line
        for line in CliRunner().invoke(main, ["examples"]).stdout.splitlines()
        if "14-6" in line
    )
    assert "0.880 " in row and "0.8812908992" in row


def test_the_page_holds_all_five_figures(monkeypatch):
    # The digits' t-SNE takes many seconds, and has a benchmark of its own.
    monkeypatch.setattr(
        "conformance.lectures.figures._stored_tsne", lambda X: np.asarray(X)[:, 20:22]
    )
    page = CliRunner().invoke(main, ["examples", "--format", "html"]).stdout
    assert page.count('<img src="data:image/png;base64,iVBOR') == 5
