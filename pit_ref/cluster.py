"""Independent jobs, on a Dask cluster."""

import logging
import time
from collections.abc import Callable, Iterable, Iterator
from typing import Any, TypeVar

from pit_ref.errors import InputError

Item = TypeVar("Item")
Answer = TypeVar("Answer")

CONNECT_SECONDS = 5
WORKER_SECONDS = 60  # How long a cluster may be without workers
POLL_SECONDS = 0.1


def completed(
    function: Callable[[Item], Answer], items: Iterable[Item], scheduler: str
) -> Iterator[tuple[Item, Answer]]:
    """Each item once with its answer, as it finishes. Dask reruns the jobs of a lost worker."""
    try:
        import distributed
    except ImportError:
        raise InputError("--scheduler needs Dask: pip install 'dask[distributed]'") from None
    try:
        client = distributed.Client(scheduler, timeout=CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError) as error:
        raise InputError(f"cannot reach a Dask scheduler at {scheduler}: {error}") from None
    with client:
        pending = {client.submit(function, item, pure=False): item for item in items}
        finished = distributed.as_completed(
            pending, loop=client.loop, with_results=True, raise_errors=False
        )
        try:
            while pending:
                for future, answer in finished.next_batch(block=False):
                    if future.status != "finished":
                        future.result()  # It raises the job's error, or that it was cancelled.
                    yield pending.pop(future), answer
                if pending:
                    _await_workers(client, scheduler)
                    time.sleep(POLL_SECONDS)
        except (distributed.KilledWorker, distributed.CancelledError, OSError) as error:
            raise InputError(f"the Dask cluster at {scheduler} failed: {error}") from None


def _await_workers(client: Any, scheduler: str) -> None:
    if client.nthreads():
        return
    problem = f"the Dask scheduler at {scheduler} has no workers"
    logging.getLogger("pit_ref").warning("Waiting up to %g s: %s.", WORKER_SECONDS, problem)
    try:
        client.wait_for_workers(1, timeout=WORKER_SECONDS)
    except TimeoutError:
        raise InputError(f"{problem}; add some, and run the same command again") from None
