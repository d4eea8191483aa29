"""Makes the students' copy of an assignment, and the bundles for hosted graders."""

import io
import json
import re
import uuid
import zipfile
from importlib import metadata
from importlib.util import find_spec
from pathlib import Path

import msgspec
from msgspec.structs import replace

from conformance.errors import UsageError
from conformance.grading import scripts, starter
from conformance.grading.assignment import (
    FORMAT,
    Assignment,
    adapter_file,
    load_assignment,
    spec_of,
)
from conformance.grading.locate import Code
from conformance.grading.seed import secret_of
from conformance.grading.store import write_whole

Files = dict[str, bytes]

PACKAGES = ("conformance", "reference", "conformance_fixtures")
NOT_CARRIED = {"__pycache__", "example_class"}


def export(path: Path, to: str, out: Path, image: str) -> None:
    """Write a zip if `out` ends in .zip, and otherwise a folder.

    PrairieLearn's own images lack some of our libraries, so the instructor builds `image`.
    """
    assignment = load_assignment(path)
    if any(one.method.endswith(".py") for one in assignment.questions):
        raise UsageError(
            "an assignment with a spec file cannot be exported; install it as a package"
        )
    if to == "students":
        files = _for_students(assignment, path.parent)
    else:
        private = _assignment_files(assignment, path.parent, secret_of(assignment, path))
        files = {f"private/{name}": content for name, content in private.items()} | _project()
        files = (
            _for_gradescope(files)
            if to == "gradescope"
            else _for_prairielearn(assignment, path, files, image)
        )
    if out.suffix.lower() == ".zip":
        _write_zip(out, files)
    else:
        _write_folder(out, files)


def _assignment_files(assignment: Assignment, folder: Path, secret: str | None) -> Files:
    """Return the assignment written afresh, so that no comment of the instructor's goes with it."""
    adapters = list(dict.fromkeys(filter(None, map(adapter_file, assignment.questions))))
    placed = {
        file: f"adapters/{number}_{Path(file).name}" for number, file in enumerate(adapters, 1)
    }
    questions = [
        replace(one, adapter=one.adapter.replace(file, placed[file], 1))
        if one.adapter and (file := adapter_file(one))
        else one
        for one in assignment.questions
    ]
    copy = replace(assignment, format=FORMAT, seed=secret, questions=questions)
    files = {name: (folder / file).read_bytes() for file, name in placed.items()}
    return {"assignment.toml": msgspec.toml.encode(copy)} | files


def _starters(assignment: Assignment, folder: Path) -> Files:
    """Return the instructor's starter files, unless they lack a question or answer one."""
    pairs = [(one, spec_of(one, folder)) for one in assignment.questions]
    symbols = [one.symbol for one in assignment.questions if not one.adapter]
    files = {}
    for name, write in (("starter.py", starter.script), ("starter.ipynb", starter.notebook)):
        own = (folder / name).read_bytes() if (folder / name).is_file() else b""
        is_whole = len(Code({name: own}).defines(symbols)) == len({*symbols})
        is_unsolved = own.count(b"NotImplementedError") >= len(symbols)
        files[name] = (
            own if own and is_whole and is_unsolved else write(assignment.title, pairs).encode()
        )
    return files


def _for_students(assignment: Assignment, folder: Path) -> Files:
    readme = scripts.README.format(title=assignment.title).encode()
    return (
        _assignment_files(assignment, folder, None)
        | _starters(assignment, folder)
        | {"README.md": readme}
    )


def _project() -> Files:
    """Return our own packages, as no index has them, and the list of what they need."""
    files = {}
    for package in PACKAGES:
        found = find_spec(package)
        assert found and found.origin
        root = Path(found.origin).parent
        for file in sorted(root.rglob("*")):
            if file.is_file() and NOT_CARRIED.isdisjoint(parts := file.relative_to(root).parts):
                files["/".join(("lib", package, *parts))] = file.read_bytes()
    needs = [one for one in metadata.requires("ml-conformance") or () if "extra ==" not in one]
    return files | {"requirements.txt": "".join(f"{one}\n" for one in needs).encode()}


def _for_gradescope(files: Files) -> Files:
    return {
        "setup.sh": scripts.SETUP.encode(),
        "run_autograder": scripts.runner("gradescope").encode(),
    } | files


def _for_prairielearn(assignment: Assignment, path: Path, files: Files, image: str) -> Files:
    """Return a question's folder."""
    if not re.fullmatch(r"[\w./:@-]+", image):
        raise UsageError(f"{image!r} is not the name of an image")
    info = {
        "uuid": str(uuid.uuid5(uuid.NAMESPACE_URL, path.resolve().as_uri())),
        "title": assignment.title,
        "topic": "Machine learning",
        "type": "v3",
        "singleVariant": True,
        "gradingMethod": "External",
        "externalGradingOptions": {
            "enabled": True,
            "image": image,
            "entrypoint": "/grade/tests/run.sh",
            "timeout": scripts.SECONDS + 60,
        },
    }
    texts = {
        "info.json": json.dumps(info, indent=2) + "\n",
        "question.html": scripts.QUESTION,
        "Dockerfile": scripts.DOCKERFILE,
        "tests/run.sh": scripts.runner("prairielearn"),
    }
    handed_out = {
        f"clientFilesQuestion/{name}": one
        for name, one in _starters(assignment, path.parent).items()
    }
    return (
        {name: text.encode() for name, text in texts.items()}
        | handed_out
        | {f"tests/{name}": one for name, one in files.items()}
    )


def _mode(content: bytes) -> int:
    return 0o755 if content.startswith(b"#!") else 0o644


def _write_zip(out: Path, files: Files) -> None:
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for name, content in files.items():
            member = zipfile.ZipInfo(name)
            member.external_attr = (0o100000 | _mode(content)) << 16
            archive.writestr(member, content, zipfile.ZIP_DEFLATED)
    out.parent.mkdir(parents=True, exist_ok=True)
    write_whole(out, buffer.getvalue())


def _write_folder(out: Path, files: Files) -> None:
    # What is there already might be overwritten, or be handed out along with the rest.
    if out.exists() and (not out.is_dir() or any(out.iterdir())):
        raise UsageError(f"{out} exists already; give a new folder, or a name that ends in .zip")
    for name, content in files.items():
        (out / name).parent.mkdir(parents=True, exist_ok=True)
        (out / name).write_bytes(content)
        (out / name).chmod(_mode(content))
