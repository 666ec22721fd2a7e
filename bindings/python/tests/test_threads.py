"""Big calls share the cores, and are safe beside edits, interrupts, forks and exits."""

import os
import sys
import threading
import time
import tracemalloc

import numpy as np
import pytest

from rayprobe import History, Shape, World, _threads
from support import DOWN, assert_same, random_rays, run_python

on_linux = pytest.mark.skipif(sys.platform != "linux", reason="it needs Linux")


def test_threads_change_no_bit(ring, random):
    origins, directions = random_rays(random, 30_001)
    for query in (ring.cast, ring.cast_through):
        assert_same(query(origins, directions, threads=5), query(origins, directions, threads=1))
    assert_same(ring.closest(origins, threads=5), ring.closest(origins, threads=1))


@pytest.mark.parametrize("threads", [None, 1, 3])
def test_each_item_is_worked_once_by_as_many_threads_as_asked(threads):
    done, workers = np.zeros(20_000, int), set()

    def work(first, count):
        assert count <= 256
        done[first : first + count] += 1
        workers.add(threading.get_ident())
        time.sleep(0.002)

    before = threading.active_count()
    _threads.spread(work, len(done), 256, threads)
    assert (done == 1).all() and threading.active_count() == before
    assert 1 + (threads != 1 and _threads._count_cores() > 1) <= len(workers)
    assert len(workers) <= (threads or _threads._count_cores())


@on_linux
def test_the_default_is_the_cores_that_the_process_may_use():
    program = """
        os.sched_setaffinity(0, list(os.sched_getaffinity(0))[:1])
        print(rayprobe._threads._count_cores())
    """
    assert run_python(program) == "1\n"


def test_an_error_in_a_helper_reaches_the_caller():
    def work(first, count):
        if threading.current_thread() is not threading.main_thread():
            raise MemoryError
        time.sleep(0.002)

    with pytest.raises(MemoryError):
        _threads.spread(work, 10**7, 256, 2)


def test_a_query_lets_other_threads_run(ring, random):
    """With so long an interval, only a thread that gives up the GIL lets another run."""
    rays, gate, seen = random_rays(random, 400_000), threading.Lock(), []
    gate.acquire()
    other = threading.Thread(target=lambda: (gate.acquire(), seen.append(1)))
    other.start()
    interval = sys.getswitchinterval()
    sys.setswitchinterval(100)
    try:
        gate.release()
        ring.occluded(*rays, threads=1)
        assert seen
    finally:
        sys.setswitchinterval(interval)
        other.join()


def test_a_query_sees_one_state_beside_edits():
    world, ids = World(), np.arange(200)
    places = ids[:, None] * np.array([3.0, 0, 0])
    world.add(ids, Shape.box(2), places)
    history, stop = History(world, max_ticks=1 << 20), threading.Event()
    history.record(0)

    def edit():
        tick = 0
        while not stop.is_set():
            tick += 1
            world.move(ids, places + np.array([0, tick % 8, 0]))
            world.set_shape(tick % 200, Shape.box(2))
            world.add(1000, Shape.sphere(1), (0, -9, 0))
            world.remove(1000)
            history.record(tick)

    editor = threading.Thread(target=edit)
    editor.start()
    origins, seen = np.broadcast_to(places + np.array([0, 20, 0]), (50, 200, 3)), []
    try:
        while editor.is_alive() and (len(seen) < 30 or len(set(seen)) < 4):
            (distance,) = np.unique(world.cast(origins, DOWN).distance)
            seen.append(distance)
            assert (history.cast(0, origins, DOWN).distance == 19).all()
        assert editor.is_alive()
    finally:
        stop.set()
        editor.join()


@pytest.mark.parametrize("threads", [1, 3])
def test_ctrl_c_stops_a_query_of_minutes(threads):
    program = f"""
        signal.signal(signal.SIGINT, signal.default_int_handler)
        threading.Timer(0.2, os.kill, (os.getpid(), signal.SIGINT)).start()
        try:
            world.signed_distance(np.broadcast_to([0.1, 0, 0], (10**8, 3)), threads={threads})
        except KeyboardInterrupt:
            helpers = [each for each in threading.enumerate() if each.name == "rayprobe"]
            print(time.process_time() - start < 2, helpers, world.contains([2, 0, 0]))
    """
    assert run_python("\n        start = time.process_time()" + program) == "True [] True\n"


@pytest.mark.skipif(not hasattr(os, "fork"), reason="there is no fork")
def test_a_fork_beside_edits_and_queries_leaves_a_working_world():
    program = """
        rays = support.random_rays(np.random.default_rng(1), 20_000)
        expected, history = world.cast(*rays, mask=1), rayprobe.History(world)
        ids = np.arange(2, 3000)
        def churn():
            for tick in range(10**9):
                world.add(ids, rayprobe.Shape.box(1), ids[:, None] * (1, 1, 1), layers=2)
                history.record(tick)
                history.cast(tick, *rays)
                world.remove(ids)
        threading.Thread(target=churn, daemon=True).start()
        for _ in range(8):
            time.sleep(0.01)
            if os.fork() == 0:
                signal.alarm(60)
                assert len(world) in (1, 1 + len(ids))
                world.add(9000, rayprobe.Shape.box(1), layers=2)
                history.record(1e12)
                support.assert_same(world.cast(*rays, mask=1, threads=2), expected)
                os._exit(0)
            assert os.wait()[1] == 0
    """
    run_python(program)


def test_queries_may_run_while_the_interpreter_exits():
    program = """
        import atexit
        rays = support.random_rays(np.random.default_rng(1), 100_000)
        def forever():
            while True:
                world.cast(*rays, threads=2)
        threading.Thread(target=forever, daemon=True).start()
        atexit.register(lambda: print(world.cast(*rays, threads=2).hit.any()))
        world.cycle = rayprobe.History(world)
    """
    assert run_python(program) == "True\n"


def test_a_call_needs_little_memory_beyond_its_result(ring):
    origins = np.broadcast_to(np.array([9, 9, 9]), (2000, 1000, 3))
    directions = np.ones((1000, 3))
    tracemalloc.start()
    answers = ring.occluded(origins, directions, mask=np.broadcast_to(np.uint8(1), (2000, 1000)))
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < answers.nbytes + 200_000


@on_linux
def test_objects_free_themselves_without_the_collector():
    program = """
        import gc
        def resident():
            with open("/proc/self/statm") as file:
                return int(file.read().split()[1]) * os.sysconf("SC_PAGE_SIZE")
        mesh = support.torus(100, 50)
        def use():
            world = rayprobe.load(support.EXAMPLES / "courtyard.json")
            world.add(99, rayprobe.Shape.mesh(*mesh))
            history = rayprobe.History(world)
            history.record(0)
            history.snapshot(0).closest(mesh[0][:500], threads=2)
            world.cast(mesh[0], [0, 1, 0], threads=2)
            world.get(99)
        gc.disable()
        for _ in range(10):
            use()
        before = resident()
        for _ in range(40):
            use()
        print(resident() - before)
    """
    # Leaking the mesh would take 20 MB.
    assert int(run_python(program)) < 5e6
