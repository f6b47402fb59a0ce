"""Slowing whoever guesses or floods, and nobody else."""

import threading
import time
from asyncio import Lock, sleep
from collections import Counter, defaultdict
from collections.abc import Hashable

from fourcell.classroom import limits
from fourcell.classroom.refusal import too_fast


class Allowance:
    """So many at once for each key, and then one more every so many seconds."""

    def __init__(self, at_once: int, seconds_each: float) -> None:
        self._slack, self._each = (at_once - 1) * seconds_each, seconds_each
        self._whole_again: dict[Hashable, float] = {}
        self._lock = threading.Lock()

    def has_room(self, key: Hashable) -> bool:
        return self._whole_again.get(key, 0) <= time.monotonic() + self._slack

    def spend(self, key: Hashable) -> None:
        with self._lock:
            now = time.monotonic()
            if len(self._whole_again) > 10_000:
                self._whole_again = {k: at for k, at in self._whole_again.items() if at > now}
            # Never more than empty, so that waiting one turn always earns one try.
            self._whole_again[key] = (
                min(max(self._whole_again.get(key, 0), now), now + self._slack) + self._each
            )


class JoinQueue:
    """A whole class may share one address, so wrong codes make its joins wait, not fail."""

    def __init__(self) -> None:
        self.wrong_codes = Allowance(limits.WRONG_CODES_AT_ONCE, limits.SECONDS_A_WRONG_CODE)
        self._turns: defaultdict[str, Lock] = defaultdict(Lock)
        self._waiting = Counter[str]()

    async def wait_turn(self, address: str) -> None:
        if self.wrong_codes.has_room(address):
            return
        if self._waiting[address] >= limits.MAX_WAITING_JOINS:
            raise too_fast()
        self._waiting[address] += 1
        try:
            async with self._turns[address]:
                await sleep(limits.SECONDS_A_WRONG_CODE)
        finally:
            self._waiting[address] -= 1
