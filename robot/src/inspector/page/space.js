// Vectors, rotations and poses.

/** @import { Place, Pose, Quaternion, Vector } from "./types.js" */

/** @type {(a: Vector, b: Vector) => Vector} */
export const plus = (a, b) => [a[0] + b[0], a[1] + b[1], a[2] + b[2]];

/** @type {(a: Vector, b: Vector) => Vector} */
export const minus = (a, b) => [a[0] - b[0], a[1] - b[1], a[2] - b[2]];

/** @type {(a: Vector, factor: number) => Vector} */
export const times = (a, factor) => [a[0] * factor, a[1] * factor, a[2] * factor];

/** @type {(a: Vector, b: Vector) => number} */
export const dot = (a, b) => a[0] * b[0] + a[1] * b[1] + a[2] * b[2];

/** @type {(a: Vector, b: Vector) => Vector} */
export const cross = (a, b) => [
  a[1] * b[2] - a[2] * b[1],
  a[2] * b[0] - a[0] * b[2],
  a[0] * b[1] - a[1] * b[0],
];

/** @type {(a: Vector, b: Vector, share: number) => Vector} */
export const between = (a, b, share) => plus(a, times(minus(b, a), share));

/** @type {(place: Place | Vector, height?: number) => Vector} */
export const raised = ([x, y], height = 0) => [x, y, height];

/** @type {(from: Place, angle: number, distance: number) => Place} */
export const towards = ([x, y], angle, distance) => [
  x + distance * Math.cos(angle),
  y + distance * Math.sin(angle),
];

/** @type {(axis: Vector, angle: number) => Quaternion} */
export const turn = (axis, angle) => [...times(axis, Math.sin(angle / 2)), Math.cos(angle / 2)];

/** @type {(by: Quaternion, vector: Vector) => Vector} */
export function rotate([x, y, z, w], vector) {
  const twice = times(cross([x, y, z], vector), 2);
  return plus(plus(vector, times(twice, w)), cross([x, y, z], twice));
}

/** @type {(a: Quaternion, b: Quaternion) => Quaternion} */
export const product = ([ax, ay, az, aw], [bx, by, bz, bw]) => [
  aw * bx + ax * bw + ay * bz - az * by,
  aw * by - ax * bz + ay * bw + az * bx,
  aw * bz + ax * by - ay * bx + az * bw,
  aw * bw - ax * bx - ay * by - az * bz,
];

/** @type {(pose: Pose, point: Vector) => Vector} */
export const transform = (pose, point) => plus(pose.position, rotate(pose.quaternion, point));

/** @type {(outer: Pose, inner: Pose) => Pose} */
export const compose = (outer, inner) => ({
  position: transform(outer, inner.position),
  quaternion: product(outer.quaternion, inner.quaternion),
});

/** @type {(centre: Place, along: number, across?: number, angle?: number) => Place[]} */
export function ellipse(centre, along, across = along, angle = 0) {
  const sides = 48;
  return Array.from({ length: sides + 1 }, (_, side) => {
    const phase = (2 * Math.PI * side) / sides;
    const onAxis = towards(centre, angle, along * Math.cos(phase));
    return towards(onAxis, angle + Math.PI / 2, across * Math.sin(phase));
  });
}
