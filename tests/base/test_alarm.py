"""A limit on a user's function holds, whatever that does and whoever else has an alarm."""

import signal
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

import pytest
from support import jigsaw, needs_posix

import csp

CASE = jigsaw("2x2")
PATIENCE = 5  # seconds, after which a function that was not stopped gives the right answer


def spin(until):
    while time.monotonic() < until:
        pass


def loops(text):
    spin(time.monotonic() + PATIENCE)
    return CASE.part1, None


def swallows(text, depth=3, until=None, kept=None):
    until = until or time.monotonic() + PATIENCE
    while time.monotonic() < until:
        try:
            swallows(text, depth - 1, until) if depth else spin(until)
        except BaseException as error:
            if kept is not None:
                kept.append(error)
    swallows.ran_out = True


def hoards(text):
    return swallows(text, depth=0, kept=[])


def stopped(function):
    swallows.ran_out = False
    [run] = csp.compare(CASE, [function], each=0.05)
    return run.reasons == ["time ran out"] and not swallows.ran_out and run.part1 is None


@pytest.mark.parametrize("function", [loops, swallows, hoards])
@pytest.mark.parametrize("in_a_thread", [False, True])
def test_a_function_is_stopped(function, in_a_thread):
    def tracer(frame, event, argument):
        return None

    before = sys.gettrace()
    sys.settrace(tracer)
    try:
        with ThreadPoolExecutor(1) as pool:
            assert pool.submit(stopped, function).result() if in_a_thread else stopped(function)
        assert sys.gettrace() is tracer
    finally:
        sys.settrace(before)


@pytest.fixture
def rings():
    """Another alarm, as pytest-timeout has."""
    rung = []
    before = signal.signal(signal.SIGALRM, lambda number, frame: rung.append(number))
    timer = signal.setitimer(signal.ITIMER_REAL, 0)
    yield rung
    signal.signal(signal.SIGALRM, before)
    signal.setitimer(signal.ITIMER_REAL, *timer)


@needs_posix
def test_another_alarm_keeps_running(rings):
    handler = signal.getsignal(signal.SIGALRM)
    signal.setitimer(signal.ITIMER_REAL, 1000)
    assert stopped(swallows)
    assert 900 < signal.getitimer(signal.ITIMER_REAL)[0] < 1000
    assert (signal.getsignal(signal.SIGALRM), rings) == (handler, [])


@needs_posix
def test_another_alarm_rings_when_it_is_due(rings):
    def waits(text):
        with suppress(Exception):
            time.sleep(PATIENCE)

    signal.setitimer(signal.ITIMER_REAL, 0.02, 0.02)
    csp.compare(CASE, [waits], each=0.3)
    assert len(rings) > 3
    assert signal.getitimer(signal.ITIMER_REAL)[1] == pytest.approx(0.02)
