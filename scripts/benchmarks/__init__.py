"""Timings of each command, message and screen. Run `python -m benchmarks` from `scripts/`."""
