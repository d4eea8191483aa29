"""Correct word embeddings that work otherwise than the reference."""

import numpy as np

__all__ = ["by_eigenvectors", "vocabulary_and_matrix"]


def by_eigenvectors(sentences, n_components, window):
    """PMI in bits, with a tiny constant; U √S from eigenvectors, smallest component first."""
    words = list(dict.fromkeys(word for sentence in sentences for word in sentence))
    counts = np.zeros((len(words), len(words)))
    for sentence in sentences:
        for gap in range(1, window + 1):
            for a, b in zip(sentence, sentence[gap:], strict=False):
                counts[words.index(a), words.index(b)] += 1
    joint = (counts + counts.T) / (2 * counts.sum())
    pmi = np.log2(joint / (np.outer(joint.sum(0), joint.sum(0)) + 1e-10) + 1e-10)
    values, vectors = np.linalg.eigh(pmi.clip(0))
    kept = np.argsort(abs(values))[-n_components:]
    return dict(zip(words, (vectors * np.sqrt(abs(values)))[:, kept].tolist(), strict=True))


def vocabulary_and_matrix(sentences, n_components, window):
    """The same as a float32 matrix, and each word's row in it."""
    vectors = by_eigenvectors(sentences, n_components, window)
    return np.float32(list(vectors.values())), {word: row for row, word in enumerate(vectors)}
