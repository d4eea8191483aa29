"""Word embeddings from positive pointwise mutual information and a truncated SVD.

Count how often each word c stands within `window` places of each word w, on either side and in
the same sentence. With p(w, c) the share of those pairs, and p(w) and p(c) its marginals,

    PPMI(w, c) = max(0, ln(p(w, c) / (p(w) p(c))))

If PPMI = U S Vᵀ, a word's vector is its row of U S, cut to the largest singular values. Of all
vectors that short, these have the dot products closest to those of the rows of PPMI.
"""

from collections.abc import Sequence

import numpy as np

from reference.arrays import Array, require

Sentences = Sequence[Sequence[str]]


def cooccurrences(sentences: Sentences, vocabulary: Sequence[str], window: int) -> Array:
    """Return the counts, a row per word. A word that is repeated is its own context.

    >>> cooccurrences([["a", "b", "a"]], ["a", "b"], window=2).tolist()
    [[2.0, 2.0], [2.0, 0.0]]
    """
    row = {word: number for number, word in enumerate(vocabulary)}
    counts = np.zeros((len(row), len(row)))
    for sentence in sentences:
        for i, word in enumerate(sentence):
            for j in range(max(0, i - window), min(len(sentence), i + window + 1)):
                if j != i:
                    counts[row[word], row[sentence[j]]] += 1
    return counts


def positive_pmi(counts: Array) -> Array:
    """Return PPMI. A pair that never occurs has PMI -∞, and so gets 0.

    >>> np.exp(positive_pmi(np.array([[0.0, 1.0], [1.0, 0.0]]))).round(9).tolist()
    [[1.0, 2.0], [2.0, 1.0]]
    """
    joint = counts / counts.sum()
    words, contexts = joint.sum(axis=1), joint.sum(axis=0)
    ratio = np.divide(joint, np.outer(words, contexts), out=np.ones_like(joint), where=joint > 0)
    return np.maximum(np.log(ratio), 0.0)


def word_embedding(sentences: Sentences, n_components: int, window: int) -> dict[str, Array]:
    """Return each word's vector, in alphabetical order. The sign of each component is arbitrary."""
    require(
        not any(isinstance(sentence, str) for sentence in sentences),
        "each sentence must be a list of words, not a string",
    )
    vocabulary = sorted({word for sentence in sentences for word in sentence})
    require(window >= 1, "window must be at least 1")
    require(
        1 <= n_components <= len(vocabulary),
        f"{n_components} components cannot be made of {len(vocabulary)} words",
    )
    counts = cooccurrences(sentences, vocabulary, window)
    require(counts.any(), "no sentence has two words, so no word has a context")
    U, S, _ = np.linalg.svd(positive_pmi(counts))
    vectors = (U * S)[:, :n_components]
    return dict(zip(vocabulary, vectors, strict=True))
