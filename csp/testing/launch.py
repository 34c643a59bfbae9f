"""Turn the command given to `csp test` into a `Launch`, which `programs` then runs.

The command runs in the current folder or, with `--as`, in a temporary copy of the project.
"""

import os
import re
import shutil
import sys
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from csp.base.errors import InputError, excerpt
from csp.testing import editable
from csp.testing.project import Project, environment_of, real_path
from csp.testing.project_copy import ProjectCopy

PLACEHOLDER = "{}"  # in a command, it stands for the input file
# These variables name folders from which a program loads its code.
_IMPORT_PATHS = ("PYTHONPATH", "NODE_PATH", "CLASSPATH", "PERL5LIB", "RUBYLIB")
# These name environments, or their folders of commands.
_ENVIRONMENT_PATHS = ("PATH", "VIRTUAL_ENV", "UV_PROJECT_ENVIRONMENT")
# Python would write bytecode into a real environment, and Poetry would leave a new one behind.
_TIDY = {"PYTHONDONTWRITEBYTECODE": "1", "POETRY_VIRTUALENVS_IN_PROJECT": "true"}
# Matches one character of a path that is embedded in an argument, as in "--out=a/b" or
# "cd /a/b && make".
_PATH_CHARACTER = rf"""[^\s'"=,;&|<>(){os.pathsep}]"""


@dataclass(frozen=True)
class Launch:
    """All that is needed to start a program, and the file in which it will look for its input."""

    arguments: list[str]
    folder: Path  # the working directory
    variables: dict[str, str]  # environment variables to set on top of ours
    input_file: Path
    reads_stdin: bool
    named: list[Path]  # the real files that the command mentions, which are all backed up
    copy: ProjectCopy | None = None


def launch_here(command: Sequence[str], project: Project, scratch: Path) -> Launch:
    """Run in the current folder. The input's path replaces `{}`; with no `{}`, it goes to stdin."""
    input_file = real_path(scratch) / "input.txt"
    arguments = _with_input_file(_with_program_found(command), input_file)
    named = _files_named(command)
    return Launch(arguments, project.here, {}, input_file, _may_read_stdin(command), named)


def launch_in_copy(command: Sequence[str], name: str, project: Project, scratch: Path) -> Launch:
    """Run in a copy of the project, in which the file called `name` holds the test's input."""
    copy = ProjectCopy(project, scratch)
    real_input = _checked_input(name, project)
    rewriter = _PathRewriter(copy)
    program, *rest = _with_program_found(command)
    arguments = [rewriter.program(program), *(rewriter.argument(each) for each in rest)]
    variables = {
        key: rewriter.argument(os.environ[key]) for key in _IMPORT_PATHS if key in os.environ
    }
    for key in filter(os.environ.get, _ENVIRONMENT_PATHS):
        paths = os.environ[key].split(os.pathsep)
        variables[key] = os.pathsep.join(rewriter.installed(path) for path in paths)
    copy.fill(rewriter.named, real_input)
    if copy.environments:  # uv would otherwise install everything again, perhaps from the network
        variables["UV_NO_SYNC"] = "1"

    input_file = real_path(copy.place_of(real_input))
    # A large `node_modules` is linked and not copied, so a path through it leads out of the copy.
    if not input_file.is_relative_to(copy.top):
        raise InputError(f"--as cannot name a file of an installed package: {excerpt(name)}")
    folder = copy.place_of(project.here)
    variables |= _TIDY | {"PWD": str(folder)}
    arguments = _with_input_file(arguments, input_file)
    variables |= _for_editable_installs(copy, variables.get("PYTHONPATH"), scratch)
    named = [real_input, *_files_named(command)]
    return Launch(arguments, folder, variables, input_file, _may_read_stdin(command), named, copy)


def _may_read_stdin(command: Sequence[str]) -> bool:
    return not any(PLACEHOLDER in argument for argument in command)


def _files_named(command: Sequence[str]) -> list[Path]:
    """The files that a command's arguments name, or that they hold as a shell's command does."""
    words = [*command[1:], *re.findall(f"{_PATH_CHARACTER}+", " ".join(command[1:]))]
    return [Path(os.path.abspath(word)) for word in words if os.path.isfile(word)]


