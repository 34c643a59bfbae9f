"""A user's project under `csp test`: find it, and choose the files that we can afford to copy.

Source code tends to lie in small folders near the current one, while build output and downloads lie
in large folders. So a *survey* groups a folder's entries into its subfolders and its files of each
suffix, and takes the cheapest groups first. The starting folders cost 1, 2, 3 and so on, and a
group costs as much as its folder, times one more than its size.
"""

import heapq
import os
import sys
from collections import defaultdict
from collections.abc import Collection, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path

MOST_BYTES = 64 * 2**20
_MOST_NAMES = 200_000  # a survey stops after reading this many entries, which takes 0.3 s

_NODE_MODULES = "node_modules"
_IGNORED = (".git", "__pycache__")
_SYSTEM_FOLDERS = (Path("/proc"), Path("/sys"), Path("/dev"))  # reading their files may block
_INSTALLED = ("bin", "Scripts", "lib", "lib64", "Lib")  # the folders of an environment
# A symbolic link needs a privilege on Windows, so there we copy the link's target.
CAN_LINK = sys.platform != "win32"


class Project:
    """The git repository around the current folder, or that folder if there is none.

    Some people keep their settings in a repository at home, which is no project.
    """

    def __init__(self) -> None:
        self.here = real_path(Path.cwd())
        self._home = real_path(Path(os.path.expanduser("~")))
        below_home = [
            each for each in (self.here, *self.here.parents) if not self._home.is_relative_to(each)
        ]
        self.root = next((each for each in below_home if os.path.exists(each / ".git")), self.here)

    def path_of(self, name: str) -> Path | None:
        """Resolve a name to an absolute path in the project, or None if it is outside."""
        path = Path(os.path.abspath(self.here / name))
        # A symlink may lead into the project or out of it. So try the path with only its folder
        # resolved, then as it is, and then fully resolved.
        for spelling in (real_path(path.parent) / path.name, path, real_path(path)):
            if spelling.is_relative_to(self.root):
                return spelling
        return None

    def starts(self, needed: Collection[Path]) -> list[Path]:
        """List where a survey starts: here, at each needed path, and in the folders above."""
        needed_folders = [path if os.path.isdir(path) else path.parent for path in needed]
        folders = dict.fromkeys([self.here, *needed_folders, *self.here.parents])
        return [path for path in folders if path.is_relative_to(self.root) and os.path.isdir(path)]

    def is_home(self, folder: Path) -> bool:
        return real_path(folder) == self._home

    def is_private(self, path: Path) -> bool:
        """Whether it is hidden in the home folder, as `.ssh` is, and the user is not in it."""
        for spelling in (path, real_path(path)):
            if self._home in spelling.parents:
                top = spelling.relative_to(self._home).parts[0]
                if top.startswith(".") and not self.here.is_relative_to(self._home / top):
                    return True
        return False


@dataclass
class Survey:
    """What a copy will hold, and what it will lack. All are paths in the real project."""

    folders: list[Path] = field(default_factory=list)
    files: list[Path] = field(default_factory=list)
    inner_links: list[Path] = field(default_factory=list)  # symlinks whose target is in the project
    unwanted: list[Path] = field(default_factory=list)  # environments, caches and private folders
    package_folders: list[Path] = field(default_factory=list)  # `node_modules`, not searched
    too_large: list[Path] = field(default_factory=list)  # files beyond the budget of bytes
    over_budget: set[Path] = field(default_factory=set)  # folders that do not fit in full


def survey(project: Project, starts: Sequence[Path], most_files: int) -> Survey:
    """Search the project from the folders in `starts`, which are in order of priority."""
    found = Survey()
    waiting = [(cost, start.parent, [start.name]) for cost, start in enumerate(starts, 1)]  # a heap
    visited: set[Path] = set()
    names_read = 0
    while waiting:
        cost, folder, names = heapq.heappop(waiting)
        for path in (folder / name for name in names):
            if path in visited:
                continue
            is_folder = os.path.isdir(path)
            taken = found.folders if is_folder else found.files
            if len(taken) >= most_files or (is_folder and names_read > _MOST_NAMES):
                found.over_budget.add(folder)
                break
            visited.add(path)
            if CAN_LINK and os.path.islink(path) and real_path(path).is_relative_to(project.root):
                found.inner_links.append(path)
            elif os.path.isfile(path):  # and not a pipe, a socket or a dangling symlink
                found.files.append(path)
            elif is_folder and _enters(path, project, path in starts, found):
                for group in _groups(path, with_hidden=not project.is_home(path)):
                    heapq.heappush(waiting, (cost * (1 + len(group)), path, group))
                    names_read += len(group)
    _drop_the_largest(found)
    return found


def _enters(folder: Path, project: Project, is_start: bool, found: Survey) -> bool:
    """Record the folder in the right list of `found`, and say whether to search inside it."""
    if project.is_private(folder) or (not is_start and _is_unwanted(folder)):
        found.unwanted.append(folder)
    elif not is_start and folder == package_folder_of(folder, project.root):
        found.package_folders.append(folder)
    else:
        found.folders.append(folder)
        return True
    return False


def _groups(folder: Path, with_hidden: bool) -> list[list[str]]:
    by_kind = defaultdict(list)
    with suppress(OSError):  # the user's program could not read this folder either
        for entry in os.scandir(folder):
            if entry.name not in _IGNORED and (with_hidden or not entry.name.startswith(".")):
                is_folder = entry.is_dir(follow_symlinks=False)
                by_kind[os.sep if is_folder else os.path.splitext(entry.name)[1]].append(entry.name)
    return list(by_kind.values())


def _drop_the_largest(found: Survey) -> None:
    sizes = {file: os.path.getsize(file) for file in found.files}
    found.files.sort(key=sizes.__getitem__)
    total = sum(sizes.values())
    while total > MOST_BYTES:
        largest = found.files.pop()
        total -= sizes[largest]
        found.too_large.append(largest)
        found.over_budget.add(largest.parent)


def _is_unwanted(folder: Path) -> bool:
    is_cache = os.path.exists(folder / "CACHEDIR.TAG")  # such as Cargo's `target`
    return is_cache or is_environment(folder) or _is_installed(folder) or folder in _SYSTEM_FOLDERS


def _is_installed(folder: Path) -> bool:
    return folder.name in _INSTALLED and is_environment(folder.parent)


def is_environment(folder: Path) -> bool:
    """Whether it is an environment of Python's or of conda's."""
    return os.path.exists(folder / "pyvenv.cfg") or os.path.exists(folder / "conda-meta")


def environment_of(path: Path) -> Path | None:
    """The environment in which a path is installed. A user may also keep their own files in one."""
    return next((each.parent for each in (path, *path.parents) if _is_installed(each)), None)


def package_folder_of(path: Path, root: Path) -> Path | None:
    """Give the outermost `node_modules` below `root` that is or contains this path, if any."""
    parts = path.relative_to(root).parts
    if _NODE_MODULES not in parts:
        return None
    return root.joinpath(*parts[: parts.index(_NODE_MODULES) + 1])


def real_path(path: Path) -> Path:
    """Resolve all symlinks. Unlike `Path.resolve`, this accepts a symlink loop."""
    return Path(os.path.realpath(path))
