"""The classes of Kazienko and Pilarczyk's method, which the user can rename and move."""

import msgspec

MAX_CLASSES = 3
# A mean of confidences that is exactly on a threshold passes, whatever the rounding.
_ROUNDING = 1e-9


class Classes(msgspec.Struct, forbid_unknown_fields=True):
    """Each side maps a class's name to the least PR or NR that it takes."""

    positive: dict[str, float] = msgspec.field(
        default_factory=lambda: {"very frequently used": 0.8, "good": 0.2}
    )
    negative: dict[str, float] = msgspec.field(
        default_factory=lambda: {"very rarely used": 0.95, "rarely used": 0.75}
    )

    def __post_init__(self) -> None:
        for side in (self.positive, self.negative):
            if not 1 <= len(set(side.values())) == len(side) <= MAX_CLASSES:
                raise ValueError(f"each side takes 1 to {MAX_CLASSES} different thresholds")
            if not all(0 <= threshold <= 1 for threshold in side.values()):
                raise ValueError("thresholds lie between 0 and 1")


def classify(value: float | None, side: dict[str, float]) -> tuple[str, bool] | None:
    """The highest class that a value reaches, and whether it is the outermost of several."""
    if value is None:
        return None
    reached = [name for name, threshold in side.items() if value >= threshold - _ROUNDING]
    if not reached:
        return None
    return max(reached, key=side.__getitem__), len(reached) == len(side) > 1
