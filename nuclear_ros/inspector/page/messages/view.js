// The list of message types, and the newest message of the one that is chosen.

/** @import { Edge, Messages, View } from "../types.js" */
import { getJson, poll, Refusal } from "../connection.js";
import { card, html, linkTo, note, searchBox, setChildren, setText } from "../dom.js";
import { duration, rate } from "../format.js";
import { Chart } from "./chart.js";
import { Tree } from "./tree.js";

/** @type {View} */
export function messagesView(element, plant) {
  const search = searchBox("Find a message", update);
  const list = card("Messages", search.element);
  list.content.classList.add("types");
  element.append(list.element);

  /** @type {{type: Edge, link: HTMLAnchorElement, figure: HTMLElement}[]} */
  let entries = [];
  /** @type {Edge | undefined} */
  let chosen;

  function update() {
    for (const { type, link, figure } of entries) {
      link.hidden = !search.matches(type.name);
      link.ariaCurrent = String(type.message === chosen?.message);
      setText(figure, rate(plant.rates.get(type.message)));
    }
  }

  /**
   * @param {Edge | undefined} type
   * @param {string} [source]
   */
  function open(type, source) {
    chosen = type;
    const cards = type ? messageCards(type, source, (other) => open(type, other)) : [emptyCard()];
    for (const old of [...element.children].slice(1)) old.remove();
    element.append(...cards);
    update();
  }

  search.element.addEventListener("keydown", ({ key }) => {
    if (key === "Enter") entries.find(({ link }) => !link.hidden)?.link.click();
  });
  plant.follow("graph", () => {
    const messages = plant.edges().filter((edge) => edge.message !== null);
    const types = [...new Map(messages.map((edge) => [edge.message, edge])).values()];
    types.sort((a, b) => a.name.localeCompare(b.name));
    entries = types.map((type) => {
      const figure = html("span", { class: "figure muted" });
      const attributes = { href: linkTo("messages", String(type.message)), title: type.name };
      return { type, figure, link: html("a", attributes, html("span", {}, type.name), figure) };
    });
    list.content.replaceChildren(...entries.map(({ link }) => link));
  });
  plant.follow("statistics", update);
  open(undefined);
  return (id) => {
    const type = entries.find((entry) => String(entry.type.message) === id)?.type;
    if (type?.message !== chosen?.message) open(type);
  };
}

function emptyCard() {
  const { element, content } = card("Newest message");
  content.append(note("Choose a type, to see its newest message and chart its numbers."));
  return element;
}

/**
 * @param {Edge} type
 * @param {string | undefined} source without one, whichever is heard first
 * @param {(source: string) => void} reopen
 */
function messageCards(type, source, reopen) {
  const age = html("span", { class: "figure muted" });
  const sources = html("select", { "aria-label": "Source", hidden: "" });
  sources.addEventListener("change", () => reopen(sources.value));
  const { element, content } = card(type.name, age, sources);
  const chart = new Chart();
  const tree = new Tree(chart);
  let seen = 0;

  /** @param {string} text */
  const say = (text) => setChildren(content, [note(text)]);

  async function ask() {
    const paths = chart.paths();
    const query = new URLSearchParams(paths.map((path) => ["field", path]));
    query.set("after", String(seen));
    if (source !== undefined) query.set("source", source);
    /** @type {Messages} */
    const answer = await getJson(`messages/${type.message}?${query}`);
    const { newest } = answer;
    if (!newest) return say("None has been emitted since this page was opened.");

    source = newest.source;
    if (paths.length > 0) seen = newest.number;
    chart.add(paths, answer.samples);
    setText(age, newest.age < 1 ? "just now" : `heard ${duration(newest.age)} ago`);
    const options = answer.sources.map((it) => html("option", { value: it }, it || "no source"));
    setChildren(sources, options);
    sources.value = source;
    sources.hidden = answer.sources.every((name) => name === "");

    if (!newest.value) return say(`Add #[derive(Debug)] to ${type.name} to see inside it.`);
    if (!tree.element.isConnected) content.replaceChildren(tree.element);
    tree.show(newest.value);
  }

  poll(content, 100, () =>
    ask().catch((error) => {
      if (error instanceof Refusal) say(error.message);
      throw error;
    }),
  );
  return [element, chart.element];
}
