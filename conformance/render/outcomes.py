"""A record as a list of tests, for JUnit and pytest. They all pass only if it conforms."""

from conformance.record import Record, RequirementResult
from conformance.render import as_table
from conformance.render.document import Document, Suite, TestCase
from conformance.render.failures import failure_blocks


def check_suite(record: Record) -> Suite:
    """Return a test per requirement, and one more for a verdict that none of them accounts for."""
    outcomes = [outcome(record, one) for one in record.requirements]
    if record.verdict != "conforms" and all(one.kind in ("passed", "skipped") for one in outcomes):
        message = f"{record.verdict}: {record.summary}"
        outcomes.append(TestCase("verdict", "error", message, record.adapter_source))
    properties = [("verdict", record.verdict), ("summary", record.summary)]
    properties += [("convention", id) for id in record.conventions]
    properties += [("diagnosis", f"{one.id}: {one.message}") for one in record.diagnoses]
    return Suite(f"{record.target} as {record.method}", outcomes, properties, record.output)


def outcome(record: Record, result: RequirementResult) -> TestCase:
    """Return one requirement as a test. Only the verdict `deviates` makes it a failure."""
    if result.status == "pass":
        return TestCase(result.id, "passed")
    if result.status in ("not-applicable", "blocked"):
        return TestCase(result.id, "skipped", result.note or "It does not apply to this candidate.")
    if not result.failure:
        return TestCase(result.id, "error", f"{result.status}: {result.note}")
    evidence = as_table.write(Document(record.target, failure_blocks(result)))
    if record.verdict != "deviates":
        return TestCase(result.id, "error", f"{record.verdict}: {record.summary}", evidence)
    message = " ".join([result.failure.message, *(one.message for one in record.diagnoses)])
    return TestCase(result.id, "failure", message, evidence)
