"""Every format says what the record says, and keeps the candidate's text as text."""

import csv
import io
import json
import os
import re
import shutil
import subprocess
from html.parser import HTMLParser
from pathlib import Path
from xml.etree import ElementTree

import msgspec
import pytest
from hypothesis import given
from hypothesis import strategies as st

from conformance.errors import UsageError
from conformance.messages import Guess
from conformance.record import Record
from conformance.render import FORMATS, as_markdown, render
from conformance.render.check import check_report
from conformance.render.saved import read_record

# Written by the first release. It is never regenerated.
STORED = Path(__file__).with_name("schema_1.json")
MARKUP = (
    "=1+1 </pre><script>document.title='ran'</script><img src=x> ]]> &amp; | ``` [a](b) "
    "\\end{verbatim} \\undefined $x^ ^^5c %#_{ \x1b[2J\x00\u202e\r\n# 日本 é ²"
)


class Page(HTMLParser):
    def __init__(self, html):
        super().__init__()
        self.tags, self.attributes, self.text = set(), set(), ""
        self.feed(html)

    def handle_starttag(self, tag, attributes):
        self.tags.add(tag)
        self.attributes |= {name for name, _ in attributes}

    def handle_data(self, data):
        self.text += data


def written(record, format):
    return render(check_report(record), format)


def full_of(text):
    """Return the stored record with this text wherever a candidate could put some."""
    record = read_record(STORED)
    record.target = record.summary = record.output = record.adapter_source = text
    record.notes, record.guesses = [text], [Guess(text, text, False, text)]
    record.diagnoses[0].message = record.pictures[0].caption = text
    record.pictures[0].candidate.title = text
    for one in record.requirements:
        one.note = text
        if failure := one.failure:
            failure.message = failure.snippet = failure.observed = text
            failure.params = {text: text}
    return record


@pytest.mark.parametrize("format", FORMATS)
def test_the_first_releases_record_opens_in_every_format(format):
    text = written(read_record(STORED), format)
    for fact in ("deviates", "ridge.minimiser", "The intercept is the mean of y"):
        assert fact in text


@pytest.mark.parametrize("format", ["table", "markdown", "html", "latex", "junit"])
def test_a_failure_comes_with_its_evidence(format):
    text = written(read_record(STORED), format)
    for fact in ("-0.9", "-4.61858", "-4.60374", "0.0007", "spread", "np.array"):
        assert fact in text


def test_a_terminal_gets_colour_and_wrapped_prose():
    lines = render(check_report(read_record(STORED)), "table", colour=True, width=60).splitlines()
    assert lines[0].startswith("\x1b[1;31mdeviates")
    assert "    X is centred. (intercept-is-mean)" in lines


def test_the_terminal_report_is_short_and_starts_with_the_verdict():
    lines = written(read_record(STORED), "table").splitlines()
    assert lines[0].startswith("deviates")
    assert len(lines) < 60


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (STORED.read_bytes()[:500], "damaged"),
        (b"\xff\xfe{}", "UTF-8"),
        (b"[]", "not a record"),
        (b'{"schema": 2, "method": []}', "upgrade"),
        (STORED.read_bytes().replace(b'"deviates"', b'"fine"'), r"damaged.*\$.verdict"),
        (b'{"schema": 1, "method": "", "names": ["a"], "matrix": [], "records": []}', "matrix"),
    ],
    ids=["cut", "encoding", "other", "newer", "field", "matrix"],
)
def test_a_bad_record_is_refused_with_the_cause(content, cause, tmp_path):
    (tmp_path / "record.json").write_bytes(content)
    with pytest.raises(UsageError, match=cause):
        read_record(tmp_path / "record.json")


@given(st.text() | st.just(MARKUP))
def test_any_text_leaves_each_format_well_formed(text):
    record, plain = full_of(text), full_of("plain")
    assert json.loads(written(record, "json"))["summary"] == text
    for format in set(FORMATS) - {"json"}:
        assert not re.search("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202e]", written(record, format))
    page, plain_page = Page(written(record, "html")), Page(written(plain, "html"))
    assert page.tags <= plain_page.tags
    assert page.attributes <= plain_page.attributes
    assert ElementTree.fromstring(written(record, "junit")).get("failures") == "1"
    rows = list(csv.reader(io.StringIO(written(record, "csv"))))
    assert len(rows) == 1 + len(record.requirements)
    assert not any(cell.lstrip().startswith((*"=+-@",)) for row in rows for cell in row)
    assert written(record, "latex").isascii()


