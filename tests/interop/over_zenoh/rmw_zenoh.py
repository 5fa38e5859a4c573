"""rmw_zenoh's wire format, written again on the eclipse-zenoh package, and its router."""

import json
import os
import struct
import time
from typing import Any

import zenoh
from cdr import pack
from program import PATIENCE_S, until

ROUTER = "tcp/127.0.0.1:7447"
# The hashes are those that ROS 2 Jazzy computes.
STRING = (
    "std_msgs::msg::dds_::String_/"
    "RIHS01_df668c740482bbd48fb39d76a70dfd4bd59db1288021743503259e948f6b1a18"
)
TWIST = (
    "geometry_msgs::msg::dds_::Twist_/"
    "RIHS01_9c45bf16fe0983d80e3cfe750d6835843d265a9a6c46bd2e609fcddde6fb8d2a"
)
ATTACHMENT = struct.Struct("<qqB16s")


def session(mode: str, connect: list[str], listen: list[str]) -> zenoh.Session:
    """A session that scouts and gossips as rmw_zenoh's do."""
    waits = {"block": {"wait_before_close": 60_000_000}}
    config = {
        "mode": mode,
        "connect": {"endpoints": connect},
        "listen": {"endpoints": listen},
        "scouting": {
            "delay": 0,
            "multicast": {"enabled": False},
            "gossip": {
                "target": {"router": ["router", "peer"], "peer": ["router"]},
                "autoconnect_strategy": {"peer": {"to_router": "always", "to_peer": "greater-zid"}},
            },
        },
        "timestamping": {"enabled": True},
        # With Zenoh's own limits, a busy machine can lose a link for good.
        "transport": {"link": {"tx": {"lease": 60_000, "queue": {"congestion_control": waits}}}},
    }
    return zenoh.open(zenoh.Config.from_json5(json.dumps(config)))


def router() -> zenoh.Session:
    return session("router", [], [ROUTER])


def peer() -> zenoh.Session:
    return session("peer", [ROUTER], ["tcp/127.0.0.1:0"])


def client() -> zenoh.Session:
    return session("client", [ROUTER], [])


def string(text: str) -> bytes:
    return pack(text)


def twist(speed: float) -> bytes:
    return pack(("d", speed), *[("d", 0)] * 5)


def parameter_names(names: list[str]) -> bytes:
    return pack(("I", len(names)), *names)


class Publisher:
    """It waits for a subscriber, and then never drops a message."""

    def __init__(self, session: zenoh.Session, key: str) -> None:
        block = zenoh.CongestionControl.BLOCK
        self.publisher = session.declare_publisher(key, congestion_control=block)
        self.number = 0
        until(lambda: self.publisher.matching_status.matching)

    def send(self, payload: bytes) -> None:
        self.number += 1
        attachment = ATTACHMENT.pack(self.number, time.time_ns(), 16, id(self).to_bytes(16, "big"))
        self.publisher.put(payload, attachment=attachment)


class Client:
    """It waits for a server of that name, and takes the type from the graph."""

    def __init__(self, session: zenoh.Session, name: str) -> None:
        self.querier = session.declare_querier(
            key_of(session, "SS", name),
            target=zenoh.QueryTarget.ALL_COMPLETE,
            consolidation=zenoh.ConsolidationMode.NONE,
            timeout=PATIENCE_S,
        )
        self.gid = os.urandom(16)
        until(lambda: self.querier.matching_status.matching)

    def send(self, request: bytes) -> Any:  # noqa: ANN401
        attachment = ATTACHMENT.pack(1, time.time_ns(), 16, self.gid)
        return self.querier.get(payload=request, attachment=attachment)

    def call(self, request: bytes) -> bytes:
        sample = self.send(request).recv().ok
        number, _, _, gid = ATTACHMENT.unpack(sample.attachment.to_bytes())
        assert (number, gid) == (1, self.gid)
        return bytes(sample.payload.to_bytes())


class Inbox:
    """Gathers the samples of a key, from the publishers' caches too if it is `latched`."""

    def __init__(self, session: zenoh.Session, key: str, latched: bool = False) -> None:
        self.samples: list[zenoh.Sample] = []
        self.subscriber: Any
        if latched:
            history = zenoh.ext.HistoryConfig(detect_late_publishers=True)
            self.subscriber = zenoh.ext.declare_advanced_subscriber(
                session, key, self.samples.append, history=history
            )
        else:
            self.subscriber = session.declare_subscriber(key, self.samples.append)

    def has(self, payload: bytes) -> bool:
        return any(sample.payload.to_bytes() == payload for sample in self.samples)


def tokens(session: zenoh.Session, domain: int = 0) -> list[str]:
    """One that was listed can be missing a moment later, while sessions are still meeting."""
    replies = session.liveliness().get(f"@ros2_lv/{domain}/**")
    return [str(reply.ok.key_expr) for reply in replies if reply.ok]


def key_of(session: zenoh.Session, kind: str, name: str) -> str:
    """Waits for an endpoint of this kind and name, and gives the key of its data."""

    def keys() -> list[str]:
        found = [token.split("/") for token in tokens(session)]
        ours = [each for each in found if each[5] == kind and each[9] == name.replace("/", "%")]
        return [f"0{name}/{each[10]}/{each[11]}" for each in ours]

    return until(keys)[0]


def announced(session: zenoh.Session, *parts: str) -> bool:
    """Whether each of these is part of some token."""
    found = tokens(session)
    return all(any(part in token for token in found) for part in parts)
