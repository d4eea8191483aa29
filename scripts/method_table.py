"""Writes docs/methods.md from the specs."""

from pathlib import Path

from tabulate import tabulate

from conformance.catalogue import built_in, find_spec

PAGE = Path(__file__).parent.parent / "docs" / "methods.md"
INTRODUCTION = """\
# Methods

Generated from the specs by `python -m scripts.method_table`. `conformance explain METHOD` gives a
method's interface, the wording of every requirement and convention, and its known faults.

The requirements column names the core ones and counts the rest. A convention in *italics* is
recognised and named, but passes only with `--accept`. A twin under `conformance.twins` is a thin
wrapper, where scikit-learn has no callable with the method's interface.
"""


def row(spec):
    file = spec.reference.partition(":")[0].replace(".", "/") + ".py"
    core = ", ".join(one.id.partition(".")[2] for one in spec.requirements)
    levels = [one.level for one in spec.situations]
    return [
        f"`{spec.id}`",
        spec.topic,
        f"[{file.removeprefix('reference/')}](../{file})",
        f"`{spec.twin.target}`" if spec.twin else "none",
        f"{core}; {levels.count('edge')} edge, {levels.count('stress')} stress",
        ", ".join(one.id if one.accepted else f"*{one.id}*" for one in spec.conventions),
        len(spec.faults) + len(spec.symptoms),
    ]


def page():
    headers = [
        "Method",
        "Lecture topic",
        "Reference",
        "Twin",
        "Requirements",
        "Conventions",
        "Known faults",
    ]
    table = tabulate([row(find_spec(method)) for method in built_in()], headers, "github")
    # Padding would rewrite every line whenever the longest cell changes.
    lines = [" ".join(line.split()) for line in table.splitlines()]
    lines[1] = "|" + " --- |" * len(headers)
    return INTRODUCTION + "\n" + "\n".join(lines) + "\n"


if __name__ == "__main__":
    PAGE.write_text(page(), encoding="utf-8")
