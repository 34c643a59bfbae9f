"""The copy of a project in which `csp test --as` runs a program.

A virtual environment gets a *stand-in*: an empty one that sees all the real one's packages. So
whatever the program installs, as `uv run` does, goes no further than the copy. A "package folder"
is Node's `node_modules`.
"""

import os
import shutil
from collections.abc import Callable, Collection
from contextlib import suppress
from pathlib import Path

from csp.testing.project import CAN_LINK, Project, Survey, package_folder_of, real_path, survey

MOST_COPIED = 2500  # copying so many takes less than two ordinary solves; see benchmarks/run.py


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
        self.environments: list[Path] = []  # the project's own virtual environments
        self._with_stand_ins: set[Path] = set()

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
        starts = self.project.starts([*needed, input_file])
        found = survey(self.project, starts, MOST_COPIED)
        self._copy_all(found, is_wanted=lambda path: path != input_file)
        for path in needed:
            if os.path.isfile(path) and path != input_file:
                self._copy_if_absent(path)
        if os.path.exists(self.root / ".git"):
            _make_empty_repository(self.place_of(self.root) / ".git")
        self._add_packages(found.package_folders)
        self.environments = list(filter(self.stand_in, [*found.unwanted, *starts]))
        self.incomplete = sorted({*found.unwanted, *found.over_budget} - {*self.environments})

    def stand_in(self, environment: Path) -> bool:
        """If the folder is a virtual environment, make its stand-in, and say that it has one."""
        place = self.place_of(environment)
        if not os.path.isfile(environment / "pyvenv.cfg"):
            return False
        if environment not in self._with_stand_ins:
            self._with_stand_ins.add(environment)
            place.mkdir(parents=True, exist_ok=True)
            _copy_file(environment / "pyvenv.cfg", place / "pyvenv.cfg")
            for command in [*environment.glob("bin/*"), *environment.glob("Scripts/*")]:
                self._add_command(command, environment)
            for packages in [*environment.glob("lib*/*/site-*"), *environment.glob("Lib/site-*")]:
                self.place_of(packages).mkdir(parents=True, exist_ok=True)
                line = f"import site; site.addsitedir({str(packages)!a})\n"
                (self.place_of(packages) / "zz_real_environment.pth").write_text(line)
        return True

    def _add_command(self, command: Path, environment: Path) -> None:
        """A script such as `pip` or `activate` names its environment, so that is replaced."""
        place = self.place_of(command)
        place.parent.mkdir(exist_ok=True)
        with suppress(OSError), command.open("rb") as file:  # it may be a folder, or a dead link
            if b"\0" not in file.read(1024):
                script, real = command.read_bytes(), bytes(real_path(environment))
                real = real if real in script else bytes(environment)
                place.write_bytes(script.replace(real, bytes(self.place_of(environment))))
                shutil.copymode(command, place)
            elif CAN_LINK:
                place.symlink_to(real_path(command))
            else:
                _copy_file(command, place)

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
