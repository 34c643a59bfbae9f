"""Time limits, Ctrl-C and closed pipes. Each job here would run far longer if not stopped."""

import json
import os
import shlex
import signal
import subprocess
import sys

import pytest
from support import CSP, INPUTS, ROOT, identical_tiles, needs_posix, pieces, python

import csp

pytestmark = needs_posix

HARD = pieces("12x12", colours=12).text
PATIENCE = 60  # seconds; only a job that never stops takes so long


def interrupted(*arguments, once):
    """Run a job on a terminal, and press Ctrl-C once its progress line shows some text."""
    import pty

    terminal, theirs = pty.openpty()
    process = subprocess.Popen(
        [*CSP, *map(str, arguments), "--json", f"--time-limit={PATIENCE}"],
        stdout=subprocess.PIPE,
        stderr=theirs,
        env=os.environ | {"TERM": "xterm"},
        start_new_session=True,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),  # we may be ignoring it
    )
    os.close(theirs)
    shown = ""
    while once not in shown and process.poll() is None:
        shown += os.read(terminal, 1000).decode()
    os.killpg(process.pid, signal.SIGINT)
    out, _ = process.communicate(timeout=PATIENCE)  # a worker left behind would hold the pipe open
    os.close(terminal)
    result = json.loads(out)
    assert process.returncode == 130
    assert result["status"] == "interrupted"
    return result


@pytest.mark.slow
@pytest.mark.parametrize("way", ["--solver cpsat", "--solver search", "--workers 2"])
def test_a_time_limit_is_undecided(cli, file, way):
    run = cli("solve", file(HARD), "--time-limit", 0.7, "--json", *way.split())
    assert run.status == 3
    assert run.json["status"] == "unknown"
    assert run.json["reasons"] == ["time ran out"]


def test_a_time_limit_keeps_the_count_so_far(cli, file, steady_clock):
    run = cli(
        "count", file(identical_tiles(9)), "--time-limit", 1.5, "--json", "--solver", "search"
    )
    assert run.status == 3
    assert run.json["complete"] is False
    assert run.json["total"] > 0


@pytest.mark.slow
def test_a_time_limit_covers_reading():
    command = [*CSP, "solve", "-", "--time-limit", "0.3"]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.DEVNULL) as process:
        assert process.wait(PATIENCE) == 3


@pytest.mark.slow
def test_a_time_limit_covers_own_constraints(cli, file):
    endless = file("def constrain(model):\n    while True: pass\n", "endless.py")
    small = INPUTS / "jigsaw-small.txt"
    assert cli("solve", small, "--constraints", endless, "--time-limit", 0.3).status == 3


@pytest.mark.slow
@pytest.mark.parametrize("way", ["--solver cpsat", "--workers 2"])
def test_ctrl_c_ends_a_solve_and_its_workers(file, way):
    assert interrupted("solve", file(HARD), *way.split(), once="solve, ")["layout"] is None


@pytest.mark.slow
def test_ctrl_c_keeps_the_best_layout(file):
    assert interrupted("solve", file(HARD), "--best", once="of 264 seams")["mismatches"] > 0


@pytest.mark.slow
@pytest.mark.parametrize("solver", ["cpsat", "search"])
def test_ctrl_c_keeps_the_count(file, solver):
    count = interrupted("count", file(identical_tiles(9)), "--solver", solver, once="layouts")
    assert count["total"] > 0
    assert count["complete"] is False


@pytest.mark.slow
def test_ctrl_c_in_library_use_during_and_after_a_solve():
    code = f"""
import os, signal, threading, time
import csp
signal.signal(signal.SIGINT, signal.default_int_handler)
csp.solve(csp.read("inputs/jigsaw-small.txt"))
for work in (lambda: csp.solve(csp.parse({HARD!r}), solver="cpsat"), lambda: time.sleep(99)):
    try:
        threading.Timer(1, os.kill, [os.getpid(), signal.SIGINT]).start()
        work()
    except KeyboardInterrupt:
        print("caught")
"""
    assert python(code) == "caught\ncaught\n"


@pytest.mark.slow
@pytest.mark.parametrize(
    "arguments", ["solve inputs/fold.txt", "generate jigsaw", "--help", "solve --help"]
)
def test_a_closed_pipe_is_quiet(arguments):
    read, write = os.pipe()
    os.close(read)
    command = [*CSP, *arguments.split()]
    run = subprocess.run(command, stdout=write, stderr=subprocess.PIPE, cwd=INPUTS.parent)
    os.close(write)
    assert run.returncode == 141
    assert run.stderr == b""


@pytest.mark.slow
def test_a_closed_pipe_under_the_log():
    read, write = os.pipe()
    os.close(read)
    command = [*CSP, "solve", INPUTS / "jigsaw-small.txt", "--log"]
    assert subprocess.run(command, stdout=write, stderr=write).returncode == 141
    os.close(write)


@pytest.mark.slow
@pytest.mark.skipif(not os.path.exists("/dev/full"), reason="needs a device that is always full")
@pytest.mark.parametrize(
    ("line", "status"),
    [
        ("solve missing.txt 2>/dev/full", 2),
        ("solve --no-such-flag 2>/dev/full", 2),
        ("generate fold --text 1 2>/dev/full", 2),
        ("solve inputs/fold.txt --best 2>/dev/full", 0),
        ("solve missing.txt 2>&-", 2),
        ("solve inputs/fold.txt >&-", 141),
        ("compare inputs/fold.txt --csv >&-", 141),
        ("generate fold >&-", 141),
        ("generate fold -o /dev/null >&-", 0),
        ("compare inputs/fold.txt --csv >/dev/full", 2),
    ],
)
def test_a_stream_that_cannot_be_written(line, status):
    run = subprocess.run(f"{shlex.join(CSP)} {line}", shell=True, cwd=ROOT, capture_output=True)
    assert run.returncode == status
    assert b"Traceback" not in run.stderr


def test_click_reads_the_arguments_itself_so_that_it_can_expand_them_on_windows():
    code = """
import click
from csp.__main__ import entry
click.Group.main = lambda self, arguments, *_, **__: print(arguments)
entry()
"""
    assert python(code) == "None\n"


@pytest.mark.slow
@needs_posix
def test_a_time_limit_leaves_no_import_half_done(small, file, monkeypatch):
    slow = file("import time\ntime.sleep(0.3)\nis_loaded = True\n", "slow_library.py")
    monkeypatch.syspath_prepend(slow.parent)

    def mine(text):
        import slow_library  # noqa: F401

        while True:
            pass

    [run] = csp.compare(small, [mine], each=0.1)
    assert run.reasons == ["time ran out"]
    assert sys.modules.pop("slow_library").is_loaded


@pytest.mark.slow
def test_a_time_limit_that_passes_while_ortools_loads():
    calls = """
import csp
small = csp.read("inputs/jigsaw-small.txt")
print(csp.solve(small, without="one_join_a_side", time_limit=0.1).status, csp.solve(small).status)
"""
    assert python(calls) in ("unknown solved\n", "solved solved\n")


def test_a_bug_of_ours_does_not_get_the_status_of_no_layout():
    broken = "import csp.cli.main as m, csp.__main__ as e; m.run = lambda: 1 / 0; e.entry()"
    assert subprocess.run([sys.executable, "-c", broken], capture_output=True).returncode == 4
