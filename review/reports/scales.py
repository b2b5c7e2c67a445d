"""Round numbers for the axes of charts."""

import math


def ticks(low: float, high: float, most: int = 4) -> list[float]:
    """Evenly spaced, from `low` or below it to `high` or above it."""
    rough = ((high - low) or 1) / most
    power = 10 ** math.floor(math.log10(rough))
    step = power * next(factor for factor in (1, 2, 5, 10) if factor * power >= rough)
    first = math.floor(low / step)
    return [round(number * step, 9) for number in range(first, max(math.ceil(high / step), first + 1) + 1)]
