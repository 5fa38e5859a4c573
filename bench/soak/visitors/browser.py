"""Asks the inspector what its page asks, and looks at one message after another."""

import json
from http import HTTPStatus
from http.client import HTTPConnection

from soak.darwin import INSPECTOR_PORT, PATIENCE_S
from soak.visitors import chance, must_leave

VIEWS = ["status", "statistics", "director", "log", "panels/0/scene", "panels/1/frame"]


def main() -> None:
    connection = HTTPConnection("127.0.0.1", INSPECTOR_PORT, timeout=PATIENCE_S)

    def get(path: str) -> bytes:
        connection.request("GET", path)
        response = connection.getresponse()
        if response.status >= HTTPStatus.BAD_REQUEST:
            raise SystemExit(f"{path}: {response.status} {response.read()!r}")
        return response.read()

    for path in ["/", "/api/graph", *(f"/api/{view}" for view in VIEWS)]:
        get(path)
    messages = json.loads(get("/api/statistics"))["messages"]
    print("served", flush=True)
    choices = chance()
    while not must_leave(within_s=0.2):
        get(f"/api/{choices.choice(VIEWS)}")
        get(f"/api/messages/{choices.choice(messages)['id']}")


if __name__ == "__main__":
    main()
