"""Make a real copy of a user's project, so that a program's writes never reach the original."""

import os
import shutil
from collections.abc import Callable, Collection
from contextlib import suppress
from pathlib import Path

from csp.testing.survey import CAN_LINK, Survey, package_folder_of, real_path, survey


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
        """Copy the `needed` files whatever the budget, then what fits, but not the real input."""
        needed = [path for path in needed if ".git" not in path.parts]
        needed = [path for path in needed if not self._is_in_a_package(path)]
        found = survey(self.root, self._starts([*needed, input_file]))
        self._copy_all(found, is_wanted=lambda path: path != input_file)
        for path in needed:
            if os.path.isfile(path) and path != input_file:
                self._copy_if_absent(path)
        if os.path.exists(self.root / ".git"):
            _make_empty_repository(self.place_of(self.root) / ".git")
        self._add_packages(found.package_folders)
        self.incomplete = sorted({*found.unwanted, *found.over_budget})

    def _starts(self, needed: Collection[Path]) -> list[Path]:
        """The current folder, the folders of some paths, and those on the way up to the root."""
        of_paths = [path if os.path.isdir(path) else path.parent for path in needed]
        folders = dict.fromkeys([self.here, *of_paths, *self.here.parents])
        return [each for each in folders if each.is_relative_to(self.root) and os.path.isdir(each)]

    def _is_in_a_package(self, path: Path) -> bool:
        return path.is_relative_to(self.root) and package_folder_of(path, self.root) is not None

    def _add_packages(self, folders: list[Path]) -> None:
        """Node's packages have a budget of their own. A part of a `node_modules` is of no use."""
        found = survey(self.root, folders)
        too_large = {package_folder_of(folder, self.root) for folder in found.over_budget}
        self._copy_all(found, lambda path: package_folder_of(path, self.root) not in too_large)
        for folder in folders:
            if folder in too_large:  # this comes last, so that we write nothing through its links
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
        """Link each package of a `node_modules` that is too large to copy.

        The folder itself is the copy's own, so new packages and `node_modules/.cache` stay there.
        Of its hidden entries, only `.bin` and `.pnpm` hold packages.
        """
        if not CAN_LINK:
            shutil.copytree(folder, self.place_of(folder), dirs_exist_ok=True)
            return
        for entry in folder.iterdir():
            target = real_path(entry)
            only_groups_others = entry.name == ".bin" or entry.name.startswith("@")
            if only_groups_others and entry.is_dir():
                self._share_packages(entry)
            elif target.is_relative_to(self.root) and not self._is_in_a_package(target):
                self._link(entry, self.place_of(target))  # a package of the user's own
            elif entry.name == ".pnpm" or not entry.name.startswith("."):
                self._link(entry, target)


def _copy_file(file: Path, place: Path) -> None:
    """The copy keeps the time of the last change, by which a build tool tells what is current."""
    with suppress(PermissionError, FileNotFoundError):  # the program could not read it either
        shutil.copy2(file, place)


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
