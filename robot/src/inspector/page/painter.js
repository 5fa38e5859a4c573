// Draws in perspective on a plain canvas, so that no graphics driver is needed. The ground is drawn
// at once. Solids are collected, and then drawn from the farthest to the nearest.

/** @import { Place, Pose, Vector } from "./types.js" */
import { freshPen } from "./canvas.js";
import { between, cross, dot, minus, plus, raised, rotate, times, transform } from "./space.js";

/** @typedef {{target: Vector, distance: number, azimuth: number, elevation: number}} Viewpoint */
/** @typedef {[number, number, number]} Colour from 0 to 1 */

/** Nothing nearer than this is drawn. */
const NEAR = 0.05;
/** @type {Vector} */
const SUN = [-0.33, -0.42, 0.85];
/** @type {Vector[]} */
const AXES = [
  [1, 0, 0],
  [0, 1, 0],
  [0, 0, 1],
];

export class Painter {
  /** @type {{depth: number, paint: () => void}[]} */
  #solids = [];

  /**
   * @param {HTMLCanvasElement} canvas
   * @param {Viewpoint} viewpoint
   */
  constructor(canvas, { target, distance, azimuth, elevation }) {
    const { pen, width, height } = freshPen(canvas);
    this.pen = pen;
    pen.translate(width / 2, height / 2);
    this.focalLength = 1.4 * Math.min(height, width / 1.37);
    const level = Math.cos(elevation);
    /** @type {Vector} */
    this.ahead = [level * Math.cos(azimuth), level * Math.sin(azimuth), -Math.sin(elevation)];
    /** @type {Vector} */
    this.right = [Math.sin(azimuth), -Math.cos(azimuth), 0];
    this.down = cross(this.ahead, this.right);
    this.eye = minus(target, times(this.ahead, distance));
  }

  /**
   * Fills shapes on the ground as one, so that where they overlap is no darker.
   * @param {Place[][]} shapes
   * @param {string} colour
   */
  fill(shapes, colour) {
    this.pen.beginPath();
    for (const shape of shapes) this.#trace(shape.map((place) => raised(place)));
    this.pen.fillStyle = colour;
    this.pen.fill();
  }

  /**
   * Draws a line on the ground, of the same width at any distance.
   * @param {Place[]} places
   * @param {string} colour
   * @param {number[]} dashes
   */
  stroke(places, colour, dashes = []) {
    const { pen } = this;
    pen.beginPath();
    let isJoined = false;
    for (const point of places.map((place) => this.#seen(raised(place)))) {
      if (point[2] >= NEAR) pen[isJoined ? "lineTo" : "moveTo"](...this.#pixel(point));
      isJoined = point[2] >= NEAR;
    }
    Object.assign(pen, { strokeStyle: colour, lineWidth: 2 });
    pen.setLineDash(dashes);
    pen.stroke();
    pen.setLineDash([]);
  }

  /**
   * @param {Pose} pose
   * @param {Vector} size
   * @param {Colour} colour
   */
  box(pose, size, colour, opacity = 1) {
    this.#add(pose.position, opacity, () => {
      for (const { normal, corners } of facesOf(pose, size)) {
        if (dot(normal, minus(this.eye, corners[0])) <= 0) continue;
        const light = 0.8 + 0.5 * dot(normal, SUN);
        const [fillStyle, strokeStyle] = [lit(colour, light), lit(colour, light + 0.3)];
        this.pen.beginPath();
        this.#trace(corners);
        Object.assign(this.pen, { fillStyle, strokeStyle, lineWidth: 0.6 });
        this.pen.fill();
        this.pen.stroke();
      }
    });
  }

