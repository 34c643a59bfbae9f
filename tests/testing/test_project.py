"""Under `--as`, a program finds the case wherever it looks, and no file of the user's changes."""

import os
import re
import shlex
import subprocess
import sys
import time
import venv
from pathlib import Path

import pytest
from support import CSP, needs_posix

from csp import testing
from csp.testing.project import Project, survey

pytestmark = needs_posix

REAL_INPUT = "1,1\n7,1\n0,2\n\nfold along x=4\n"
COUNT = shlex.join([sys.executable, "-S", str(Path(__file__).parent / "programs/count.py")])
# A script that counts the dots of the input beside its own real path.
BESIDE = f'{COUNT} "$(dirname "$(realpath "$0")")/input.txt"'


@pytest.fixture
def project(cli, tmp_path, monkeypatch):
    """The current folder, with a real input. Two cases are enough to show which file is read."""
    folder = tmp_path / "my project"
    write(folder / "input.txt", REAL_INPUT)
    monkeypatch.chdir(folder)
    monkeypatch.setattr("csp.cli.test.cases", lambda kind: testing.cases(kind)[:2])
    return folder


@pytest.fixture
def run(cli, project, tmp_path):
    """Run `csp test --as`, and check that nothing in or beside the project has changed."""

    def run(*command, name="input.txt"):
        before = snapshot(tmp_path)
        result = cli("test", "fold", "--part=1", "--as", name, "--", *command)
        assert snapshot(tmp_path) == before
        return result

    return run


def write(path, text="mine\n"):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text)
    return path


def program(path, text):
    write(path, f"#!/bin/sh\n{text}\n").chmod(0o755)


def snapshot(folder):
    return {path: (path.lstat().st_mtime_ns, path.lstat().st_size) for path in folder.rglob("*")}


def first(commands):
    """A command that counts the dots, if these shell commands succeed before it."""
    return "sh", "-c", f"{commands} && {COUNT} input.txt"


def test_writes_stay_in_the_copy(run, project):
    write(project / "answer.txt")
    write(project / "data/13.txt", REAL_INPUT)
    write(project.parent / "above.txt")
    writes = "date >answer.txt && cp input.txt data/13.txt && date >../above.txt"
    assert run(*first(writes)).status == 0


@pytest.mark.slow
def test_writes_do_not_pass_through_links(run, project):
    outside = write(project.parent / "outside/file.txt")
    (project / "to-file").symlink_to(outside)
    (project / "to-folder").symlink_to(outside.parent)
    (project / "to-nothing").symlink_to(outside.parent / "new.txt")
    (project / "to-parent").symlink_to("..")
    (project / "to-itself").symlink_to("to-itself")
    (project / "absolute").symlink_to(write(project / "answer.txt"))
    reads = "grep -q . to-file && grep -q . to-folder/file.txt && grep -q . absolute"
    writes = "tee to-file to-folder/file.txt to-nothing absolute to-parent/outside/file.txt"
    assert run(*first(f"{reads} && echo x | {writes} >/dev/null")).status == 0


@pytest.mark.slow
def test_the_input_may_be_a_link_or_lie_behind_one(run, project):
    real = write(project.parent / "private/13.txt", REAL_INPUT)
    (project / "linked.txt").symlink_to(real)
    (project / "inputs").symlink_to(real.parent)
    (project / "alias.txt").symlink_to("input.txt")
    for name in ("linked.txt", "inputs/13.txt", "alias.txt"):
        assert run("sh", "-c", f"{COUNT} {name}", name=name).status == 0
    assert run("sh", "-c", f"{COUNT} alias.txt").status == 0


def test_a_link_that_the_program_makes_is_not_written_through(run, project):
    real = write(project.parent / "real.txt")
    assert run("sh", "-c", f"{COUNT} input.txt && ln -sf {real} input.txt").status == 0


@pytest.mark.slow
def test_a_script_finds_the_case_beside_its_real_path(run, project):
    program(project / "run.sh", BESIDE)
    (project.parent / "alias").symlink_to(project)
    assert run("./run.sh").status == 0
    assert run("sh", project / "run.sh").status == 0
    assert run(project.parent / "alias/run.sh").status == 0
    assert run("sh", "-c", f"cd '{project}' && date >log && ./run.sh").status == 0


