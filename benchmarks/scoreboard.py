"""Checks published libraries, with no adapter, and writes reports/libraries.md."""

from importlib.metadata import version
from pathlib import Path
from typing import NamedTuple

from tabulate import tabulate

from conformance.messages import Source
from tests.checking import failed, judge

REPORT = Path(__file__).parents[1] / "reports" / "libraries.md"


class Entry(NamedTuple):
    method: str
    target: str
    accept: tuple[str, ...] = ()
    settings: tuple[tuple[str, object], ...] = ()

    @property
    def library(self):
        return self.target.partition(".")[0]

    @property
    def name(self):
        return f"{self.library} {self.target.partition(':')[2]}"

    @property
    def options(self):
        accepted = [f"--accept {one}" for one in self.accept]
        return " ".join([*accepted, *(f"--set {name}={value}" for name, value in self.settings)])

    def check(self, level, **options):
        source = Source(self.target, settings=dict(self.settings))
        return judge(self.method, source, level=level, accept=self.accept, **options)


ENTRIES = [
    Entry("logistic_regression", "mlxtend.classifier:LogisticRegression"),
    Entry("logistic_regression", "mlxtend.classifier:SoftmaxRegression"),
    Entry("perceptron", "mlxtend.classifier:Perceptron"),
    Entry("kmeans", "mlxtend.cluster:Kmeans"),
    Entry("pca", "mlxtend.feature_extraction:PrincipalComponentAnalysis", ("uncentred-scores",)),
    Entry("fisher_discriminant", "mlxtend.feature_extraction:LinearDiscriminantAnalysis"),
    Entry("logistic_regression", "statsmodels.discrete.discrete_model:Logit"),
    Entry(
        "pca",
        "statsmodels.multivariate.pca:PCA",
        settings=(("standardize", False), ("normalize", False)),
    ),
    Entry("kmeans", "scipy.cluster.vq:kmeans2"),
    Entry("sigmoid", "scipy.special:expit"),
]


def finding(entry, record):
    """Return the section on one library that deviates."""
    failures = [one for one in record.requirements if one.id in failed(record) and one.failure]
    command = f"conformance check {entry.target} --method {entry.method} {entry.options}"
    lines = [f"### {entry.name}", "", f"`{command.strip()}`", ""]
    lines += [f"- Named mistake: {one.message}" for one in record.diagnoses]
    lines += [f"- `{one.id}` ({one.level}): {one.failure.message}" for one in failures]
    return [*lines, "", "```python", failures[0].failure.snippet, "```", ""]


def report():
    rows, findings = [], []
    for entry in ENTRIES:
        core, edge = entry.check("core"), entry.check("edge", shrink_calls=200)
        options = f"`{entry.options}`" if entry.options else ""
        conventions = ", ".join(core.conventions)
        rows.append([entry.name, entry.method, options, core.verdict, edge.verdict, conventions])
        findings += finding(entry, edge) if edge.verdict == "deviates" else []
    libraries = dict.fromkeys(entry.library for entry in ENTRIES)
    versions = ", ".join(f"{name} {version(name)}" for name in (*libraries, "numpy"))
    headers = ["Implementation", "Method", "Options", "Core", "Edge", "Conventions"]
    return [
        "# Published libraries",
        "",
        f"Written by `python -m benchmarks.scoreboard`, with {versions}. None needs an adapter.",
        "Core is ordinary data. Edge adds legal but awkward data, where an error counts as a failure.",
        "",
        tabulate(rows, headers, tablefmt="github"),
        "",
        "## Failures",
        "",
        "Each snippet replays the first failure on the smallest input found.",
        "",
        *findings,
    ]


if __name__ == "__main__":
    REPORT.write_text("\n".join(report()), encoding="utf-8")
    print(f"wrote {REPORT}")
