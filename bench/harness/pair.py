"""Runs a publisher beside its subscriber. It is a program, so that both share its namespace.

The argument is a JSON list of the two commands. It prints the subscriber's output and the
publisher's use of a core, as JSON. The harness ends whatever it leaves running.
"""

import json
import subprocess
import sys
import tempfile
import time

from .processes import reap


def main(publish: list[str], subscribe: list[str]) -> str | None:
    """Gives the cause if either fails."""
    with tempfile.TemporaryFile("w+", errors="replace") as output:
        subscriber = subprocess.Popen(subscribe, stdout=output)
        started_s = time.monotonic()
        publisher = subprocess.Popen(publish, stdout=sys.stderr)
        core_percent = reap(publisher, started_s)
        if publisher.returncode != 0:
            return f"the publisher ended with status {publisher.returncode}"
        if subscriber.wait() != 0:
            return f"the subscriber ended with status {subscriber.returncode}"
        output.seek(0)
        print(json.dumps({"output": output.read(), "core_percent": core_percent}))
    return None


if __name__ == "__main__":
    sys.exit(main(*json.loads(sys.argv[1])))