def test_markup_is_shown_and_not_obeyed():
    record = full_of(MARKUP)
    assert "<script>document.title='ran'</script>" in Page(written(record, "html")).text
    assert "'=1+1" in written(record, "csv")
    assert r"\undefined" not in written(record, "latex")
    prose = re.sub(r"(?ms)^(`{4,})$.*?^\1$", "", written(record, "markdown"))
    assert not re.search(r"<|```|(?<!\\)\[a", prose)


@pytest.mark.parametrize(
    ("text", "markdown"),
    [
        ("rbf_kernel, 2. Done.", "rbf_kernel, 2. Done."),
        ("__init__ a|b", r"\_\_init\_\_ a\|b"),
        ("1. *a*", r"1\. \*a\*"),
        ("- www.example.org", r"\- www\.example.org"),
    ],
)
def test_markdown_escapes_what_it_must(text, markdown):
    assert as_markdown.escape(text) == markdown


@pytest.mark.parametrize("verdict", ["error", "inconclusive"])
def test_junit_is_neither_green_nor_an_accusation_without_a_verdict(verdict):
    unjudged = Record(method="ridge", target="hw.py:Ridge", verdict=verdict, summary="Why.")
    doubted = msgspec.structs.replace(read_record(STORED), verdict=verdict)
    for record in (unjudged, doubted):
        suites = ElementTree.fromstring(written(record, "junit"))
        assert (suites.get("errors"), suites.get("failures")) == ("1", "0")
    assert "Why." in written(unjudged, "csv")


@pytest.mark.skipif(not shutil.which("pdflatex"), reason="pdflatex is not on PATH")
def test_latex_compiles(tmp_path):
    (tmp_path / "report.tex").write_text(written(full_of(MARKUP + " αᵀ ½ − ≤ --set"), "latex"))
    command = ["pdflatex", "-halt-on-error", "-draftmode", "-no-shell-escape", "report.tex"]
    done = subprocess.run(
        command, cwd=tmp_path, input="", capture_output=True, text=True, timeout=120
    )
    assert done.returncode == 0, done.stdout[-1000:]


MEASURE = """<iframe width="400" height="800" src="report.html" onload="
  const page = this.contentDocument, box = name => page.querySelector(name).getBoundingClientRect();
  document.body.textContent = JSON.stringify({
    title: page.title, banner: box('.banner').top, picture: box('svg').width,
    colour: getComputedStyle(page.querySelector('.banner')).color,
    overflow: page.documentElement.scrollWidth - page.documentElement.clientWidth,
    foreign: page.querySelectorAll('script, img, link').length})"></iframe>"""


@pytest.mark.skipif(not shutil.which("chromium"), reason="chromium is not on PATH")
def test_a_browser_lays_the_page_out_on_a_phone_and_runs_nothing(tmp_path):
    (tmp_path / "report.html").write_text(written(full_of(MARKUP), "html"), encoding="utf-8")
    (tmp_path / "measure.html").write_text(MEASURE)
    flags = "headless disable-gpu disable-quic no-first-run disable-background-networking"
    flags += " disable-component-update disable-sync allow-file-access-from-files dump-dom"
    flags += " no-sandbox" if hasattr(os, "geteuid") and os.geteuid() == 0 else ""
    command = [
        "chromium",
        *(f"--{flag}" for flag in flags.split()),
        f"--user-data-dir={tmp_path}/p",
    ]
    command.append((tmp_path / "measure.html").as_uri())
    dom = subprocess.run(command, capture_output=True, text=True, timeout=120).stdout
    seen = json.loads(Page(dom).text)
    assert seen["title"].startswith("=1+1")
    assert (seen["foreign"], seen["overflow"], seen["colour"]) == (0, 0, "rgb(179, 38, 30)")
    assert seen["banner"] < 400
    assert seen["picture"] > 250
