"""Over rcl too, `governor` stays small and goes on working, whatever is sent or left unread."""

import os
import signal
from contextlib import contextmanager

import pytest
from geometry_msgs.msg import Twist, Vector3
from nodes import node
from rclpy.serialization import serialize_message
from remote import Remote
from std_msgs.msg import String

MB = 1_000_000


def governor(peer, *arguments):
    namespace = f"__ns:={peer.node.get_namespace()}"
    return node("governor", "--ros-args", "-r", namespace, *arguments, **os.environ)


def still_governs(peer):
    commands = peer.node.create_publisher(Twist, "cmd_vel", 10)
    command, safe = Twist(linear=Vector3(x=0.125)), peer.collect(Twist, "cmd_vel_safe")
    peer.until(lambda: command in safe, meanwhile=lambda: commands.publish(command))


@pytest.mark.parametrize(
    ("count", "size", "most_mb"),
    [pytest.param(20_000, 4_000, 40, id="small"), pytest.param(40, 10 * MB, 300, id="10 MB")],
)
def test_a_flood_is_counted_and_not_hoarded(peer, count, size, most_mb):
    # The rate spares the test the printing of it all.
    with governor(peer, "-p", "bridge.imports.chat.max_rate:=2") as flooded:
        chat = peer.node.create_publisher(String, "chat", 10)

        def say(word):
            message = String(data=word)
            peer.until(lambda: flooded.count(f"chat: {word}"), lambda: chat.publish(message))

        say("first")
        before, filler = flooded.peak_memory_mb(), serialize_message(String(data="." * size))
        for _ in range(count):
            chat.publish(filler)
        # Only a later message of the same publisher shows the last gap.
        say("last")
        still_governs(peer)
        assert flooded.peak_memory_mb() - before < most_mb
        counts = flooded.stop_and_count("import", "/chat")
        assert counts["in all"] + counts.get("lost on the way", 0) > count


@contextmanager
def beside_a_frozen_reader(peer, keep_all):
    """A governor that answers each ping with a pong as large, which another has stopped reading."""
    export = "bridge.exports.chat"
    talking = ["-p", f"{export}.topic:=pongs", "-p", f"{export}.qos.keep_all:={keep_all}"]
    reading = ["-r", "__node:=reader", "-r", "chat:=pongs", "-r", "cmd_vel:=unused"]
    with governor(peer, *talking) as talker, governor(peer, *reading) as reader:
        pings = peer.node.create_publisher(String, "chat", 1)
        peer.until(lambda: reader.lines, meanwhile=lambda: pings.publish(String(data="ping")))
        reader.process.send_signal(signal.SIGSTOP)
        yield talker, pings


@pytest.mark.parametrize("keep_all", [False, True], ids=["keep last", "keep all"])
def test_a_frozen_reader_of_10_mb_holds_up_neither_other_work_nor_the_exit(peer, keep_all):
    large_ping = serialize_message(String(data="ping" + "." * 10 * MB))
    with beside_a_frozen_reader(peer, keep_all) as (talker, pings):
        before = talker.peak_memory_mb()
        for sent in range(40):
            pings.publish(large_ping)
            peer.until(lambda sent=sent: talker.count("chat: pong.") > sent)
        still_governs(peer)
        assert Remote(peer, "governor").dump()["use_sim_time"] is False
        assert talker.peak_memory_mb() - before < 300
        counts = talker.stop_and_count("export", "/pongs")
    assert counts["failed"] == 0
    assert counts["dropped"] > 0 or not keep_all
