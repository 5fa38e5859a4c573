// The table of reactions: how often and how long each runs, and why it did not.

/** @import { Figures, Reaction, Reactor, View } from "../types.js" */
import { card, html, linkTo, searchBox, setChildren, setText } from "../dom.js";
import { duration, percent, rate } from "../format.js";
import { shortName, triggersOf } from "../plant.js";

/**
 * @typedef {object} Measure
 * @property {string} title
 * @property {string} help
 * @property {(figures: Figures) => number | undefined} of
 * @property {(value: number | undefined) => string} format
 */

const WAIT = "From a task's creation to its start";
const RUN = "From a task's start to its end";
/** @type {Measure[]} */
const MEASURES = [
  { title: "Rate", help: "Runs a second", of: (it) => it.rate ?? undefined, format: rate },
  { title: "Wait", help: `${WAIT}: median`, of: (it) => it.waiting?.median, format: duration },
  { title: "Wait p99", help: WAIT, of: (it) => it.waiting?.p99, format: duration },
  { title: "Run", help: `${RUN}: median`, of: (it) => it.running?.median, format: duration },
  { title: "Run p99", help: RUN, of: (it) => it.running?.p99, format: duration },
  { title: "Busy", help: "The share of time that it runs", of: (it) => it.load, format: percent },
];

class Row {
  /** @type {Figures | undefined} */
  figures;
  cells = MEASURES.map(() => html("td", { class: "figure" }));
  problems = html("td");

  /**
   * @param {Reaction} reaction
   * @param {Reactor} reactor
   */
  constructor(reaction, reactor) {
    this.reaction = reaction;
    this.triggers = triggersOf(reaction);
    const name = html(
      "td",
      { title: `${reaction.name}: ${reaction.priority} priority, in the pool ${reaction.pool}` },
      html("a", { href: linkTo("graph", reactor.name) }, `${reactor.name}::`),
      `${shortName(reaction, reactor)} `,
    );
    if (reaction.priority !== "normal") {
      name.append(html("span", { class: "chip" }, reaction.priority));
    }
    const triggers = html("td", { class: "muted", title: this.triggers }, this.triggers);
    this.element = html("tr", {}, name, triggers, ...this.cells, this.problems);
  }

  /** @param {Figures | undefined} figures */
  show(figures) {
    this.figures = figures;
    MEASURES.forEach(({ of, format }, at) => {
      setText(this.cells[at], format(figures && of(figures)));
    });
    const load = this.cells[MEASURES.length - 1];
    load.classList.add("load");
    load.style.setProperty("--share", `${100 * (figures?.load ?? 0)}%`);
    const chips = problemsOf(figures).map(({ what, count, tone }) =>
      html("span", { class: `chip ${tone}` }, `${what} × ${count.toLocaleString("en")}`),
    );
    setChildren(this.problems, chips);
  }
}

/**
 * @param {Figures | undefined} figures
 */
function problemsOf(figures) {
  if (!figures) return [];
  const drops = figures.drops.map(({ reason, count, troubling }) => ({
    what: reason,
    count,
    tone: troubling ? "warn" : "",
  }));
  const failures = { what: "failed", count: figures.failures, tone: "bad" };
  const late = { what: "missed its deadline", count: figures.missedDeadlines, tone: "bad" };
  return [failures, late, ...drops].filter(({ count }) => count > 0);
}

/** @typedef {{title: string, help?: string, isFigure?: boolean, key: (row: Row) => string | number}} Column */
/** @type {Column[]} */
const COLUMNS = [
  { title: "Reaction", key: (row) => row.reaction.name },
  { title: "Triggered by", key: (row) => row.triggers },
  ...MEASURES.map(({ title, help, of }) => ({
    title,
    help,
    isFigure: true,
    key: (/** @type {Row} */ row) => (row.figures && of(row.figures)) ?? 0,
  })),
  {
    title: "Dropped or failed",
    help: "Since the plant started. Amber drops are still happening, and are not routine",
    key: (row) => problemsOf(row.figures).reduce((sum, { count }) => sum + count, 0),
  },
];

/** @type {View} */
export function reactionsView(element, plant) {
  const search = searchBox("Filter reactions", update);
  const onlyProblems = html("input", { type: "checkbox" });
  onlyProblems.addEventListener("change", update);
  const label = html("label", {}, onlyProblems, "Only dropped or failed");
  const table = card("Reactions", label, search.element);
  const body = html("tbody");
  const headings = COLUMNS.map(headingOf);
  table.content.append(html("table", {}, html("thead", {}, html("tr", {}, ...headings)), body));
  element.append(table.element);

  /** @type {Row[]} */
  let rows = [];
  let order = { column: COLUMNS[COLUMNS.length - 2], isDescending: true };

  /** @param {Column} column */
  function headingOf(column) {
    const button = html("button", { type: "button", title: column.help }, column.title);
    button.addEventListener("click", () => {
      const isText = rows.some((row) => typeof column.key(row) === "string");
      order = { column, isDescending: column === order.column ? !order.isDescending : !isText };
      update();
    });
    return html("th", { class: column.isFigure ? "figure" : undefined }, button);
  }

  function update() {
    if (element.hidden) return;
    for (const row of rows) {
      row.show(plant.figures.get(row.reaction));
      const isWanted = !onlyProblems.checked || problemsOf(row.figures).length > 0;
      row.element.hidden = !(isWanted && search.matches(`${row.reaction.name} ${row.triggers}`));
    }
    const shown = rows.filter((row) => !row.element.hidden).length;
    setText(table.heading, `${shown < rows.length ? `${shown} of ` : ""}${rows.length} reactions`);
    // Rows hold still while someone is pointing at them.
    if (!body.matches(":hover, :focus-within")) sort();
  }

  function sort() {
    const { column, isDescending } = order;
    const direction = isDescending ? "descending" : "ascending";
    headings.forEach((heading, at) => {
      heading.ariaSort = COLUMNS[at] === column ? direction : null;
    });
    const sorted = rows.toSorted((one, other) => {
      const [a, b] = [column.key(one), column.key(other)];
      return (Number(a > b) - Number(a < b)) * (isDescending ? -1 : 1);
    });
    body.replaceChildren(...sorted.map((row) => row.element));
  }

  plant.follow("graph", () => {
    rows = plant.graph.reactors.flatMap((reactor) =>
      reactor.reactions.map((reaction) => new Row(reaction, reactor)),
    );
    sort();
  });
  plant.follow("statistics", update);
  return update;
}
