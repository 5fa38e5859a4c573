// Follows the plant, and shows the view that the URL's fragment names.

/** @import { Status, View } from "./types.js" */
import { getJson, poll } from "./connection.js";
import { byId, html } from "./dom.js";
import { graphView } from "./graph/view.js";
import { setUpHeader, showSilence, showStatus } from "./header.js";
import { messagesView } from "./messages/view.js";
import { Plant } from "./plant.js";
import { directorView, hasDirector } from "./views/director.js";
import { logView } from "./views/log.js";
import { overview } from "./views/overview.js";
import { reactionsView } from "./views/reactions.js";

const plant = new Plant();
/** @type {Status | undefined} */
let known;

setUpHeader();
poll(document.body, 500, followStatus, { whileFrozen: true });
addEventListener("keydown", useShortcut);

async function followStatus() {
  /** @type {Status} */
  const status = await getJson("status").catch((error) => {
    showSilence();
    throw error;
  });
  // A new run may be of another program, with other scripts.
  if (known && status.started !== known.started) return location.reload();
  if (status.revision !== known?.revision) plant.setGraph(await getJson("graph"));
  if (!known) openViews();
  known = status;
  showStatus(status);
}

function openViews() {
  /** @type {[string, View, boolean][]} */
  const all = [
    ["Overview", overview, plant.graph.panels.length > 0],
    ["Graph", graphView, true],
    ["Reactions", reactionsView, true],
    ["Messages", messagesView, true],
    ["Director", directorView, hasDirector(plant)],
    ["Log", logView, true],
  ];
  const views = all
    .filter(([, , isWanted]) => isWanted)
    .map(([title, fill], index) => {
      const id = title.toLowerCase();
      const tab = html("a", { href: `#${id}`, title: `${title} (${index + 1})` }, title);
      const element = html("div", { id, class: "view", hidden: "" });
      byId("tabs").append(tab);
      byId("views").append(element);
      return { id, tab, element, choose: fill(element, plant) };
    });

  const route = () => {
    const [id, choice = ""] = location.hash.slice(1).split("/");
    const shown = views.find((view) => view.id === id) ?? views[0];
    for (const view of views) {
      view.element.hidden = view !== shown;
      view.tab.ariaCurrent = view === shown ? "page" : null;
    }
    if (shown.id === id) shown.tab.href = location.hash;
    shown.choose?.(decode(choice));
  };
  addEventListener("hashchange", route);
  route();
  poll(document.body, 1000, async () => plant.setStatistics(await getJson("statistics")));
}

/** @param {string} choice */
function decode(choice) {
  try {
    return decodeURIComponent(choice);
  } catch {
    return choice;
  }
}

/** @param {KeyboardEvent} event */
function useShortcut(event) {
  const isTyping = event.target instanceof Element && event.target.matches("[type=search], select");
  if (isTyping || event.ctrlKey || event.metaKey || event.altKey) return;
  const search = document.querySelector(".view:not([hidden]) [type=search]");
  if (/^[1-9]$/.test(event.key)) byId("tabs").querySelectorAll("a")[Number(event.key) - 1]?.click();
  else if (event.key === "p") byId("pause").click();
  else if (event.key === "t") byId("theme").click();
  else if (event.key === "/" && search instanceof HTMLElement) search.focus();
  else return;
  event.preventDefault();
}
