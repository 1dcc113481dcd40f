"""How many processor cores this program may really use."""

import math
import os
from contextlib import suppress
from pathlib import Path

CGROUP = Path("/sys/fs/cgroup")


def usable_cores() -> int:
    """A container sees all of its host's cores, so its quota counts too. A Space states its own."""
    limits = [len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()]
    with suppress(ValueError):
        limits.append(math.ceil(float(os.environ.get("CPU_CORES", ""))))
    for files in (["cpu.max"], ["cpu/cpu.cfs_quota_us", "cpu/cpu.cfs_period_us"]):
        with suppress(OSError, ValueError):  # With no quota, the first number is `max` or -1.
            quota, period = " ".join((CGROUP / file).read_text() for file in files).split()
            limits.append(math.ceil(int(quota) / int(period)))
    return min((limit for limit in limits if limit and limit > 0), default=1)


def named_threads() -> int | None:
    """What the user has asked for in `OMP_NUM_THREADS`."""
    named = os.environ.get("OMP_NUM_THREADS", "")
    return (int(named) if named.isdecimal() else 0) or None
