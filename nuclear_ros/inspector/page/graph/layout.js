// Lays a directed graph out in rows, from the top down, by the method of Sugiyama, Tagawa and Toda
// (1981): break the cycles, give each box a row, order each row, and then place it.

export const BOX_HEIGHT = 23;
const ROW_HEIGHT = 47;
const BOX_GAP = 14;
const LANE_GAP = 7;
const SWEEPS = 12;

/**
 * A box, or with no width a place where arrows pass through a row.
 * @typedef {{width: number, row: number, x: number, y: number, above: Slot[], below: Slot[]}} Slot
 */
/**
 * An arrow with no weight does not shape the layout. Nor does one under 1 that would close a cycle.
 * @typedef {{from: number, to: number, weight: number}} Arrow
 */

/**
 * Gives the centre of each box, and the slots that each arrow passes, from its start to its end.
 * @param {number[]} widths
 * @param {Arrow[]} arrows
 */
export function layOut(widths, arrows) {
  const boxes = widths.map((width) => slot(width, 0));
  const shaping = arrows.filter((arrow) => arrow.weight > 0);

  const { downward, order } = breakCycles(widths.length, shaping);
  assignRows(
    order.map((index) => boxes[index]),
    downward.map(({ from, to }) => [boxes[from], boxes[to]]),
  );

  /** @type {Map<Slot, Slot[]>} */
  const lanes = new Map(boxes.map((box) => [box, [box]]));
  const routes = arrows.map((arrow) => {
    const [from, to] = [boxes[arrow.from], boxes[arrow.to]];
    return downward.includes(arrow) || arrow.weight >= 1 ? route(from, to, lanes) : [from, to];
  });

  const slots = [...lanes.values()].flat();
  const isJoined = (/** @type {Slot} */ it) => it.above.length + it.below.length > 0;
  const joined = slots.filter(isJoined).sort((a, b) => a.row - b.row);
  const rows = [...Map.groupBy(joined, (it) => it.row).values()];
  arrange(rows);
  const loners = slots.filter((it) => !isJoined(it));
  shelve(loners, rows);
  for (const it of slots) it.y = it.row * ROW_HEIGHT;
  return { boxes, routes };
}

/**
 * @param {number} width
 * @param {number} row
 * @returns {Slot}
 */
function slot(width, row) {
  return { width, row, x: 0, y: 0, above: [], below: [] };
}

/**
 * Chooses arrows that form no cycle: the heavier first, and then those that follow the boxes' order.
 * Gives them with the boxes, each after all that lead to it.
 * @param {number} count
 * @param {Arrow[]} arrows
 */
function breakCycles(count, arrows) {
  const indices = [...Array(count).keys()];
  const reach = indices.map((box) => new Set([box]));
  const rank = (/** @type {Arrow} */ { from, to }) => Math.max(0, from - to);
  const downward = arrows
    .toSorted((a, b) => b.weight - a.weight || rank(a) - rank(b))
    .filter(({ from, to }) => {
      if (reach[to].has(from)) return false;
      for (const earlier of reach.filter((reached) => reached.has(from))) {
        for (const later of reach[to]) earlier.add(later);
      }
      return true;
    });
  return { downward, order: indices.sort((a, b) => reach[b].size - reach[a].size) };
}

/**
 * Puts each box below all that point to it, and then lowers those whose arrows that shortens.
 * @param {Slot[]} boxes in forward order
 * @param {Slot[][]} pairs each an upper and a lower box
 */
function assignRows(boxes, pairs) {
  /** @param {Slot} box */
  const uppers = (box) => pairs.filter((pair) => pair[1] === box).map(([upper]) => upper.row);
  for (const box of boxes) box.row = Math.max(-1, ...uppers(box)) + 1;
  for (const box of boxes.toReversed()) {
    const lowers = pairs.filter(([upper]) => upper === box).map((pair) => pair[1].row);
    if (lowers.length > uppers(box).length) box.row = Math.min(...lowers) - 1;
  }
}

/**
 * Arrows that leave one box downwards share a lane for as far as they can.
 * @param {Slot} from
 * @param {Slot} to
 * @param {Map<Slot, Slot[]>} lanes
 * @returns {Slot[]}
 */
