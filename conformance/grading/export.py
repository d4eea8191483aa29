"""Makes the students' copy of an assignment, and the bundles for hosted graders."""

import io
import json
import re
import uuid
import zipfile
from collections.abc import Callable
from importlib import metadata
from importlib.util import find_spec
from itertools import filterfalse
from pathlib import Path

import msgspec
from msgspec.structs import replace

from conformance.errors import UsageError
from conformance.grading import handout, scripts
from conformance.grading.assignment import FORMAT, Assignment, adapter_file, load_assignment
from conformance.grading.seed import secret_of
from conformance.grading.store import write_whole

Files = dict[str, bytes]

PACKAGES = ("conformance", "reference", "conformance_fixtures")
NOT_CARRIED = {"__pycache__", "example_class"}


def export(path: Path, to: str, out: Path, image: str, note: Callable[[str], None]) -> None:
    """Write a zip if `out` ends in .zip, and otherwise a folder.

    PrairieLearn's own images lack some of our libraries, so the instructor builds `image`.
    """
    assignment = load_assignment(path)
    if any(one.method.endswith(".py") for one in assignment.questions):
        raise UsageError(
            "an assignment with a spec file cannot be exported; install it as a package"
        )
    handout.check_adapters(assignment, path.parent)
    if to == "students":
        files = _assignment_files(assignment, path.parent, None)
        files |= handout.starters(assignment, path.parent, note)
        files["README.md"] = scripts.README.format(title=assignment.title).encode()
    elif to == "gradescope":
        files = _for_gradescope(_bundle(assignment, path))
    else:
        starters = handout.starters(assignment, path.parent, note)
        files = _for_prairielearn(assignment, path, _bundle(assignment, path), starters, image)
    if out.suffix.lower() == ".zip":
        _write_zip(out, files, is_private=to != "students")
    else:
        _write_folder(out, files)


def _bundle(assignment: Assignment, path: Path) -> Files:
    private = _assignment_files(assignment, path.parent, secret_of(assignment, path))
    return {f"private/{name}": content for name, content in private.items()} | _project()


def _assignment_files(assignment: Assignment, folder: Path, secret: str | None) -> Files:
    """Return the assignment written afresh, so that no comment of the instructor's goes with it."""
    placed = {
        file: f"adapters/{number}_{Path(file).name}"
        for number, file in enumerate(assignment.adapter_files, 1)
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


def _for_prairielearn(
    assignment: Assignment, path: Path, files: Files, starters: Files, image: str
) -> Files:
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
    handed_out = {f"clientFilesQuestion/{name}": one for name, one in starters.items()}
    return (
        {name: text.encode() for name, text in texts.items()}
        | handed_out
        | {f"tests/{name}": one for name, one in files.items()}
    )


def _mode(content: bytes) -> int:
    return 0o755 if content.startswith(b"#!") else 0o644


def _write_zip(out: Path, files: Files, is_private: bool) -> None:
    if out.exists() and out.stat().st_size and not _is_earlier_export(out, files):
        raise UsageError(f"{out} exists already, and holds other files; give a new name")
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for name, content in files.items():
            member = zipfile.ZipInfo(name)
            member.external_attr = (0o100000 | _mode(content)) << 16
            archive.writestr(member, content, zipfile.ZIP_DEFLATED)
    out.parent.mkdir(parents=True, exist_ok=True)
    write_whole(out, buffer.getvalue())
    if is_private:
        out.chmod(0o600)


def _is_earlier_export(out: Path, files: Files) -> bool:
    """Any other zip may be the class's work, or one that students can download."""
    if not zipfile.is_zipfile(out):
        return False
    with zipfile.ZipFile(out) as archive:
        names = archive.namelist()
    # These vary with the release and the assignment.
    varying = re.compile(r"(tests/)?(lib|(private/)?adapters)/")
    return {*filterfalse(varying.match, names)} == {*filterfalse(varying.match, files)}


def _write_folder(out: Path, files: Files) -> None:
    # What is there already might be overwritten, or be handed out along with the rest.
    if out.exists() and (not out.is_dir() or any(out.iterdir())):
        raise UsageError(f"{out} exists already; give a new folder, or a name that ends in .zip")
    for name, content in files.items():
        (out / name).parent.mkdir(parents=True, exist_ok=True)
        (out / name).write_bytes(content)
        (out / name).chmod(_mode(content))
