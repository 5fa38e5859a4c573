// Numbers as people read them.

const NOTHING = "–";

/** @param {number} value */
function rounded(value) {
  return value.toFixed(value < 9.95 ? 1 : 0);
}

/** @param {number | null | undefined} perSecond */
export function rate(perSecond) {
  if (!perSecond) return NOTHING;
  if (perSecond >= 1e6) return `${rounded(perSecond / 1e6)} MHz`;
  return perSecond >= 1e3 ? `${rounded(perSecond / 1e3)} kHz` : `${rounded(perSecond)} Hz`;
}

/** @param {number | undefined} seconds */
export function duration(seconds) {
  if (seconds === undefined) return NOTHING;
  if (seconds >= 1) return `${rounded(seconds)} s`;
  if (seconds >= 1e-3) return `${rounded(seconds * 1e3)} ms`;
  return seconds >= 1e-6 ? `${rounded(seconds * 1e6)} µs` : `${Math.round(seconds * 1e9)} ns`;
}

/** @param {number | undefined} share */
export function percent(share) {
  return share ? `${rounded(share * 100)}%` : NOTHING;
}

/** @param {number} seconds */
export function stopwatch(seconds) {
  return `${Math.floor(seconds / 60)}:${String(Math.floor(seconds % 60)).padStart(2, "0")}`;
}

/** @param {number} secondsSinceEpoch */
export function timeOfDay(secondsSinceEpoch) {
  const date = new Date(secondsSinceEpoch * 1e3);
  return `${date.toTimeString().slice(0, 8)}.${String(date.getMilliseconds()).padStart(3, "0")}`;
}

/** @param {number} value */
export function figure(value) {
  const size = Math.abs(value);
  if (size !== 0 && (size < 1e-4 || size >= 1e7)) return value.toExponential(3);
  return String(size >= 1e4 ? Math.round(value) : Number(value.toPrecision(4)));
}
