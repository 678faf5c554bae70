import os
import time

from reportgen.processes import close_pool, new_pool


def test_a_worker_that_has_grown_keeps_its_state():
    def grow():
        os.held = b"1" * 400_000_000
        time.sleep(1.1)  # loky looks at a worker's memory once a second

    pool = new_pool(1)
    try:
        first = pool.submit(os.getpid).result()
        pool.submit(grow).result()
        assert pool.submit(os.getpid).result() == first
    finally:
        close_pool(pool)
