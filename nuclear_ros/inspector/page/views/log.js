// The log, which follows its end until it is scrolled back.

/** @import { Line, View } from "../types.js" */
import { getJson, poll } from "../connection.js";
import { card, html, note, searchBox, setChildren } from "../dom.js";
import { timeOfDay } from "../format.js";

const MAX_LINES = 2000;
const LEVELS = ["trace", "debug", "info", "warn", "error"];
/** @type {Record<string, string>} */
const TONES = { trace: "muted", debug: "muted", warn: "warn", error: "bad" };

/** @type {View} */
export function logView(element) {
  element.append(logCard({ hasFilters: true }));
}

/** @param {{hasFilters: boolean}} options */
export function logCard({ hasFilters }) {
  const search = searchBox("Filter the log", filter);
  const options = LEVELS.map((name, rank) =>
    html("option", { value: rank }, rank > 0 ? `${name} and above` : "every level"),
  );
  const least = html("select", { "aria-label": "Level" }, ...options);
  least.addEventListener("change", filter);
  const { element, content } = card("Log", ...(hasFilters ? [least, search.element] : []));
  const list = content.appendChild(html("ol", { class: "lines" }));
  /** @type {{line: Line, row: HTMLElement}[]} */
  const entries = [];

  function filter() {
    for (const { line, row } of entries) {
      const isSevere = LEVELS.indexOf(line.level) >= Number(least.value);
      row.hidden = !(isSevere && search.matches(`${line.author} ${line.message}`));
    }
  }

  poll(content, 400, async () => {
    const seen = entries.at(-1)?.line.number ?? 0;
    /** @type {Line[] | null} */
    const lines = await getJson(`log?after=${seen}`);
    if (!lines) {
      return setChildren(content, [note("Call Logger::install() before Inspector::new().")]);
    }
    if (lines.length === 0) return;
    const missed = lines[0].number - seen - 1;
    if (missed > 0) {
      const message = `${missed} lines were not kept`;
      lines.unshift({ ...lines[0], level: "warn", author: "inspector", message });
    }
    entries.push(...lines.map((line) => ({ line, row: list.appendChild(rowOf(line)) })));
    for (const { row } of entries.splice(0, entries.length - MAX_LINES)) row.remove();
    filter();
  });
  return element;
}

/** @param {Line} line */
function rowOf(line) {
  return html(
    "li",
    { class: TONES[line.level] },
    html("span", { class: "muted" }, timeOfDay(line.time)),
    html("span", {}, line.level),
    html("span", { class: "author", title: line.author }, line.author),
    html("span", { class: "text" }, line.message),
  );
}