  /**
   * @param {Vector} centre
   * @param {number} radius
   * @param {Colour} colour
   */
  sphere(centre, radius, colour, opacity = 1) {
    this.#add(centre, opacity, () => {
      const seen = this.#seen(centre);
      const [x, y] = this.#pixel(seen);
      const size = Math.max(2, (radius * this.focalLength) / seen[2]);
      const shade = this.pen.createRadialGradient(x - size / 3, y - size / 2.5, 0, x, y, size);
      shade.addColorStop(0, lit(colour, 1.6));
      shade.addColorStop(1, lit(colour, 0.7));
      this.pen.fillStyle = shade;
      this.pen.beginPath();
      this.pen.arc(x, y, size, 0, 2 * Math.PI);
      this.pen.fill();
    });
  }

  /**
   * Darkens the ground where boxes hide the sun.
   * @param {{pose: Pose, size: Vector}[]} boxes
   */
  shade(boxes) {
    const faces = boxes.flatMap(({ pose, size }) => facesOf(pose, size));
    /** @type {(corner: Vector) => Place} */
    const cast = ([x, y, z]) => [x - (z * SUN[0]) / SUN[2], y - (z * SUN[1]) / SUN[2]];
    const sunny = faces.filter(({ normal }) => dot(normal, SUN) > 0);
    this.fill(
      sunny.map(({ corners }) => corners.map(cast)),
      "#0003",
    );
  }

  /** Draws the solids. */
  finish() {
    for (const { paint } of this.#solids.sort((a, b) => b.depth - a.depth)) paint();
  }

  /**
   * @param {Vector} centre
   * @param {number} opacity
   * @param {() => void} paint
   */
  #add(centre, opacity, paint) {
    const depth = this.#seen(centre)[2];
    if (depth < NEAR) return;
    const faded = () => {
      this.pen.globalAlpha = opacity;
      paint();
    };
    this.#solids.push({ depth, paint: faded });
  }

  /**
   * Adds a polygon to the path, less any part that is too near.
   * @param {Vector[]} corners
   */
  #trace(corners) {
    const seen = corners.map((corner) => this.#seen(corner));
    const clipped = seen.flatMap((point, index) => {
      const next = seen[(index + 1) % seen.length];
      const kept = point[2] >= NEAR ? [point] : [];
      if (point[2] >= NEAR === next[2] >= NEAR) return kept;
      return [...kept, between(point, next, (NEAR - point[2]) / (next[2] - point[2]))];
    });
    clipped.forEach((point, index) => {
      this.pen[index > 0 ? "lineTo" : "moveTo"](...this.#pixel(point));
    });
    this.pen.closePath();
  }

  /**
   * How far a point is to the right of the eye, below it, and ahead.
   * @param {Vector} point
   * @returns {Vector}
   */
  #seen(point) {
    const offset = minus(point, this.eye);
    return [dot(offset, this.right), dot(offset, this.down), dot(offset, this.ahead)];
  }

  /**
   * @param {Vector} seen
   * @returns {Place}
   */
  #pixel([right, down, depth]) {
    return [(right * this.focalLength) / depth, (down * this.focalLength) / depth];
  }
}

/**
 * Each face's corners run anticlockwise, seen from outside.
 * @param {Pose} pose
 * @param {Vector} size
 */
function facesOf(pose, size) {
  const halves = AXES.map((axis, index) => times(axis, size[index] / 2));
  return AXES.flatMap((axis, index) =>
    [1, -1].map((side) => {
      const middle = times(halves[index], side);
      const [u, v] = [times(halves[(index + 1) % 3], side), halves[(index + 2) % 3]];
      const offsets = [plus(u, v), minus(v, u), times(plus(u, v), -1), minus(u, v)];
      return {
        normal: rotate(pose.quaternion, times(axis, side)),
        corners: offsets.map((offset) => transform(pose, plus(middle, offset))),
      };
    }),
  );
}

/**
 * Some light is added, so that the faces of a black part can be told apart.
 * @param {Colour} colour
 * @param {number} light
 */
function lit(colour, light) {
  return `rgb(${colour.map((level) => 255 * (0.1 + 0.8 * level) * light).join(" ")})`;
}