def test_the_import_path_leads_into_the_copy(run, project, monkeypatch):
    monkeypatch.setenv("PYTHONPATH", str(project))
    assert run("sh", "-c", f'{COUNT} "${{PYTHONPATH%%:*}}/input.txt"').status == 0


def test_the_copy_starts_at_the_root_of_a_repository(run, project, monkeypatch):
    write(project / ".git/config")
    write(project / "day13/notes.txt")
    monkeypatch.chdir(project / "day13")
    command = f"test -d ../.git && test ! -e ../.git/config && {COUNT} ../input.txt"
    assert run("sh", "-c", command, name="../input.txt").status == 0


def test_an_absolute_name_within_the_project_is_taken(run, project):
    assert run(*first("true"), name=project / "input.txt").status == 0


@pytest.mark.parametrize(
    "name", ["/input.txt", "../input.txt", "a/../../b", ".", "", "input.txt/a"]
)
def test_a_name_that_is_no_file_of_the_project_is_refused(run, name):
    result = run("true", name=name)
    assert result.status == 2
    assert "--as takes" in result.err


@pytest.mark.slow
def test_caches_are_left_out(run, project):
    write(project / "target/CACHEDIR.TAG")
    program(project / "run.sh", f"test ! -e target && {BESIDE}")
    assert run("./run.sh").status == 0
    assert "lacks some or all of: target" in run("sh", "-c", "cat input.txt; exit 1").out


def with_a_library(environment):
    """An environment with a library, and a command that installs something, as `uv run` does."""
    venv.create(environment, symlinks=True)
    [packages] = environment.glob("lib/*/site-packages")
    write(packages / "library.py", "")
    code = "import sysconfig; open(sysconfig.get_path('purelib') + '/new.pth', 'w')"
    program(environment / "bin/install", f'"{environment}/bin/python" -c "{code}"')


@pytest.mark.slow
@pytest.mark.parametrize(
    ("place", "commands"),
    [
        (".venv", ".venv/bin/install && .venv/bin/python -c 'import library'"),
        (".venv", ". .venv/bin/activate && install && python -c 'import library'"),
        (".", "bin/install && bin/python -c 'import library'"),
        ("../active", "install && \"$VIRTUAL_ENV/bin/install\" && python -c 'import library'"),
    ],
)
def test_an_environment_works_and_does_not_change(run, project, monkeypatch, place, commands):
    environment = (project / place).resolve()
    with_a_library(environment)
    if "active" in place:
        monkeypatch.setenv("VIRTUAL_ENV", str(environment))
        monkeypatch.setenv("PATH", str(environment / "bin"), prepend=os.pathsep)
    program(project / "run.sh", f"{commands} && {BESIDE}")
    assert run("./run.sh").status == 0
    assert run(*first(commands)).status == 0


@pytest.mark.slow
def test_without_its_environment_a_program_fails_once(run):
    result = run("sh", "-c", "mkdir made 2>&- && echo Creating one >&2; echo Not found >&2; exit 1")
    assert (result.status, result.out.count("FAIL"), result.out.count("activate")) == (1, 1, 1)
    assert "several-folds" not in result.out


def test_a_program_in_a_folder_that_is_left_out_is_still_found(run, project):
    write(project / ".venv/pyvenv.cfg")
    program(project / ".venv/bin/python", f'test -e "${{0%/*}}/../pyvenv.cfg" && {COUNT} input.txt')
    write(project / "target/CACHEDIR.TAG")
    program(project / "target/release/day13", f'{COUNT} "${{0%/*}}/../../input.txt"')
    assert run(".venv/bin/python").status == 0
    assert run("target/release/day13").status == 0


def test_source_code_is_copied_before_a_crowd_of_other_files(project, monkeypatch):
    monkeypatch.setattr("csp.testing.project.MOST_BYTES", 1000)
    sources = [write(project / "helper.py"), write(project / "src/main/java/Day13.java")]
    large = write(project / "film.mp4", "x" * 1000)
    for k in range(50):
        write(project / f"{k}.jpg")
        write(project / f"build/{k}.o")
    os.mkfifo(project / "pipe")
    found = survey(Project(), [project], most_files=10)
    assert set(sources) <= set(found.files)
    assert large not in found.files
    assert len(found.files) <= 10
    assert found.over_budget == {project, project / "build"}


