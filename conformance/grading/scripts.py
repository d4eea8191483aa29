"""The fixed texts that go into exports."""

import json

# Gradescope stops a grader after ten minutes by default, and then shows nothing.
SECONDS = 500
ENVIRONMENT = "/opt/ml-conformance"
UNFINISHED = "The grader did not finish. This is not a mark: please tell your instructor."

README = """\
# {title}

Fill in `starter.py` or `starter.ipynb`, under any name that you like, and hand it in.

Install ml-conformance as your instructor describes. Then check your work in this folder:

    conformance assignment check assignment.toml starter.py

This uses public cases. Your marks come from hidden cases of the same kinds.
"""

SETUP = f"""\
#!/usr/bin/env bash
# Installs the libraries under a Python of 3.11 or later that every user can read.
set -euo pipefail
umask 022

usable() {{ "$1" -c 'import sys, ensurepip; sys.exit(sys.version_info < (3, 11))' 2>/dev/null; }}
find_python() {{
  for python in /usr/bin/python3 /usr/bin/python3.1[1-9] /usr/local/bin/python3; do
    if usable "$python"; then return 0; fi
  done
  return 1
}}

if ! find_python || ! ldconfig -p | grep libseccomp >/dev/null; then
  export DEBIAN_FRONTEND=noninteractive
  apt-get update
  apt-get install -y libseccomp2 python3-venv
  find_python || apt-get install -y python3.11-venv
  find_python
fi
environment="${{CONFORMANCE_ENVIRONMENT:-{ENVIRONMENT}}}"
"$python" -m venv "$environment"
"$environment/bin/pip" install --no-cache-dir -r "$(dirname "$0")/requirements.txt"
"""

RUNNER = """\
#!/usr/bin/env bash
# Grades one submission. Whatever happens, results/results.json is written.
root="$(cd "$(dirname "$0")" && pwd)"
[ -d "$root/{bundle}" ] || root="$(dirname "$root")"
[ -d "$root/{bundle}/private" ] || {{ echo "$0 must lie beside or in {bundle}/" >&2; exit 1; }}
mkdir -p "$root/results"
echo '{unfinished}' > "$root/results/results.json"

python="${{CONFORMANCE_ENVIRONMENT:-{environment}}}/bin/python"
[ -x "$python" ] || python=python3

# Where the kernel has no Landlock the submission runs as another user, who must be able to
# read our code and nothing else.
code="$(mktemp -d)"
trap 'rm -rf "$code"' EXIT
cp -R "$root/{bundle}/lib/." "$code"
chmod -R a+rX "$code"
chmod go-rwx "$root"/*

cd "$code" || exit 0
OMP_NUM_THREADS=1 OPENBLAS_NUM_THREADS=1 PYTHONPATH="$code" \\
  timeout -k 5 {seconds} "$python" -m conformance.grading.hosted {site} "$root"
# The submission has ended, and the site may collect the results as any user.
chmod -R go+rX "$root/results"
exit 0
"""

QUESTION = """\
<pl-question-panel>
  <p>Fill in <pl-file-download file-name="starter.py"></pl-file-download> and upload it.</p>
  <pl-file-upload file-names="starter.py"></pl-file-upload>
</pl-question-panel>

<pl-submission-panel>
  <pl-external-grader-results></pl-external-grader-results>
  <pl-file-preview></pl-file-preview>
</pl-submission-panel>
"""

DOCKERFILE = """\
# Build this in the question's folder, push it, and name it as the image in info.json.
FROM python:3.12-slim
RUN apt-get update && apt-get install -y --no-install-recommends libseccomp2 binutils
COPY tests/requirements.txt /tmp/
RUN pip install --no-cache-dir -r /tmp/requirements.txt
"""


def runner(site: str) -> str:
    """Return the script that the site starts."""
    unfinished = {
        "gradescope": {
            "score": 0,
            "output": UNFINISHED,
            "output_format": "text",
            "extra_data": {"status": "review"},
        },
        "prairielearn": {"gradable": False, "message": UNFINISHED, "format_errors": [UNFINISHED]},
    }
    return RUNNER.format(
        site=site,
        bundle="source" if site == "gradescope" else "tests",
        unfinished=json.dumps(unfinished[site]),
        environment=ENVIRONMENT,
        seconds=SECONDS,
    )
