// The camera's frame, with what vision found in it.

/** @import { Feeds, Found, Place } from "./types.js" */
import { add, addLegend, freshPen } from "./canvas.js";

const COLOURS = {
  ball: "#ffffff",
  post: "#ff6bf0",
  line: "#2fe3ff",
  obstacle: "#ff5d5d",
  "field's edge": "#ffe14d",
};
const NEWLINE = 10;

/**
 * @param {HTMLElement} element
 * @param {Feeds} feeds
 */
export default function (element, feeds) {
  const stage = add(element, "div", "stage");
  const canvas = Object.assign(add(stage, "canvas"), { role: "img" });
  const caption = add(stage, "div", "corner upper left", "Waiting for a frame");
  addLegend(stage, COLOURS);

  /** @type {{image: ImageBitmap, found: Found} | undefined} */
  let frame;
  const redraw = () => frame && draw(canvas, frame.image, frame.found);
  new ResizeObserver(redraw).observe(stage);

  feeds.bytes("frame", 100, async (bytes) => {
    const end = bytes.indexOf(NEWLINE);
    if (end < 0) return;
    /** @type {Found} */
    const found = JSON.parse(new TextDecoder().decode(bytes.subarray(0, end)));
    const image = await createImageBitmap(new Blob([bytes.subarray(end + 1)]));
    frame?.image.close();
    frame = { image, found };
    redraw();
    caption.textContent = "";
    const { name, balls, posts, lines } = found;
    canvas.ariaLabel = `${name}: ${balls.length} balls, ${posts.length} posts, ${lines.length} points on lines`;
    canvas.title = name;
  });
}

/**
 * @param {HTMLCanvasElement} canvas
 * @param {ImageBitmap} image
 * @param {Found} found
 */
function draw(canvas, image, found) {
  const { pen, width, height } = freshPen(canvas);
  const scale = Math.min(width / image.width, height / image.height);
  const [left, top] = [(width - image.width * scale) / 2, (height - image.height * scale) / 2];
  pen.rect(left, top, image.width * scale, image.height * scale);
  pen.clip();
  pen.drawImage(image, left, top, image.width * scale, image.height * scale);
  pen.lineWidth = 2;
  pen.font = `600 12px ${getComputedStyle(canvas).fontFamily}`;
  pen.textAlign = "center";

  /** @type {(pixel: Place) => Place} */
  const shown = ([x, y]) => [left + x * scale, top + y * scale];
  /** @type {(pixel: Place, radius: number, colour: string) => void} */
  const circle = (pixel, radius, colour) => {
    pen.strokeStyle = colour;
    pen.fillStyle = colour;
    pen.beginPath();
    pen.arc(...shown(pixel), radius, 0, 2 * Math.PI);
  };
  /** @type {(pixel: Place, radius: number, colour: string, distance: number | null) => void} */
  const mark = (pixel, radius, colour, distance) => {
    circle(pixel, radius, colour);
    pen.stroke();
    if (distance === null) return;
    const [x, y] = shown(pixel);
    const baseline = y - radius > top + 24 ? y - radius - 7 : y + radius + 16;
    const text = `${distance.toFixed(1)} m`;
    const half = pen.measureText(text).width / 2 + 3;
    pen.fillStyle = "#0b0f14c4";
    pen.fillRect(x - half, baseline - 12, 2 * half, 16);
    pen.fillStyle = colour;
    pen.fillText(text, x, baseline);
  };

  pen.strokeStyle = COLOURS["field's edge"];
  pen.beginPath();
  for (const corner of found.boundary) pen.lineTo(...shown(corner));
  pen.stroke();
  for (const pixel of found.lines) {
    circle(pixel, 2.5, COLOURS.line);
    pen.fill();
  }
  for (const { pixel, distance } of found.posts) mark(pixel, 7, COLOURS.post, distance);
  for (const { pixel, distance } of found.obstacles) mark(pixel, 9, COLOURS.obstacle, distance);
  for (const { pixel, radius, distance } of found.balls) {
    mark(pixel, radius * scale + 3, COLOURS.ball, distance);
  }
}
