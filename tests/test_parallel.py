"""Shared work gives what one process would, whatever happens to the copies."""

import os
import signal
import sys
import time

import pytest

from enumsmith import parallel

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="only Linux forks")


@pytest.fixture(autouse=True)
def _three_cores(monkeypatch):
    monkeypatch.setattr(parallel, "cores", lambda: 3)


def in_copies(action):
    """A function that is slow in this process, so that the copies surely get some work."""
    home = os.getpid()

    def function(number):
        time.sleep(0.02) if os.getpid() == home else action()
        return number, os.getpid()

    return function


@pytest.mark.parametrize("count", [0, 1, 254, 255, 256, 10_000])
def test_results_keep_their_order(count):
    assert parallel.in_order(str, range(count), True) == [*map(str, range(count))]


def test_the_copies_do_a_share():
    results = parallel.in_order(in_copies(lambda: None), range(100), True)
    assert {process for _, process in results} - {os.getpid()}


@pytest.mark.parametrize("failure", [lambda: 1 / 0, lambda: os.kill(os.getpid(), signal.SIGKILL)])
def test_the_work_of_a_copy_that_fails_is_done_again(failure):
    results = parallel.in_order(in_copies(failure), range(10), True)
    assert results == [(number, os.getpid()) for number in range(10)]


def test_the_exception_is_that_of_the_first_input():
    def function(number):
        time.sleep(0.1 if number == 1 else 0.02)
        if number:
            raise ValueError(number)

    with pytest.raises(ValueError, match=r"^1$"):
        parallel.in_order(function, range(50), True)


def test_an_interrupt_while_the_copies_have_much_to_send():
    home = os.getpid()

    def function(number):
        time.sleep(0.01)
        if os.getpid() == home:
            raise KeyboardInterrupt
        return "x" * 1_000_000

    with pytest.raises(KeyboardInterrupt):
        parallel.in_order(function, range(100), True)
