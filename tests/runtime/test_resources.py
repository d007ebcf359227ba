from types import SimpleNamespace

import proclimits
import pytest

from hedgerow.errors import TooLargeError
from hedgerow.runtime import resources


def test_a_containers_memory_limit_counts(monkeypatch):
    monkeypatch.setattr(proclimits, "get_memory_budget", lambda: SimpleNamespace(available=10**8))
    assert resources.available_memory() == 10**8
    resources.check_memory(10**8, "a tree")
    with pytest.raises(TooLargeError, match=r"a tree needs 2\.00 GB, and 0\.10 GB are free: cut"):
        resources.check_memory(2e9, "a tree", "cut")


def test_the_setting_holds_small_jobs_too(monkeypatch):
    monkeypatch.setenv("HEDGEROW_MEMORY_MB", "2")
    with pytest.raises(TooLargeError, match=r"3\.0 MB, and 2\.0 MB"):
        resources.check_memory(3e6, "a tree")


def test_a_containers_share_of_the_cores_counts(monkeypatch):
    monkeypatch.setattr(resources, "_core_quota", resources._core_quota.__wrapped__)
    monkeypatch.setattr("os.sched_getaffinity", lambda process: range(8), raising=False)
    for quota, count in ((0.5, 1), (2.5, 3), (64, 8), (None, 8)):
        monkeypatch.setattr(proclimits, "get_cpu_limit", lambda quota=quota: quota)
        assert resources.cores() == count
