"""What a rule must reach to count."""

import msgspec

from trodden.errors import TroddenError

LONGEST_RULE = 6


class Thresholds(msgspec.Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    """A value exactly on a threshold passes."""

    min_support: int = 4
    """Sessions, not a share of them."""
    min_confidence: float = 0.2
    min_negative_confidence: float = 0.7
    min_correlation: float = 0.0
    max_length: int = 4
    """Pages on both sides of a rule together."""

    def __post_init__(self) -> None:
        if not isinstance(self.min_support, int) or not 1 <= self.min_support < 2**31:
            raise self._refusal("min_support", "a whole number of sessions from 1 to 2 billion")
        if not isinstance(self.max_length, int) or not 2 <= self.max_length <= LONGEST_RULE:
            raise self._refusal("max_length", f"a whole number from 2 to {LONGEST_RULE}")
        for name in ("min_confidence", "min_negative_confidence", "min_correlation"):
            if not 0 <= getattr(self, name) <= 1:
                raise self._refusal(name, "between 0 and 1")

    def _refusal(self, name: str, expected: str) -> TroddenError:
        return TroddenError(f"{name} must be {expected}, not {getattr(self, name)}.")


DEFAULTS = Thresholds()
