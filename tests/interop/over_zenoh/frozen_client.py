"""Asks `governor` for more than its link can hold, and freezes before it has read the answers."""

import os
import signal

import rmw_zenoh
from rmw_zenoh import Client, parameter_names

# The answer to each is 1 MB.
REQUEST = parameter_names(["use_sim_time"] * 20_000)

if __name__ == "__main__":
    with rmw_zenoh.peer() as session:
        client = Client(session, "/governor/get_parameters")
        client.call(parameter_names([]))
        for _ in range(30):
            client.send(REQUEST)
        os.kill(os.getpid(), signal.SIGSTOP)
