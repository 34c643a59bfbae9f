"""Time limits, Ctrl-C and closed pipes. Each job here would run far longer if not stopped."""

import json
import os
import signal
import subprocess
import time

import pytest
from support import CSP, INPUTS, identical_tiles, needs_posix, pieces, python, text_of

pytestmark = needs_posix

HARD = text_of(pieces("12x12", colours=12))
PATIENCE = 60  # seconds; only a job that never stops takes so long


def on_a_terminal(*arguments):
    """Start a job, and wait for its progress line to show that it is under way."""
    import pty

    ours, theirs = pty.openpty()
    process = subprocess.Popen(
        [*CSP, *map(str, arguments)],
        stdout=subprocess.PIPE,
        stderr=theirs,
        start_new_session=True,
        env=os.environ | {"TERM": "xterm"},
    )
    os.close(theirs)
    return process, ours


def interrupted(*arguments, once):
    process, terminal = on_a_terminal(*arguments, "--json")
    shown = ""
    while once not in shown:
        shown += os.read(terminal, 1000).decode()
    os.killpg(process.pid, signal.SIGINT)
    out, _ = process.communicate(timeout=PATIENCE)
    os.close(terminal)
    assert process.returncode == 130
    assert group_ends(process.pid)
    result = json.loads(out)
    assert result["status"] == "interrupted"
    return result


def group_ends(group):
    for _ in range(100):
        listing = subprocess.run(["ps", "-eo", "pgid=,stat="], capture_output=True, text=True)
        rows = map(str.split, listing.stdout.splitlines())
        if not any(int(pgid) == group and stat[0] != "Z" for pgid, stat in rows):
            return True
        time.sleep(0.05)
    return False


@pytest.mark.parametrize("way", ["--solver cpsat", "--solver search", "--workers 2"])
def test_a_time_limit_is_undecided(cli, file, way):
    run = cli("solve", file(HARD), "--time-limit", 0.7, "--json", *way.split())
    assert (run.status, run.json["status"], run.json["reasons"]) == (3, "unknown", ["time ran out"])


def test_a_time_limit_keeps_the_count_so_far(cli, file):
    run = cli(
        "count", file(identical_tiles(9)), "--time-limit", 1.5, "--json", "--solver", "search"
    )
    assert (run.status, run.json["complete"]) == (3, False)
    assert run.json["total"] > 0


def test_a_time_limit_covers_reading():
    command = [*CSP, "solve", "-", "--time-limit", "0.3"]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.DEVNULL) as process:
        assert process.wait(PATIENCE) == 3


def test_a_time_limit_covers_own_constraints(cli, file):
    endless = file("def constrain(model):\n    while True: pass\n", "endless.py")
    small = INPUTS / "jigsaw-small.txt"
    assert cli("solve", small, "--constraints", endless, "--time-limit", 0.3).status == 3


@pytest.mark.parametrize("way", ["--solver cpsat", "--workers 2"])
def test_ctrl_c_ends_a_solve_and_its_workers(file, way):
    assert interrupted("solve", file(HARD), *way.split(), once="solve, 2 s")["layout"] is None


def test_ctrl_c_keeps_the_best_layout(file):
    assert interrupted("solve", file(HARD), "--best", once="of 264 seams")["mismatches"] > 0


@pytest.mark.parametrize("solver", ["cpsat", "search"])
def test_ctrl_c_keeps_the_count(file, solver):
    count = interrupted("count", file(identical_tiles(9)), "--solver", solver, once="layouts")
    assert (count["total"] > 0, count["complete"]) == (True, False)


def test_ctrl_c_in_library_use_during_and_after_a_solve():
    code = f"""
import os, signal, threading, time
import csp
csp.solve(csp.read("inputs/jigsaw-small.txt"))
for work in (lambda: csp.solve(csp.parse({HARD!r}), solver="cpsat"), lambda: time.sleep(99)):
    try:
        threading.Timer(1, os.kill, [os.getpid(), signal.SIGINT]).start()
        work()
    except KeyboardInterrupt:
        print("caught")
"""
    assert python(code) == "caught\ncaught\n"


@pytest.mark.parametrize("arguments", ["solve inputs/fold.txt", "generate jigsaw"])
def test_a_closed_pipe_is_quiet(arguments):
    read, write = os.pipe()
    os.close(read)
    command = [*CSP, *arguments.split()]
    run = subprocess.run(command, stdout=write, stderr=subprocess.PIPE, cwd=INPUTS.parent)
    os.close(write)
    assert (run.returncode, run.stderr) == (141, b"")
