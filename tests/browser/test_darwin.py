"""The robot's panels, and its option `--inspector`. Run them where loopback is their own."""

import json
import re
import socket
from contextlib import closing, suppress
from http.client import HTTPConnection, HTTPException
from itertools import combinations
from urllib.parse import urlsplit

import pytest
from playwright.sync_api import expect
from served import DARWIN, PATIENCE, running

# The share of a canvas's pixels that are the carpet's green, and the share that are a dark grey.
COLOURS = """canvas => {
    const { data } = canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height);
    let [green, grey] = [0, 0];
    for (let at = 0; at < data.length; at += 4) {
        const [r, g, b, opacity] = data.subarray(at, at + 4);
        green += g > r + 20 && g > b + 20;
        grey += opacity === 255 && Math.max(r, g, b) < 110 && Math.abs(r - g) < 10;
    }
    return [green, grey].map(count => 4 * count / data.length);
}"""


def get(url):
    parts = urlsplit(url)
    with closing(HTTPConnection(parts.netloc, timeout=PATIENCE)) as connection:
        connection.request("GET", parts.path)
        response = connection.getresponse()
        assert response.status == 200, response.read()
        return response.read()


def test_the_overview_shows_the_robot_playing_and_does_not_delay_its_end(page):
    with running(*DARWIN, "--fast", "--inspector", "0") as darwin:
        page.goto(darwin.url)
        field, camera = (page.get_by_role("region", name=it) for it in ["Field", "Camera"])
        expect(field).to_contain_text(re.compile(r"Sure to \d+ cm.*True error \d\d? cm"))
        expect(camera.get_by_role("img")).to_have_accessible_name(re.compile(": 1 balls"))
        expect(page.locator("#overview .tasks")).to_contain_text("Walk")
        page.keyboard.press("p")
        assert darwin.stop() == 0

    carpet, robot = field.get_by_role("img").evaluate(COLOURS)
    assert carpet > 0.2
    assert robot > 0.01
    field.get_by_role("button", name="Above").click()
    assert field.get_by_role("img").evaluate(COLOURS)[1] < robot / 5
    assert camera.get_by_role("img").evaluate(COLOURS)[0] > 0.02


def test_the_whole_graph_fits_a_laptop_with_no_reactor_on_another(page):
    page.set_viewport_size({"width": 1440, "height": 800})
    with running(*DARWIN, "--fast", "--inspector", "0") as darwin:
        page.goto(f"{darwin.url}#graph")
        expect(page.locator(".reactor.active", has_text="BallDetector")).to_be_visible()
        # The hidden panels load too, and would rightly complain if the program ended meanwhile.
        expect(page.locator(".panel:not(:has(canvas))")).to_have_count(0)
    boxes = page.locator(".reactor rect").evaluate_all(
        "all => all.map(box => box.getBoundingClientRect().toJSON())"
    )
    assert len(boxes) > 30
    assert all(box["height"] >= 18 and box["top"] > 0 and box["bottom"] < 800 for box in boxes)
    for a, b in combinations(boxes, 2):
        assert a["top"] != b["top"] or a["right"] < b["left"] or b["right"] < a["left"]


def test_watching_does_not_change_a_fast_run(tmp_path):
    run = [*DARWIN, "--fast", "--duration", "6", "--report"]
    with running(*run, str(tmp_path / "alone.json")) as alone:
        assert alone.process.wait(PATIENCE) == 0
        assert "look inside" not in alone.log()

    times = []
    with running(*run, str(tmp_path / "watched.json"), "--inspector", "0") as watched:
        api = f"{watched.url}api"
        with suppress(ConnectionError, HTTPException):
            while True:
                times.append(json.loads(get(f"{api}/status"))["time"])
                for path in ["statistics", "director", "panels/0/scene", "panels/1/frame"]:
                    get(f"{api}/{path}")
        assert watched.process.wait(PATIENCE) == 0

    assert times[0] < 3
    reports = [json.loads((tmp_path / f"{it}.json").read_text()) for it in ["alone", "watched"]]
    assert reports[0]["digest"] == reports[1]["digest"]


def test_with_no_option_it_takes_the_usual_port_or_says_which_other():
    with socket.create_server(("127.0.0.1", 8642)), running(*DARWIN, "walk") as darwin:
        assert darwin.url == "http://127.0.0.1:8643/"
        assert "port 8642 is taken" in darwin.log()
        panels = json.loads(get(f"{darwin.url}api/graph"))["panels"]
        assert [panel["title"] for panel in panels] == ["Field"]


def test_each_robot_of_a_match_has_a_page():
    with running(*DARWIN, "match", "--fast", "--inspector", "127.0.0.1:9100") as match:
        titles = {url: json.loads(get(f"{url}api/status"))["title"] for url in match.urls(4)}
    assert titles["http://127.0.0.1:9100/"] == "darwin blue_1"
    assert titles["http://127.0.0.1:9103/"] == "darwin red_2"


@pytest.mark.parametrize(
    "arguments",
    ["graph --inspector 0", "config --inspector 0", "vision --duration 0.1 --inspector off"],
)
def test_no_port_is_opened_by(arguments):
    with running(*DARWIN, *arguments.split()) as darwin:
        assert darwin.process.wait(PATIENCE) == 0
        assert "look inside" not in darwin.log()


def test_a_bad_address_is_refused_with_examples():
    with running(*DARWIN, "--inspector", "70000") as darwin:
        assert darwin.process.wait(PATIENCE) == 2
        assert "expected off, a port such as 9000" in darwin.log()
