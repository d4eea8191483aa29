"""Goes through a worker's first steps once in the template, so that its forks find them ready.

Decoders and regular expressions are otherwise built anew in every worker. Nothing here changes
what a candidate sees.
"""

import json
import re
from contextlib import suppress
from pathlib import Path
from typing import Any

from conformance import wire
from conformance.child.adapt import bind
from conformance.child.adapt.names import data_names, member_names, option_names, parameter_names
from conformance.child.layout import File
from conformance.interface import Interface, Observation, Parameter
from conformance.messages import Load, Reply, Request, Source

CELL = """
%time import numpy as np
class Model:
    def fit(self, X, scale=1.0):
        for row in X[:2]:
            self.total = sum(np.abs(x) * scale for x in row if x > 0)
        return self
print(Model().fit([[1]]))
"""
CLASSIFIER = Interface(
    "classifier",
    ("X", "y"),
    {"labels": Observation("call", "predict", ("X_new",), "q", "labels")},
    (Parameter("n_clusters", ("k",)), Parameter("random_state", optional=True)),
)
MEASURE = Interface("function", ("labels",), {"value": Observation("result", shape="")})


class Model:
    def __init__(self, random_state: int = 0, k: int = 1, size: int = 1) -> None:
        self.size = k * size

    def fit(self, X: Any, y: Any) -> None:
        self.label = y[0]

    def predict(self, X: Any) -> list[int]:
        return [self.label] * len(X)


def rehearse() -> None:
    for names in (data_names, member_names, option_names, parameter_names):
        _compile_all(tuple(value for name, value in vars(names).items() if name.isupper()))
    _compile_all(tuple(data_names.CELLS))
    notebook = json.dumps({"cells": [{"source": CELL}] * 4}).encode()
    File(Path("rehearsal.ipynb"), notebook)
    source = Source("rehearsal:Model")
    wire.decode(wire.encode(Load(source, CLASSIFIER)), Request)
    for subject, interface in ((Model, CLASSIFIER), (lambda y: 0.5, MEASURE)):
        bound = bind(subject, interface, source)
        wire.decode(wire.encode(getattr(bound, "loaded", bound)), Reply)


def _compile_all(patterns: object) -> None:
    """Leave them in the cache of the re module. Compiling one takes as long as ten small jobs."""
    if isinstance(patterns, str):
        with suppress(re.error):
            re.compile(patterns)
    elif isinstance(patterns, dict | tuple):
        for one in patterns.values() if isinstance(patterns, dict) else patterns:
            _compile_all(one)
