"""Spreads a call's items over threads, and keeps locks whole across a fork."""

from __future__ import annotations

import os
import threading
import time
import weakref
from collections.abc import Callable

from ._arrays import integer

# Python hears Ctrl-C only between chunks, but each chunk's end must wait for the GIL.
_CHUNK_SECONDS = 0.02
# Less work than this does not pay for starting a thread.
_THREAD_SECONDS = 0.0005
# Chunks are multiples of the core's packets.
_PACKET = 32


def _count_cores() -> int:
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1


class _Crew:
    """The threads of one call. None outlives it, so a fork or an exit finds no pool to mend."""

    def __init__(self, work: Callable[[int, int], None], count: int, most: int, threads: int):
        self.work, self.count, self.most, self.threads = work, count, most, threads
        self.next = 0
        self.helpers: list[threading.Thread] = []
        # A helper holds its lock while it works. An interrupted `Thread.join` can report a thread
        # as ended when it has not, so the caller waits on these.
        self.busy: list[threading.RLock] = []
        self.errors: list[BaseException] = []
        self.claiming = threading.Lock()

    def claim(self, wanted: float) -> tuple[int, int]:
        """The first item and the size of the next chunk. Sizes shrink so that all end together."""
        with self.claiming:
            first, left = self.next, self.count - self.next
            share = left / (2 * self.threads) if self.helpers else left
            size = min(left, (int(min(wanted, share, self.most - 1)) // _PACKET + 1) * _PACKET)
            self.next += size
        return first, size

    def serve(self, is_leader: bool) -> None:
        wanted = self.most / 256
        while True:
            first, size = self.claim(wanted)
            if size == 0:
                return
            start = time.perf_counter()
            self.work(first, size)
            each = max(time.perf_counter() - start, 1e-9) / size
            wanted = min(_CHUNK_SECONDS / each, 8 * size)
            if is_leader:
                self.hire(int((self.count - self.next) * each / _THREAD_SECONDS))

    def assist(self, busy: threading.RLock) -> None:
        with busy:
            try:
                self.serve(is_leader=False)
            except BaseException as error:
                self.errors.append(error)
                self.stop()

    def hire(self, worthwhile: int) -> None:
        while len(self.helpers) + 1 < min(self.threads, worthwhile):
            self.busy.append(threading.RLock())
            helper = threading.Thread(target=self.assist, args=self.busy[-1:], name="rayprobe")
            try:
                helper.start()
            except RuntimeError:  # The interpreter is exiting, or the system has no more threads.
                self.threads = len(self.helpers) + 1
            else:
                self.helpers.append(helper)

    def stop(self) -> None:
        with self.claiming:
            self.next = self.count

    def finish(self) -> None:
        """Waits, through any interrupts, until no chunk is running or can start."""
        while True:
            try:
                self.stop()
                for busy in self.busy:
                    with busy:
                        pass
                break
            except BaseException as error:
                self.errors.append(error)
        for helper in self.helpers:
            helper.join()
        if self.errors:
            raise self.errors.pop()


def spread(work: Callable[[int, int], None], count: int, most: int, threads: int | None) -> None:
    """Calls `work(first, size)` over `count` items, with at most `most` to a call."""
    if threads is not None and not (type(threads) is int and threads > 0):
        threads = integer("threads", threads, 1, 2**31 - 1)
    if count <= most // 256:
        if count:
            work(0, count)
        return
    crew = _Crew(work, count, most, threads or _count_cores())
    try:
        crew.serve(is_leader=True)
    finally:
        crew.finish()


class Lock:
    """A lock that a fork waits for, so that the child never sees half of an edit.

    A thread that needs two takes the lower rank first.
    """

    def __init__(self, rank: int) -> None:
        self.rank = rank
        self.mutex = threading.RLock()
        with _registry:
            _locks.add(self)


_locks: weakref.WeakSet[Lock] = weakref.WeakSet()
_registry = threading.RLock()
_held: list[Lock] = []


def _before_fork() -> None:
    _registry.acquire()
    for lock in sorted(_locks, key=lambda lock: lock.rank):
        lock.mutex.acquire()
        _held.append(lock)


def _after_fork() -> None:
    while _held:
        _held.pop().mutex.release()
    _registry.release()


if hasattr(os, "register_at_fork"):
    os.register_at_fork(
        before=_before_fork, after_in_parent=_after_fork, after_in_child=_after_fork
    )
