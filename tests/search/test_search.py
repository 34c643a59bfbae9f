"""The search: its look-up tables beside their naive twins, and its workers."""

from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from support import pieces

import csp
from csp.search import parallel
from csp.search.lookup import Index, NumberSet

small_numbers = st.lists(st.integers(0, 5), max_size=8)


def as_pairs(two_arrays):
    firsts, seconds = two_arrays
    return list(zip(firsts.tolist(), seconds.tolist(), strict=True))


@given(small_numbers, small_numbers)
def test_looking_up_keys(key_of_look, asked):
    looks = range(len(key_of_look))
    wanted = []
    for position, key in enumerate(asked):
        wanted += [(position, look) for look in looks if key_of_look[look] == key]
    index = Index.of(np.array(looks, int), np.array(key_of_look, int), key_count=6)
    assert as_pairs(index.look_up(np.array(asked, int))) == wanted


def test_a_set_of_numbers_rejects_strangers_that_get_through_its_sieve():
    same_in_the_sieve = 2**30
    members = NumberSet(np.array([9 + same_in_the_sieve, 3]))
    asked = np.array([9, 3, 4, 9 + same_in_the_sieve, 3 + 2 * same_in_the_sieve])
    assert members.positions_of_members(asked).tolist() == [1, 3]


@pytest.mark.slow
def test_workers_and_executors_count_the_same():
    puzzle = pieces("6x6", colours=8, seed=3).puzzle

    class Counting(ThreadPoolExecutor):
        tasks = 0

        def submit(self, *arguments):
            self.tasks += 1
            return super().submit(*arguments)

    with Counting(2) as pool:
        in_callers_pool = csp.count(puzzle, executor=pool, workers=2)
        assert pool.tasks > 1
        assert pool.submit(int).result() == 0  # still the caller's to use
    in_own_pool = csp.count(puzzle, workers=2)
    alone = csp.count(puzzle)

    assert alone.total == 4 * alone.distinct > 0
    for count in (in_callers_pool, in_own_pool):
        assert (count.total, count.distinct) == (alone.total, alone.distinct)
        assert count.complete


@pytest.mark.parametrize("seed", range(4))
def test_search_and_cpsat_count_the_same(seed):
    puzzle = pieces("4x4", colours=6, seed=seed).puzzle
    one, other = (csp.count(puzzle, solver=solver) for solver in ("search", "cpsat"))
    assert one.total == other.total
    assert one.distinct == other.distinct
    assert one.total >= 4


def test_windows_gets_no_larger_a_pool_than_it_allows(monkeypatch):
    monkeypatch.setattr(parallel, "_SigintBlockingPool", lambda workers, *_, **__: workers)
    monkeypatch.setattr(parallel.sys, "platform", "win32")
    assert parallel.process_pool(100) == 61
