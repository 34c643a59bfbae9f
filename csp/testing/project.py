"""A user's project under `csp test`: find it, copy it for `--as`, and keep any file that changes.

Only so many folders, files and bytes can be afforded. Source code tends to lie in small folders
near the current one, while build output and downloads lie in large folders. So a *survey* groups
the files of a folder by suffix, gives each group a cost, and takes the cheapest groups first.

The starting folders cost 1, 2, 3 and so on. A subfolder costs its parent's cost times (1 + the
parent's number of subfolders). A group costs its folder's cost times its number of files.
"""

import heapq
import os
import shutil
import sys
from collections import defaultdict
from collections.abc import Callable, Collection, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from tempfile import mkdtemp

# With these limits, copying takes at most as long as two ordinary solves; see benchmarks/run.py.
MOST_FOLDERS = 1000
MOST_BYTES = 64 * 2**20
_MOST_NAMES = 200_000  # the search stops after reading this many directory entries

_NODE_MODULES = "node_modules"
_IGNORED = (".git", "__pycache__")
_SYSTEM_FOLDERS = (Path("/proc"), Path("/sys"), Path("/dev"))  # reading their files may block
# A symbolic link needs a privilege on Windows, so there we copy the link's target.
CAN_LINK = sys.platform != "win32"

MOST_COPIED = 2500  # copying so many takes less than two ordinary solves; see benchmarks/run.py

# Reading a file costs about a quarter of copying it, so a backup can afford more than a copy.
MOST_BACKED_UP = 10_000

Stamp = tuple[int, ...] | None  # what any write to a file changes; None if there is no file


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
    unwanted: list[Path] = field(default_factory=list)  # environments and caches
    package_folders: list[Path] = field(default_factory=list)  # `node_modules`, not searched
    too_large: list[Path] = field(default_factory=list)  # files beyond the budget of bytes
    over_budget: set[Path] = field(default_factory=set)  # folders that do not fit in full


@dataclass(frozen=True)
class _Group:
    """The files of one folder that have the same suffix."""

    cost: int
    folder: Path
    names: list[str]


def survey(project: Project, starts: Sequence[Path], most_files: int) -> Survey:
    """Search the project from the folders in `starts`, which are in order of priority."""
    found = Survey()
    groups = _visit_folders(project, starts, found)
    files = _cheapest_files(groups, most_files, found)
    _take_smallest_files(project.root, files, found)
    return found


def is_environment(folder: Path) -> bool:
    """Whether it is a virtual environment of Python or of conda."""
    return os.path.exists(folder / "pyvenv.cfg") or os.path.exists(folder / "conda-meta")


def package_folder_of(path: Path, root: Path) -> Path | None:
    """Give the outermost `node_modules` below `root` that is or contains this path, if any."""
    parts = path.relative_to(root).parts
    if _NODE_MODULES not in parts:
        return None
    return root.joinpath(*parts[: parts.index(_NODE_MODULES) + 1])


def _is_unwanted(folder: Path) -> bool:
    is_cache = os.path.exists(folder / "CACHEDIR.TAG")  # such as Cargo's `target`
    return is_cache or is_environment(folder) or folder in _SYSTEM_FOLDERS


def _is_inner_link(path: Path, root: Path) -> bool:
    return CAN_LINK and os.path.islink(path) and real_path(path).is_relative_to(root)


def real_path(path: Path) -> Path:
    """Resolve all symlinks. Unlike `Path.resolve`, this accepts a symlink loop."""
    return Path(os.path.realpath(path))


def _visit_folders(project: Project, starts: Sequence[Path], found: Survey) -> list[_Group]:
    """Search the folders, cheapest first. Record them in `found`, and return their file groups."""
    waiting = [(cost, folder) for cost, folder in enumerate(starts, 1)]  # sorted, and so a heap
    visited: set[Path] = set()
    groups = []
    names_read = 0
    while waiting and len(visited) < MOST_FOLDERS and names_read < _MOST_NAMES:
        cost, folder = heapq.heappop(waiting)
        if folder in visited:
            continue
        visited.add(folder)
        if not _enters(folder, project, starts, found):
            continue
        subfolders, names_by_suffix = _listing(folder, with_hidden=not project.is_home(folder))
        names_read += len(subfolders)
        for name in subfolders[:MOST_FOLDERS]:
            heapq.heappush(waiting, (cost * (1 + len(subfolders)), folder / name))
        if len(subfolders) > MOST_FOLDERS:
            found.over_budget.add(folder)
        for names in names_by_suffix.values():
            groups.append(_Group(cost * len(names), folder, names))
            names_read += len(names)
    found.over_budget.update(folder for _, folder in waiting if folder not in visited)
    return groups


