// Chosen numeric fields, against the plant's clock.

/** @import { Messages } from "../types.js" */
import { card, html, note, setText, svg } from "../dom.js";
import { figure } from "../format.js";

/** @typedef {{time: number, value: number | null}} Point */
/** @typedef {{path: string, colour: number, points: Point[], key: HTMLElement}} Series */

const COLOURS = [0, 1, 2, 3, 4, 5];
const SPANS = [2, 10, 60];
const MAX_POINTS = 20_000;
const MARGIN = { left: 64, right: 30, top: 16, bottom: 28 };

/** Dispatches `change` when a field is added or removed. */
export class Chart extends EventTarget {
  /** @type {Series[]} */
  #series = [];
  #plot = svg("svg", { class: "chart", role: "img", "aria-label": "The chosen fields over time" });
  #legend = html("div", { class: "legend" });
  #hint = note("Choose any number in the message to chart it.");
  #span = html(
    "select",
    { "aria-label": "Time span" },
    ...SPANS.map((seconds) => html("option", { value: seconds }, `last ${seconds} s`)),
  );

  constructor() {
    super();
    const { element, content } = card("Chart", this.#span);
    this.element = element;
    content.append(this.#plot, this.#hint);
    element.append(this.#legend);
    this.#span.selectedIndex = 1;
    this.#span.addEventListener("change", () => this.#draw());
    new ResizeObserver(() => this.#draw()).observe(content);
  }

  paths() {
    return this.#series.map(({ path }) => path);
  }

  /** @param {string} path */
  seriesOf(path) {
    return this.#series.find((series) => series.path === path);
  }

  /**
   * When the colours run out, the oldest field makes way.
   * @param {string} path
   */
  toggle(path) {
    const known = this.seriesOf(path);
    const isFull = this.#series.length === COLOURS.length;
    const leaving = known ?? (isFull ? this.#series[0] : undefined);
    this.#series = this.#series.filter((series) => series !== leaving);
    if (!known) {
      const colour = COLOURS.find((it) => this.#series.every((other) => other.colour !== it)) ?? 0;
      const attributes = { class: `figure series-${colour}`, title: "Take it off the chart" };
      const key = html("button", attributes, nameOf(path));
      key.addEventListener("click", () => this.toggle(path));
      this.#series.push({ path, colour, points: [], key });
    }
    this.#legend.replaceChildren(...this.#series.map(({ key }) => key));
    this.#draw();
    this.dispatchEvent(new Event("change"));
  }

  /**
   * @param {string[]} paths
   * @param {Messages["samples"]} samples
   */
  add(paths, samples) {
    if (samples.length === 0) return;
    paths.forEach((path, column) => {
      const series = this.seriesOf(path);
      if (!series) return;
      const { points, key } = series;
      points.push(...samples.map(({ time, values }) => ({ time, value: values[column] })));
      const { time, value } = points[points.length - 1];
      const first = points.findIndex((point) => point.time >= time - Math.max(...SPANS));
      points.splice(0, Math.max(first - 1, points.length - MAX_POINTS));
      setText(key, `${nameOf(path)} = ${value === null ? "none" : figure(value)}`);
    });
    this.#draw();
  }

  #draw() {
    this.#hint.hidden = this.#series.length > 0;
    const span = Number(this.#span.value);
    const now = Math.max(...this.#series.map(({ points }) => points.at(-1)?.time ?? 0));
    const shown = this.#series.map(({ points }) => points.filter((it) => it.time >= now - span));
    const values = shown.flat().flatMap(({ value }) => value ?? []);
    if (values.length === 0) return this.#plot.replaceChildren();

    const levels = ticks(
      values.reduce((a, b) => Math.min(a, b)),
      values.reduce((a, b) => Math.max(a, b)),
    );
    const [least, most] = [levels[0], levels[levels.length - 1]];
    const { left, top } = MARGIN;
    const right = this.#plot.clientWidth - MARGIN.right;
    const bottom = this.#plot.clientHeight - MARGIN.bottom;
    const x = (/** @type {number} */ time) => right - ((now - time) / span) * (right - left);
    const y = (/** @type {number} */ it) =>
      bottom - ((it - least) / (most - least)) * (bottom - top);

    const grid = levels.flatMap((level) => [
      svg("line", { x1: left, x2: right, y1: y(level), y2: y(level) }),
      svg("text", { x: left - 8, y: y(level), "text-anchor": "end" }, tickLabel(level)),
    ]);
    const times = ticks(0, span).map((ago) => {
      const place = { x: x(now - ago), y: bottom + 16, "text-anchor": "middle" };
      return svg("text", place, ago === 0 ? "newest" : `−${figure(ago)} s`);
    });
    const lines = shown.map((points, index) => {
      // A field that is absent, such as one in a `None`, leaves a gap.
      const steps = points.map(({ time, value }, at) => {
        if (value === null) return "";
        const place = `${x(time).toFixed(1)} ${y(value).toFixed(1)}`;
        return at === 0 || points[at - 1].value === null ? `M${place}h0` : `L${place}`;
      });
      return svg("path", { class: `series-${this.#series[index].colour}`, d: steps.join("") });
    });
    this.#plot.replaceChildren(...grid, ...times, ...lines);
  }
}

/** @param {string} path */
function nameOf(path) {
  return path.slice(1) || "value";
}

/** @param {number} level */
function tickLabel(level) {
  const exact = String(Number(level.toPrecision(10)));
  return exact.length > 8 ? figure(level) : exact;
}

/**
 * Round numbers that cover a range.
 * @param {number} least
 * @param {number} most
 * @returns {number[]}
 */
function ticks(least, most) {
  const size = Math.max(Math.abs(least), Math.abs(most)) || 1;
  const slack = most - least < size * 1e-12 ? size / 10 : 0;
  const rough = most / 6 - least / 6 + slack / 3;
  const power = 10 ** Math.floor(Math.log10(rough));
  const step = power * ([1, 2, 5].find((factor) => factor * power >= rough) ?? 10);
  const [first, last] = [Math.floor((least - slack) / step), Math.ceil((most + slack) / step)];
  return Array.from({ length: last - first + 1 }, (_, index) => (first + index) * step);
}
