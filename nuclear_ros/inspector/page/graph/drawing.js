// Draws reactors as boxes and their links as arrows, and colours them by what is happening.

/** @import { Plant } from "../plant.js" */
/** @import { Reactor } from "../types.js" */
/** @import { Slot } from "./layout.js" */
import { linkTo, setText, svg } from "../dom.js";
import { rate } from "../format.js";
import { rateOf } from "./details.js";
import { BOX_HEIGHT, layOut } from "./layout.js";
import { linksOf } from "./links.js";

const WEIGHTS = { task: 3, trigger: 1, co_message: 0.2 };
const PADDING = 9;
const RATE_WIDTH = 48;
const MAX_LABEL = 32;
const HEAD = 6;

export class Drawing {
  #plant;
  #boxes;
  #arrows;

  /** @param {Plant} plant */
  constructor(plant) {
    const { reactors } = plant.graph;
    const links = linksOf(reactors);
    const { boxes, routes } = layOut(
      reactors.map(({ name }) => widthOf(label(name)) + RATE_WIDTH + 2 * PADDING),
      links.map(({ from, to, kind, isMain }) => ({
        from: reactors.indexOf(from),
        to: reactors.indexOf(to),
        weight: isMain ? WEIGHTS[kind] : 0,
      })),
    );
    this.#plant = plant;
    this.#boxes = reactors.map((reactor, at) => drawBox(reactor, boxes[at]));
    this.#arrows = links.map((link, at) => {
      const title = svg("title", {}, [...new Set(link.edges.map((edge) => edge.name))].join(", "));
      const [start, next] = routes[at];
      const isDrawn = link.isMain && (link.kind !== "co_message" || next.y > start.y);
      const classes = `link ${link.kind} ${isDrawn ? "main" : ""}`;
      const element = svg("g", { class: classes }, title, ...drawArrow(routes[at]));
      return { link, element, route: routes[at] };
    });
    const inReadingOrder = this.#boxes.toSorted((a, b) => a.at.y - b.at.y || a.at.x - b.at.x);
    this.elements = [...this.#arrows, ...inReadingOrder].map(({ element }) => element);
  }

  showRates() {
    const plant = this.#plant;
    for (const { reactor, element, figure } of this.#boxes) {
      const perSecond = rateOf(reactor, plant);
      const drops = reactor.reactions.flatMap((it) => plant.figures.get(it)?.drops ?? []);
      const isDropping = drops.some((drop) => drop.troubling);
      setText(figure, rate(perSecond));
      element.classList.toggle("active", perSecond > 0);
      element.classList.toggle("troubled", isDropping);
    }
    for (const { link, element } of this.#arrows) {
      const perSecond = Math.max(...link.edges.map((edge) => plant.rates.get(edge.message) ?? 0));
      const isBusy = link.kind === "task" && [link.from, link.to].every((it) => rateOf(it, plant));
      element.classList.toggle("active", perSecond > 0 || isBusy);
      element.style.setProperty("--thickness", `${1 + Math.log10(1 + perSecond) / 2.5}px`);
    }
  }

  /**
   * Marks a reactor and its neighbours, and gives their bounds. With none, those of everything.
   * @param {Reactor | undefined} chosen
   */
  focus(chosen) {
    const arrows = this.#arrows.filter(({ link }) => link.from === chosen || link.to === chosen);
    const near = new Set([chosen, ...arrows.flatMap(({ link }) => [link.from, link.to])]);
    for (const it of this.#arrows) it.element.classList.toggle("near", arrows.includes(it));
    for (const { reactor, element } of this.#boxes) {
      element.classList.toggle("near", near.has(reactor));
      element.classList.toggle("chosen", reactor === chosen);
    }
    const slots = [
      ...this.#boxes.filter(({ reactor }) => !chosen || near.has(reactor)).map(({ at }) => at),
      ...(chosen ? arrows : this.#arrows).flatMap(({ route }) => route),
    ];
    return {
      left: Math.min(...slots.map(({ x, width }) => x - width / 2)),
      right: Math.max(...slots.map(({ x, width }) => x + width / 2)),
      top: Math.min(...slots.map(({ y }) => y)) - BOX_HEIGHT / 2,
      bottom: Math.max(...slots.map(({ y }) => y)) + BOX_HEIGHT / 2,
    };
  }
}

/** @param {string} name */
function label(name) {
  return name.length > MAX_LABEL ? `${name.slice(0, MAX_LABEL / 2)}…${name.slice(-15)}` : name;
}

/** @param {string} text */
function widthOf(text) {
  const ruler = /** @type {CanvasRenderingContext2D} */ (
    document.createElement("canvas").getContext("2d")
  );
  ruler.font = `550 13px ${getComputedStyle(document.body).fontFamily}`;
  return ruler.measureText(text).width;
}

/**
 * @param {Reactor} reactor
 * @param {Slot} at
 */
function drawBox(reactor, at) {
  const { x, y, width } = at;
  const left = x - width / 2;
  const figure = svg("text", { class: "rate", x: left + width - PADDING, y });
  const element = svg(
    "a",
    { class: "reactor", href: linkTo("graph", reactor.name), "aria-label": reactor.name },
    svg("rect", { x: left, y: y - BOX_HEIGHT / 2, width, height: BOX_HEIGHT, rx: 7 }),
    svg("text", { x: left + PADDING, y }, label(reactor.name)),
    figure,
  );
  return { reactor, at, element, figure };
}

/** @param {Slot[]} route */
function drawArrow(route) {
  const [first, last] = [route[0], route[route.length - 1]];
  // Between boxes of one row, it leaves downwards and arrives from below.
  const leaving = last.y >= first.y ? 1 : -1;
  const arriving = last.y > first.y ? 1 : -1;
  const half = BOX_HEIGHT / 2;
  let [x, y] = [port(first, route[1]), first.y + leaving * half];
  let line = `M${x} ${y}`;
  for (const next of route.slice(1)) {
    const toX = next === last ? port(last, route[route.length - 2]) : next.x;
    const toY = next.y - arriving * (half + (next === last ? HEAD : 0));
    const bend = Math.max(Math.abs(toY - y) / 2, 14);
    line += `C${x} ${y + leaving * bend} ${toX} ${toY - arriving * bend} ${toX} ${toY}`;
    [x, y] = [toX, next === last ? toY : next.y + arriving * half];
    line += `V${y}`;
  }
  const head = `M${x - 3.5} ${y}h7l-3.5 ${arriving * HEAD}z`;
  return [svg("path", { class: "line", d: line }), svg("path", { class: "head", d: head })];
}

/**
 * Where along a box an arrow meets it: towards where the arrow goes, so that several fan out.
 * @param {Slot} box
 * @param {Slot} towards
 */
function port(box, towards) {
  const reach = box.width / 2 - PADDING;
  return box.x + reach * Math.tanh((towards.x - box.x) / (2.5 * reach));
}