def _enters(folder: Path, project: Project, starts: Sequence[Path], found: Survey) -> bool:
    """Record the folder in the right list of `found`, and say whether to search inside it."""
    root, is_start = project.root, folder in starts
    if project.is_private(folder):
        found.unwanted.append(folder)
    elif _is_inner_link(folder, root):
        found.inner_links.append(folder)
    elif not is_start and _is_unwanted(folder):
        found.unwanted.append(folder)
    elif not is_start and folder == package_folder_of(folder, root):
        found.package_folders.append(folder)
    else:
        found.folders.append(folder)
        return True
    return False


def _listing(folder: Path, with_hidden: bool) -> tuple[list[str], dict[str, list[str]]]:
    """Give (the names of the subfolders, the names of the other entries grouped by suffix)."""
    subfolders = []
    names_by_suffix = defaultdict(list)
    try:
        entries = [entry for entry in os.scandir(folder) if entry.name not in _IGNORED]
    except OSError:  # the user's program could not read this folder either
        entries = []
    for entry in entries:
        if entry.name.startswith(".") and not with_hidden:
            continue
        is_folder = os.path.isdir(entry) if entry.is_symlink() else entry.is_dir()
        if is_folder:
            subfolders.append(entry.name)
        else:
            suffix = os.path.splitext(entry.name)[1]
            names_by_suffix[suffix].append(entry.name)
    return subfolders, names_by_suffix


def _cheapest_files(groups: list[_Group], most_files: int, found: Survey) -> list[Path]:
    files: list[Path] = []
    for group in sorted(groups, key=lambda group: group.cost):
        room = most_files - len(files)
        files += [group.folder / name for name in group.names[:room]]
        if len(group.names) > room:
            found.over_budget.add(group.folder)
    return files


def _take_smallest_files(root: Path, paths: list[Path], found: Survey) -> None:
    sizes = {}
    for path in paths:
        if _is_inner_link(path, root):
            found.inner_links.append(path)
        elif os.path.isfile(path):  # and not a pipe, a socket or a dangling symlink
            sizes[path] = os.path.getsize(path)
    total = 0
    for path in sorted(sizes, key=lambda path: sizes[path]):
        total += sizes[path]
        if total <= MOST_BYTES:
            found.files.append(path)
        else:
            found.too_large.append(path)
            found.over_budget.add(path.parent)


# The copy. A "package" here is a Node package in `node_modules`.


