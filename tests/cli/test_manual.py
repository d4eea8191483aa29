"""The commands and scripts in the manual do what it says."""

import json
import os
import re
import tomllib

import pytest

from tests.manual import DOCS, follow, run


@pytest.mark.parametrize("page", ["checking.md", "reports.md", "python-and-pytest.md"])
def test_page(page, tmp_path):
    assert follow(page, tmp_path) >= 3


def test_a_users_spec_works_by_file_and_by_entry_point(tmp_path):
    assert follow("own-methods.md", tmp_path) >= 3

    page = (DOCS / "own-methods.md").read_text(encoding="utf-8")
    declared = tomllib.loads(re.search(r"```toml\n(.*?)```", page, re.S)[1])
    ((group, entries),) = declared["project"]["entry-points"].items()
    installed = tmp_path / "centroids-1.0.dist-info"
    installed.mkdir()
    (installed / "METADATA").write_text("Metadata-Version: 2.1\nName: centroids\nVersion: 1.0\n")
    lines = [f"[{group}]", *(f"{name} = {module}" for name, module in entries.items())]
    (installed / "entry_points.txt").write_text("\n".join(lines))
    env = os.environ | {"PYTHONPATH": str(tmp_path)}

    listed = run(tmp_path, "conformance", "list", "--format", "json", env=env)
    assert "nearest_centroid" in [one["id"] for one in json.loads(listed.stdout)]
    arguments = ["check", "mine.py:Centroids", "--method", "nearest_centroid"]
    assert "manhattan-distance" in run(tmp_path, "conformance", *arguments, env=env).stdout


def test_the_readme_runs_and_ci_runs_its_test_command(tmp_path):
    assert follow("../README.md", tmp_path) == 1
    test_command = (DOCS.parent / ".ci" / "run").read_text(encoding="utf-8").splitlines()[-1]
    assert f"\n{test_command}\n" in (DOCS.parent / "README.md").read_text(encoding="utf-8")
