"""Copies the release's tests, with a `skip` in each that is left out.

Usage, from the top of the tree: released_suites.py RELEASE LEFT_OUT DESTINATION
"""

import shlex
import shutil
import sys
from pathlib import Path


def leave_out(suites: Path, line: str) -> None:
    fields = [field.strip() for field in line.split(" | ", 2)]
    if len(fields) != 3 or not all(fields):
        raise ValueError("expected SUITE | NAME | WRONG RESULT")
    suite, name, wrong_result = fields
    path = suites / f"{suite}.bats"
    text = path.read_text(encoding="utf-8") if path.exists() else ""
    opening = f'@test "{name}" {{\n'
    if opening not in text:
        raise ValueError(f'the release has no test "{name}" in {path.name}')
    path.write_text(text.replace(opening, f"{opening}    skip {shlex.quote(wrong_result)}\n"), encoding="utf-8")


def main() -> None:
    release, left_out, destination = map(Path, sys.argv[1:])
    shutil.rmtree(destination, ignore_errors=True)
    for folder in ("tests", "man"):
        shutil.copytree(release / folder, destination / folder)
    # manual.bats holds --help to the commands' pages, which grow with it. The recipes stay as released.
    for page in Path("man").glob("*.1"):
        shutil.copy(page, destination / "man")
    for number, line in enumerate(left_out.read_text(encoding="utf-8").splitlines(), 1):
        if line.strip() and not line.startswith("#"):
            try:
                leave_out(destination / "tests/cli", line)
            except ValueError as error:
                sys.exit(f"{left_out}:{number}: {error}")


if __name__ == "__main__":
    main()