def test_a_small_node_modules_is_copied(run, project):
    write(project / "node_modules/pad/index.js")
    assert (
        run(*first("grep -q . node_modules/pad/index.js && date >node_modules/pad/x")).status == 0
    )


def test_a_large_node_modules_shares_only_its_packages(run, project, monkeypatch):
    monkeypatch.setattr("csp.testing.project_copy.MOST_COPIED", 10)
    for k in range(20):
        write(project / f"node_modules/pad/{k}.js")
    write(project / "node_modules/.cache/old")
    write(project / "node_modules/@mine/notes.txt")
    (project / "node_modules/@mine/all").symlink_to("../..")
    reads = "test -e node_modules/pad/19.js && cmp input.txt node_modules/@mine/all/input.txt"
    writes = "mkdir -p node_modules/.cache && date >node_modules/.cache/old && date >node_modules/x"
    program(project / "run.sh", f"{reads} && {writes} && {BESIDE}")
    assert run("./run.sh").status == 0
    assert run("true", name="node_modules/pad/new/input.txt").status == 2


def test_a_program_that_reads_the_real_input_is_told_so_at_once(run, project):
    program(project / "run.sh", f"{COUNT} '{project}/input.txt'; echo took $$.5")
    result = run("./run.sh")
    assert result.status == 1
    assert "read some other file" in result.out
    assert "give --as" not in result.out
    assert "several-folds" not in result.out


DAY_13 = f"""import pathlib, runpy, sys
here = pathlib.Path(__file__).parent
(here / "answer.txt").write_text("spoilt")
sys.argv[1:] = [str(here / "input.txt")]
runpy.run_path({str(Path(__file__).parent / "programs/count.py")!r}, run_name="__main__")
"""
FINDER = """import importlib.util, sys
class Finder:
    def find_spec(name, path, target=None):
        if name == "aoc":
            return importlib.util.spec_from_file_location(name, "SRC/aoc/__init__.py")
sys.meta_path.append(Finder)
"""


@pytest.mark.slow
@pytest.mark.parametrize("pth", ["SRC", "import finder"])
def test_an_editable_install_runs_from_the_copy(run, project, tmp_path_factory, monkeypatch, pth):
    for name, text in [("__init__.py", ""), ("day13.py", DAY_13), ("input.txt", REAL_INPUT)]:
        write(project / "src/aoc" / name, text)
    write(project / "src/aoc/answer.txt")
    environment = tmp_path_factory.mktemp("elsewhere")  # as Poetry keeps it
    venv.create(environment, symlinks=True)
    [packages] = environment.glob("lib/*/site-packages")
    write(packages / "aoc.pth", pth.replace("SRC", str(project / "src")))
    write(packages / "finder.py", FINDER.replace("SRC", str(project / "src")))
    write(packages / "sitecustomize.py", "import builtins; builtins.theirs = 1")
    python = environment / "bin/python"
    command = f"{python} -c theirs && {python} -m aoc.day13"
    assert run("sh", "-c", command, name="src/aoc/input.txt").status == 0


def kept_in(output):
    """For each file that the output's last lines name, what they say that it held."""
    pattern = r"Your file (.*) (?:changed|was deleted) during the test; .* is kept in (.*)\n"
    ending = re.search(f"(?:{pattern})+$", output)[0]
    return {name: Path(kept).read_text() for name, kept in re.findall(pattern, ending)}


@pytest.mark.slow
@pytest.mark.parametrize("options", [[], ["--as=input.txt"], ["--json"]])
def test_a_real_file_that_changes_is_kept_and_named(cli, project, options):
    write(project / "data/notes.txt")
    write(project / "same.txt")
    script = write(
        project.parent / "run.sh",
        f"""cp "$1" '{project}/input.txt' && {COUNT} "$1"
        cd '{project}'; rm -f data/notes.txt; echo mine >same.txt; date >new.txt""",
    )
    result = cli("test", "fold", "--part=1", *options, "--", "sh", script, "{}")
    assert result.status == 0
    said = result.err if "--json" in options else result.out
    assert kept_in(said) == {"input.txt": REAL_INPUT, "data/notes.txt": "mine\n"}
    assert (project / "input.txt").read_text() != REAL_INPUT  # the user may be editing it


