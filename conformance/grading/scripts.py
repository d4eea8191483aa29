"""The fixed texts that go into exports."""

import json

# Gradescope stops a grader after ten minutes by default, and then shows nothing.
SECONDS = 500
PYTHON = "3.15"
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
# Installs the libraries under a Python {PYTHON} that every user can read.
set -euo pipefail
umask 022
# The submission may run as a user who cannot enter root's home.
export PATH=/usr/local/sbin:/usr/local/bin:/usr/sbin:/usr/bin:/sbin:/bin
environment="${{CONFORMANCE_ENVIRONMENT:-{ENVIRONMENT}}}"

export DEBIAN_FRONTEND=noninteractive
apt-get update
apt-get install -y libseccomp2 python3-venv

# The site's own Python is older. uv downloads ours, unless the image has it.
python3 -m venv "$environment-uv"
"$environment-uv/bin/pip" install --no-cache-dir uv
export UV_PYTHON_INSTALL_DIR="$environment-python" UV_NO_CACHE=1
"$environment-uv/bin/uv" venv --clear --seed --python {PYTHON} "$environment"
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

DOCKERFILE = f"""\
# Build this in the question's folder, push it, and name it as the image in info.json.
FROM python:{PYTHON}-slim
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
