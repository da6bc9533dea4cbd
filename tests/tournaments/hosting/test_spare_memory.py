"""Memory is spare only if it is so on the machine, and within each limit of a container."""

from types import SimpleNamespace

import psutil
import pytest

from cardcore_tournaments.hosting.processes import cgroups, tree

MACHINE, NO_LIMIT = 9000, 2**63 - 4096


@pytest.fixture(autouse=True)
def machine(write, tmp_path, monkeypatch):
    memory = SimpleNamespace(total=MACHINE, available=MACHINE)
    monkeypatch.setattr(psutil, "virtual_memory", lambda: memory)
    monkeypatch.setattr(cgroups, "_SELF", tmp_path / "self")
    cgroups.memory_limits.cache_clear()
    yield memory
    cgroups.memory_limits.cache_clear()


@pytest.fixture(params=[1, 2], ids=["v1", "v2"])
def version(request):
    return request.param


@pytest.fixture
def join(write, tmp_path, version):
    """Be in the cgroup `own`, with the cgroup `root` mounted."""

    def write_tables(own, root="/"):
        top = str(tmp_path / "c groups").replace(" ", r"\040")
        kind = "cgroup cgroup rw,memory" if version == 1 else "cgroup2 cgroup2 rw"
        write("self/cgroup", f"5:cpu:/x\n4:memory:{own}\n0::/\n" if version == 1 else f"0::{own}\n")
        others = "1 0 8:1 / / rw - ext4 /dev/sda rw\n2 1 0:2 / /cpu rw - cgroup cgroup rw,cpu\n"
        write("self/mountinfo", f"{others}3 1 0:3 {root} {top} rw shared:9 - {kind}\n")

    return write_tables


@pytest.fixture
def cgroup(write, version):
    def write_files(folder, limit, used, active=0, inactive=0, shared=0):
        if version == 1:
            files = {"limit_in_bytes": limit or NO_LIMIT, "usage_in_bytes": used}
            files["stat"] = (
                f"total_cache {active + inactive + shared}\ninactive_file 0\n"
                f"total_active_file {active}\ntotal_inactive_file {inactive}"
            )
        else:
            files = {"max": limit or "max", "high": "max", "current": used}
            files["stat"] = (
                f"file {active + inactive + shared}\nactive_file {active}\ninactive_file {inactive}"
            )
        for name, text in files.items():
            write(f"c groups/{folder}/memory.{name}", f"{text}\n")

    return write_files


@pytest.mark.parametrize(("available", "spare"), [(3100, True), (2900, False)])
def test_without_cgroups_the_machine_decides(machine, available, spare):
    machine.available = available
    assert tree.has_spare_memory() == spare


def test_a_full_machine_has_none_for_an_empty_container(machine, join, cgroup):
    join("/")
    cgroup(".", 900, 0)
    machine.available = 2900
    assert not tree.has_spare_memory()


@pytest.mark.parametrize(
    ("own", "root", "folder"),
    [("/", "/", "."), ("/docker/a", "/docker/a", "."), ("/jobs/a", "/", "jobs/a")],
)
def test_use_is_held_to_the_limit_as_it_changes(join, cgroup, own, root, folder):
    join(own, root)
    for used, spare in (590, True), (610, False), (100, True):
        cgroup(folder, 900, used)
        assert tree.has_spare_memory() == spare


def test_an_ancestors_limit_counts_what_its_other_children_use(join, cgroup):
    join("/jobs/a")
    cgroup("jobs/a", 600, 10)
    cgroup("jobs", 900, 800)
    assert not tree.has_spare_memory()


def test_no_limit_and_another_cgroups_limit_do_not_count(join, cgroup):
    join("/jobs/a")
    cgroup("jobs/a", None, 8000)
    cgroup("jobs/b", 900, 900)
    assert tree.has_spare_memory()


def test_page_cache_is_not_use_but_shared_memory_is(join, cgroup):
    join("/")
    cgroup(".", 900, 900, active=200, inactive=200)
    assert tree.has_spare_memory()
    cgroup(".", 900, 900, inactive=200, shared=600)
    assert not tree.has_spare_memory()


def test_a_limit_of_a_hidden_ancestor_or_one_that_throttles_counts(join, cgroup, write, version):
    join("/")
    cgroup(".", None, 800)
    if version == 1:
        write("c groups/memory.stat", "hierarchical_memory_limit 900\n")
    else:
        write("c groups/memory.high", "900\n")
    assert not tree.has_spare_memory()
