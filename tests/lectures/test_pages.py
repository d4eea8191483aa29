"""The pages about the lectures stay true to the code."""

import re
from pathlib import Path

from scripts import method_table

ROOT = Path(__file__).parent.parent.parent


def test_the_method_table_is_current():
    assert method_table.PAGE.read_text(encoding="utf-8") == method_table.page(), (
        "run: python -m scripts.method_table"
    )


def test_the_errata_page_and_its_tests_match():
    cited = re.findall(r"`(test_\w+)`", (ROOT / "docs" / "errata.md").read_text(encoding="utf-8"))
    files = Path(__file__).parent.glob("test_errata_*.py")
    written = [re.findall(r"def (test_\w+)", file.read_text(encoding="utf-8")) for file in files]
    assert set(cited) == set().union(*written)
