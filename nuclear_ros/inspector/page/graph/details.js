// The list beside the graph: one reactor's reactions, inputs and outputs, or else every reactor.

/** @import { Plant } from "../plant.js" */
/** @import { Edge, Reactor } from "../types.js" */
import { html, linkTo } from "../dom.js";
import { rate } from "../format.js";
import { edgesOf, endOf, shortName, triggersOf } from "../plant.js";
import { isRead } from "./links.js";

/**
 * How often a reactor's most frequent reaction runs.
 * @param {Reactor} reactor
 * @param {Plant} plant
 */
export function rateOf(reactor, plant) {
  return Math.max(0, ...reactor.reactions.map((it) => plant.figures.get(it)?.rate ?? 0));
}

/**
 * @param {Reactor[]} reactors
 * @param {Plant} plant
 */
export function listOf(reactors, plant) {
  const sorted = reactors.toSorted((a, b) => a.name.localeCompare(b.name));
  const items = sorted.map((reactor) => {
    const link = html("a", { href: linkTo("graph", reactor.name) }, reactor.name);
    return item(link, rate(rateOf(reactor, plant)));
  });
  return [html("ul", {}, ...items)];
}

/**
 * @param {Reactor} reactor
 * @param {Plant} plant
 */
export function detailsOf(reactor, plant) {
  const reactions = reactor.reactions.map((reaction) => {
    const figures = plant.figures.get(reaction);
    const drops = (figures?.drops ?? []).filter((drop) => drop.troubling);
    const element = item(shortName(reaction, reactor), rate(figures?.rate), triggersOf(reaction));
    element.append(...drops.map((it) => html("small", { class: "warn" }, `dropped: ${it.reason}`)));
    return element;
  });
  /** @param {Edge["relation"]} relation */
  const ends = (relation) => {
    const edges = edgesOf(reactor).filter((it) => it.relation === relation && it.kind !== "event");
    const passed = edges.filter((edge) => relation === "emit" || isRead(edge));
    return [...Map.groupBy(passed, endOf).values()].map(([edge]) => edgeItem(edge, plant));
  };
  const sections = {
    Reactions: reactions,
    "Triggered by": ends("trigger"),
    "Also reads": ends("co_message"),
    Emits: ends("emit"),
  };
  return Object.entries(sections)
    .filter(([, items]) => items.length > 0)
    .flatMap(([title, items]) => [html("h3", {}, title), html("ul", {}, ...items)]);
}

/**
 * @param {Edge} edge
 * @param {Plant} plant
 */
function edgeItem(edge, plant) {
  const isEmit = edge.relation === "emit";
  /** @param {Edge} other */
  const isOtherEnd = (other) =>
    (isEmit ? isRead(other) : other.relation === "emit") && endOf(other) === endOf(edge);
  const others = plant.graph.reactors.filter((reactor) => edgesOf(reactor).some(isOtherEnd));
  const names = others.map((reactor) => reactor.name).join(", ");
  const remark = names && `${isEmit ? "to" : "from"} ${names}`;
  if (edge.message === null) return item(edge.name, edge.kind, remark);
  const link = html("a", { href: linkTo("messages", edge.message) }, edge.name);
  return item(link, rate(plant.rates.get(edge.message)), remark);
}

/**
 * @param {Node | string} name
 * @param {string} figure
 */
function item(name, figure, remark = "") {
  const cells = [html("span", {}, name), html("span", { class: "figure muted" }, figure)];
  return html("li", {}, ...cells, html("small", {}, remark));
}
