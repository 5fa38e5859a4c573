"""However much is sent to `governor` or left unread, it stays small and goes on working."""

import os
import signal
import subprocess
import sys
from pathlib import Path

import pytest
import rmw_zenoh
from cdr import pack
from nodes import node
from program import running, until
from rmw_zenoh import STRING, TWIST, Client, Inbox, Publisher, parameter_names, string, twist

MB = 1_000_000


def still_governs(session):
    safe = Inbox(session, f"0/cmd_vel_safe/{TWIST}")
    commands = Publisher(session, f"0/cmd_vel/{TWIST}")
    until(lambda: safe.has(twist(0.125)), lambda: commands.send(twist(0.125)))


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
        assert governor.stop_and_count("import", "/cmd_vel")["in all"] > count


LARGE_PING = string("ping" + "." * 10 * MB)


def large_pongs(governor):
    return governor.count("chat: pong.")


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
def relay(request):
    """Its parameter, if it has one, is whether the talker's export keeps all."""
    keep_all = f"bridge.exports.chat.qos.keep_all:={getattr(request, 'param', False)}"
    address, quiet = "tcp/127.0.0.1:7500", "scouting/gossip/enabled=false"
    listening = {"ZENOH_CONFIG_OVERRIDE": f"listen/endpoints=['{address}'];{quiet}"}
    connecting = {"ZENOH_CONFIG_OVERRIDE": f"connect/endpoints=['{address}'];{quiet}"}
    with (
        node("governor", "--ros-args", "-p", keep_all, **listening) as talker,
        node("governor", "--ros-args", "-r", "__node:=reader", **connecting) as reader,
        rmw_zenoh.session("peer", [address], []) as session,
    ):
        yield Relay(talker, reader, session)


with_either_history = pytest.mark.parametrize(
    "relay", [False, True], ids=["keep last", "keep all"], indirect=True
)


def still_serves(session):
    client = Client(session, "/governor/get_parameter_types")
    assert client.call(parameter_names(["use_sim_time"])) == pack(("I", 1), ("B", 1))


def test_10_mb_reaches_a_subscriber_that_reads(relay):
    until(lambda: large_pongs(relay.reader), relay.send_large)


@with_either_history
def test_what_a_stalled_subscriber_misses_is_not_hoarded_and_it_counts_the_loss(relay):
    relay.reader.process.send_signal(signal.SIGSTOP)
    before = relay.talker.peak_memory_mb()
    relay.send_large(50)
    still_governs(relay.session)
    still_serves(relay.session)
    assert relay.talker.peak_memory_mb() - before < 250

    relay.reader.process.send_signal(signal.SIGCONT)
    relay.pass_on("second")
    assert relay.reader.stop_and_count("import", "/chat")["lost on the way"] >= 40


@with_either_history
def test_a_stalled_subscriber_does_not_hold_up_the_exit(relay):
    relay.reader.process.send_signal(signal.SIGSTOP)
    relay.send_large(4)
    assert relay.talker.stop_and_count("export", "/chat")["in all"] > 4


def test_a_frozen_client_holds_up_neither_topics_nor_other_clients_nor_the_exit(session):
    script = Path(__file__).with_name("frozen_client.py")
    environment = {"PYTHONPATH": os.pathsep.join(sys.path)}
    with (
        node("governor") as governor,
        running(sys.executable, script, environment=environment) as frozen,
    ):
        assert os.WIFSTOPPED(os.waitpid(frozen.pid, os.WUNTRACED)[1])
        # Requests are served in order, so by then all of the frozen client's have been.
        Client(session, "/governor/get_parameters").call(parameter_names([]))
        sockets = subprocess.check_output(["ss", "-Htn", "state", "established"], text=True)
        assert max(int(row.split()[1]) for row in sockets.splitlines()) > 100_000, "no link is full"
        still_governs(session)
        still_serves(session)
        governor.stop()
