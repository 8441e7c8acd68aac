"""How far a measured rate can be trusted."""

from math import sqrt
from statistics import NormalDist

_Z = NormalDist().inv_cdf(0.975)


def wilson(count: int, n: int) -> tuple[float, float] | None:
    """The 95% Wilson score interval for `count` out of `n`, or None when nothing was measured."""
    if n == 0:
        return None
    centre = (count + _Z**2 / 2) / (n + _Z**2)
    half = _Z * sqrt(count * (n - count) / n + _Z**2 / 4) / (n + _Z**2)
    return (0.0 if count == 0 else centre - half, 1.0 if count == n else centre + half)


def rule_of_three(n: int) -> float | None:
    """The highest true rate that `n` trials without an event leave plausible, at 95%."""
    return min(1.0, 3 / n) if n else None
