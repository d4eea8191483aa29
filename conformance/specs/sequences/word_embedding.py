"""Word embeddings: the vectors may be rotated or reflected, so their dot products are judged."""

from collections.abc import Iterator
from functools import partial
from typing import Any

import numpy as np

from conformance.kit import (
    Case,
    Data,
    Expected,
    Finding,
    Outputs,
    Random,
    Spec,
    Tolerance,
    Twin,
    close,
    function,
    generated,
    holds,
)
from reference.arrays import Array
from reference.sequences import word_embedding as reference

WORDS = "the a cat dog bird sees hears chases small old".split()  # noqa: SIM905
# The last singular value that is kept exceeds the next by this factor, so the cut is unique.
GAP = 1.1


def text(rng: Random, longest: int = 9) -> Data:
    """Draw from a random chain, in which some words are far commoner and some keep company."""
    chain = rng.dirichlet(np.full(len(WORDS), 0.4), len(WORDS)) + 0.2 / np.arange(1, len(WORDS) + 1)
    thresholds = (chain / chain.sum(axis=1, keepdims=True)).cumsum(axis=1)[:, :-1]
    sentences, word = [], 0
    for length in rng.integers(2, longest + 1, size=12):
        walk = [word := thresholds[word].searchsorted(draw) for draw in rng.uniform(size=length)]
        sentences.append([WORDS[one] for one in walk])
    return {"sentences": sentences}


def text_and(rng: Random, extra: list[list[str]]) -> Data:
    sentences = text(rng)["sentences"]
    return {"sentences": [*sentences[:5], *extra, *sentences[5:]]}


def rare_word(rng: Random) -> Data:
    return {"sentences": [*text(rng)["sentences"] * 80, ["old", "heron", "sees"]]}


def is_well_posed(case: Case) -> bool:
    k, words = case.params["n_components"], sorted({w for one in case.sentences for w in one})
    counts = reference.cooccurrences(case.sentences, words, case.params["window"])
    if len(words) <= k or not counts.any():
        return False
    U, S, _ = np.linalg.svd(reference.positive_pmi(counts))
    # Scaling a vector to length 1 must not blow up its rounding errors.
    lengths = np.linalg.norm(U[counts.any(axis=1), :k], axis=1)
    return bool(S[k - 1] > GAP * S[k] + 1e-3 and lengths.min() > 0.005)


def halves(case: Case) -> list[Case]:
    def shorter(sentences: list[list[str]]) -> Iterator[list[list[str]]]:
        middle = len(sentences) // 2
        yield from (sentences[:middle], sentences[middle:], sentences[1:], sentences[:-1])

    return [case.with_data(sentences=one) for one in shorter(case.sentences) if case.sentences[1:]]


spec = Spec(
    id="word_embedding",
    title="Word embeddings",
    topic="Named: word embeddings",
    reference="reference.sequences.word_embedding:word_embedding",
    twin=Twin("conformance.twins.word_embedding:word_embedding"),
    interface=function("sentences", "n_components", "window", holds="plain"),
    cases=[generated(text, 10, n_components=[2, 3, 5, 4], window=[2, 1, 3])],
    domain=is_well_posed,
    simpler=halves,
    library=("gensim.models",),
)


def vectors_of(value: Any) -> dict[str, Array]:
    """Read a mapping, or a vocabulary and a matrix in either order. Anything else has no words."""
    try:
        if all(len(pair) == 2 and isinstance(pair[0], str) for pair in value):
            return {word: np.asarray(vector, dtype=float).ravel() for word, vector in value}
        words, matrix = value if "'" in repr(value[0]) else value[::-1]
        rows = (
            {word: i for i, word in enumerate(words)} if isinstance(words[0], str) else dict(words)
        )
        return {word: np.asarray(matrix[row], dtype=float) for word, row in rows.items()}
    except TypeError, ValueError, LookupError:
        return {}


def words_with_context(case: Case) -> list[str]:
    return sorted({word for sentence in case.sentences if sentence[1:] for word in sentence})


def form_of(case: Case, got: Outputs) -> Finding:
    vectors, k = vectors_of(got.value), case.params["n_components"]
    known = {word for sentence in case.sentences for word in sentence}
    if not {*words_with_context(case)} <= vectors.keys() <= known:
        message = "The result does not map the words of the sentences to vectors."
        return holds(False, message, sorted(vectors), sorted(known))
    wrong = [one for one in vectors.values() if one.shape != (k,) or not np.isfinite(one).all()]
    return holds(not wrong, f"A vector is not {k} finite numbers.", wrong[:1])


@spec.requirement("word_embedding.words")
def words(case: Case, got: Outputs, want: Expected) -> Finding:
    """Every word that has a context, and no stranger, has a vector of n_components numbers."""
    return form_of(case, got)


@spec.requirement("word_embedding.products")
def products(case: Case, got: Outputs, want: Expected) -> Finding | None:
    """The vectors' dot products are those of the truncated SVD of the positive PMI."""
    if form_of(case, got).outcome != "pass":
        return None
    found, right = vectors_of(got.value), vectors_of(want.value)
    E, R = (np.array([one[word] for word in words_with_context(case)]) for one in (found, right))
    reason = "0.1% of the largest product covers single precision and tiny constants in the ratio"
    message = "The dot products, with the words in alphabetical order, differ."
    return close(E @ E.T, R @ R.T, message, Tolerance(1e-3 * (R**2).sum(axis=1).max(), reason))


