"""A right that one process holds for as long as it keeps renewing it."""

import uuid
from typing import Any, Final

_MILLISECONDS: Final = 10_000
_TAKE: Final = """
if (redis.call('GET', KEYS[1]) or ARGV[1]) ~= ARGV[1] then return 0 end
redis.call('SET', KEYS[1], ARGV[1], 'PX', ARGV[2])
return 1
"""
_GIVE_UP: Final = "if redis.call('GET', KEYS[1]) == ARGV[1] then redis.call('DEL', KEYS[1]) end"


class Lease:
    """It saves wasted work. Safety does not rest on it, but on the positions that every write checks."""

    def __init__(self, redis: Any, key: str) -> None:
        self._redis = redis
        self.key = key
        self.token = uuid.uuid4().hex

    def take(self) -> bool:
        """Takes or renews it, unless another process has it."""
        return bool(self._redis.eval(_TAKE, 1, self.key, self.token, _MILLISECONDS))

    def give_up(self) -> None:
        self._redis.eval(_GIVE_UP, 1, self.key, self.token)
