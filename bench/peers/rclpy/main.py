"""The benchmark's cases, written for rclpy."""

import re
import sys
from collections.abc import Callable
from contextlib import closing
from functools import partial

import free_running
import mirror
import paced
import rclpy
from lean_node import LeanNode
from stopwatch import RINGS, Plan

Case = Callable[[Plan, LeanNode], None]

_CASES: dict[str, Case] = {
    "chain": partial(free_running.ring, rings=1, stages=8),
    "throughput_1": partial(free_running.ring, rings=RINGS, stages=2),
    "co_messages": free_running.co_messages,
    "timer_to_callback": partial(paced.fan_out, receivers=1),
    "cross_thread": paced.cross_thread,
    "period_error": paced.period_error,
    **{name: partial(mirror.publish, image=image) for name, image in mirror.IMAGES.items()},
}


def _find(case: str, variant: str) -> Case | None:
    if variant == "subscriber" and case in mirror.IMAGES:
        return partial(mirror.subscribe, expected=mirror.IMAGES[case])
    if variant not in ("single_threaded", "events"):
        return None
    if match := re.fullmatch(r"payload_(\d+)", case):
        return partial(paced.payload, size=int(match[1]))
    if match := re.fullmatch(r"fan_out_([1-9]\d*)", case):
        return partial(paced.fan_out, receivers=int(match[1]))
    return _CASES.get(case)


def main(arguments: list[str]) -> None:
    if len(arguments) != 5 or not all(number.isdecimal() for number in arguments[2:]):
        raise SystemExit("expected the arguments CASE VARIANT WARM_UP SAMPLES STEPS")
    case, variant, *plan = arguments
    run = _find(case, variant)
    if run is None:
        raise SystemExit(f"no case {case} with variant {variant}")
    rclpy.init(args=[])
    with closing(LeanNode(variant, events_executor=variant == "events")) as node:
        run(Plan(*map(int, plan)), node)
    rclpy.shutdown()


if __name__ == "__main__":
    main(sys.argv[1:])
