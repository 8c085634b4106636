"""Threads for reading web pages, so that a slow page holds up neither the event loop nor the store's writes."""

import asyncio
from collections.abc import Awaitable, Callable
from concurrent.futures import ThreadPoolExecutor
from typing import ParamSpec, TypeVar

P = ParamSpec("P")
T = TypeVar("T")

_THREADS = ThreadPoolExecutor(4, thread_name_prefix="pages")  # slow name servers may fill asyncio's own


def in_page_thread(call: Callable[P, T], *args: P.args, **kwargs: P.kwargs) -> Awaitable[T]:
    return asyncio.wrap_future(_THREADS.submit(call, *args, **kwargs))