class ProjectCopy:
    """A temporary copy of a project.

    The copy repeats the original's whole path: /home/me/aoc becomes SCRATCH/copy/home/me/aoc. So a
    path that climbs out of the project with `..` still ends in the scratch folder.
    """

    def __init__(self, project: Project, scratch: Path) -> None:
        self.project = project
        self.root = project.root
        self.top = real_path(scratch) / "copy"  # stands for the file system's root in the copy
        self.incomplete: list[Path] = []  # the original folders that were not copied in full

    def place_of(self, path: Path) -> Path:
        """Map an absolute path in the original to its counterpart in the copy."""
        return self.top / path.relative_to(path.anchor)

    def fill(self, needed: Collection[Path], input_file: Path) -> None:
        """Copy what fits the budget, and the `needed` files even if they do not.

        `input_file` is left out, since each test case takes its place. `.git` and packages are
        dealt with separately, even if needed.
        """
        needed = [path for path in needed if ".git" not in path.parts]
        needed = [path for path in needed if not self._is_in_a_package(path)]
        found = survey(self.project, self.project.starts([*needed, input_file]), MOST_COPIED)
        self._copy_all(found, is_wanted=lambda path: path != input_file)
        for path in needed:
            if os.path.isfile(path) and path != input_file:
                self._copy_if_absent(path)
        if os.path.exists(self.root / ".git"):
            _make_empty_repository(self.place_of(self.root) / ".git")
        self._add_packages(found.package_folders)
        self.incomplete = sorted({*found.unwanted, *found.over_budget})

    def _is_in_a_package(self, path: Path) -> bool:
        return path.is_relative_to(self.root) and package_folder_of(path, self.root) is not None

    def _add_packages(self, folders: list[Path]) -> None:
        """Copy the `node_modules` folders, on a separate budget.

        A partial `node_modules` is useless, so one that does not fit is symlinked instead.
        """
        found = survey(self.project, folders, MOST_COPIED)
        too_large = {package_folder_of(folder, self.root) for folder in found.over_budget}

        def fits(path: Path) -> bool:
            return package_folder_of(path, self.root) not in too_large

        self._copy_all(found, is_wanted=fits)
        # Symlinks come last, so that no copying writes through one into the original.
        for folder in folders:
            if folder in too_large:
                self._share_packages(folder)

    def _copy_all(self, found: Survey, is_wanted: Callable[[Path], bool]) -> None:
        for folder in filter(is_wanted, found.folders):
            self.place_of(folder).mkdir(parents=True, exist_ok=True)
        for link in filter(is_wanted, found.inner_links):
            self._link(link, self.place_of(real_path(link)))
        for file in filter(is_wanted, found.files):
            _copy_file(file, self.place_of(file))

    def _copy_if_absent(self, file: Path) -> None:
        place = real_path(self.place_of(file))
        if not place.exists():
            place.parent.mkdir(parents=True, exist_ok=True)
            _copy_file(file, place)

    def _link(self, link: Path, target: Path) -> None:
        place = self.place_of(link)
        with suppress(FileExistsError):
            place.parent.mkdir(parents=True, exist_ok=True)
            place.symlink_to(target)

    def _share_packages(self, folder: Path) -> None:
        """Symlink each package of a `node_modules` that is too large to copy.

        The folder itself is a real folder in the copy, so new packages and `node_modules/.cache`
        are written there. Hidden entries are skipped, except `.bin` and `.pnpm`, which hold
        the packages' commands and files.
        """
        if not CAN_LINK:
            shutil.copytree(folder, self.place_of(folder), dirs_exist_ok=True)
            return
        for entry in folder.iterdir():
            target = real_path(entry)
            is_bin_or_scope = entry.name == ".bin" or entry.name.startswith("@")  # as in `@types`
            if is_bin_or_scope and entry.is_dir():
                self._share_packages(entry)
            elif target.is_relative_to(self.root) and not self._is_in_a_package(target):
                self._link(entry, self.place_of(target))  # a package of the user's own
            elif entry.name == ".pnpm" or not entry.name.startswith("."):
                self._link(entry, target)


def _copy_file(file: Path, place: Path) -> None:
    """Copy a file with its modification time, which build tools use to decide what to rebuild."""
    with suppress(PermissionError, FileNotFoundError):  # the program could not read it either
        shutil.copy2(file, place)


def _make_empty_repository(git_folder: Path) -> None:
    """Create a minimal `.git`, since some programs find their input from the repository's root."""
    (git_folder / "objects").mkdir(parents=True, exist_ok=True)
    (git_folder / "refs").mkdir(exist_ok=True)
    (git_folder / "HEAD").write_text("ref: refs/heads/main\n")


# No copy can stop a program from reaching the real files. So we read them before the first case,
# and look afterwards for those that differ. We put none back, since the user may be editing it.


class Backup:
    """A project's files as they are now. The `needed` files are read even if they do not fit."""

    def __init__(self, project: Project, needed: Sequence[Path]) -> None:
        self._project = project
        found = survey(project, project.starts(needed), MOST_BACKED_UP)
        needed = [file for file in needed if os.path.isfile(file)]
        files = dict.fromkeys(
            [file for file in needed if os.path.getsize(file) <= MOST_BYTES] + found.files
        )
        self._stamps = {file: _stamp(file) for file in [*files, *needed, *found.too_large]}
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
                is_inside = file.is_relative_to(self._project.root)
                kept = folder / file.relative_to(self._project.root if is_inside else file.anchor)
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
