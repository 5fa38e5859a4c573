"""The bridge's example node, `governor`, talking with rclpy."""

import time
from pathlib import Path

import pytest
from geometry_msgs.msg import Twist, Vector3
from program import running, stop
from rclpy.qos import DurabilityPolicy, QoSProfile
from std_msgs.msg import String
from workspace import TARGET

GOVERNOR = TARGET / "debug" / "examples" / "governor"
LATCHED = QoSProfile(depth=10, durability=DurabilityPolicy.TRANSIENT_LOCAL)


@pytest.fixture
def governor(peer):
    remaps = ["-r", f"__ns:={peer.node.get_namespace()}", "-r", "cmd_vel:=joystick"]
    with running(GOVERNOR, "--ros-args", *remaps) as process:
        yield process


def forward(speed):
    return Twist(linear=Vector3(x=speed))


def connect(peer):
    """A publisher of commands and the list of answers, once messages pass both ways."""
    commands = peer.node.create_publisher(Twist, "joystick", 10)
    answers = peer.collect(Twist, "cmd_vel_safe")
    peer.until(lambda: answers, meanwhile=lambda: commands.publish(forward(0.0)))
    return commands, answers


def speeds(twists):
    return [twist.linear.x for twist in twists if twist.linear.x]


def texts(strings):
    return [string.data for string in strings]


def test_a_remapped_import_triggers_a_reaction_whose_answer_is_exported(peer, governor):
    commands, answers = connect(peer)
    for speed in (0.1, 5.0, -5.0):
        commands.publish(forward(speed))
    peer.until(lambda: len(speeds(answers)) == 3)
    assert speeds(answers) == [0.1, 0.25, -0.25]


def test_a_broken_payload_is_counted_and_the_next_one_arrives(peer, governor):
    commands, answers = connect(peer)
    commands.publish(b"\x00\x01\x00\x00" + bytes(12))
    commands.publish(forward(0.2))
    peer.until(lambda: speeds(answers))
    assert speeds(answers) == [0.2]
    [line] = [line for line in stop(governor).splitlines() if "/joystick" in line]
    assert "1 malformed" in line


def test_a_late_subscriber_gets_the_latched_message_and_the_last_one(peer, governor):
    connect(peer)
    statuses = peer.collect(String, "governor/status", LATCHED)
    peer.until(lambda: statuses)
    assert texts(statuses) == ["running"]
    stop(governor)
    peer.until(lambda: len(statuses) == 2)
    assert texts(statuses) == ["running", "stopped"]


def test_a_topic_that_is_imported_and_exported_does_not_echo(peer, governor):
    chat = peer.node.create_publisher(String, "chat", 10)
    heard = peer.collect(String, "chat")
    peer.until(lambda: "pong" in texts(heard), meanwhile=lambda: chat.publish(String(data="ping")))

    # An echo of the first exchange would be queued before the answer to the second.
    for number in "12":
        chat.publish(String(data=f"ping {number}"))
        peer.until(lambda answer=f"pong {number}": answer in texts(heard))
    numbered = [text for text in texts(heard) if " " in text]
    assert sorted(numbered) == ["ping 1", "ping 2", "pong 1", "pong 2"]
    printed = [line for line in stop(governor).splitlines() if line.startswith("chat: pong ")]
    assert printed == ["chat: pong 1", "chat: pong 2"]


def test_the_listener_thread_sleeps_while_nothing_happens(peer, governor):
    connect(peer)
    threads = Path(f"/proc/{governor.pid}/task").iterdir()
    [listener] = [path for path in threads if (path / "comm").read_text() == "ros-listener\n"]

    def slept_through_a_second():
        before = (listener / "schedstat").read_text()
        time.sleep(1)
        return (listener / "schedstat").read_text() == before

    peer.until(slept_through_a_second)
