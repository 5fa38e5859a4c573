// The program's own panels, with the Director's tree and the log beside them.

/** @import { Feeds, Panel, View } from "../types.js" */
import { getBytes, getJson, poll, Silence } from "../connection.js";
import { card, html, setText } from "../dom.js";
import { directorCard, hasDirector } from "./director.js";
import { logCard } from "./log.js";

/** @type {View} */
export function overview(element, plant) {
  const [first, ...others] = plant.graph.panels.map(panelCard);
  const side = hasDirector(plant) ? [...others, directorCard()] : others;
  const log = logCard({ hasFilters: false });
  const columns = side.length > 0 ? [[first, log], side] : [[first], [log]];
  element.append(...columns.map((cards) => html("div", { class: "column" }, ...cards)));
}

/** @param {Panel} panel */
function panelCard({ id, title, styles }) {
  const problem = html("span", { class: "bad", role: "alert" });
  const { element, content } = card(title, problem);
  element.classList.add("panel");
  for (const name of styles) {
    document.head.append(html("link", { rel: "stylesheet", href: `panels/${id}/${name}` }));
  }

  /** @param {unknown} error */
  const complain = (error) => {
    if (!(error instanceof Silence)) setText(problem, String(error));
    throw error;
  };
  /**
   * @template Data
   * @param {(path: string) => Promise<Data>} get
   * @returns {(name: string, period: number, show: (data: Data) => unknown) => void}
   */
  const feed = (get) => (name, period, show) => {
    const path = `panels/${id}/${encodeURIComponent(name)}`;
    let hasFailed = false;
    poll(content, period, async () => {
      try {
        await show(await get(path));
        if (hasFailed) setText(problem, "");
        hasFailed = false;
      } catch (error) {
        hasFailed = true;
        complain(error);
      }
    });
  };
  /** @type {Feeds} */
  const feeds = { json: feed(getJson), bytes: feed(getBytes) };
  import(`../panels/${id}/panel.js`)
    .then((script) => script.default(content, feeds))
    .catch(complain);
  return element;
}
