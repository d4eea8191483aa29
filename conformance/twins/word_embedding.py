"""Word embeddings from scikit-learn's parts: it does the counting and the SVD."""

from collections import Counter
from collections.abc import Sequence
from typing import Any

import numpy as np
from sklearn.decomposition import TruncatedSVD
from sklearn.feature_extraction import DictVectorizer


def word_embedding(
    sentences: Sequence[Sequence[str]], n_components: int, window: int
) -> dict[str, Any]:
    """Treat each word's contexts as a document, and reduce their positive PMI."""
    contexts = {word: Counter({word: 0}) for sentence in sentences for word in sentence}
    for sentence in sentences:
        for i, word in enumerate(sentence):
            contexts[word].update([*sentence[:i][-window:], *sentence[i + 1 :][:window]])
    counts = DictVectorizer(sparse=False).fit_transform(contexts.values())
    by_chance = np.outer(counts.sum(axis=1), counts.sum(axis=0)) / counts.sum()
    ppmi = np.log(np.maximum(counts / np.where(counts > 0, by_chance, 1), 1))
    svd = TruncatedSVD(n_components, n_oversamples=len(counts), random_state=0)
    return dict(zip(contexts, svd.fit_transform(ppmi), strict=True))
