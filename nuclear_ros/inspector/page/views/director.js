// The Director's tree: who provides each task, or why it waits.

/** @import { Plant } from "../plant.js" */
/** @import { Task, View } from "../types.js" */
import { getJson, poll } from "../connection.js";
import { card, html, note, setChildren } from "../dom.js";

const EXTREMES = { [-(2 ** 31)]: "lowest priority", [2 ** 31 - 1]: "highest priority" };

/** @param {Plant} plant */
export function hasDirector(plant) {
  return plant.edges().some((edge) => edge.kind === "task");
}

/** @type {View} */
export function directorView(element) {
  element.append(directorCard());
}

export function directorCard() {
  const { element, content } = card("Director");
  poll(content, 250, async () => {
    /** @type {Task[]} */
    const roots = await getJson("director");
    const tree = html("ul", { class: "tasks" }, ...roots.map(item));
    setChildren(content, [roots.length > 0 ? tree : note("No task has been requested.")]);
  });
  return element;
}

/**
 * @param {Task} task
 * @returns {HTMLElement}
 */
function item(task) {
  const remarks = [
    task.name,
    task.priority !== 0 && (EXTREMES[task.priority] ?? `priority ${task.priority}`),
    task.optional && "optional",
    task.pushedBy && `pushed by ${task.pushedBy}`,
    task.done && "done",
  ];
  const state = task.waiting ? "waiting" : task.done ? "done" : "running";
  const line = html(
    "div",
    { class: `task-line ${state}` },
    html("b", {}, task.task),
    task.waiting
      ? html("span", { class: "warn" }, withoutSubject(task.waiting, task.task))
      : html("span", { class: "muted" }, task.provider ?? ""),
    ...remarks.flatMap((remark) => (remark ? html("span", { class: "chip" }, remark) : [])),
  );
  return html("li", {}, line, html("ul", {}, ...task.subtasks.map(item)));
}

/**
 * @param {string} sentence
 * @param {string} subject
 */
function withoutSubject(sentence, subject) {
  return sentence.startsWith(`${subject} `) ? sentence.slice(subject.length + 1) : sentence;
}
