// Pans and zooms a drawing, by pointer, wheel or keyboard.

/** @typedef {{left: number, top: number, right: number, bottom: number}} Bounds */

const MARGIN = 16;
const KEY_STEP = 60;
/** A pointer that moves further than this, in pixels, drags and does not click. */
const SLACK = 4;

export class Viewport {
  #x = 0;
  #y = 0;
  #scale = 1;
  #frame;
  #drawing;
  /**
   * What stays fitted as the window changes, until the person moves the view.
   * @type {Bounds | undefined}
   */
  #fitted;

  /**
   * @param {SVGSVGElement} frame
   * @param {SVGGElement} drawing
   */
  constructor(frame, drawing) {
    this.#frame = frame;
    this.#drawing = drawing;
    new ResizeObserver(() => this.#fitted && this.fit(this.#fitted)).observe(frame);
    frame.addEventListener("pointerdown", (event) => this.#drag(event));
    frame.addEventListener("keydown", (event) => this.#press(event));
    frame.addEventListener("wheel", (event) => {
      event.preventDefault();
      const { left, top } = frame.getBoundingClientRect();
      this.zoom(Math.exp(-event.deltaY / 500), event.clientX - left, event.clientY - top);
    });
  }

  /** @param {Bounds} bounds */
  fit(bounds) {
    const { left, top, right, bottom } = bounds;
    const { clientWidth: width, clientHeight: height } = this.#frame;
    const scales = [(width - 2 * MARGIN) / (right - left), (height - 2 * MARGIN) / (bottom - top)];
    const scale = Math.max(0.05, Math.min(1.3, ...scales));
    this.#move((width - (left + right) * scale) / 2, (height - (top + bottom) * scale) / 2, scale);
    this.#fitted = bounds;
  }

  /** @param {number} factor */
  zoom(factor, x = this.#frame.clientWidth / 2, y = this.#frame.clientHeight / 2) {
    const scale = Math.max(0.05, Math.min(4, this.#scale * factor));
    const change = scale / this.#scale;
    this.#move(x - (x - this.#x) * change, y - (y - this.#y) * change, scale);
  }

  /**
   * @param {number} x
   * @param {number} y
   */
  #move(x, y, scale = this.#scale) {
    [this.#x, this.#y, this.#scale, this.#fitted] = [x, y, scale, undefined];
    this.#drawing.setAttribute("transform", `translate(${x} ${y}) scale(${scale})`);
  }

  /** @param {PointerEvent} start */
  #drag(start) {
    const [x, y] = [this.#x, this.#y];
    const dragging = new AbortController();
    const { signal } = dragging;
    /** @param {PointerEvent} event */
    const follow = (event) => {
      const [right, down] = [event.clientX - start.clientX, event.clientY - start.clientY];
      if (Math.hypot(right, down) > SLACK) this.#frame.setPointerCapture(event.pointerId);
      if (this.#frame.hasPointerCapture(event.pointerId)) this.#move(x + right, y + down);
    };
    addEventListener("pointermove", follow, { signal });
    addEventListener("pointerup", () => dragging.abort(), { signal });
    addEventListener("pointercancel", () => dragging.abort(), { signal });
  }

  /** @param {KeyboardEvent} event */
  #press(event) {
    if (event.ctrlKey || event.metaKey || event.altKey) return;
    const [x, y] = [this.#x, this.#y];
    if (event.key === "+" || event.key === "=") this.zoom(1.25);
    else if (event.key === "-") this.zoom(0.8);
    else if (event.key === "ArrowLeft") this.#move(x + KEY_STEP, y);
    else if (event.key === "ArrowRight") this.#move(x - KEY_STEP, y);
    else if (event.key === "ArrowUp") this.#move(x, y + KEY_STEP);
    else if (event.key === "ArrowDown") this.#move(x, y - KEY_STEP);
    else return;
    event.preventDefault();
  }
}
