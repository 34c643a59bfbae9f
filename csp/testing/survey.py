"""Choose what to copy of a user's project, within a budget of folders, files and bytes.

Source code lies in small groups near where the user works, and build output and downloads lie in
crowds. So each group of files has a crowd: its own size, times the number of folders that there
were to choose from at each step on the way to it. The least crowded groups are taken first.
"""

import heapq
import os
import sys
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

# These keep a copy within two ordinary solves, as the benchmark shows.
MOST_FOLDERS = 1000
MOST_FILES = 2500
MOST_BYTES = 64 * 2**20
_MOST_NAMES = 200_000  # that are read from the folders

_PACKAGES = "node_modules"
_SYSTEM_FOLDERS = (Path("/proc"), Path("/sys"), Path("/dev"))  # reading their files may block
# A symbolic link needs a privilege on Windows, so there we copy what it leads to.
CAN_LINK = sys.platform != "win32"


@dataclass
class Survey:
    """What a copy will hold, and what it will lack. All are paths in the real project."""

    folders: list[Path] = field(default_factory=list)
    files: list[Path] = field(default_factory=list)
    inner_links: list[Path] = field(default_factory=list)  # they lead to a place in the project
    unwanted: list[Path] = field(default_factory=list)  # environments and caches
    package_folders: list[Path] = field(default_factory=list)  # met, and not entered
    over_budget: set[Path] = field(default_factory=set)  # folders that will lack something


@dataclass(frozen=True)
class _Group:
    """The files of one folder that have the same suffix."""

    crowd: int
    folder: Path
    names: list[str]


def survey(root: Path, starts: Sequence[Path]) -> Survey:
    """Look outwards from some folders, the most important first. The project is `root`."""
    found = Survey()
    groups = _visit_folders(root, starts, found)
    files = _least_crowded_files(groups, found)
    _take_smallest_files(root, files, found)
    return found


def is_environment(folder: Path) -> bool:
    """Whether it is a virtual environment of Python or of conda."""
    return os.path.exists(folder / "pyvenv.cfg") or os.path.exists(folder / "conda-meta")


def package_folder_of(path: Path, root: Path) -> Path | None:
    """The outermost `node_modules` of the project that is or holds this path."""
    parts = path.relative_to(root).parts
    if _PACKAGES not in parts:
        return None
    return root.joinpath(*parts[: parts.index(_PACKAGES) + 1])


def _is_unwanted(folder: Path) -> bool:
    is_cache = os.path.exists(folder / "CACHEDIR.TAG")  # such as Cargo's `target`
    return is_cache or is_environment(folder) or folder in _SYSTEM_FOLDERS


def _is_inner_link(path: Path, root: Path) -> bool:
    return CAN_LINK and os.path.islink(path) and real_path(path).is_relative_to(root)


def real_path(path: Path) -> Path:
    """With all links followed. Unlike `Path.resolve`, this accepts a loop of links."""
    return Path(os.path.realpath(path))


def _visit_folders(root: Path, starts: Sequence[Path], found: Survey) -> list[_Group]:
    """A best-first search, which notes the folders in `found` and gives their files."""
    waiting = [(crowd, folder) for crowd, folder in enumerate(starts, 1)]
    visited: set[Path] = set()
    groups = []
    names_read = 0
    while waiting and len(visited) < MOST_FOLDERS and names_read < _MOST_NAMES:
        crowd, folder = heapq.heappop(waiting)
        if folder in visited:
            continue
        visited.add(folder)
        if not _enters(folder, root, starts, found):
            continue
        subfolders, names_by_suffix = _listing(folder)
        names_read += len(subfolders)
        for name in subfolders[:MOST_FOLDERS]:
            heapq.heappush(waiting, (crowd * (1 + len(subfolders)), folder / name))
        if len(subfolders) > MOST_FOLDERS:
            found.over_budget.add(folder)
        for names in names_by_suffix.values():
            groups.append(_Group(crowd * len(names), folder, names))
            names_read += len(names)
    found.over_budget.update(folder for _, folder in waiting if folder not in visited)
    return groups


def _enters(folder: Path, root: Path, starts: Sequence[Path], found: Survey) -> bool:
    """Note what kind of folder it is, and say whether the search goes into it."""
    is_start = folder in starts
    if _is_inner_link(folder, root):
        found.inner_links.append(folder)
    elif not is_start and _is_unwanted(folder):
        found.unwanted.append(folder)
    elif not is_start and folder == package_folder_of(folder, root):
        found.package_folders.append(folder)
    else:
        found.folders.append(folder)
        return True
    return False


def _listing(folder: Path) -> tuple[list[str], dict[str, list[str]]]:
    """The names of its subfolders, and those of its other entries by their suffix."""
    subfolders = []
    names_by_suffix = defaultdict(list)
    try:
        entries = [entry for entry in os.scandir(folder) if entry.name != ".git"]
    except OSError:  # the program could not read it either
        entries = []
    for entry in entries:
        is_folder = os.path.isdir(entry) if entry.is_symlink() else entry.is_dir()
        if is_folder:
            subfolders.append(entry.name)
        else:
            suffix = os.path.splitext(entry.name)[1]
            names_by_suffix[suffix].append(entry.name)
    return subfolders, names_by_suffix


def _least_crowded_files(groups: list[_Group], found: Survey) -> list[Path]:
    files: list[Path] = []
    for group in sorted(groups, key=lambda group: group.crowd):
        room = MOST_FILES - len(files)
        files += [group.folder / name for name in group.names[:room]]
        if len(group.names) > room:
            found.over_budget.add(group.folder)
    return files


def _take_smallest_files(root: Path, paths: list[Path], found: Survey) -> None:
    sizes = {}
    for path in paths:
        if _is_inner_link(path, root):
            found.inner_links.append(path)
        elif os.path.isfile(path):  # and not a pipe, a socket or a link that leads nowhere
            sizes[path] = os.path.getsize(path)
    total = 0
    for path in sorted(sizes, key=lambda path: sizes[path]):
        total += sizes[path]
        if total <= MOST_BYTES:
            found.files.append(path)
        else:
            found.over_budget.add(path.parent)
