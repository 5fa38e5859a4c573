// The title, the clock, the connection's state, and the two buttons beside them.

/** @import { Status } from "./types.js" */
import { freeze } from "./connection.js";
import { byId, setText } from "./dom.js";
import { stopwatch } from "./format.js";

const root = document.documentElement;

export function setUpHeader() {
  root.dataset.theme = localStorage.getItem("theme") ?? "";
  byId("theme").addEventListener("click", switchTheme);
  byId("pause").addEventListener("click", () => {
    byId("pause").ariaPressed = String(!isFrozen());
    freeze(isFrozen());
  });
}

/** @param {Status} status */
export function showStatus(status) {
  document.title = `${status.title} · inspector`;
  setText(byId("title"), status.title);
  setText(byId("clock"), `${stopwatch(status.time)}${status.virtual ? " virtual" : ""}`);
  if (status.stopping) showConnection("Stopping", "warn");
  else if (isFrozen()) showConnection("Frozen", "warn");
  else showConnection("Live", "good");
}

export function showSilence() {
  showConnection("Disconnected", "bad");
}

/**
 * @param {string} state
 * @param {"good" | "warn" | "bad"} tone
 */
function showConnection(state, tone) {
  setText(byId("connection"), state);
  byId("connection").className = `pill ${tone}`;
  byId("lost").hidden = tone !== "bad";
}

function isFrozen() {
  return byId("pause").ariaPressed === "true";
}

function switchTheme() {
  const system = matchMedia("(prefers-color-scheme: dark)").matches ? "dark" : "light";
  const theme = (root.dataset.theme || system) === "dark" ? "light" : "dark";
  root.dataset.theme = theme === system ? "" : theme;
  localStorage.setItem("theme", root.dataset.theme);
}
