"""Builds small classes, and reads what grading them writes."""

import csv
import html
import io
import re
import zipfile

from click.testing import CliRunner

from conformance.cli import main
from conformance.grading.course import Request, grade

NUMPY = "import numpy as np\n"
ENTROPY = """
def entropy(labels):
    shares = np.unique(labels, return_counts=True)[1] / len(labels)
    return -(shares * np.log2(shares)).sum()
"""
GAIN = """
def information_gain(parent, children):
    left = sum(len(child) * entropy(child) for child in children if len(child))
    return entropy(parent) - left / len(parent)
"""
RIDGE = """
class Ridge:
    def __init__(self, alpha):
        self.alpha = alpha

    def fit(self, X, y):
        centred = X - X.mean(axis=0)
        gram = centred.T @ centred + self.alpha * np.eye(X.shape[1])
        self.coef_ = np.linalg.solve(gram, centred.T @ y)
        self.intercept_ = y.mean() - X.mean(axis=0) @ self.coef_

    def predict(self, X):
        return X @ self.coef_ + self.intercept_
"""
KMEANS = """
class KMeans:
    def __init__(self, n_clusters):
        self.k = n_clusters

    def fit(self, X):
        rng = np.random.default_rng(0)
        centres = rng.permutation(np.unique(X, axis=0))[: self.k].astype(float)
        for _ in range(60):
            labels = ((X[:, None] - centres) ** 2).sum(axis=2).argmin(axis=1)
            for j in set(labels):
                centres[j] = X[labels == j].mean(axis=0)
        self.cluster_centers_, self.labels_ = centres, labels
"""
RIGHT = NUMPY + ENTROPY
NATS = RIGHT.replace("log2", "log")
SYMBOLS = {"kmeans": "KMeans", "ridge": "Ridge"}


def toml(*methods, top='seed = "test"', each=""):
    """Return an assignment with a question of 10 points for each method."""
    questions = (
        f'[[question]]\nname = "{one}"\nmethod = "{one}"\n'
        f'symbol = "{SYMBOLS.get(one, one)}"\npoints = 10\n{each}\n'
        for one in methods or ["entropy"]
    )
    return f'title = "Homework 1"\n{top}\n' + "".join(questions)


def as_bytes(content):
    return content if isinstance(content, bytes) else content.encode()


def write(folder, files):
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(as_bytes(content))
    return folder


def zipped(files):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return buffer.getvalue()


def run(*arguments):
    return CliRunner().invoke(main, [str(one) for one in arguments])


class Classroom:
    """Submissions are files by name, or the bytes of a zip."""

    def __init__(self, folder, submissions, assignment=None):
        self.folder, self.out = folder, folder / "out"
        self.assignment = write(folder / "hw", {"assignment.toml": assignment or toml()})
        if isinstance(submissions, bytes):
            self.submissions = write(folder, {"download.zip": submissions}) / "download.zip"
        else:
            self.submissions = write(folder / "class", submissions)

    def grade(self, progress=lambda done, total: None, **options):
        request = Request(self.assignment, self.submissions, self.out, **options)
        self.graded = grade(request, progress)
        return self

    @property
    def rows(self):
        with open(self.out / "grades.csv", newline="", encoding="utf-8-sig") as file:
            return {row["student"]: row for row in csv.DictReader(file)}

    def result(self, student):
        """Return the status, followed by each question's marks."""
        cells = list(self.rows[student].values())
        return (cells[1], *map(float, cells[4:]))

    def page(self, student):
        """Return the text of a feedback page."""
        page = (self.out / "feedback" / f"{student}.html").read_text(encoding="utf-8")
        return html.unescape(re.sub(r"(?s)<style>.*?</style>|<[^>]*>", " ", page))
