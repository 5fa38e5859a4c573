"""How nodes with no configuration find each other and a router."""

import signal
import subprocess

import rmw_zenoh
from nodes import node
from program import until
from rmw_zenoh import STRING, Inbox, Publisher, string, tokens

CHATTER = f"0/chatter/{STRING}"


def talks_with(alice, session):
    heard = Inbox(session, CHATTER)
    until(lambda: heard.has(string("alice")))
    word = f"router {session.zid()}"
    publisher = Publisher(session, CHATTER)
    until(lambda: f"heard {word}" in alice.lines, lambda: publisher.send(string(word)))
    until(lambda: any(token.endswith("/NN/%/%/alice") for token in tokens(session)))


def listening(*selection):
    """The local address of each socket that takes connections or datagrams."""
    table = subprocess.check_output(["ss", "-Hltun", *selection], text=True)
    return [row.split()[4] for row in table.splitlines()]


def test_nodes_meet_with_no_router_even_after_the_first_is_killed():
    with node("chatter", "alice") as alice:
        until(lambda: listening("sport", "7446"))
        with node("chatter", "bob") as bob, node("chatter", "carol") as carol:
            alice.prints("heard bob")
            bob.prints("heard alice")
            bob.prints("heard carol")
            alice.process.kill()
            with node("chatter", "dave") as dave:
                dave.prints("heard bob")
                dave.prints("heard carol")
                carol.prints("heard dave")
                carol.prints("heard bob")


def test_a_node_that_was_frozen_for_longer_than_its_lease_is_met_again():
    def connections():
        return subprocess.check_output(["ss", "-Htn", "state", "established"], text=True)

    with node("chatter", "alice") as alice:
        until(lambda: listening("sport", "7446"))
        with node("chatter", "bob", ZENOH_CONFIG_OVERRIDE="transport/link/tx/lease=2000") as bob:
            alice.prints("heard bob")
            bob.process.send_signal(signal.SIGSTOP)
            # Only the two ends of alice's link to her own introducer are left.
            until(lambda: len(connections().splitlines()) == 2)
            bob.process.send_signal(signal.SIGCONT)
            alice.prints("heard bob")


def test_nodes_listen_only_on_loopback():
    with node("chatter", "alice") as alice, node("chatter", "bob"):
        alice.prints("heard bob")
        assert [address.rpartition(":")[0] for address in listening()] == ["127.0.0.1"] * 3


def test_a_router_that_starts_late_or_restarts_is_joined():
    with node("chatter", "alice") as alice, node("chatter", "bob"):
        alice.prints("heard bob")
        for _ in range(2):
            with rmw_zenoh.router(), rmw_zenoh.client() as client, rmw_zenoh.peer() as peer:
                talks_with(alice, client)
                talks_with(alice, peer)
            alice.prints("heard bob")


def test_a_router_does_not_double_what_nodes_send_directly():
    with rmw_zenoh.router(), rmw_zenoh.peer() as peer, node("chatter", "alice") as alice:
        with node("chatter", "bob"):
            alice.prints("heard bob")
            heard = Inbox(peer, CHATTER)
            until(lambda: heard.has(string("alice")) and heard.has(string("bob")))
            until(lambda: len(heard.samples) >= 20)
        attachments = [sample.attachment.to_bytes() for sample in heard.samples]
        assert len(set(attachments)) == len(attachments)


def test_a_node_can_be_told_to_wait_for_a_router():
    patient = node("chatter", "alice", ZENOH_ROUTER_CHECK_ATTEMPTS="0")
    with patient as alice, node("chatter", "bob", ZENOH_ROUTER_CHECK_ATTEMPTS="2") as bob:
        with node("chatter", "carol"):
            bob.prints("heard carol")
        assert not alice.lines
        with rmw_zenoh.router():
            alice.prints("heard bob")


def test_a_signal_ends_the_wait_for_a_router():
    with node("chatter", "alice", ZENOH_ROUTER_CHECK_ATTEMPTS="0") as alice:
        until(lambda: listening("sport", "7446"))
        alice.stop()


def test_a_node_can_be_a_client_of_a_router():
    client = node("chatter", "alice", ZENOH_CONFIG_OVERRIDE='mode="client"')
    with rmw_zenoh.router() as router, client as alice:
        talks_with(alice, router)
