"""However much is sent to `governor` or left unread, it stays small and goes on working."""

import re
import signal

import pytest
import rmw_zenoh
from nodes import node
from rmw_zenoh import STRING, TWIST, Inbox, Publisher, string, twist, until

MB = 1_000_000


@pytest.fixture
def session():
    with rmw_zenoh.router(), rmw_zenoh.peer() as session:
        yield session


def still_governs(session):
    safe = Inbox(session, f"0/cmd_vel_safe/{TWIST}")
    commands = Publisher(session, f"0/cmd_vel/{TWIST}")
    until(lambda: safe.has(twist(0.125)), lambda: commands.send(twist(0.125)))


def total(lines, mirror):
    [line] = [line for line in lines if line.startswith(f"{mirror}: ")]
    return int(re.search(r"(\d+) in all", line)[1])


@pytest.mark.parametrize(
    ("count", "size", "most_mb"),
    [pytest.param(50_000, 4_000, 40, id="small"), pytest.param(60, 10 * MB, 250, id="10 MB")],
)
def test_a_flood_is_counted_and_not_hoarded(session, count, size, most_mb):
    with node("governor") as governor:
        commands = Publisher(session, f"0/cmd_vel/{TWIST}")
        before = governor.peak_memory_mb()
        padded = twist(0.0) + bytes(size)
        for _ in range(count):
            commands.send(padded)
        still_governs(session)
        assert governor.peak_memory_mb() - before < most_mb
        assert total(governor.stop(), "import /cmd_vel") > count


def test_10_mb_messages_to_a_stalled_subscriber_are_dropped_and_it_counts_them():
    # Without gossip the stalled node hears only the talker, which answers each ping with a pong.
    address, quiet = "tcp/127.0.0.1:7500", "scouting/gossip/enabled=false"
    with (
        node("governor", ZENOH_CONFIG_OVERRIDE=f"listen/endpoints=['{address}'];{quiet}") as talker,
        node("governor", ZENOH_CONFIG_OVERRIDE=f"connect/endpoints=['{address}'];{quiet}") as slow,
        rmw_zenoh.session("peer", [address], []) as session,
    ):
        pings = Publisher(session, f"0/chat/{STRING}")
        until(lambda: "chat: pong 1" in slow.lines, lambda: pings.send(string("ping 1")))
        slow.process.send_signal(signal.SIGSTOP)

        before, large = talker.peak_memory_mb(), string("ping" + "." * 10 * MB)
        for sent in range(1, 51):
            pings.send(large)
            until(lambda n=sent: sum(line.startswith("chat: pong.") for line in talker.lines) == n)
        still_governs(session)
        assert talker.peak_memory_mb() - before < 250

        slow.process.send_signal(signal.SIGCONT)
        until(lambda: "chat: pong 2" in slow.lines, lambda: pings.send(string("ping 2")))
        [counts] = [line for line in slow.stop() if line.startswith("import /chat: ")]
        assert int(re.search(r"(\d+) lost on the way", counts)[1]) >= 40
