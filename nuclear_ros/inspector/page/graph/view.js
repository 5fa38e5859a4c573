// The live graph, with one reactor in focus or none.

/** @import { Reactor, View } from "../types.js" */
import { card, html, linkTo, searchBox, setChildren, setText, svg } from "../dom.js";
import { detailsOf, listOf } from "./details.js";
import { Drawing } from "./drawing.js";
import { Viewport } from "./viewport.js";

/** @type {View} */
export function graphView(element, plant) {
  const layer = svg("g");
  const frame = svg("svg", { class: "drawing", tabindex: 0, "aria-label": "Reactors" }, layer);
  const viewport = new Viewport(frame, layer);
  const coMessages = html("input", { type: "checkbox" });
  coMessages.addEventListener("change", () => frame.classList.toggle("with-co-messages"));
  const picture = card(
    "Graph",
    html("span", { class: "key muted" }, "triggers"),
    html("span", { class: "key task muted" }, "requests a task"),
    html(
      "label",
      { class: "muted" },
      html("span", { class: "key co_message" }, "all co-messages"),
      coMessages,
    ),
    button("−", "Zoom out", () => viewport.zoom(0.8)),
    button("+", "Zoom in", () => viewport.zoom(1.25)),
    button("Show all", "Show all", showAll),
  );
  picture.content.append(frame);

  const search = searchBox("Find a reactor", () => {
    if (chosen()) showAll();
    showDetails();
  });
  const side = card("Reactors", search.element);
  side.content.classList.add("details");
  element.append(picture.element, side.element);

  let choice = "";
  /** @type {Drawing} */
  let drawing;

  /** @returns {Reactor | undefined} */
  function chosen() {
    return plant.graph.reactors.find(({ name }) => name === choice);
  }

  function found() {
    return plant.graph.reactors.filter(({ name }) => search.matches(name));
  }

  function showAll() {
    location.hash = "#graph";
    choose("");
  }

  /** @param {string} name */
  function choose(name) {
    choice = name;
    frame.classList.toggle("has-focus", chosen() !== undefined);
    viewport.fit(drawing.focus(chosen()));
    drawing.showRates();
    showDetails();
  }

  function showDetails() {
    const reactor = chosen();
    setText(side.heading, reactor?.name ?? `${plant.graph.reactors.length} reactors`);
    setChildren(side.content, reactor ? detailsOf(reactor, plant) : listOf(found(), plant));
  }

  element.addEventListener("keydown", ({ key, target }) => {
    if (key === "Escape") showAll();
    if (key === "Enter" && target === search.element && found().length > 0) {
      location.hash = linkTo("graph", found()[0].name);
    }
  });
  plant.follow("graph", () => {
    drawing = new Drawing(plant);
    layer.replaceChildren(...drawing.elements);
    choose(choice);
  });
  plant.follow("statistics", () => {
    if (element.hidden) return;
    drawing.showRates();
    // A link that has the keyboard's focus must not be replaced.
    if (!side.content.querySelector(":focus-visible")) showDetails();
  });
  return choose;
}

/**
 * @param {string} text
 * @param {string} label
 * @param {() => void} action
 */
function button(text, label, action) {
  const element = html("button", { type: "button", "aria-label": label }, text);
  element.addEventListener("click", action);
  return element;
}
