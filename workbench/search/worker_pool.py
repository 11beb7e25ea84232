"""Who performs the tasks: this process, other processes on this machine, or a Dask cluster."""

import math
import time
from collections import deque
from collections.abc import Callable, Iterator
from concurrent import futures
from concurrent.futures import Executor, Future
from contextlib import ExitStack
from dataclasses import replace
from typing import Self

from workbench.errors import InputError
from workbench.limits import checkpoint, seconds_left
from workbench.processes import worker_pool
from workbench.search.effort import Effort
from workbench.search.tasks import Outcome, Task
from workbench.search.worker import perform

_ALONE_SECONDS = 0.8
"""With no number of jobs given, a search that ends sooner starts no process."""
_WIDEST_WINDOW, _POLL_SECONDS, _CONNECT_SECONDS = 64, 0.05, 10.0


class WorkerPool:
    """Performs tasks and hands back their outcomes.

    Against the clock, outcomes come back as they are ready. With a count of examples they come back in order,
    and the number of tasks under way depends only on how many are done. The plan is then the same for any pool.
    """

    def __init__(self, effort: Effort) -> None:
        self._effort = effort
        self._exits = ExitStack()
        self._executor: Executor | None = None
        self._helpers = 0
        self._ready: Future[None] | None = None
        self._start_at = time.monotonic() + (_ALONE_SECONDS if effort.jobs is None else 0)
        self._done = 0
        self._open: deque[tuple[Task, Future[Outcome] | None]] = deque()

    def __enter__(self) -> Self:
        if self._effort.scheduler:
            self._connect(self._effort.scheduler)
        return self

    def __exit__(self, *_error: object) -> None:
        for _, future in self._open:
            if future is not None and self._effort.scheduler:
                future.cancel()
        self._exits.close()

    def outcomes(
        self, plan: Callable[[], Task | None], wanted: Callable[[Task], bool] = lambda _: True
    ) -> Iterator[tuple[Task, Outcome]]:
        """Until `plan` has no more tasks and all are done. OutOfTime when the time limit passes.

        Tasks left over from an earlier call are dropped unless they are still `wanted`.
        """
        self._open = deque(pair for pair in self._open if wanted(pair[0]))
        while True:
            checkpoint()
            self._start_helpers()
            while len(self._open) < self._window() and (task := plan()):
                self._open.append((task, None))
            if not self._open:
                return
            self._hand_out()
            if ready := self._collect():
                self._done += 1
                yield ready

    def _window(self) -> int:
        if self._effort.examples is not None:
            return min(1 + self._done // 12, _WIDEST_WINDOW)
        return self._slots() + (not self._effort.scheduler)

    def _slots(self) -> int:
        """Two for each helper, so that none waits for this process to finish a task of its own."""
        return 2 * self._helpers if self._ready is None or self._ready.done() else 0

    def _hand_out(self) -> None:
        """This process keeps the oldest task that is waiting, unless there is a cluster."""
        busy = sum(future is not None and not future.done() for _, future in self._open)
        waiting = [place for place, (_, future) in enumerate(self._open) if future is None]
        for place in waiting[not self._effort.scheduler :][: max(self._slots() - busy, 0)]:
            assert self._executor is not None
            task = self._open[place][0]
            self._open[place] = task, self._executor.submit(perform, self._timed(task))

    def _timed(self, task: Task) -> Task:
        return replace(task, seconds=seconds_left()) if self._effort.examples is None else task

    def _collect(self) -> tuple[Task, Outcome] | None:
        eligible = len(self._open) if self._effort.examples is None else 1
        for place, (task, future) in enumerate(list(self._open)[:eligible]):
            if future is not None and future.done():
                del self._open[place]
                return task, future.result()
        for place, (task, future) in enumerate(self._open):
            if future is None and not self._effort.scheduler:
                own: Future[Outcome] = Future()
                own.set_result(outcome := perform(self._timed(task)))
                self._open[place] = task, own
                if place < eligible:
                    del self._open[place]
                    return task, outcome
                return None
        pending = [future for _, future in self._open if future is not None and not future.done()]
        futures.wait(pending, _POLL_SECONDS, futures.FIRST_COMPLETED)
        return None

    def _start_helpers(self) -> None:
        if self._executor or self._effort.jobs == 1 or time.monotonic() < self._start_at:
            return
        import loky

        self._start_at, self._helpers = math.inf, (self._effort.jobs or loky.cpu_count()) - 1
        if self._helpers:
            self._executor = pool = self._exits.enter_context(worker_pool(self._helpers))
            self._ready = pool.submit(_load)

    def _connect(self, address: str) -> None:
        try:
            from distributed import Client
        except ImportError:
            raise InputError(
                "a scheduler needs Dask: install the workbench with its `cluster` extra"
            ) from None
        try:
            client = Client(
                address, timeout=min(_CONNECT_SECONDS, self._effort.seconds), set_as_default=False
            )
        except (OSError, ValueError) as error:
            raise InputError(f"scheduler {address}: could not connect: {error}") from None
        self._exits.enter_context(client)
        self._helpers = sum(client.nthreads().values())
        if not self._helpers:
            raise InputError(
                f"scheduler {address}: it has no workers; start some with `dask worker {address}`"
            )
        # Tasks draw random numbers, so Dask must not merge those that look alike.
        self._executor = client.get_executor(pure=False)


def _load() -> None:
    """A new process imports the search to run this, and is then ready for tasks."""
