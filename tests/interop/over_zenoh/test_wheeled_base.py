"""examples/wheeled_base, driven by a Zenoh program."""

from cdr import unpack
from launcher import launched
from program import until
from rmw_zenoh import TWIST, Inbox, Publisher, key_of, twist
from workspace import TARGET

BEAMS = 360
# From the laser, at the start.
WALL_AHEAD = 2.9


def newest(inbox, codes):
    """The newest message, as far as the last of these fields that follow its header."""
    return unpack(inbox.samples[-1].payload.to_bytes(), "iIs" + codes)[-1]


def test_it_follows_cmd_vel_and_shows_that_in_odom_and_scan(session, tmp_path):
    with launched([TARGET / "debug" / "wheeled_base"], {}, tmp_path) as base:
        odom, scan = (Inbox(session, key_of(session, "MP", name)) for name in ["/odom", "/scan"])
        commands = Publisher(session, f"0/cmd_vel/{TWIST}")

        def x():
            return newest(odom, "sd")

        def range_ahead():
            return newest(scan, "f" * 7 + "I" + "f" * (BEAMS // 2 + 1))

        until(lambda: odom.samples and scan.samples)
        assert (x(), round(range_ahead(), 3)) == (0, WALL_AHEAD)
        until(lambda: x() > 0.3, lambda: commands.send(twist(0.5)))
        # The sum is right once the base has stopped, for lack of commands.
        until(lambda: abs(x() + range_ahead() - WALL_AHEAD) < 0.001)
        base.stop()
