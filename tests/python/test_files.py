"""Map files that are overwritten, linked, and shared between processes."""

import multiprocessing
import os
import pickle
import shutil
import threading

import numpy as np
import pytest
import wayline

A, B = (24.941, 60.166), (24.952, 60.1741)

# Python warns of any fork in a process that has threads.
pytestmark = pytest.mark.filterwarnings("ignore::DeprecationWarning")


def run_forked(function, *arguments):
    with multiprocessing.get_context("fork").Pool(1) as pool:
        return pool.apply_async(function, arguments).get(120)


def overwrite_and_route(path, verify):
    router = wayline.Router(path, verify=verify)
    path.write_bytes(b"")
    return router.route(A, B).cost


@pytest.mark.parametrize("verify", [True, False])
def test_router_is_unaffected_by_overwriting_its_file(router, helsinki_map, tmp_path, verify):
    path = tmp_path / "map.wayline"
    shutil.copy(helsinki_map, path)
    assert run_forked(overwrite_and_route, path, verify) == router.route(A, B).cost


@pytest.mark.skipif(not os.path.exists("/proc/self/maps"), reason="needs /proc")
@pytest.mark.parametrize("mmap", [True, False])
def test_mmap_is_opt_in_and_preserved_by_pickling(router, helsinki_map, tmp_path, mmap):
    path = tmp_path / "map.wayline"
    shutil.copy(helsinki_map, path)
    restored = pickle.loads(pickle.dumps(wayline.Router(path, mmap=mmap)))
    assert restored.route(A, B).cost == router.route(A, B).cost
    with open("/proc/self/maps", "rb") as mappings:
        assert (bytes(path.resolve()) in mappings.read()) == mmap


def test_unpickling_rereads_a_file_only_if_it_was_modified(router, helsinki_map, tmp_path):
    path = tmp_path / "map.wayline"
    shutil.copy(helsinki_map, path)
    original = wayline.Router(path)
    routers = [original, original.with_changes(close_street="Kaisaniemenkatu")]
    pickle.loads(pickle.dumps(original))

    # Size and modification time are unchanged, so only rereading the file would detect the zeros.
    file_stat = path.stat()
    path.write_bytes(bytes(file_stat.st_size))
    os.utime(path, ns=(file_stat.st_atime_ns, file_stat.st_mtime_ns))
    for expected in routers * 2:
        assert pickle.loads(pickle.dumps(expected)).route(A, B).cost == expected.route(A, B).cost

    os.utime(path, (0, 0))
    with pytest.raises(wayline.OpenError, match="not a wayline map"):
        pickle.loads(pickle.dumps(original))


def test_writers_follow_symlinks_and_do_not_overwrite_inputs(data_directory, tmp_path):
    source, link, hard_link = tmp_path / "roads.csv", tmp_path / "link", tmp_path / "hard"
    shutil.copyfile(data_directory / "georgia-roads.csv", source)
    link.symlink_to("target")
    hard_link.hardlink_to(source)
    for write_map in [wayline.Router(source).save, lambda output: wayline.build(source, output)]:
        write_map(link)
        assert link.is_symlink() and link.stat().st_mode == source.stat().st_mode
        (tmp_path / "target").unlink()
        with pytest.raises(wayline.BuildError, match="both an input and the output"):
            write_map(hard_link)


def call_all_services(extract, large_map, directory):
    large = pickle.loads(pickle.dumps(wayline.Router(large_map, mmap=True)))
    assert large.info == wayline.Router(large_map).info
    path = directory / f"{os.getpid()}.wayline"
    wayline.build(extract, path)
    router = wayline.Router(path).with_changes(close_street="Kaisaniemenkatu", speeds={}).contract()
    router.save(directory / "saved.wayline")
    route = router.route(A, B, steps=True, alternatives=2, height=3)
    return [
        route.cost,
        router.matrix([A, B]).cost[0, 1],
        router.route_batch([A], [B]).cost[0],
        router.nearest(A).way_id,
        router.nearest_batch([A]).way_id[0],
        router.isochrone(A, minutes=1).__geo_interface__,
        router.trip([A, B]).route.cost,
        len(router.match(route.geometry.coordinates).matchings),
        wayline.Grid(np.zeros((9, 9)), clearance=0.5).path((2, 2), (6, 6)).cost,
    ]


def test_all_services_work_in_a_forked_child(data_directory, tmp_path):
    # The names make one section exceed 4 MiB, the threshold for reading it in parallel.
    names = [f"{index:01000}" for index in range(6000)]
    large_map = tmp_path / "large.wayline"
    wayline.Router.from_edges(names[:-1], names[1:]).save(large_map)
    assert large_map.stat().st_size > 6_000_000
    arguments = (data_directory / "helsinki.osm.pbf", large_map, tmp_path)
    expected = call_all_services(*arguments)
    assert run_forked(call_all_services, *arguments) == expected


def test_fork_during_calls_on_other_threads_does_not_deadlock(router):
    grid, stop_event = wayline.Grid(np.zeros((2, 2))), threading.Event()

    def run_queries():
        return grid.path((0, 0), (1, 1)), router.route(A, B), router.matrix([A, B])

    def query_until_stopped():
        while not stop_event.is_set():
            run_queries()

    threads = [threading.Thread(target=query_until_stopped) for _ in range(2)]
    for thread in threads:
        thread.start()
    try:
        for _ in range(20):
            child = multiprocessing.get_context("fork").Process(target=run_queries, daemon=True)
            child.start()
            child.join(120)
            assert child.exitcode == 0
    finally:
        stop_event.set()
        for thread in threads:
            thread.join()
