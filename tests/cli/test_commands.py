"""The commands as a user meets them."""

import json
import shutil
from pathlib import Path

import pytest
from click.testing import CliRunner

from conformance.catalogue import method_ids
from conformance.cli import COMMANDS, main
from conformance.cli.judging import setting
from conformance.cli.output import Progress
from conformance.render import FORMATS
from tests import ridges
from tests.manual import run


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    shutil.copy(ridges.__file__, "hw.py")


def conformance(line):
    return CliRunner().invoke(main, line.split())


def test_json_has_the_contracts_keys_and_none_of_the_candidates_printing():
    done = conformance("check hw.py:Wrong --method ridge --format json")
    record = json.loads(done.stdout)
    assert (done.exit_code, done.stderr) == (1, "")
    assert (record["schema"], record["method"], record["verdict"]) == (1, "ridge", "deviates")
    assert [one["id"] for one in record["diagnoses"]] == ["intercept-is-mean"]
    assert {"id", "level", "status", "cases"} <= record["requirements"][0].keys()
    assert "fitting" in record["output"]


@pytest.mark.parametrize(
    ("arguments", "status"),
    [
        ("hw.py:MeanLoss", 0),
        ("hw.py:MeanLoss --reject mean-loss", 1),
        ("hw.py:Switchable --set shift=0", 0),
        ("hw.py:Switchable --set shift=2", 1),
    ],
)
def test_options_reach_the_check(arguments, status):
    assert conformance(f"check {arguments} --method ridge").exit_code == status


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("chek", "the nearest is 'check'"),
        ("check hw.py:Rihgt --method ridge", "the nearest is 'Right'"),
        ("check wh.py:Right --method ridge", "the nearest is 'hw.py'"),
        ("check hw.py:Right --method rigde", "the nearest is 'ridge'"),
        ("explain rigde", "the nearest is 'ridge'"),
        ("check hw.py:Right --method ridge --accept mean", "the nearest is 'mean-loss'"),
        ("check hw.py:Right --method ridge --require wings", "capability"),
        ("check hw.py:Right --method ridge --set alpha", "NAME=VALUE"),
        ("check hw.py:Right --method ridge --label y", "--data"),
        ("check hw.py:Right --seed -1", "--seed"),
        ("check hw.py:Right --timeout nan", "--timeout"),
        ("check hw.py:Right --format pdf", "--format"),
        ("check hw.py:Right --out nowhere/report.json", "no folder nowhere"),
        ("check hw.py:Right --out hw.py", "no report is a .py file"),
        ("check hw.py:Right --out assignment.toml", "no report is a .toml file"),
        ("check hw.py", "it defines MeanLoss, Right"),
        ("check hw.py:Right --out .", "directory"),
        ("render absent.json", "cannot read absent.json"),
    ],
)
def test_a_wrong_call_gets_one_line(line, cause):
    done = conformance(line)
    assert (done.exit_code, done.stdout, done.stderr.count("\n")) == (2, "", 1)
    assert cause in done.stderr


@pytest.mark.parametrize("method", ["--method ridge", ""])
def test_an_unloadable_target_still_gives_a_json_record(method):
    done = conformance(f"check hw.py:Absent {method} --format json")
    assert (done.exit_code, json.loads(done.stdout)["verdict"]) == (2, "error")


def test_a_fault_of_ours_is_never_taken_for_a_deviation(monkeypatch):
    monkeypatch.setattr("conformance.cli.explain.describe", lambda spec: 1 / 0)
    done = conformance("explain ridge")
    assert done.exit_code == 2
    assert "ZeroDivisionError" in done.stderr


def test_the_report_never_replaces_an_input():
    Path("table.csv").write_text("precious")
    done = conformance("check hw.py:Right --method ridge --data table.csv --out ./table.csv")
    assert (done.exit_code, Path("table.csv").read_text()) == (2, "precious")


def test_a_saved_record_renders_as_the_check_would_have():
    assert conformance("check hw.py:Wrong --method ridge --out saved.json").stdout == ""
    direct = conformance("check hw.py:Wrong --method ridge --format html").stdout
    assert "<svg" in direct
    assert conformance("render saved.json --format html").stdout == direct


def test_compare_shows_who_agrees():
    targets = "hw.py:Right hw.py:MeanLoss hw.py:Wrong hw.py:Wrong"
    assert conformance(f"compare {targets} --method ridge --out saved.json").exit_code == 0
    saved = json.loads(Path("saved.json").read_text())
    agrees = [[int(one["agreeing"] == one["cases"]) for one in row] for row in saved["matrix"]]
    assert agrees == [
        [1, 0, 0, 0, 1, 1],
        [0, 1, 0, 0, 0, 0],
        [0, 0, 1, 1, 0, 0],
        [0, 0, 1, 1, 0, 0],
        [1, 0, 0, 0, 1, 1],
        [1, 0, 0, 0, 1, 1],
    ]
    for format in FORMATS:
        assert "hw.py:MeanLoss" in conformance(f"render saved.json --format {format}").stdout


def test_compare_reports_the_rest_when_one_target_does_not_load():
    done = conformance("compare hw.py:Right hw.py:Absent --method ridge")
    assert done.exit_code == 2
    assert "conforms" in done.stdout


def test_list_is_the_same_from_its_cache():
    first, second = (conformance("list --format json").stdout for _ in range(2))
    assert first == second
    assert [one["id"] for one in json.loads(first)] == method_ids()


def test_every_method_is_explained():
    for method in method_ids():
        assert f"{method}.answers" in conformance(f"explain {method}").stdout


@pytest.mark.parametrize("name", COMMANDS)
def test_every_command_has_help(name):
    assert conformance(f"{name} --help").exit_code == 0


@pytest.mark.parametrize(
    ("line", "spared"),
    [
        ("--help", ["numpy", "msgspec"]),
        ("list", ["numpy", "tabulate"]),
        ("check hw.py:Right --method ridge --format json", ["sklearn", "scipy", "pandas", "tqdm"]),
    ],
)
def test_a_warm_command_imports_only_what_it_needs(line, spared, tmp_path):
    conformance(line)
    done = run(tmp_path, "python", "-X", "importtime", "-m", "conformance", *line.split())
    imported = {row.rpartition("|")[2].strip() for row in done.stderr.splitlines()}
    assert "click" in imported
    assert not imported & {*spared}


def test_settings_are_literals_or_words():
    given = ["3", "1e-3", "rbf", "'3'", "None", "false", "(4, 2)", "inf", "k-means++"]
    values = [3, 1e-3, "rbf", "3", None, False, (4, 2), float("inf"), "k-means++"]
    assert [*map(setting, given)] == values


@pytest.mark.parametrize("is_terminal", [True, False])
def test_progress_shows_only_on_a_terminal(is_terminal, monkeypatch, capsys):
    monkeypatch.setattr("conformance.cli.output.QUIET_SECONDS", 0)
    monkeypatch.setattr("sys.stderr.isatty", lambda: is_terminal)
    with Progress() as progress:
        progress("cases", 3, 7)
    printed = capsys.readouterr()
    assert ("3/7" in printed.err, printed.out) == (is_terminal, "")
