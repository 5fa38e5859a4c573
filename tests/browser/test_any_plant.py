"""The page that every plant gets, on the example `greenhouse`."""

import re
from urllib.parse import urlsplit

import pytest
from playwright.sync_api import Error, expect
from served import GREENHOUSE, running

# It becomes the title, a reactor's name, a source, a field of a message and a line of the log.
MARKUP = "<img id=planted src=x onerror=alert(1)>"


@pytest.fixture(scope="module")
def greenhouse():
    with running(*GREENHOUSE, "0", MARKUP) as program:
        yield program


def tab(page, name):
    page.get_by_role("navigation").get_by_role("link", name=name).click()
    return page.locator(f"#{name.lower()}")


def test_the_overview_has_the_programs_panel_and_asks_no_other_server(page, greenhouse):
    asked = []
    page.on("request", lambda request: asked.append(request.url))
    page.goto(greenhouse.url)
    expect(page.get_by_role("status")).to_have_text("Live")
    expect(page.get_by_role("region", name="Temperature")).to_contain_text(re.compile(r"\d\.\d °C"))
    assert all(url.startswith(greenhouse.url) for url in asked)


def test_the_graph_has_rates_and_can_be_focused_zoomed_and_panned(page, greenhouse):
    page.goto(f"{greenhouse.url}#graph")
    gardener = page.locator(".reactor", has_text="Gardener")
    expect(gardener).to_contain_text(re.compile(r"\d Hz"))
    expect(page.locator(".link.trigger.active")).to_have_text("Climate")

    page.locator(".reactor", has_text="Radio").click()
    expect(page.locator(".reactor.near")).to_have_count(2)
    expect(page.locator(".details")).to_contain_text(re.compile("Forecast.*to Gardener"))

    before = gardener.bounding_box()
    page.get_by_role("button", name="Zoom in").click()
    zoomed = gardener.bounding_box()
    assert zoomed["width"] == pytest.approx(1.25 * before["width"], rel=0.02)
    page.mouse.move(40, 600)
    page.mouse.down()
    page.mouse.move(90, 600, steps=2)
    page.mouse.up()
    assert gardener.bounding_box()["x"] == pytest.approx(zoomed["x"] + 50, abs=1)

    page.keyboard.press("Escape")
    expect(page.locator(".reactor.near")).to_have_count(0)


def test_the_table_gives_latency_and_why_tasks_were_dropped(page, greenhouse):
    page.goto(f"{greenhouse.url}#reactions")
    feel = page.get_by_role("row").filter(has_text="Gardener::feel")
    expect(feel).to_contain_text(re.compile(r"Climate[\d.]+ Hz([\d.]+ [nµm]?s){4}"))
    page.get_by_label("Only dropped or failed").check()
    expect(feel).to_be_hidden()
    dropped = page.get_by_role("row").filter(has_text="Gardener::plan")
    expect(dropped.locator(".warn")).to_have_text(re.compile(r"no Forecast . \d+"))


def test_a_message_is_opened_and_a_field_charted_with_the_keyboard_alone(page, greenhouse):
    page.goto(greenhouse.url)
    expect(page.get_by_role("status")).to_have_text("Live")
    page.keyboard.press("4")
    expect(page.locator("#messages")).to_be_visible()
    page.keyboard.type("/clim\n")
    celsius = page.locator(".field", has_text="celsius")
    expect(celsius).to_be_visible()
    while not celsius.evaluate("field => field === document.activeElement"):
        page.keyboard.press("Tab")
    page.keyboard.press("Space")

    expect(page.locator(".chart path")).to_have_attribute("d", re.compile(r"(L[\d. ]+){10}"))
    assert 15 <= float(page.locator(".legend").inner_text().removeprefix("celsius = ")) <= 25
    expect(celsius).to_be_focused()


def test_the_director_says_why_a_task_waits(page, greenhouse):
    page.goto(f"{greenhouse.url}#director")
    tree = page.locator("#director")
    expect(tree.locator(".waiting")).to_contain_text(re.compile("Water.*waits for Soil = Dry"))
    expect(tree.locator("li li .running")).to_contain_text("Gardener::ventilate")


def test_the_log_has_lines_from_before_the_page_and_can_be_filtered(page, greenhouse):
    page.goto(f"{greenhouse.url}#log")
    log = page.locator("#log")
    expect(log.get_by_text("look inside at")).to_be_visible()
    log.get_by_label("Level").select_option(label="warn and above")
    expect(log.get_by_text("Gardener::plan keeps being dropped")).to_be_visible()
    expect(log.get_by_text("look inside at")).to_be_hidden()


def test_names_messages_and_logs_are_shown_as_text(page, greenhouse, complaints):
    page.goto(greenhouse.url)
    expect(page.get_by_role("heading", level=1)).to_have_text(MARKUP)
    for name in ["Graph", "Reactions", "Log"]:
        expect(tab(page, name)).to_contain_text(MARKUP)
    messages = tab(page, "Messages")
    messages.get_by_role("link", name="Climate").click()
    expect(messages.locator(".tree")).to_contain_text(MARKUP)
    expect(messages.get_by_label("Source")).to_have_value(MARKUP)
    expect(page.locator("#planted")).to_have_count(0)
    assert complaints == []

    # Nor could a careless panel turn text into markup.
    with pytest.raises(Error, match="TrustedHTML"):
        page.evaluate("markup => { document.body.innerHTML = markup; }", MARKUP)
    page.close()
    complaints.clear()


def test_the_theme_follows_the_system_until_it_is_switched(page, greenhouse):
    def is_dark():
        colour = page.evaluate("getComputedStyle(document.body).backgroundColor")
        return max(map(int, re.findall(r"\d+", colour))) < 128

    page.emulate_media(color_scheme="dark")
    page.goto(greenhouse.url)
    assert is_dark()
    page.keyboard.press("t")
    page.reload()
    assert not is_dark()


def test_a_frozen_page_asks_for_nothing_but_the_status(page, greenhouse):
    page.goto(greenhouse.url)
    expect(page.get_by_role("status")).to_have_text("Live")
    page.keyboard.press("p")
    expect(page.get_by_role("status")).to_have_text("Frozen")
    for _ in range(2):
        assert page.wait_for_event("request", lambda it: "/api/" in it.url).url.endswith("status")


def test_the_page_says_when_the_program_has_gone_and_follows_the_next_run(page):
    with running(*GREENHOUSE, "0", "beans") as first:
        page.goto(first.url)
        port = str(urlsplit(first.url).port)
        expect(page.get_by_role("status")).to_have_text("Live")
        assert first.stop() == 0
    expect(page.get_by_role("status")).to_have_text("Disconnected")
    with running(*GREENHOUSE, port, "peas"):
        expect(page.get_by_role("heading", level=1)).to_have_text("peas")
        expect(page.get_by_role("status")).to_have_text("Live")
