"""A process's output is kept, whatever this Python and its C library were built with."""

import os
import sys
from types import SimpleNamespace

import pytest

from cardcore_tournaments.hosting.processes import log

C_LIBRARIES = {
    "this one": log._LIBC,
    "an old one": SimpleNamespace(),
    "one whose call is refused": SimpleNamespace(memfd_create=lambda name, flags: -1),
}


@pytest.fixture(params=C_LIBRARIES)
def kept(request, monkeypatch):
    monkeypatch.delattr(os, "memfd_create", raising=False)
    monkeypatch.setattr(log, "_LIBC", C_LIBRARIES[request.param])
    yield (made := log.Log())
    made.close()


@pytest.mark.skipif(os.name != "posix", reason="needs files that are opened for appending")
def test_a_flood_is_trimmed_to_its_ends(kept):
    kept.write(b"first" + b"." * 2_000_000)
    kept.trim()
    kept.write(b"last")
    output, _ = kept.read()
    assert (output[:6], output[-5:]) == ("first.", ".last")
    assert os.fstat(kept.descriptor).st_size < 2000


def test_other_programs_do_not_inherit_it(kept):
    assert not os.get_inheritable(kept.descriptor)


@pytest.mark.skipif(sys.platform != "linux", reason="needs Linux")
def test_it_needs_no_disk(kept):
    assert os.readlink(f"/proc/self/fd/{kept.descriptor}").startswith(("/memfd:", "/dev/shm/"))
