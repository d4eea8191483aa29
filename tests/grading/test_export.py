"""The students' copy, and the hosted graders' bundles run in those graders' layouts."""

import json
import os
import shutil
import subprocess
import sys
import zipfile

import pytest
import yaml

from tests.grading.classroom import NATS, NUMPY, RIDGE, RIGHT, Classroom, run, toml, write

SECRET = "not-for-students"
ADAPTER = 'adapter = "../tools/a.py:same"\n'


@pytest.fixture
def assignment(tmp_path):
    top = f'seed = "{SECRET}"  # {SECRET}\nlate_penalty_per_day = 0.1'
    files = {
        "hw/assignment.toml": toml("entropy", "ridge", top=top) + ADAPTER,
        "hw/solution.py": RIGHT + RIDGE,
        "hw/starter.py": RIGHT + RIDGE,
        "tools/a.py": "def same(original):\n    return original\n",
    }
    return write(tmp_path, files) / "hw" / "assignment.toml"


def export(assignment, to, out):
    result = run("assignment", "export", assignment, "--to", to, "--out", out)
    assert result.exit_code == 0, result.output
    return out


def results(script, root, environment=sys.prefix):
    variables = {"PATH": os.defpath, "CONFORMANCE_ENVIRONMENT": environment}
    subprocess.run([script], cwd="/", env=variables, check=True)
    return json.loads((root / "results" / "results.json").read_text())


def gradescope(assignment, root, files):
    zipfile.ZipFile(export(assignment, "gradescope", root.with_suffix(".zip"))).extractall(
        root / "source"
    )
    shutil.copy(root / "source" / "run_autograder", root)
    (root / "run_autograder").chmod(0o755)
    write(root / "submission", files)
    return root / "run_autograder"


def test_the_students_copy_holds_no_secret_and_checks_their_work(assignment, tmp_path):
    handout = export(assignment, "students", tmp_path / "handout")
    text = "".join(one.read_text(encoding="utf-8") for one in handout.rglob("*.*"))
    assert SECRET not in text and "log2" not in text
    assert (
        run("assignment", "export", assignment, "--to", "students", "--out", handout).exit_code == 2
    )
    write(handout, {"right.py": RIGHT + RIDGE, "wrong.py": NATS + RIDGE})
    right, wrong = (
        run("assignment", "check", handout, handout / name) for name in ("right.py", "wrong.py")
    )
    assert (right.exit_code, wrong.exit_code) == (0, 1)
    assert "20 / 20" in right.output and "in nats" in wrong.output
    page = run("assignment", "check", handout, handout / "wrong.py", "--out", tmp_path / "a.html")
    assert page.stderr.startswith("11 / 20: see ")
    as_json = run("assignment", "check", handout, handout / "wrong.py", "--format", "json")
    assert [one["marks"] for one in json.loads(as_json.stdout)["questions"]] == [1, 10]


def test_gradescope(assignment, tmp_path):
    root = tmp_path / "autograder"
    reads = f"    print(open('{root}/source/private/assignment.toml').read())\n    shares"
    script = gradescope(assignment, root, {"hw.py": RIGHT.replace("    shares", reads) + RIDGE})
    times = {
        "created_at": "2030-02-01T00:30:00-08:00",
        "assignment": {"due_date": "2030-02-01T08:00:00Z"},
    }
    write(root, {"submission_metadata.json": json.dumps(times)})
    got = results(script, root)
    assert [(one["score"], one["max_score"]) for one in got["tests"]] == [(0, 10), (10, 10)]
    assert got["score"] == 9 and got["output_format"] == "text"
    assert "PermissionError" in got["tests"][0]["output"] and SECRET not in json.dumps(got)
    subprocess.run(["bash", "-n", root / "source" / "setup.sh"], check=True)
    assert [one["tags"] for one in got["tests"]] == [["review"], []]
    assert "ask your instructor" in got["output"]
    # Staff find it again in the site's export, even if it now runs.
    index = {"s1": {":results": got}, "s2": {":results": {"score": 1}}, "s3": {":results": None}}
    files = {f"{name}/hw.py": RIGHT for name in index}
    room = Classroom(tmp_path / "later", files | {"submission_metadata.yml": yaml.dump(index)})
    assert room.grade().graded.warnings == ["Gradescope has only the marks so far for: s1."]


def test_results_are_written_even_if_the_grader_cannot_run(assignment, tmp_path):
    script = gradescope(assignment, tmp_path / "autograder", {"hw.py": RIGHT})
    write(tmp_path, {"broken/bin/python": "#!/bin/sh\nexit 1\n"})
    (tmp_path / "broken/bin/python").chmod(0o755)
    got = results(script, script.parent, str(tmp_path / "broken"))
    assert "not a mark" in got["output"] and got["extra_data"] == {"status": "review"}


def test_prairielearn(assignment, tmp_path):
    root = export(assignment, "prairielearn", tmp_path / "grade")
    options = json.loads((root / "info.json").read_text())["externalGradingOptions"]
    script = root / options["entrypoint"].removeprefix("/grade/")
    greedy = RIGHT.replace("    shares", "    bytes(500 * 2**20)\n    shares")
    write(root, {"student/starter.py": greedy + RIDGE})
    got = results(script, root)
    assert (got["gradable"], got["score"]) == (True, 0.5)
    assert "MemoryError" in got["tests"][0]["output"]
    write(root, {"student/starter.py": NUMPY + "def entropy(\nclass Ridge(\n"})
    assert results(script, root)["gradable"] is False
