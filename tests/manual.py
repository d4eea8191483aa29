"""Runs a page of the manual in a folder.

A block that starts with `# name.ext` is saved under that name. Other Python blocks run as one
script. In a console block, each command must print the lines under it, where `...` is anything.
"""

import re
import shlex
import subprocess
import sys
from pathlib import Path

from conformance.record import EXIT_STATUS

DOCS = Path(__file__).parent.parent / "docs"


def follow(page, folder):
    """Run the page, and return how many commands and scripts that took."""
    text = (DOCS / page).read_text(encoding="utf-8")
    script, count = "", 0
    for language, block in re.findall(r"^```(\w+)\n(.*?)^```$", text, re.S | re.M):
        if named := re.match(r"# (\w+\.\w+)\n", block):
            (folder / named[1]).write_text(block[named.end() :], encoding="utf-8")
        elif language == "python":
            script += block
        elif language == "console":
            for command in re.split(r"^\$ ", block, flags=re.M)[1:]:
                _replay(folder, *command.splitlines())
                count += 1
    if script:
        done = run(folder, "python", "-c", script)
        assert done.returncode == 0, done.stderr
    return count + bool(script)


def run(folder, program, *arguments, **options):
    start = [sys.executable] if program == "python" else [sys.executable, "-P", "-m", program]
    return subprocess.run(
        [*start, *arguments], cwd=folder, capture_output=True, text=True, timeout=300, **options
    )


def _replay(folder, command, *shown):
    done = run(folder, *shlex.split(command))
    status = EXIT_STATUS.get(shown[0].partition(":")[0], 0) if shown else 0
    assert done.returncode == status, f"{command}\n{done.stdout}{done.stderr}"
    pattern = "".join(".*" if line == "..." else re.escape(f"{line}\n") for line in shown)
    assert re.match(pattern, done.stdout, re.S), f"{command}\n{done.stdout}"
