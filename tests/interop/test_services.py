"""Services, parameters and type descriptions, beside those of rclpy's own node."""

import json
from contextlib import contextmanager
from pathlib import Path

import pytest
import rclpy
import yaml
from ament_index_python import get_package_share_directory
from program import running, stop
from rcl_interfaces.msg import ParameterEvent
from rcl_interfaces.srv import (
    DescribeParameters,
    GetParameters,
    GetParameterTypes,
    ListParameters,
    SetParametersAtomically,
)
from rclpy.parameter import Parameter
from remote import Remote
from std_srvs.srv import SetBool
from type_description_interfaces.srv import GetTypeDescription
from workspace import TARGET

HEATER = TARGET / "debug" / "examples" / "heater"
DEFAULTS = {
    "heater.watts": 500.0,
    "heater.room": "hall",
    "heater.locked": False,
    "heater.hours": [7, 22],
}


@contextmanager
def heater(peer, *ros_args):
    namespace = f"__ns:={peer.node.get_namespace()}"
    with running(HEATER, "--ros-args", "-r", namespace, *ros_args) as process:
        yield Remote(peer, "heater"), process


def settings(remote):
    return {name: value for name, value in remote.dump().items() if name in DEFAULTS}


def test_a_request_is_answered_with_the_reply_of_a_remapped_client(peer):
    def relay(request, _):
        return SetBool.Response(success=True, message=f"closed: {request.data}")

    peer.node.create_service(SetBool, "mains", relay)
    with heater(peer, "-r", "rosservice://relay:=mains") as (remote, process):
        for data in (True, False):
            response = remote.call(SetBool, "switch", data=data)
            assert (response.success, response.message) == (True, f"closed: {data}")
        # DDS finds a node's endpoints before it learns whose they are.
        name = ("heater", peer.node.get_namespace())
        peer.until(lambda: name in peer.node.get_node_names_and_namespaces())
        clients = [(f"{peer.node.get_namespace()}/mains", ["std_srvs/srv/SetBool"])]
        peer.until(lambda: peer.node.get_client_names_and_types_by_node(*name) == clients)
        stop(process)


def test_a_failure_and_a_time_out_reach_the_client(peer):
    with heater(peer, "-p", "heater.locked:=true") as (remote, _):
        response = remote.call(SetBool, "switch")
        assert (response.success, response.message) == (False, "the heater is locked")
        assert remote.set("heater.locked", False) == ""
        assert remote.call(SetBool, "switch").message == "the relay: no server appeared in time"


def test_the_node_has_every_service_that_rclpys_has(peer):
    def services(node):
        found = peer.node.get_service_names_and_types_by_node(node, peer.node.get_namespace())
        return {(name.rpartition("/")[2], *types) for name, types in found}

    with heater(peer) as (remote, _):
        remote.dump()
        namespace = peer.node.get_namespace()
        peer.until(lambda: ("heater", namespace) in peer.node.get_node_names_and_namespaces())
        assert len(services("peer")) == 7
        peer.until(lambda: services("peer") < services("heater"))


def test_questions_get_the_answers_that_rclpy_gives(peer):
    peer.node.declare_parameters("", list(DEFAULTS.items()))
    names = list(DEFAULTS)
    with heater(peer) as (ours, _):

        def both(*question, **fields):
            return [node.call(*question, **fields) for node in (ours, Remote(peer, "peer"))]

        for asked in (names, [], [names[0], "absent"]):
            for question in (
                (GetParameters, "get_parameters"),
                (GetParameterTypes, "get_parameter_types"),
            ):
                own, expected = both(*question, names=asked)
                assert own == expected
        own, expected = (
            [(each.name, each.type, each.read_only) for each in response.descriptors]
            for response in both(DescribeParameters, "describe_parameters", names=names)
        )
        assert own == expected
        for prefixes in (["heater"], ["heat"], ["heater.room", "absent"]):
            own, expected = (
                (sorted(response.result.names), response.result.prefixes)
                for response in both(ListParameters, "list_parameters", prefixes=prefixes, depth=1)
            )
            assert own == expected


