// What the server sends, and what the page's modules pass to each other. Times are in seconds.

export interface Status {
  title: string;
  /** Differs for each run of the program. */
  started: number;
  /** Changes with the graph. */
  revision: number;
  time: number;
  virtual: boolean;
  stopping: boolean;
}

export interface Graph {
  reactors: Reactor[];
  panels: Panel[];
}

export interface Reactor {
  name: string;
  reactions: Reaction[];
  edges: Edge[];
}

export interface Reaction {
  name: string;
  priority: string;
  pool: string;
  edges: Edge[];
}

export interface Edge {
  relation: "trigger" | "co_message" | "emit";
  kind: string;
  name: string;
  /** The id of a message type. */
  message: number | null;
}

export interface Panel {
  id: number;
  title: string;
  styles: string[];
}

export interface Statistics {
  reactions: Figures[];
  messages: { id: number; rate: number | null }[];
}

export interface Figures {
  name: string;
  rate: number | null;
  /** The share of real time for which it ran. */
  load: number;
  waiting: Latency | null;
  running: Latency | null;
  /** A drop is troubling if it is still happening, and nobody meant it to. */
  drops: { reason: string; count: number; troubling: boolean }[];
  failures: number;
  missedDeadlines: number;
}

export interface Latency {
  median: number;
  p99: number;
}

export interface Messages {
  sources: string[];
  newest: { number: number; source: string; age: number; value: Value | null } | null;
  samples: { time: number; values: (number | null)[] }[];
}

export interface Value {
  text: string;
  number?: number;
  fields?: [string, Value][];
  more?: number;
}

export interface Task {
  task: string;
  name: string | null;
  priority: number;
  optional: boolean;
  provider: string | null;
  pushedBy: string | null;
  done: boolean;
  waiting: string | null;
  subtasks: Task[];
}

export interface Line {
  number: number;
  time: number;
  level: "error" | "warn" | "info" | "debug" | "trace";
  author: string;
  message: string;
}

/** What a panel's script is given. Each asks about every `period` ms, while the panel is in view. */
export interface Feeds {
  // biome-ignore lint/suspicious/noExplicitAny: only the panel knows its feed's type
  json(name: string, period: number, show: (data: any) => unknown): void;
  bytes(name: string, period: number, show: (data: Uint8Array<ArrayBuffer>) => unknown): void;
}

/** Fills a view's element. It may return what to call with the rest of the URL's fragment. */
export type View = (
  element: HTMLElement,
  plant: import("./plant.js").Plant,
  // biome-ignore lint/suspicious/noConfusingVoidType: most views return nothing
) => ((choice: string) => void) | void;