function route(from, to, lanes) {
  if (from.row > to.row) return route(to, from, lanes).reverse();
  const lane = lanes.get(from) ?? [];
  const span = to.row - from.row;
  while (lane.length < span) join(lane[lane.length - 1], lane, from.row + lane.length);
  lane[span - 1].below.push(to);
  to.above.push(lane[span - 1]);
  return [...lane.slice(0, span), to];
}

/**
 * @param {Slot} end
 * @param {Slot[]} lane
 * @param {number} row
 */
function join(end, lane, row) {
  const next = slot(0, row);
  end.below.push(next);
  next.above.push(end);
  lane.push(next);
}

/**
 * Moves each slot towards its neighbours, keeps the order with the fewest crossings, and straightens it.
 * @param {Slot[][]} rows
 */
function arrange(rows) {
  for (const row of rows) place(row, () => 0);
  let best = { rows, crossings: Infinity };
  for (let sweep = 0; sweep < 2 * SWEEPS; sweep++) {
    const isDown = sweep % 2 === 0;
    for (const row of isDown ? rows : rows.toReversed()) {
      const wish = (/** @type {Slot} */ it) => middle(isDown ? it.above : it.below) ?? it.x;
      row.sort((a, b) => wish(a) - wish(b));
      place(row, wish);
    }
    const crossings = rows.reduce((sum, row) => sum + crossingsBelow(row), 0);
    if (crossings < best.crossings) best = { rows: rows.map((row) => [...row]), crossings };
  }
  for (const row of best.rows) place(row, () => 0);
  for (let sweep = 0; sweep < SWEEPS; sweep++) {
    for (const row of best.rows) place(row, (it) => middle([...it.above, ...it.below]) ?? it.x);
  }
  // Lanes go straight on where they can, and not down in steps.
  for (const row of best.rows) place(row, (it) => (it.width > 0 ? it.x : it.above[0].x));
}

/** @param {Slot[]} slots */
function middle(slots) {
  return slots.length > 0 ? slots.reduce((sum, it) => sum + it.x, 0) / slots.length : undefined;
}

/** @param {Slot[]} row */
function crossingsBelow(row) {
  const ends = row.flatMap((upper) => upper.below.map((lower) => [upper.x, lower.x]));
  return ends.reduce((sum, [a, b]) => sum + ends.filter(([c, d]) => a < c && b > d).length, 0);
}

/**
 * Puts a row's slots as near to their wishes as their order and widths allow. Slots that would
 * overlap form a block, which sits at the mean of their wishes.
 * @param {Slot[]} row
 * @param {(slot: Slot) => number} wish
 */
function place(row, wish) {
  /** @type {{sum: number, count: number}[]} */
  const blocks = [];
  let offset = 0;
  const offsets = row.map((it, index) => {
    const before = row[index - 1];
    if (before) {
      offset += (before.width + it.width) / 2 + (before.width + it.width > 0 ? BOX_GAP : LANE_GAP);
    }
    const block = { sum: wish(it) - offset, count: 1 };
    for (let last = blocks.at(-1); last; last = blocks.at(-1)) {
      if (last.sum / last.count <= block.sum / block.count) break;
      block.sum += last.sum;
      block.count += last.count;
      blocks.pop();
    }
    blocks.push(block);
    return offset;
  });
  const starts = blocks.flatMap(({ sum, count }) => Array(count).fill(sum / count));
  row.forEach((it, index) => {
    it.x = starts[index] + offsets[index];
  });
}

/**
 * Puts the boxes that are joined to nothing in rows of their own, at the bottom.
 * @param {Slot[]} loners
 * @param {Slot[][]} rows
 */
function shelve(loners, rows) {
  const others = rows.flat();
  const left = Math.min(-400, ...others.map((it) => it.x - it.width / 2));
  const right = Math.max(400, ...others.map((it) => it.x + it.width / 2));
  let row = Math.max(-1, ...others.map((it) => it.row)) + 1;
  let used = 0;
  for (const box of loners) {
    if (used > 0 && used + box.width > right - left) [row, used] = [row + 1, 0];
    box.row = row;
    used += box.width + BOX_GAP;
  }
  for (const shelf of Map.groupBy(loners, (box) => box.row).values()) {
    place(shelf, () => (left + right) / 2);
  }
}
