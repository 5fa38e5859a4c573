// Asks the server. Each part of the page has one question out at most, and none while it is out of
// view, so a slow browser gets fewer answers and a hidden tab costs the plant nothing.

const TIMEOUT = 15_000;
const RETRY = 1000;
const IDLE = 60;

/** The server has answered, and said why it cannot help. */
export class Refusal extends Error {}

/** The server has not answered. */
export class Silence extends Error {}

let isFrozen = false;

/** @param {boolean} frozen */
export function freeze(frozen) {
  isFrozen = frozen;
}

/** @param {string} path */
export async function getBytes(path) {
  try {
    const response = await fetch(`api/${path}`, { signal: AbortSignal.timeout(TIMEOUT) });
    if (!response.ok) throw new Refusal(await response.text());
    return new Uint8Array(await response.arrayBuffer());
  } catch (cause) {
    throw cause instanceof Refusal ? cause : new Silence(path, { cause });
  }
}

/** @param {string} path */
export async function getJson(path) {
  return JSON.parse(new TextDecoder().decode(await getBytes(path)));
}

/**
 * Calls `ask` about every `period` ms, for as long as `element` is on the page.
 * @param {Element} element
 * @param {number} period
 * @param {() => Promise<unknown>} ask
 * @param {{whileFrozen?: boolean}} options
 */
export async function poll(element, period, ask, { whileFrozen = false } = {}) {
  // The caller may still be putting the element on the page.
  await sleep(0);
  while (element.isConnected) {
    if (document.hidden || !element.checkVisibility() || (isFrozen && !whileFrozen)) {
      await sleep(IDLE);
      continue;
    }
    const started = performance.now();
    try {
      await ask();
    } catch (error) {
      // The header tells of silence.
      if (!(error instanceof Silence)) reportError(error);
      await sleep(RETRY);
    }
    // A machine that is struggling gets a rest after each answer.
    const taken = performance.now() - started;
    await sleep(Math.max(period - taken, Math.min(taken / 2, RETRY)));
  }
}

/** @param {number} milliseconds */
function sleep(milliseconds) {
  return new Promise((resolve) => setTimeout(resolve, milliseconds));
}