@pytest.mark.slow
@pytest.mark.parametrize("signal", ["INT", "QUIT", "TERM"])
def test_a_changed_file_is_kept_when_the_test_is_stopped(project, signal):
    command = ["sh", "-c", f"cat >input.txt; kill -{signal} $PPID; sleep 60"]
    result = subprocess.run([*CSP, "test", "fold", "--", *command], capture_output=True, text=True)
    assert kept_in(result.stdout) == {"input.txt": REAL_INPUT}
    assert result.returncode == (143 if signal == "TERM" else 130)


@pytest.mark.slow
@pytest.mark.parametrize("is_killed", [True, False])
def test_files_are_on_disk_until_the_test_has_ended(project, tmp_path_factory, is_killed):
    scratch = tmp_path_factory.mktemp("scratch")
    command = "cat >input.txt; kill -KILL $PPID" if is_killed else f"{COUNT} {{}}"
    subprocess.run(
        [*CSP, "test", "fold", "--part=1", "--", "sh", "-c", command],
        env=os.environ | {"TMPDIR": str(scratch)},
    )
    kept = [path.read_text() for path in scratch.glob("csp-kept-*/input.txt")]
    assert kept == [REAL_INPUT] * is_killed
    assert any(scratch.iterdir()) == is_killed


def test_a_project_too_large_to_keep_is_named_before_anything_runs(cli, project, monkeypatch):
    monkeypatch.setattr("csp.testing.backup.MOST_BACKED_UP", 3)
    for k in range(5):
        write(project / f"data/{k}.txt")
    result = cli("test", "fold", "--", "no-such-program")
    assert re.search("too large for us to keep.*: data\n.*cannot be run", result.err)


def test_a_file_too_large_to_keep_is_still_named(cli, project, monkeypatch):
    monkeypatch.setattr("csp.testing.project.MOST_BYTES", 100)
    monkeypatch.setattr("csp.testing.backup.MOST_BYTES", 100)
    write(project / "film.mp4", "x" * 1000)
    result = cli("test", "fold", "--part=1", "--", "sh", "-c", f"date >film.mp4; {COUNT} {{}}")
    assert result.out.endswith(
        "film.mp4 changed during the test; it was too large for us to keep\n"
    )


def test_a_repository_at_home_is_no_project(run, project, monkeypatch):
    monkeypatch.setenv("HOME", str(project.parent))
    for name in (".git/config", ".ssh/key", "letters/private.txt"):
        write(project.parent / name)
    (project / "keys").symlink_to("../.ssh")
    checks = "test ! -e ../letters && test ! -e ../.ssh && test ! -e keys/key"
    program(project / "run.sh", f"{checks} && {BESIDE}")
    assert run("./run.sh").status == 0


def test_hidden_things_at_home_are_not_copied_even_from_there(run, project, monkeypatch):
    monkeypatch.setenv("HOME", str(project))
    for name in (".git/config", ".ssh/key", ".netrc", "day13/.env"):
        write(project / name)
    checks = "ls -A | grep -c -e ssh -e netrc | grep -q 0 && test -e day13/.env"
    program(project / ".tools/run", f"{checks} && {COUNT} input.txt")
    assert run(".tools/run").status == 0


@pytest.mark.skipif(sys.platform != "linux", reason="needs /proc, timeout and setsid")
@pytest.mark.parametrize("start", ["timeout 60", "setsid", "env -i timeout 60"])
def test_no_process_is_left_behind(cli, project, start):
    child = "sh -c 'echo $$ >>pids; exec sleep 60'"
    command = f"{start} {child} | tail -1 & until [ -s pids ]; do sleep 0.01; done"
    cli("test", "fold", "--", "sh", "-c", command)
    for pid in (project / "pids").read_text().split():
        status = Path(f"/proc/{pid}/status")
        for _ in range(500):  # a killed process takes a moment to end
            if not status.exists() or "zombie" in status.read_text():
                break
            time.sleep(0.01)
        else:
            pytest.fail(f"process {pid} is still running")


def test_a_file_that_the_command_names_is_kept_even_outside_the_project(cli, project):
    write(project.parent / "input.txt", REAL_INPUT)
    command = f"cp {{}} ../input.txt; {COUNT} ../input.txt"
    result = cli("test", "fold", "--part=1", "--", "sh", "-c", command)
    assert kept_in(result.out) == {"../input.txt": REAL_INPUT}
