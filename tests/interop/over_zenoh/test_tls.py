"""The set-up in docs/zenoh/, exactly as it is written there."""

import json
import subprocess

import pytest
import zenoh
from nodes import EXAMPLES, node
from program import PATIENCE_S, until
from rmw_zenoh import STRING, Inbox, Publisher, announced, string
from workspace import ROOT

SET_UP = ROOT / "docs" / "zenoh"
ROBOT = "tls/localhost:7447"
CHAT = f"0/chat/{STRING}"


def connect(changes):
    config = zenoh.Config.from_file(SET_UP / "operator.json5")
    for path, value in {"connect/endpoints": [ROBOT], **changes}.items():
        config.insert_json5(path, json.dumps(value))
    return zenoh.open(config)


def holder_of(name):
    return {
        "transport/link/tls/connect_certificate": f"{name}.pem",
        "transport/link/tls/connect_private_key": f"{name}.key",
    }


@pytest.fixture
def robot(tmp_path, monkeypatch):
    """`governor`, among the team's certificates and a folder of another team's."""
    (tmp_path / "stranger").mkdir()
    for folder in (tmp_path, tmp_path / "stranger"):
        subprocess.run([SET_UP / "make-certificates", "localhost"], cwd=folder, check=True)
    monkeypatch.chdir(tmp_path)
    with node("governor", ZENOH_SESSION_CONFIG_URI=str(SET_UP / "robot.json5")) as governor:
        with connect({"connect/timeout_ms": int(PATIENCE_S * 1000)}) as session:
            until(lambda: announced(session, "/%chat/", "/%governor%status/"))
        yield governor


def test_the_operator_commands_and_the_spectator_only_watches(robot):
    with connect({}) as operator, connect(holder_of("spectator")) as spectator:
        Publisher(spectator, CHAT).send(string("from the spectator"))
        # The robot answers on the same connection, so by then it has read that message.
        status = Inbox(spectator, f"0/governor/status/{STRING}", latched=True)
        until(lambda: status.has(string("running")))

        watched, chat = Inbox(spectator, CHAT), Publisher(operator, CHAT)
        until(lambda: watched.has(string("pong")), lambda: chat.send(string("ping")))
    assert {line for line in robot.stop() if line.startswith("chat: ")} == {
        "chat: ping",
        "chat: pong",
    }


@pytest.mark.parametrize(
    "changes",
    [
        pytest.param(holder_of("stranger/operator"), id="another team's certificate"),
        pytest.param({"transport/link/tls/enable_mtls": False}, id="no certificate"),
        pytest.param({"connect/endpoints": ["tcp/localhost:7447"]}, id="no TLS"),
    ],
)
def test_a_stranger_is_refused_and_the_robot_carries_on(robot, changes):
    with pytest.raises(zenoh.ZError, match="Unable to connect"):
        connect(changes)
    with connect({}) as operator:
        Publisher(operator, CHAT).send(string("still here"))
        until(lambda: "chat: still here" in robot.lines)


def test_our_own_node_connects_as_the_operator_but_not_as_a_stranger(robot):
    def variables(changes):
        entries = {"connect/endpoints": [ROBOT], **changes}.items()
        return {
            "ZENOH_SESSION_CONFIG_URI": str(SET_UP / "operator.json5"),
            "ZENOH_CONFIG_OVERRIDE": ";".join(f"{k}={json.dumps(v)}" for k, v in entries),
        }

    with node("chatter", "alice", "--ros-args", "-r", "chatter:=chat", **variables({})):
        robot.prints("chat: alice")

    refused = subprocess.run(
        [EXAMPLES / "chatter", "bob"],
        env=variables(holder_of("stranger/operator")),
        capture_output=True,
        text=True,
        timeout=PATIENCE_S,
    )
    assert refused.returncode == 1
    assert f"Unable to connect to any of [Single({ROBOT})]" in refused.stderr