def _for_editable_installs(
    copy: ProjectCopy, python_path: str | None, scratch: Path
) -> dict[str, str]:
    """The variables that make any Python run `editable.py` as it starts."""
    folder = scratch / "startup"
    folder.mkdir()
    shutil.copy(editable.__file__, folder / "sitecustomize.py")
    return {
        "PYTHONPATH": os.pathsep.join(filter(None, [python_path, str(folder)])),
        editable.PROJECT: str(copy.root),
        editable.COPY: str(copy.place_of(copy.root)),
    }


def _checked_input(name: str, project: Project) -> Path:
    path = project.path_of(name)
    if path is None:
        raise InputError(
            f"--as takes a file within {project.root}, not {excerpt(name)}; "
            "run csp test from a folder that holds all that the program needs"
        )
    if os.path.isdir(path) or name.endswith(("/", os.sep)):
        raise InputError(f"--as takes a file, and {excerpt(name)} is a folder")
    if any(os.path.isfile(folder) for folder in path.parents):
        raise InputError(f"--as takes a path through folders, and {excerpt(name)} is not one")
    return path


def _with_input_file(arguments: Sequence[str], input_file: Path) -> list[str]:
    return [argument.replace(PLACEHOLDER, str(input_file)) for argument in arguments]


def _with_program_found(command: Sequence[str]) -> list[str]:
    """On Windows, resolve the program's path, since only a shell knows that "npm" is "npm.cmd"."""
    program, *rest = command
    if sys.platform == "win32":
        folder, name = os.path.split(program)
        found = shutil.which(name, path=folder or None)
        program = os.path.abspath(found) if found else program
    return [program, *rest]


class _PathRewriter:
    """Rewrites the paths in a command to point into the copy, and records which must be copied."""

    def __init__(self, copy: ProjectCopy) -> None:
        self._copy = copy
        self.named: list[Path] = []  # the existing paths that the command mentions
        # The project's root is matched as a unit, since it may contain spaces.
        self._path = re.compile(rf"(?:{re.escape(str(copy.root))}|{_PATH_CHARACTER})+")

    def program(self, program: str) -> str:
        """Rewrite the program's path, unless it is installed in another folder on PATH."""
        folder = os.path.dirname(program)
        if not folder:
            return program
        search_path = {Path(each) for each in os.get_exec_path() if os.path.isabs(each)}
        current_folder = self._copy.project.here
        if Path(folder) in search_path - {current_folder}:
            return self.installed(program)
        return self._rewritten(program)

    def installed(self, word: str, otherwise: str | None = None) -> str:
        """Lead a virtual environment, or one of its commands, to its stand-in if it has one."""
        path = Path(os.path.abspath(word))
        place = self._copy.place_of(path)
        if self._copy.stand_in(environment_of(path) or path) and os.path.exists(place):
            return str(place) if os.path.isabs(word) else word
        return otherwise or word

    def argument(self, argument: str) -> str:
        """Rewrite an argument, which may be one path or a text that contains paths."""
        if os.path.exists(argument):
            return self._rewritten(argument)
        return self._path.sub(lambda match: self._rewritten(match[0]), argument)

    def _rewritten(self, word: str) -> str:
        """Rewrite one path. A relative path already leads into the copy, and is only recorded."""
        path = Path(os.path.abspath(word))
        if os.path.dirname(word) and os.path.exists(path) and environment_of(path):
            return self.installed(word, otherwise=str(path))
        if not os.path.isabs(word):
            return self._noted(self._copy.project.path_of(word) or path, word)
        inside = self._copy.project.path_of(word)
        if inside is None:
            return word
        trailing_slash = os.sep if word.endswith(os.sep) else ""
        return self._noted(inside, f"{self._copy.place_of(inside)}{trailing_slash}")

    def _noted(self, path: Path, name_in_copy: str) -> str:
        """Give the name that the program should use for a path, and record it for copying.

        A path that does not exist is not recorded. A private one stays where it is.
        """
        if not os.path.exists(path):
            return name_in_copy
        if self._copy.project.is_private(path.parent):
            return str(path)
        self.named.append(path)
        return name_in_copy
