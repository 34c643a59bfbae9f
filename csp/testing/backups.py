"""Keep the earlier content of any file of the user's project that changes during `csp test`.

No copy can stop a program from reaching the real files. So we read them before the first case, and
look afterwards for those that differ. We do not put them back, since the user may be editing them.
"""

import os
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from tempfile import mkdtemp

from csp.testing.survey import Project, survey

# Reading a file costs about a quarter of copying it, so a backup can afford more than a copy.
MOST_FILES = 10_000

Stamp = tuple[int, ...] | None  # what any write to a file changes; None if there is no file


class Backup:
    """A project's files as they are now. The `needed` files are read even if they do not fit."""

    def __init__(self, project: Project, needed: Sequence[Path]) -> None:
        self._project = project
        found = survey(project, project.starts(needed), MOST_FILES)
        files = dict.fromkeys([*filter(os.path.isfile, needed), *found.files])
        self._stamps = {file: _stamp(file) for file in [*files, *found.too_large]}
        self._contents = {file: _content(file) for file in files}

    def keep_what_changed(self) -> list[str]:
        """Save what each changed file held, and give a line on each that says where."""
        changed = [file for file in self._stamps if self._has_changed(file)]
        if not changed:
            return []
        folder = Path(mkdtemp(prefix="csp-kept-"))
        lines = []
        for file in changed:
            what = "changed" if os.path.exists(file) else "was deleted"
            fate = "it was too large for us to keep"
            if (content := self._contents.get(file)) is not None:
                kept = folder / file.relative_to(self._project.root)
                kept.parent.mkdir(parents=True, exist_ok=True)
                kept.write_bytes(content)
                fate = f"what it held before is kept in {kept}"
            lines.append(f"Your file {os.path.relpath(file)} {what} during the test; {fate}")
        return lines

    def _has_changed(self, file: Path) -> bool:
        if file not in self._contents:
            return _stamp(file) != self._stamps[file]
        # An empty file has nothing to lose, and may well be the one that our own output goes to.
        before = self._contents[file]
        return bool(before) and _stamp(file) != self._stamps[file] and _content(file) != before


def _stamp(file: Path) -> Stamp:
    with suppress(OSError):
        status = os.stat(file)
        return status.st_ino, status.st_size, status.st_mtime_ns, status.st_ctime_ns
    return None


def _content(file: Path) -> bytes | None:
    with suppress(OSError):
        return file.read_bytes()
    return None
