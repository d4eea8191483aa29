"""The thorough profile: Hypothesis looks for a failing case that the bank does not hold."""

import contextlib
import random
from functools import cache

import numpy as np
from hypothesis import HealthCheck, Phase, Verbosity, find, settings
from hypothesis import strategies as st
from hypothesis.errors import NoSuchExample

from conformance.engine.bank import draw_case, sources_of
from conformance.engine.examination import Attempt, Examination

EXAMPLES = 200


def search(exam: Examination) -> None:
    """Add fresh cases to the examination, until one fails or the examples are used up."""
    sources = [pair for pair in sources_of(exam.spec) if pair[1].is_random]
    knobs = next((one[-1].knobs for one in exam.attempts.values() if one[-1].knobs), {})
    before = len(exam.attempts)

    # Hypothesis replays its find, which a candidate with its own randomness might then pass.
    @cache
    def fails(drawn: tuple[int, int, int]) -> bool:
        index, number, seed = drawn
        situation, source = sources[index]
        rng = np.random.default_rng([exam.options.seed, seed])
        case = draw_case(exam.spec, source, number % source.count, rng)
        posed = exam.pose(case.replace(name=f"search-{source.name}-{seed}", situation=situation))
        if posed is None or not exam.is_in_scope(posed):
            return False
        used = {} if exam.level(posed) == "stress" else knobs
        exam.add(posed, Attempt(exam.try_case(posed, used)[0], used))
        exam.options.progress("search", len(exam.attempts) - before, EXAMPLES)
        return not exam.passes(posed)

    limits = settings(
        max_examples=EXAMPLES,
        database=None,
        deadline=None,
        # A seed has no simpler form; the failing case is shrunk like any other.
        phases=[Phase.generate],
        suppress_health_check=list(HealthCheck),
        verbosity=Verbosity.quiet,
    )
    draws = st.tuples(st.integers(0, len(sources) - 1), st.integers(0, 99), st.integers(0, 2**32))
    with contextlib.suppress(NoSuchExample):
        find(draws, fails, settings=limits, random=random.Random(exam.options.seed))
