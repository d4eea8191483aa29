"""Notebooks and scripts as people really save them."""

import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from conformance.child.sources import defined_names
from tests.runner.calls import call, notebook, result, submission

F = "def f(x):\n    return x + 6\n"


@pytest.mark.parametrize(
    "cells",
    [
        ["%%time\n" + F],
        ["# timed\n%%capture out\n%%time\n" + F],
        ["%time N = 7", "def f(x): return N"],
        ["N = %time 3 + 4", "def f(x): return N"],
        ["!pip install a \\\n  b\n!echo it's\n" + F],
        ["def f(x):\n    !ls\n    return (15\n    % 8)"],
        ['def f(x):\n    return len("""\n!abcd\n""")'],
        ["%%bash\ndef f(x): return 0", F, "%%html\n<b>f = 1</b>"],
        ["%%writefile lib.py\n" + F, "from lib import f"],
        ["%%writefile lib.py\n" + F, "%run lib.py"],
        ["%%writefile lib.py\n" + F],
        [f"get_ipython().run_cell_magic('time', '', {F!r})"],
        ["N = 7" + " + 0" * 600, "def f(x): return N" + " + 0" * 600],
        [">>> def f(x):\n...     return 7"],
        ["def f(x): return 0", F, F],
        ["await something()", F],
    ],
)
def test_ipython_syntax(launcher, cells):
    assert result(launcher, submission({"hw.ipynb": notebook(*cells)})) == 7


def test_damaged_metadata_is_ignored(launcher):
    cells = [None, {"cell_type": "markdown"}, {"cell_type": "code", "metadata": 3, "source": F}]
    assert result(launcher, submission({"hw.ipynb": json.dumps({"cells": cells})})) == 7


def test_a_syntax_error_is_reported_with_its_cell_and_line(launcher):
    source = submission({"hw.ipynb": notebook("a = 1", "b = 2\nif b\n    pass", F)})
    loaded, answer = call(launcher, source)
    assert answer.values["result"] == 7
    assert "hw.ipynb, cell 2, line 2" in loaded.notes[0]


def test_an_exception_is_placed_in_its_cell(launcher):
    source = submission({"hw.ipynb": notebook("a = 1", "%%time\ndef f(x):\n    return 1 / 0")})
    assert call(launcher, source)[1].failure.where == "hw.ipynb, cell 2, line 3"


@pytest.mark.parametrize(
    ("text", "cause"), [(notebook(F)[:-20], "cut short"), ("", "cut short"), ("[]", "no list")]
)
def test_an_unreadable_notebook_says_so(launcher, text, cause):
    assert cause in call(launcher, submission({"hw.ipynb": text}))[0].message


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "shift_jis"])
def test_comments_in_any_encoding(launcher, encoding):
    code = f"# 平均を計算する\n{F}".replace("\n", "\r\n").encode(encoding)
    assert result(launcher, submission({"課題.py": code})) == 7


def test_defined_names():
    code = b"import numpy as np\n!ls\nclass A: pass\ndef g(:\n  pass\nif 1:\n  h = lambda y: y"
    assert defined_names("hw.py", code) == {"A", "g", "h"}
    assert defined_names("hw.py", code, imported=True) == {"A", "g", "h", "np"}
    assert defined_names("hw.ipynb", notebook("%%time\n" + F).encode()) == {"f"}
    assert defined_names("hw.ipynb", b"{") == set()


FRAGMENTS = ["def g(", "):", "\n", "\n    ", "'", "!ls", "%time ", "%%time", "\\", "@", "x = ", "1"]
FRAGMENTS += ["[", "else:", "\t", "\0", "é", "class ", "if x:", "?", "#", "\f", "lambda"]


@settings(max_examples=200)
@given(st.lists(st.sampled_from(FRAGMENTS), max_size=25).map("".join))
def test_no_damage_hides_an_earlier_definition(damage):
    assert "f" in defined_names("hw.py", f"{F}pass\n{damage}".encode())
    assert "f" in defined_names("hw.ipynb", notebook(damage, F).encode())
