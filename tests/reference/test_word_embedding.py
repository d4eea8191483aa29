"""The mathematics of word embeddings."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose

from reference.sequences.word_embedding import cooccurrences, positive_pmi, word_embedding

texts = st.lists(
    st.lists(st.sampled_from("abcdef"), min_size=2, max_size=7), min_size=1, max_size=8
)
windows = st.integers(1, 4)


def words_of(text):
    return sorted({word for sentence in text for word in sentence})


@given(texts, windows)
def test_each_near_pair_is_counted_from_both_ends(text, window):
    counts = cooccurrences(text, words_of(text), window)
    pairs = sum(max(len(one) - gap, 0) for one in text for gap in range(1, window + 1))
    assert np.array_equal(counts, counts.T)
    assert counts.sum() == 2 * pairs


@given(st.lists(st.integers(1, 9), min_size=1, max_size=5))
def test_independent_words_have_no_mutual_information(counts):
    assert_allclose(positive_pmi(np.outer(counts, counts)), 0, atol=1e-12)


@given(texts, windows, st.integers(1, 6))
def test_the_vectors_keep_the_largest_part_of_the_rows_dot_products(text, window, k):
    words = words_of(text)
    k, ppmi = min(k, len(words)), positive_pmi(cooccurrences(text, words, window))
    E = np.array(list(word_embedding(text, k, window).values()))
    dropped = np.linalg.eigvalsh(ppmi @ ppmi.T)[: len(words) - k]
    assert np.linalg.norm(ppmi @ ppmi.T - E @ E.T) == pytest.approx(
        np.linalg.norm(dropped), abs=1e-9
    )


def test_words_with_the_same_contexts_get_the_same_vector():
    vectors = word_embedding([["a", pet, "sleeps"] for pet in ("cat", "dog")] + [["a", "b"]], 4, 1)
    assert_allclose(vectors["cat"], vectors["dog"], atol=1e-12)
    assert vectors["cat"].any()


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ((["a b"], 1, 1), "list of words"),
        (([["a", "b"]], 3, 1), "3 components"),
        (([["a", "b"]], 1, 0), "window"),
        (([["a"], ["b"]], 1, 1), "no word has a context"),
    ],
)
def test_bad_input_is_refused(arguments, cause):
    with pytest.raises(ValueError, match=cause):
        word_embedding(*arguments)
