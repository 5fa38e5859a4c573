"""The Zenoh router, which stays for the whole soak."""

import sys

import rmw_zenoh

if __name__ == "__main__":
    with rmw_zenoh.router():
        sys.stdin.read()
