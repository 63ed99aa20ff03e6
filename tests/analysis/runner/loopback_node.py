"""A Dask scheduler, or a worker for the scheduler at a given address. Either prints its address when it is ready."""

import asyncio
import sys

from distributed import Scheduler, Worker

LOOPBACK = {"host": "127.0.0.1", "dashboard": False, "dashboard_address": "127.0.0.1:0"}


def refuse_other_hosts(event, arguments):
    if event in ("socket.bind", "socket.connect") and isinstance(arguments[1], tuple):
        assert arguments[1][0] == "127.0.0.1", arguments[1]


async def serve(address=None):
    node = Worker(address, nthreads=1, **LOOPBACK) if address else Scheduler(port=0, allowed_failures=1, **LOOPBACK)
    async with node:
        print(node.address, flush=True)
        await node.finished()


sys.addaudithook(refuse_other_hosts)
if "--without-tabletune" in sys.argv:
    sys.argv.remove("--without-tabletune")
    sys.modules["tabletune"] = None
asyncio.run(serve(*sys.argv[1:]))
