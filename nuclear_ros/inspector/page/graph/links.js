// Joins reactors to each other, by what one emits and another reads.

/** @import { Edge, Reactor } from "../types.js" */
import { edgesOf, endOf } from "../plant.js";

/**
 * All that passes from one reactor to another. Its kind is the strongest of its edges'.
 * @typedef {object} Link
 * @property {Reactor} from
 * @property {Reactor} to
 * @property {"task" | "trigger" | "co_message"} kind
 * @property {Edge[]} edges those of `to`
 * @property {boolean} isMain whether it shapes the layout
 */

/**
 * Co-messages are many. The main ones are those of a reactor that no other triggers, such as one
 * that runs on a timer, and those from a reactor that has no other link.
 * @param {Reactor[]} reactors
 * @returns {Link[]}
 */
export function linksOf(reactors) {
  const links = allLinks(reactors);
  const strong = links.filter(({ kind }) => kind !== "co_message");
  const triggered = new Set(strong.map(({ to }) => to));
  const joined = new Set(strong.flatMap(({ from, to }) => [from, to]));
  return links.map((link) => ({
    ...link,
    isMain: strong.includes(link) || !triggered.has(link.to) || !joined.has(link.from),
  }));
}

/** @param {Reactor[]} reactors */
function allLinks(reactors) {
  const reads = new Map(reactors.map((reactor) => [reactor, edgesOf(reactor).filter(isRead)]));
  return reactors.flatMap((from) => {
    const emits = edgesOf(from).filter((edge) => edge.relation === "emit");
    const emitted = new Set(emits.map(endOf));
    return [...reads].flatMap(([to, read]) => {
      const edges = read.filter((edge) => emitted.has(endOf(edge)));
      return to === from || edges.length === 0 ? [] : { from, to, kind: kindOf(edges), edges };
    });
  });
}

/**
 * A provider that only needs a task type gets nothing from those that request it.
 * @param {Edge} edge
 */
export function isRead({ kind, relation }) {
  return relation === "trigger" || (relation === "co_message" && kind !== "task");
}

/**
 * @param {Edge[]} edges
 * @returns {Link["kind"]}
 */
function kindOf(edges) {
  if (edges.some((edge) => edge.kind === "task")) return "task";
  return edges.some((edge) => edge.relation === "trigger") ? "trigger" : "co_message";
}
