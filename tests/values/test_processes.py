import gc
import multiprocessing
import os
import signal
import struct
from concurrent.futures import BrokenExecutor
from multiprocessing.queues import SimpleQueue

import pytest

from corescrapy.values import processes
from corescrapy.values.processes import process_pool
from tests.support.product import wait_until


def test_ctrl_c_does_not_reach_a_worker_even_while_it_starts():
    others = set(multiprocessing.active_children())
    with process_pool(1) as pool:
        answer = pool.submit(os.getpid)
        (worker,) = set(multiprocessing.active_children()) - others
        os.kill(worker.pid, signal.SIGINT)
        assert answer.result() == worker.pid


def freeze(mark):
    mark.touch()
    os.kill(os.getpid(), signal.SIGSTOP)


def die_in_mid_answer(mark):
    (answers,) = [each for each in gc.get_objects() if isinstance(each, SimpleQueue)]
    os.write(answers._writer.fileno(), struct.pack("!i", 1000) + b"the first of 1,000 bytes")
    mark.touch()
    os._exit(1)


@pytest.mark.parametrize("fault", [freeze, die_in_mid_answer])
def test_no_worker_keeps_the_command_from_ending(fault, tmp_path, monkeypatch):
    monkeypatch.setattr(processes, "GRACE_SECONDS", 0.2)
    others = set(multiprocessing.active_children())
    with process_pool(1) as pool:
        answer = pool.submit(fault, tmp_path / "mark")
        wait_until((tmp_path / "mark").exists)
    assert isinstance(answer.exception(0), BrokenExecutor)
    assert set(multiprocessing.active_children()) <= others
