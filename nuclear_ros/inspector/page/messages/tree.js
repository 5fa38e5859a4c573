// A message's fields. A number can be put on the chart, and anything with parts can be opened.

/** @import { Value } from "../types.js" */
/** @import { Chart } from "./chart.js" */
import { html, setText } from "../dom.js";
import { figure } from "../format.js";

/** @typedef {{path: string, name: string, depth: number, value: Value, isOpen: boolean}} Row */

/** A struct near the top starts open if it has no more fields than this. */
const FEW = 8;
const PREVIEW_LENGTH = 90;

export class Tree {
  element = html("div", { class: "tree" });
  #chart;
  /** @type {Value | undefined} */
  #value;
  /**
   * What the person has opened or closed, by path.
   * @type {Map<string, boolean>}
   */
  #opened = new Map();
  /**
   * Kept from one message to the next, and with them the keyboard's focus.
   * @type {Map<string, HTMLElement>}
   */
  #elements = new Map();

  /** @param {Chart} chart */
  constructor(chart) {
    this.#chart = chart;
    chart.addEventListener("change", () => this.#value && this.show(this.#value));
  }

  /** @param {Value} value */
  show(value) {
    this.#value = value;
    const rows = value.fields?.length
      ? this.#rowsIn(value, "", 0)
      : [{ path: "", name: "", depth: 0, value, isOpen: false }];
    /** @type {Map<string, HTMLElement>} */
    const elements = new Map();
    for (const row of rows) {
      const key = `${kindOf(row.value)} ${row.path}`;
      elements.set(key, this.#update(this.#elements.get(key) ?? this.#create(row), row));
    }
    for (const [key, element] of this.#elements) if (!elements.has(key)) element.remove();
    [...elements.values()].forEach((element, at) => {
      const present = this.element.children[at] ?? null;
      if (present !== element) this.element.insertBefore(element, present);
    });
    this.#elements = elements;
  }

  /**
   * @param {Value} parent
   * @param {string} parentPath
   * @param {number} depth
   * @returns {Row[]}
   */
  #rowsIn({ fields = [], more }, parentPath, depth) {
    const rows = fields.flatMap(([name, value]) => {
      const path = `${parentPath}.${name}`;
      const isSmall = value.fields && value.fields.length <= FEW && !isList(value);
      const isOpen = this.#opened.get(path) ?? (fields.length === 1 || (depth < 1 && !!isSmall));
      const inner = isOpen ? this.#rowsIn(value, path, depth + 1) : [];
      return [{ path, name, depth, value, isOpen }, ...inner];
    });
    if (more) {
      const value = { text: `and ${more.toLocaleString("en")} more` };
      rows.push({ path: `${parentPath}.…`, name: "…", depth, value, isOpen: false });
    }
    return rows;
  }

  /** @param {Row} row */
  #create({ path, name, depth, value }) {
    const kind = kindOf(value);
    const parts = [html("span", { class: "name" }, name), html("span", { class: "value" })];
    const element = html(kind === "text" ? "div" : "button", {}, ...parts);
    element.style.setProperty("--depth", String(depth));
    element.addEventListener("click", () => {
      if (kind === "number") this.#chart.toggle(path);
      if (kind !== "branch" || !this.#value) return;
      this.#opened.set(path, element.ariaExpanded !== "true");
      this.show(this.#value);
    });
    return element;
  }

  /**
   * @param {HTMLElement} element
   * @param {Row} row
   */
  #update(element, { path, value, isOpen }) {
    const kind = kindOf(value);
    const series = this.#chart.seriesOf(path);
    element.className = series ? `field series-${series.colour}` : "field";
    if (kind === "number") element.ariaPressed = String(series !== undefined);
    if (kind === "branch") element.ariaExpanded = String(isOpen);
    const closed = value.fields ? preview(value) : value.text;
    setText(element.children[1], kind === "branch" && isOpen ? value.text : closed);
    return element;
  }
}

/** @param {Value} value */
function kindOf({ fields, number }) {
  if (fields?.length) return "branch";
  return number === undefined ? "text" : "number";
}

/** @param {Value} value */
function isList({ fields = [] }) {
  return fields.every(([name], index) => name === String(index));
}

/**
 * A value on one line, with its numbers rounded.
 * @param {Value} value
 * @returns {string}
 */
function preview(value) {
  const { text, number, fields, more = 0 } = value;
  if (!fields) return number !== undefined && Number(text) === number ? figure(number) : text;
  const isNamed = !isList(value);
  let parts = "";
  for (const [name, field] of fields) {
    if (parts.length > PREVIEW_LENGTH) break;
    parts += `${parts && ", "}${isNamed ? `${name}: ` : ""}${preview(field)}`;
  }
  const count = fields.length + more;
  const size = !isNamed && count > FEW ? `${count.toLocaleString("en")} × ` : "";
  return `${text && `${text} `}${size}${isNamed ? `{${parts}}` : `[${parts}]`}`;
}
