// The carpet, its markings, the goals and the ball.

/** @import { Colour, Painter } from "./painter.js" */
/** @import { Pitch, Place, Vector } from "./types.js" */
import { between, ellipse, raised } from "./space.js";

/** @type {Colour[]} */
const GOALS = [
  [0.3, 0.5, 1],
  [1, 0.85, 0.15],
];
/** @type {Colour} */
const BALL = [1, 0.42, 0];
const STRIPES = 12;

/**
 * @param {Painter} painter
 * @param {Pitch} pitch
 */
export function drawPitch(painter, pitch) {
  const [x, y] = [pitch.length / 2, pitch.width / 2];
  painter.fill([rectangle([-x, -y], [x, y], pitch.border)], "#2b7a45");
  const stripe = pitch.length / STRIPES;
  const stripes = Array.from({ length: STRIPES / 2 }, (_, index) => {
    const start = 2 * index * stripe - x;
    return rectangle([start, -y], [start + stripe, y], 0);
  });
  painter.fill(stripes, "#31854c");

  const half = pitch.lineWidth / 2;
  const lines = pitch.lines.map(([from, to]) => rectangle(from, to, half));
  const [outer, inner] = [half, -half].map((by) => ellipse([0, 0], pitch.circleRadius + by));
  painter.fill([...lines, outer, inner.reverse()], "#eef3ee");

  pitch.goals.forEach(([left, right], end) => {
    const thickness = 2 * pitch.postRadius;
    const top = pitch.goalHeight + pitch.postRadius;
    /** @type {(position: Vector, size: Vector) => Parameters<Painter["shade"]>[0][0]} */
    const bar = (position, size) => ({ pose: { position, quaternion: [0, 0, 0, 1] }, size });
    const span = Math.abs(left[1] - right[1]) + thickness;
    const { goalHeight } = pitch;
    const bars = [
      bar(raised(left, goalHeight / 2), [thickness, thickness, goalHeight]),
      bar(raised(right, goalHeight / 2), [thickness, thickness, goalHeight]),
      bar(between(raised(left, top), raised(right, top), 0.5), [thickness, span, thickness]),
    ];
    painter.shade(bars);
    for (const { pose, size } of bars) painter.box(pose, size, GOALS[end]);
  });
}

/**
 * @param {Painter} painter
 * @param {Vector} centre
 * @param {number} radius
 */
export function drawBall(painter, centre, radius) {
  painter.fill([ellipse([centre[0] + radius / 3, centre[1] + radius / 2], radius)], "#0003");
  painter.sphere(centre, radius, BALL);
}

/** @type {(least: Place, most: Place, margin: number) => Place[]} */
function rectangle([left, near], [right, far], margin) {
  return [
    [left - margin, near - margin],
    [right + margin, near - margin],
    [right + margin, far + margin],
    [left - margin, far + margin],
  ];
}
