"""An eclipse-zenoh session that subscribes, as a peer or through the router."""

import rmw_zenoh

from soak.visitors import Wishes, chance, must_leave


def main() -> None:
    wishes = Wishes()
    with chance().choice([rmw_zenoh.peer, rmw_zenoh.client])() as session:
        for topic in wishes.topics:
            key = rmw_zenoh.key_of(session, "MP", f"/{topic}")
            session.declare_subscriber(key, lambda _, topic=topic: wishes.hear(topic))
        while not must_leave(within_s=1):
            pass


if __name__ == "__main__":
    main()
