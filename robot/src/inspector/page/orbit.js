// Where the field is seen from. Dragging or the arrow keys turn it, and the wheel or + and − zoom.

/** @import { Viewpoint } from "./painter.js" */
/** @import { Pitch, Vector } from "./types.js" */
import { between, raised } from "./space.js";

const QUARTER = Math.PI / 2;
/** Distances are in metres for `Follow`, and otherwise in lengths of the carpet. */
export const VIEWS = {
  Follow: { distance: 1.8, azimuth: 1.1, elevation: 0.33 },
  Field: { distance: 1.1, azimuth: QUARTER, elevation: 0.7 },
  Above: { distance: 1.1, azimuth: QUARTER, elevation: QUARTER },
};
/** Seconds for the view to catch up with the robot, so that it does not sway with each step. */
const LAG = 0.4;
/** @type {Record<string, [number, number, number]>} */
const KEYS = {
  ArrowLeft: [0.15, 0, 1],
  ArrowRight: [-0.15, 0, 1],
  ArrowUp: [0, 0.1, 1],
  ArrowDown: [0, -0.1, 1],
  "+": [0, 0, 0.8],
  "=": [0, 0, 0.8],
  "-": [0, 0, 1.25],
};

export class Orbit {
  isFollowing = true;
  #view = { ...VIEWS.Follow };
  /** @type {Vector} */
  #target = [0, 0, 0];
  #lastTime = -Infinity;
  #redraw;

  /**
   * @param {HTMLElement} surface
   * @param {() => void} redraw
   */
  constructor(surface, redraw) {
    this.#redraw = redraw;
    surface.addEventListener("pointerdown", (event) => surface.setPointerCapture(event.pointerId));
    surface.addEventListener("pointermove", ({ pointerId, movementX, movementY }) => {
      if (surface.hasPointerCapture(pointerId)) this.#move(-movementX / 200, movementY / 200, 1);
    });
    surface.addEventListener("wheel", (event) => {
      event.preventDefault();
      this.#move(0, 0, Math.exp(event.deltaY / 600));
    });
    surface.addEventListener("keydown", (event) => {
      if (!(event.key in KEYS) || event.ctrlKey || event.metaKey || event.altKey) return;
      event.preventDefault();
      this.#move(...KEYS[event.key]);
    });
  }

  /** @param {typeof VIEWS.Follow} view */
  choose(view) {
    this.isFollowing = view === VIEWS.Follow;
    this.#view = { ...view };
    this.#redraw();
  }

  /**
   * @param {Pitch} pitch
   * @param {Vector} robot
   * @returns {Viewpoint}
   */
  viewpoint(pitch, robot) {
    const now = performance.now() / 1000;
    const share = 1 - Math.exp((this.#lastTime - now) / LAG);
    this.#target = between(this.#target, raised(robot, 0.22), share);
    this.#lastTime = now;
    return this.isFollowing ? { ...this.#view, target: this.#target } : ofAll(pitch, this.#view);
  }

  /**
   * @param {number} around
   * @param {number} up
   * @param {number} further
   */
  #move(around, up, further) {
    const view = this.#view;
    view.azimuth += around;
    view.elevation = Math.max(0.03, Math.min(QUARTER, view.elevation + up));
    view.distance = Math.max(0.4, Math.min(15, view.distance * further));
    this.#redraw();
  }
}

/**
 * @param {Pitch} pitch
 * @param {typeof VIEWS.Above} view
 * @returns {Viewpoint}
 */
export function ofAll({ length, border }, view) {
  return { ...view, distance: view.distance * (length + 2 * border), target: [0, 0, 0] };
}
