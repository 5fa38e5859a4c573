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


LARGE_PING = string("ping" + "." * 10 * MB)


def large_pongs(governor):
    return sum(line.startswith("chat: pong.") for line in governor.lines)


class Relay:
    """`talker` answers each ping with a pong as large, and `reader` hears only the pongs."""

    def __init__(self, talker, reader, session):
        self.talker, self.reader, self.session = talker, reader, session
        self.pings = Publisher(session, f"0/chat/{STRING}")
        self.pass_on("first")

    def pass_on(self, word):
        heard = f"chat: pong {word}"
        until(lambda: heard in self.reader.lines, lambda: self.pings.send(string(f"ping {word}")))

    def send_large(self, count=1):
        for _ in range(count):
            before = large_pongs(self.talker)
            self.pings.send(LARGE_PING)
            until(lambda before=before: large_pongs(self.talker) > before)


@pytest.fixture
def relay():
    address, quiet = "tcp/127.0.0.1:7500", "scouting/gossip/enabled=false"
    with (
        node("governor", ZENOH_CONFIG_OVERRIDE=f"listen/endpoints=['{address}'];{quiet}") as talker,
        node(
            "governor", ZENOH_CONFIG_OVERRIDE=f"connect/endpoints=['{address}'];{quiet}"
        ) as reader,
        rmw_zenoh.session("peer", [address], []) as session,
    ):
        yield Relay(talker, reader, session)


def test_10_mb_reaches_a_subscriber_that_reads(relay):
    until(lambda: large_pongs(relay.reader), relay.send_large)


def test_what_a_stalled_subscriber_misses_is_not_hoarded_and_it_counts_the_loss(relay):
    relay.reader.process.send_signal(signal.SIGSTOP)
    before = relay.talker.peak_memory_mb()
    relay.send_large(50)
    still_governs(relay.session)
    assert relay.talker.peak_memory_mb() - before < 250

    relay.reader.process.send_signal(signal.SIGCONT)
    relay.pass_on("second")
    [counts] = [line for line in relay.reader.stop() if line.startswith("import /chat: ")]
    assert int(re.search(r"(\d+) lost on the way", counts)[1]) >= 40


def test_a_stalled_subscriber_does_not_hold_up_the_exit(relay):
    relay.reader.process.send_signal(signal.SIGSTOP)
    relay.send_large(4)
    assert total(relay.talker.stop(), "export /chat") > 4
