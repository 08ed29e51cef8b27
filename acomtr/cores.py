"""How many threads can run at once."""

import os


def usable_cores() -> int:
    # A batch system may allow this process only some of the machine's cores.
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