def test_a_set_reaches_the_reactor_and_is_announced(peer):
    events = peer.collect(ParameterEvent, "/parameter_events", 100)
    with heater(peer) as (remote, process):
        assert remote.set("heater.watts", -1.0) == "watts must be positive, found -1.0"
        pair = [Parameter("heater.room", value="attic"), Parameter("heater.hours", value=[256])]
        parameters = [each.to_parameter_msg() for each in pair]
        response = remote.call(
            SetParametersAtomically, "set_parameters_atomically", parameters=parameters
        )
        assert "256" in response.result.reason
        assert settings(remote) == DEFAULTS

        def changes():
            own = [event for event in events if event.node.endswith("/heater")]
            return [each.name for event in own for each in event.changed_parameters]

        watts = iter(range(1, 10_000))
        peer.until(changes, meanwhile=lambda: remote.set("heater.watts", next(watts)))
        assert set(changes()) == {"heater.watts"}
        assert stop(process).startswith("500 W in the hall\n1 W in the hall\n")


@pytest.mark.parametrize(
    "rule",
    [
        "watts:=1e3",
        "watts:=0x1.8p3",
        "watts:=Infinity",
        "hours:=[010, 0x10, +3]",
        "locked:=y",
        "room:='010'",
        "room:=0o7",
    ],
)
def test_a_value_means_what_it_means_to_rcl(peer, rule):
    arguments = ["-p", f"heater.{rule}"]
    reference = rclpy.create_node(
        "reference",
        cli_args=["--ros-args", *arguments],
        automatically_declare_parameters_from_overrides=True,
    )
    name = f"heater.{rule.partition(':')[0]}"
    expected = reference.get_parameter(name).value
    reference.destroy_node()
    with heater(peer, *arguments) as (remote, _):
        assert remote.dump()[name] == expected


def test_a_file_as_launch_writes_it_is_there_from_the_start(peer, tmp_path):
    given = {"heater.watts": 800, "heater.room": "no", "heater.hours": (6, 9)}
    file = tmp_path / "launch_params"
    file.write_text(yaml.dump({"/*/heater": {"ros__parameters": given}}))
    assert "!!python/tuple" in file.read_text()
    with heater(peer, "--params-file", file) as (remote, process):
        assert settings(remote) == DEFAULTS | given | {"heater.hours": [6, 9]}
        assert stop(process) == "800 W in the no\n"


def test_types_are_described_as_rclpy_describes_them(peer):
    peer.node.create_client(SetBool, "relay")
    peer.node.create_client(DescribeParameters, "other")
    with heater(peer) as (ours, _):
        for type_hash, is_known in [
            (installed_hash("std_srvs/srv/SetBool"), True),
            (installed_hash("rcl_interfaces/srv/DescribeParameters"), True),
            (installed_hash("rcl_interfaces/msg/ParameterEvent"), True),
            (installed_hash("rcl_interfaces/msg/Parameter"), False),
            ("nonsense", False),
        ]:
            own, expected = (
                node.call(GetTypeDescription, "get_type_description", type_hash=type_hash)
                for node in (ours, Remote(peer, "peer"))
            )
            assert own.successful == is_known
            # The standard definitions here have no comments.
            for source in (*own.type_sources, *expected.type_sources):
                lines = source.raw_file_contents.splitlines()
                words = "".join(line.partition("#")[0] for line in lines).split()
                source.raw_file_contents = "".join(words)
            assert own == expected


def installed_hash(type_name):
    package, _, path = type_name.partition("/")
    description = json.loads(Path(get_package_share_directory(package), f"{path}.json").read_text())
    return description["type_hashes"][0]["hash_string"]


def test_darwins_vision_settings_are_parameters(installed, peer, tmp_path):
    arguments = ["-r", f"__ns:={peer.node.get_namespace()}", "-p", "ball_detector.most_balls:=1"]
    command = [installed.program, "vision", "--ros-args", *arguments]
    with running(*command, environment=installed.sourced()) as process:
        darwin = Remote(peer, "darwin")
        assert darwin.set("classifier.field_hue.start", 100) == ""
        assert "must be from 0 to 1" in darwin.set("ball_detector.least_confidence", 7.0)
        dumped = darwin.dump()
        assert dumped["ball_detector.most_balls"] == 1
        assert dumped["classifier.field_hue.start"] == 100.0
        stop(process)

    file = tmp_path / "dump.yaml"
    file.write_text(yaml.dump({"/**": {"ros__parameters": dumped}}))
    again = [*command[:-2], "-r", "__node:=again", "--params-file", file]
    with running(*again, environment=installed.sourced()):
        assert Remote(peer, "again").dump() == dumped