USUAL: Data = {"n_components": [3], "window": [2]}
for id, statement, source in [
    (
        "no-context",
        "An empty sentence, or a word that only ever stands alone, does no harm.",
        generated(partial(text_and, extra=[[], ["hello"], ["cat"]]), 1, **USUAL),
    ),
    (
        "repeated-sentences",
        "A sentence counts as often as it occurs.",
        generated(partial(text_and, extra=[["the", "old", "dog"]] * 4), 1, **USUAL),
    ),
    (
        "long-window",
        "A window may be longer than every sentence.",
        generated(partial(text, longest=4), 1, n_components=[3], window=[7]),
    ),
    (
        "one-component",
        "It is right with one component.",
        generated(text, 1, n_components=[1], window=[2]),
    ),
]:
    spec.situation(f"word_embedding.{id}", "edge", statement, source)
spec.situation(
    "word_embedding.rare-words",
    "stress",
    "It is right when a word occurs once among thousands.",
    generated(rare_word, 1, **USUAL),
)

WEIGHTED = "(U * S)"
LOGARITHM = "np.log(ratio)"
MARGINALS = "joint.sum(axis=1), joint.sum(axis=0)"
COUNT = "]]] += 1"
RESULT = "zip(vocabulary, vectors,"
for id, axis, statement, edits in [
    (
        "root-of-singular-values",
        "weights",
        "The vectors are rows of U √S.",
        {WEIGHTED: "(U * S**0.5)"},
    ),
    ("no-singular-values", "weights", "The vectors are rows of U.", {WEIGHTED: "U"}),
    ("pmi-in-bits", "base", "The PMI is in bits.", {LOGARITHM: "np.log2(ratio)"}),
    (
        "unit-vectors",
        "length",
        "Each vector is scaled to length 1.",
        {RESULT: "zip(vocabulary, [v / (np.linalg.norm(v) or 1) for v in vectors],"},
    ),
    (
        "marginals-from-word-counts",
        "marginals",
        "p(w) is the word's share of the text, not of the pairs.",
        {
            "def positive_pmi(counts: Array)": "def positive_pmi(counts: Array, shares=None)",
            "np.outer(words, contexts)": "np.outer(shares, shares)",
            "svd(positive_pmi(counts))": "svd(positive_pmi(counts, np.array([sum(list(s).count(w) "
            "for s in sentences) for w in vocabulary]) / sum(map(len, sentences))))",
        },
    ),
]:
    spec.convention(id, statement, axis=axis, edits=edits)
spec.convention(
    "smoothed-contexts",
    "The contexts' counts are raised to the power 0.75.",
    axis="marginals",
    accepted=False,
    edits={MARGINALS: "joint.sum(1), joint.sum(0) ** 0.75 / (joint.sum(0) ** 0.75).sum()"},
)
spec.convention(
    "distance-weighted",
    "A context counts 1 / distance, not 1.",
    accepted=False,
    edits={COUNT: f"{COUNT} / abs(i - j)"},
)

for id, hint, edits in [
    (
        "right-window-short",
        "The window reaches one word less to the right than to the left: range leaves out its end.",
        {"i + window + 1": "i + window"},
    ),
    (
        "left-window-lost",
        "A sentence's first words lose their left context: a slice from a negative index is empty.",
        {
            "max(0, i - window)": "i - window if i >= window else min(i, max(0, len(sentence) + i - window))"
        },
    ),
    (
        "left-window-wraps",
        "The window of a sentence's first words wraps round to its end, through negative indices.",
        {"max(0, i - window)": "max(-len(sentence), i - window)"},
    ),
    (
        "following-words-only",
        "Only the words after a word count as its context, not those before it.",
        {"if j != i": "if j > i"},
    ),
    (
        "preceding-words-only",
        "Only the words before a word count as its context, not those after it.",
        {"if j != i": "if j < i"},
    ),
    ("own-context", "Each word is counted as its own context.", {"if j != i": "if True"}),
    (
        "repeats-skipped",
        "The centre is skipped by comparing words, not places, so a repeated word is not counted.",
        {"if j != i": "if sentence[j] != word"},
    ),
    (
        "window-crosses-sentences",
        "The window runs on from one sentence into the next.",
        {"    for sentence in sentences:": "    for sentence in [sum(sentences, [])]:"},
    ),
    (
        "pairs-counted-once",
        "A pair is marked as seen, not counted: repeats of it add nothing.",
        {COUNT: "]]] = 1"},
    ),
    (
        "negative-pmi-kept",
        "Negative PMI values are kept, where they should be set to 0.",
        {"return np.maximum(": "return np.add("},
    ),
    (
        "no-logarithm",
        "The ratio p(w, c) / (p(w) p(c)) is factorised with no logarithm.",
        {LOGARITHM: "ratio * (joint > 0)"},
    ),
    (
        "raw-counts",
        "The counts themselves are factorised, not their positive PMI.",
        {"svd(positive_pmi(counts))": "svd(counts)"},
    ),
    (
        "signed-eigenvalues",
        "The largest eigenvalues are kept, but PPMI has negative ones too: rank them by size.",
        {
            "U, S, _ = np.linalg.svd(positive_pmi(counts))": "S, U = np.linalg.eigh(positive_pmi(counts)); S, U = abs(S[::-1]), U[:, ::-1]"
        },
    ),
    (
        "smallest-components",
        "The components with the smallest singular values are kept.",
        {"[:, :n_components]": "[:, -n_components:]"},
    ),
]:
    spec.fault(id, hint, edits, caught_by="word_embedding.products")
