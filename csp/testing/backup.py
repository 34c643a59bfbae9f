"""Keep a project's files on disk while `csp test` runs, since a program can always reach them.

We put none back, since the user may be editing it.
"""

import filecmp
import os
import shutil
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from tempfile import mkdtemp

from csp.testing.project import MOST_BYTES, Project, survey

MOST_BACKED_UP = 10_000  # keeping so many takes about two ordinary solves

Stamp = tuple[int, ...] | None  # what any write to a file changes; None if there is no file


class Backup:
    """A project's files as they were. Those that are `needed` are kept even if they do not fit."""

    def __init__(self, project: Project, needed: Sequence[Path]) -> None:
        self._root = project.root
        found = survey(project, project.starts(needed), MOST_BACKED_UP)
        needed = [file for file in needed if os.path.isfile(file)]
        large = [file for file in needed if os.path.getsize(file) > MOST_BYTES]
        self._files = {*found.files, *needed} - {*large}
        # An empty file has nothing to lose, and may well be the one that our own output goes to.
        watched = filter(os.path.getsize, [*self._files, *found.too_large, *large])
        self._stamps = {file: _stamp(file) for file in watched}
        self.incomplete = sorted({*found.over_budget, *large})
        self._folder = Path(mkdtemp(prefix="csp-kept-"))

    def fill(self) -> None:
        places = {file: self._place_of(file) for file in self._files}
        for folder in {place.parent for place in places.values()}:
            folder.mkdir(parents=True, exist_ok=True)
        for file, place in places.items():
            with suppress(PermissionError, FileNotFoundError):  # the program cannot read it either
                shutil.copyfile(file, place)

    def keep_what_changed(self) -> list[str]:
        """Drop all but what the changed files held, and give a line on each that says where."""
        lines, kept = [], set()
        for file in sorted(filter(self._has_changed, self._stamps)):
            what = "changed" if os.path.exists(file) else "was deleted"
            fate = "it was too large for us to keep"
            if (place := self._place_of(file)).exists():
                kept.add(os.fspath(place))
                fate = f"what it held before is kept in {place}"
            lines.append(f"Your file {os.path.relpath(file)} {what} during the test; {fate}")
        for folder, _, names in os.walk(self._folder, topdown=False):
            for path in {os.path.join(folder, name) for name in names} - kept:
                os.unlink(path)
            with suppress(OSError):  # it is not empty
                os.rmdir(folder)
        return lines

    def _place_of(self, file: Path) -> Path:
        is_inside = file.is_relative_to(self._root)
        return self._folder / file.relative_to(self._root if is_inside else file.anchor)

    def _has_changed(self, file: Path) -> bool:
        if _stamp(file) == self._stamps[file]:
            return False
        with suppress(OSError):
            return not filecmp.cmp(file, self._place_of(file), shallow=False)
        return True


def _stamp(file: Path) -> Stamp:
    with suppress(OSError):
        status = os.stat(file)
        return status.st_ino, status.st_size, status.st_mtime_ns, status.st_ctime_ns
    return None
