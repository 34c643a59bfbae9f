"""Make a real copy of a user's project, so that a program's writes never reach the original."""

import os
import shutil
from collections.abc import Collection
from contextlib import suppress
from pathlib import Path

from csp.testing.survey import CAN_LINK, Survey, real_path, survey

_PACKAGES = "node_modules"


class ProjectCopy:
    """A copy of the git repository around the current folder, or else of that folder.

    The copy repeats the whole path of the original below a scratch folder. So a path that climbs
    out of the project with `..` still ends in the scratch folder.
    """

    def __init__(self, scratch: Path) -> None:
        self.here = real_path(Path.cwd())
        self.root = _git_root(self.here) or self.here
        self.top = real_path(scratch) / "copy"
        self.incomplete: list[Path] = []  # the real folders that it lacks, wholly or in part

    def place_of(self, path: Path) -> Path:
        """Where an absolute path of the real world lies in the copy."""
        return self.top / path.relative_to(path.anchor)

    def in_project(self, name: str) -> Path | None:
        """A name as an absolute path below the root, or None if it leads elsewhere."""
        path = Path(os.path.abspath(self.here / name))
        for spelling in (real_path(path.parent) / path.name, path, real_path(path)):
            if spelling.is_relative_to(self.root):
                return spelling
        return None

    def fill(self, needed: Collection[Path], input_file: Path) -> None:
        """Copy the `needed` paths whatever the budget, then what fits, but not the real input."""
        needed_files = [path for path in needed if os.path.isfile(path)]
        needed_folders = [path if os.path.isdir(path) else path.parent for path in needed]
        starts = [self.here, *needed_folders, input_file.parent, *self.here.parents]
        starts = [folder for folder in dict.fromkeys(starts) if folder.is_relative_to(self.root)]
        found = survey(self.root, [folder for folder in starts if os.path.isdir(folder)])
        large = _large_package_folders(found)

        def is_copied(path: Path) -> bool:
            return path != input_file and _package_folder_of(path) not in large

        for folder in filter(is_copied, found.folders):
            self.place_of(folder).mkdir(parents=True, exist_ok=True)
        for link in filter(is_copied, found.inner_links):
            self._link(link, self.place_of(real_path(link)))
        for file in filter(is_copied, [*found.files, *needed_files]):
            self._copy(file)
        for folder in large:  # last, so that nothing of ours is written through these links
            self._share_packages(folder)
        if os.path.exists(self.root / ".git"):
            _make_empty_repository(self.place_of(self.root) / ".git")
        self.incomplete = sorted(filter(is_copied, {*found.unwanted, *found.over_budget}))

    def _copy(self, file: Path) -> None:
        """It keeps its time of change, by which a build tool tells what is up to date."""
        place = real_path(self.place_of(file))
        with suppress(PermissionError, FileNotFoundError):  # the program cannot read it either
            if not place.exists():
                place.parent.mkdir(parents=True, exist_ok=True)
                shutil.copy2(file, place)

    def _link(self, link: Path, target: Path) -> None:
        place = self.place_of(link)
        with suppress(FileExistsError):
            place.parent.mkdir(parents=True, exist_ok=True)
            place.symlink_to(target)

    def _share_packages(self, folder: Path) -> None:
        """Link each package of a `node_modules` that is too large to copy.

        The folder itself is the copy's own, so new packages and `node_modules/.cache` stay there.
        """
        if not CAN_LINK:
            shutil.copytree(folder, self.place_of(folder), dirs_exist_ok=True)
            return
        for entry in folder.iterdir():
            target = real_path(entry)
            if entry.name == ".bin" or entry.name.startswith("@"):  # it only groups others
                self._share_packages(entry)
            elif target.is_relative_to(self.root) and _package_folder_of(target) is None:
                self._link(entry, self.place_of(target))  # a package of the user's own
            elif entry.name == ".pnpm" or not entry.name.startswith("."):
                self._link(entry, target)


def _git_root(folder: Path) -> Path | None:
    for each in (folder, *folder.parents):
        if os.path.exists(each / ".git"):
            return each
    return None


def _make_empty_repository(git_folder: Path) -> None:
    """Some programs find their input from the repository's root, so the copy has one too."""
    (git_folder / "objects").mkdir(parents=True, exist_ok=True)
    (git_folder / "refs").mkdir(exist_ok=True)
    (git_folder / "HEAD").write_text("ref: refs/heads/main\n")


def _package_folder_of(path: Path) -> Path | None:
    """The outermost `node_modules` that is or holds this path."""
    if _PACKAGES not in path.parts:
        return None
    depth = path.parts.index(_PACKAGES)
    return Path(*path.parts[: depth + 1])


def _large_package_folders(found: Survey) -> set[Path]:
    """Each `node_modules` that does not fit the budget. A part of one would be of no use."""
    folders = {_package_folder_of(folder) for folder in found.over_budget}
    return {folder for folder in folders if folder is not None}
