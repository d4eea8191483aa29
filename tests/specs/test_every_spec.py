"""What must hold of every method. METHODS=ridge,kmeans limits the run to those."""

import os

import pytest

from conformance.catalogue import built_in, find_spec
from conformance.engine.readings import all_readings
from conformance.kit.variants import edited_module
from tests.checking import account, correct_variants, edited, failed, judge, named

METHODS = os.environ["METHODS"].split(",") if "METHODS" in os.environ else list(built_in())
SPECS = [find_spec(method) for method in METHODS]


def each(values):
    """Parametrise over (spec, value) pairs, keeping a method's tests in one process."""
    return [
        pytest.param(spec, value, id=f"{spec.id}-{name}", marks=pytest.mark.xdist_group(spec.id))
        for spec in SPECS
        for name, value in values(spec)
    ]


every_spec = pytest.mark.parametrize(
    "spec", [pytest.param(one, id=one.id, marks=pytest.mark.xdist_group(one.id)) for one in SPECS]
)


@every_spec
def test_the_spec_is_complete(spec):
    ids = [one.id for one in (*spec.requirements, *spec.situations)]
    assert spec is find_spec(spec.id)
    assert len(set(ids)) == len(ids)
    assert all(name.startswith(f"{spec.id}.") for name in ids)
    assert all(one.text.endswith(".") for one in (*spec.requirements, *spec.situations))
    assert {one.level for one in spec.situations} == {"edge", "stress"}
    assert len({one.id for one in spec.faults}) == len(spec.faults) >= 4
    assert correct_variants(spec.id)


@every_spec
def test_the_conventions_can_be_combined(spec):
    every_parameter = [one.name for one in spec.interface.parameters]
    for reading in all_readings(spec, every_parameter) + all_readings(spec, []):
        assert edited_module(spec.reference.partition(":")[0], reading.edits)


@every_spec
def test_the_reference_conforms_even_under_stress(spec):
    record = judge(spec.id, spec.reference, level="stress")
    assert record.verdict == "conforms", account(record)
    assert set(record.conventions) == {one.id for one in spec.conventions if one.is_default} & set(
        record.conventions
    )
    assert not record.declined
    assert not [
        one.id for one in record.requirements if one.status != "pass" and one.level != "core"
    ]


@pytest.mark.parametrize(
    ("spec", "twin"), each(lambda spec: [("twin", spec.twin)] * bool(spec.twin))
)
def test_the_twin_conforms_at_its_defaults(spec, twin):
    record = judge(spec.id, twin.target, three_way=True)
    assert record.verdict == "conforms", account(record)
    assert any(
        one.reference_vs_twin and one.reference_vs_twin.agreeing for one in record.requirements[1:]
    )


@pytest.mark.parametrize(
    ("spec", "target"),
    each(lambda spec: [(one.rpartition(":")[2], one) for one in correct_variants(spec.id)]),
)
def test_a_correct_variant_conforms(spec, target):
    record = judge(spec.id, target)
    assert record.verdict == "conforms", account(record)


@pytest.mark.parametrize(
    ("spec", "fault"), each(lambda spec: [(one.id, one) for one in spec.faults])
)
def test_a_known_fault_is_caught_and_named(spec, fault):
    is_stress = any(one.id == fault.caught_by and one.level == "stress" for one in spec.situations)
    record = judge(spec.id, edited(spec.id, fault.edits), level="stress" if is_stress else "edge")
    assert record.verdict == "deviates", account(record)
    assert fault.caught_by in failed(record), account(record)
    assert named(record) == [fault.id], account(record)


@pytest.mark.parametrize(
    ("spec", "convention"),
    each(
        lambda spec: [
            (one.id, one)
            for one in spec.conventions
            if one.edits and not one.params and not one.only_without
        ]
    ),
)
def test_a_convention_is_recognised(spec, convention):
    candidate = edited(spec.id, convention.edits)
    record = judge(spec.id, candidate, accept=[convention.id])
    assert record.verdict == "conforms", account(record)
    assert convention.id in record.conventions, account(record)
    record = judge(spec.id, candidate, reject=[convention.id])
    assert named(record) == [convention.id], account(record)
