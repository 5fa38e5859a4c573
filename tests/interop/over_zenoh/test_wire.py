"""What a Zenoh program sees of the example node `governor`, and can send to it."""

import time

import pytest
import rmw_zenoh
import xxhash
from nodes import node
from program import until
from rmw_zenoh import (
    ATTACHMENT,
    STRING,
    TWIST,
    Inbox,
    Publisher,
    announced,
    string,
    tokens,
    twist,
)


@pytest.fixture(params=[rmw_zenoh.peer, rmw_zenoh.client])
def session(request):
    with rmw_zenoh.router(), request.param() as session:
        yield session


def test_the_graph_shows_the_node_and_its_endpoints_until_it_stops(session):
    arguments = ["--ros-args", "-r", "__ns:=/team/robot", "-e", "/safe"]
    with node("governor", *arguments, ROS_DOMAIN_ID="7") as governor:
        names, topic, plain = "%safe/%team%robot/governor", "%team%robot%", "::,10:,:,:,,"
        expected = {
            f"NN/{names}",
            f"MS/{names}/{topic}cmd_vel/{TWIST}/{plain}",
            f"MP/{names}/{topic}cmd_vel_safe/{TWIST}/{plain}",
            f"MP/{names}/{topic}governor%status/{STRING}/:1:,1:,:,:,,",
            f"MS/{names}/{topic}chat/{STRING}/{plain}",
            f"MP/{names}/{topic}chat/{STRING}/{plain}",
        }
        until(lambda: expected <= {token.split("/", 5)[5] for token in tokens(session, 7)})
        governor.stop()
        until(lambda: not tokens(session, 7))


def test_a_message_goes_in_and_one_comes_out_with_its_attachment(session):
    with node("governor"):
        safe = Inbox(session, f"0/cmd_vel_safe/{TWIST}")
        commands = Publisher(session, f"0/cmd_vel/{TWIST}")
        before = time.time_ns()
        until(lambda: len(safe.samples) >= 2, lambda: commands.send(twist(9.0)))
        assert safe.has(twist(0.25))

        [token] = until(lambda: [token for token in tokens(session) if "%cmd_vel_safe/" in token])
        gid = xxhash.xxh3_128_intdigest(token.encode()).to_bytes(16, "little")
        first, second = (ATTACHMENT.unpack(s.attachment.to_bytes()) for s in safe.samples[:2])
        assert (first[0], second[0]) == (1, 2)
        assert before < first[1] < second[1] < time.time_ns()
        assert first[2:] == (16, gid)


def test_a_latched_topic_reaches_a_late_subscriber_and_so_does_the_last_word(session):
    with node("governor") as governor:
        until(lambda: announced(session, "/%governor%status/"))
        status = Inbox(session, f"0/governor/status/{STRING}", latched=True)
        until(lambda: status.has(string("running")))
        governor.stop()
        until(lambda: status.has(string("stopped")))


def test_bad_samples_are_counted_and_dropped(session):
    with node("governor") as governor:
        chat = Publisher(session, f"0/chat/{STRING}")
        chat.publisher.put(string("no attachment"))
        chat.send(string("cut short")[:-4])
        chat.number += 5
        chat.send(string("good"))
        until(lambda: "chat: good" in governor.lines)
        lines = governor.stop()
    assert [line for line in lines if line.startswith("chat: ")] == ["chat: good"]
    assert (
        "import /chat: 3 in all, 0 dropped, 2 malformed, 0 failed, and 5 lost on the way" in lines
    )


def test_on_humble_keys_have_no_hash(session):
    with node("chatter", "alice", ROS_DISTRO="humble"):
        unhashed = "std_msgs::msg::dds_::String_/TypeHashNotSupported"
        heard = Inbox(session, f"0/chatter/{unhashed}")
        until(lambda: heard.has(string("alice")))
        until(lambda: announced(session, f"/%chatter/{unhashed}/"))
        assert not announced(session, "RIHS01")
