"""The services, parameters, logs, time and transforms of the examples, seen by a Zenoh program."""

import itertools

from cdr import pack, unpack
from nodes import node
from program import until
from rmw_zenoh import Client, Inbox, Publisher, key_of, parameter_names

DOUBLE = 3
INFO = 20


def payloads(inbox):
    return [sample.payload.to_bytes() for sample in inbox.samples]


def test_a_request_is_answered_with_the_reply_of_a_client(session):
    def relay(query):
        [closed] = unpack(query.payload.to_bytes(), "?")
        response = pack(("?", True), f"closed: {closed}")
        query.reply(query.key_expr, response, attachment=query.attachment)

    with node("heater") as heater:
        key = key_of(session, "SC", "/relay")
        token = f"@ros2_lv/0/{session.zid()}/0/1/SS/%/%/peer/%{key[2:]}/::,:,:,:,,"
        with (
            session.declare_queryable(key, relay, complete=True),
            session.liveliness().declare_token(token),
        ):
            response = Client(session, "/heater/switch").call(pack(("?", True)))
        assert unpack(response, "?s") == [True, "closed: True"]
        heater.stop()


def test_a_parameter_is_set_read_and_refused(session):
    def set_watts(watts):
        value = ("B", DOUBLE), ("?", False), ("q", 0), ("d", watts), "", *[("I", 0)] * 5
        request = pack(("I", 1), "heater.watts", *value)
        return unpack(Client(session, "/heater/set_parameters").call(request), "I?s")

    with node("heater") as heater:
        assert set_watts(800) == [1, True, ""]
        assert set_watts(-1) == [1, False, "watts must be positive, found -1.0"]
        read = Client(session, "/heater/get_parameters").call(parameter_names(["heater.watts"]))
        assert unpack(read, "IB?qd") == [1, DOUBLE, False, 0, 800]
        assert heater.stop() == ["500 W in the hall", "800 W in the hall"]


def test_a_type_is_described_by_the_hash_in_its_key(session):
    with node("heater"):
        type_hash = key_of(session, "SS", "/heater/switch").rpartition("/")[2]
        request = pack("", type_hash, ("?", False))
        response = Client(session, "/heater/get_type_description").call(request)
    assert unpack(response, "?ss") == [True, "", "std_srvs/srv/SetBool"]


def test_transforms_go_out_and_come_in_and_the_log_says_so(session):
    def first_link(topic, latched=False):
        inbox = Inbox(session, key_of(session, "MP", topic), latched)
        until(lambda: inbox.samples)
        return unpack(payloads(inbox)[0], "IiIss")[3:]

    with node("odometer"):
        assert first_link("/tf") == ["odom", "base"]
        assert first_link("/tf_static", latched=True) == ["head", "camera"]

        logs = Inbox(session, key_of(session, "MP", "/rosout"), latched=True)
        pose = [("d", number) for number in (0, 0, 2, 0, 0, 0, 1)]
        place = pack(("I", 1), ("i", 0), ("I", 0), "map", "odom", *pose)
        Publisher(session, key_of(session, "MS", "/tf_static")).send(place)
        expected = [INFO, "odometer.Odometer", "camera height 2.5"]
        until(lambda: expected in [unpack(log, "iIBss")[2:] for log in payloads(logs)])


def test_diagnostics_follow_simulated_time_through_a_jump_back(session):
    with node("odometer", "--ros-args", "-p", "use_sim_time:=true") as odometer:
        reports = Inbox(session, key_of(session, "MP", "/diagnostics"))
        clock = Publisher(session, key_of(session, "MS", "/clock"))

        def stamps():
            return [unpack(report, "i")[0] for report in payloads(reports)]

        def ticks_from(second):
            seconds = itertools.count(second)
            return lambda: clock.send(pack(("i", next(seconds)), ("I", 0)))

        until(stamps, ticks_from(1_000_000))
        assert 1_000_000 < stamps()[0] < 2_000_000
        until(lambda: stamps()[-1] < 1_000_000, ticks_from(0))
        assert b"odometer: Odometer::drive" in payloads(reports)[-1]
        odometer.stop()
