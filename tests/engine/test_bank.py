"""A bank is made once, replayed, and rebuilt when it cannot be trusted."""

from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import array_shapes, arrays

from conformance import cache, wire
from conformance.catalogue import find_spec
from conformance.engine import bank as banks
from conformance.engine.bank import Bank
from conformance.engine.check import check
from conformance.messages import Source
from tests.checking import launcher

SPEC = find_spec("ridge")


@pytest.fixture
def stored(tmp_path, monkeypatch):
    monkeypatch.setenv("CONFORMANCE_CACHE", str(tmp_path))
    return tmp_path / "banks" / "ridge-0"


def run():
    return check(SPEC, Source(SPEC.reference), launcher())


def test_a_second_check_replays_the_first(stored, monkeypatch):
    first = run()
    for name in ("bank.draw_cases", "oracle.run_here", "agreement.run_here"):
        monkeypatch.setattr(f"conformance.engine.{name}", None)
    assert run() == first
    assert first.verdict == "conforms"


@pytest.mark.parametrize(
    "damage",
    [lambda b: b"", lambda b: b[: len(b) // 2], lambda b: b[:999] + bytes([b[999] ^ 1]) + b[1000:]],
)
def test_a_damaged_bank_is_rebuilt(stored, damage):
    first = run()
    stored.write_bytes(damage(stored.read_bytes()))
    assert not Bank(SPEC).memo.stored
    assert run() == first
    assert Bank(SPEC).memo.stored


def test_a_bank_is_outdated_when_a_source_changes(stored, monkeypatch, tmp_path):
    source = tmp_path / "spec.py"
    source.write_text("one")
    monkeypatch.setattr(banks, "_sources", lambda spec: [source])
    run()
    assert Bank(SPEC).memo.stored
    source.write_text("another")
    assert not Bank(SPEC).memo.stored


def test_a_reader_never_sees_half_of_a_write(stored):
    versions = [bytes([byte]) * 200_000 for byte in range(4)]
    cache.write("shared", "stamp", versions[0])

    def write_and_read(number):
        cache.write("shared", "stamp", versions[number % 4])
        return cache.read("shared", "stamp")

    with ThreadPoolExecutor(4) as pool:
        assert set(pool.map(write_and_read, range(100))) <= set(versions)


def test_a_cache_that_cannot_be_written_changes_no_verdict(stored):
    stored.parent.write_text("a file where the folder should be")
    assert run().verdict == "conforms"


def test_a_secret_bank_leaves_nothing_on_disk(stored):
    Bank(SPEC, 12345, stored=False).save()
    assert not stored.parent.exists()


def test_the_seed_alone_decides_the_cases():
    keys = [[case.key for case in Bank(SPEC, seed, stored=False).cases] for seed in (1, 1, 2)]
    assert keys[0] == keys[1]
    assert not set(keys[0]) & set(keys[2])


@given(
    arrays(
        st.sampled_from(["f8", "f4", "i2", "u1", "?", ">f8"]), array_shapes(min_dims=0, min_side=0)
    )
)
def test_arrays_cross_the_wire_unchanged_even_when_transposed(array):
    np.testing.assert_array_equal(wire.decode(wire.encode([array.T]), list)[0], array.T)
