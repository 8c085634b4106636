"""Pages that come in quick succession share a write, which still comes if no further page does."""

import asyncio

import pytest

from corescrapy.errors import StoreError
from corescrapy.ingest import sink as sink_module
from corescrapy.ingest.modes import Listed
from corescrapy.ingest.sink import Sink
from corescrapy.model import Record, RunReport, Task


@pytest.fixture
def sink(store, monkeypatch):
    monkeypatch.setattr(sink_module, "CHECKPOINT_SECONDS", 0.5)
    lease = store.jobs.claim("shelf", Task.HARVEST, 60)

    def io(call, *arguments):
        return asyncio.get_running_loop().run_in_executor(None, call, *arguments)

    return Sink(store, io, lease, RunReport("shelf", Task.HARVEST, 0))


async def take_pages(sink, number):
    for page in range(number):
        sink.add(Record(source="shelf", source_id=str(page), title="Peat"), Listed(1))
        await sink.flush_soon({"page": page})


def test_the_last_pages_are_written_with_their_checkpoint_while_the_next_stalls(store, sink, monkeypatch):
    saved = []
    monkeypatch.setattr(store.jobs, "save_checkpoint", lambda _, at: saved.append((at, store.records.count_live())))

    async def stall():
        await take_pages(sink, 50)
        while not saved or saved[-1][0] != {"page": 49}:
            await asyncio.sleep(0.05)

    asyncio.run(asyncio.wait_for(stall(), 60))
    assert len(saved) < 50
    assert all(stored == checkpoint["page"] + 1 for checkpoint, stored in saved)


def test_a_write_that_nobody_awaited_fails_the_next(store, sink, monkeypatch):
    def full(*_):
        raise StoreError("The disk is full.")

    async def fail():
        await take_pages(sink, 1)
        while not sink.error:
            await asyncio.sleep(0.05)
        await sink.flush()

    monkeypatch.setattr(store, "save_harvest", full)
    with pytest.raises(StoreError, match="full"):
        asyncio.run(asyncio.wait_for(fail(), 60))


def test_a_record_that_cannot_be_made_a_row_is_among_the_lost(sink):
    assert not sink.add(Record(source="shelf", source_id="7", title="Peat", aliases=None), Listed(1))
    assert "cannot be stored" in sink.lost["7"]
