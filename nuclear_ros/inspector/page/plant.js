// The graph and its latest figures, which several views show.

/** @import { Edge, Figures, Graph, Reaction, Reactor, Statistics } from "./types.js" */

/** Dispatches `graph` and `statistics` when those change. */
export class Plant extends EventTarget {
  /** @type {Graph} */
  graph = { reactors: [], panels: [] };
  /** @type {Map<Reaction, Figures>} */
  figures = new Map();
  /**
   * Of each message type, by its id.
   * @type {Map<number | null, number | null>}
   */
  rates = new Map();

  /** @param {Graph} graph */
  setGraph(graph) {
    this.graph = graph;
    this.dispatchEvent(new Event("graph"));
  }

  /** @param {Statistics} statistics */
  setStatistics({ reactions, messages }) {
    // Reactions that share a name come in the same order in both.
    const byName = Map.groupBy(reactions, (figures) => figures.name);
    this.figures.clear();
    for (const reaction of this.graph.reactors.flatMap((reactor) => reactor.reactions)) {
      const figures = byName.get(reaction.name)?.shift();
      if (figures) this.figures.set(reaction, figures);
    }
    this.rates = new Map(messages.map(({ id, rate }) => [id, rate]));
    this.dispatchEvent(new Event("statistics"));
  }

  /**
   * Calls `show` now, and on each change.
   * @param {"graph" | "statistics"} change
   * @param {() => void} show
   */
  follow(change, show) {
    this.addEventListener(change, show);
    show();
  }

  /** @returns {Edge[]} */
  edges() {
    return this.graph.reactors.flatMap(edgesOf);
  }
}

/** @param {Reactor} reactor */
export function edgesOf(reactor) {
  return [...reactor.reactions.flatMap((reaction) => reaction.edges), ...reactor.edges];
}

/**
 * The same for all edges that end at one message, task or topic.
 * @param {Edge} edge
 */
export function endOf(edge) {
  return `${edge.kind} ${edge.message ?? edge.name}`;
}

/**
 * @param {Reaction} reaction
 * @param {Reactor} reactor
 */
export function shortName({ name }, reactor) {
  return name.startsWith(`${reactor.name}::`) ? name.slice(reactor.name.length + 2) : name;
}

/** @param {Reaction} reaction */
export function triggersOf(reaction) {
  const triggers = reaction.edges.filter((edge) => edge.relation === "trigger");
  return triggers.map((edge) => edge.name).join(", ");
}
