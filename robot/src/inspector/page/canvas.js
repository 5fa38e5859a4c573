// What both panels draw on.

/**
 * Adds an element to `parent`.
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {HTMLElement} parent
 * @param {Tag} tag
 */
export function add(parent, tag, className = "", textContent = "") {
  return parent.appendChild(Object.assign(document.createElement(tag), { className, textContent }));
}

/**
 * Adds a caption that says what each colour means.
 * @param {HTMLElement} stage
 * @param {Record<string, string>} colours
 */
export function addLegend(stage, colours) {
  const legend = add(stage, "div", "corner lower left");
  for (const [name, colour] of Object.entries(colours)) {
    add(legend, "span", "swatch", name).style.setProperty("--colour", colour);
  }
  return legend;
}

/**
 * Clears a canvas, gives it the screen's resolution, and returns a pen that works in CSS pixels.
 * @param {HTMLCanvasElement} canvas
 */
export function freshPen(canvas) {
  const { clientWidth: width, clientHeight: height } = canvas;
  const [columns, rows] = [width, height].map((size) => Math.round(size * devicePixelRatio));
  if (canvas.width !== columns || canvas.height !== rows) {
    [canvas.width, canvas.height] = [columns, rows];
  }
  const pen = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
  pen.reset();
  pen.scale(devicePixelRatio, devicePixelRatio);
  pen.lineJoin = "round";
  pen.lineCap = "round";
  return { pen, width, height };
}
