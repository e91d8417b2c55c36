"""An event loop with no threads and no waiting, so that a seed decides the order of everything."""

import asyncio


class VirtualLoop(asyncio.BaseEventLoop):
    def __init__(self):
        super().__init__()
        self._now = 0.0
        self._selector = self
        self.thread_delay = lambda executor: 0

    def time(self):
        return self._now

    def select(self, timeout):
        assert timeout is not None, "every task waits for another"
        self._now += timeout

    def run_in_executor(self, executor, function, *args):
        done = self.create_future()

        def work():
            if not done.cancelled():
                try:
                    done.set_result(function(*args))
                except Exception as error:
                    done.set_exception(error)

        if delay := self.thread_delay(executor):
            self.call_later(delay, work)
        else:
            work()
        return done

    def _process_events(self, events):
        pass

    def _write_to_self(self):
        pass


class WallClock:
    """What all workers' clocks follow. Unlike the loop's time, it can jump either way."""

    def __init__(self, start):
        self._loop = asyncio.get_running_loop()
        self._offset = start

    def now(self):
        return self._offset + self._loop.time()

    def jump(self, seconds):
        self._offset += seconds
