// The field. What is solid is the simulator's truth, or on a real robot the best that it knows.

/** @import { Link } from "./body.js" */
/** @import { Colour } from "./painter.js" */
/** @import { Feeds, Scene } from "./types.js" */
import { axesOf, COLOURS, drawBelief } from "./belief.js";
import { drawBody, loadBody, shapesOf } from "./body.js";
import { add, addLegend } from "./canvas.js";
import { Orbit, ofAll, VIEWS } from "./orbit.js";
import { Painter } from "./painter.js";
import { drawBall, drawPitch } from "./pitch.js";
import { ellipse, raised } from "./space.js";

/** @type {Colour} */
const GHOST = [0.5, 0.7, 1];
/** A robot that is more mistaken than this, in metres, is also drawn where it thinks it is. */
const MISTAKEN = 0.2;

/**
 * @param {HTMLElement} element
 * @param {Feeds} feeds
 */
export default async function (element, feeds) {
  const body = await loadBody();
  const stage = add(element, "div", "stage pitch");
  const canvas = Object.assign(add(stage, "canvas"), { tabIndex: 0, role: "img" });
  canvas.ariaLabel = "The robot on the field. The arrow keys turn the view";
  const map = add(stage, "canvas", "map");
  const caption = add(stage, "div", "corner upper left");
  const legend = addLegend(stage, COLOURS);
  legend.prepend(add(legend, "b", "", "Its belief"));
  const orbit = new Orbit(canvas, redraw);
  addViewButtons(stage, orbit);

  /** @type {Scene | undefined} */
  let scene;
  function redraw() {
    if (!scene) return;
    const robot = (scene.truth?.body ?? scene.sensed)?.position ?? [0, 0, 0];
    draw(new Painter(canvas, orbit.viewpoint(scene.pitch, robot)), scene, body);
    map.hidden = !orbit.isFollowing;
    if (!map.hidden) drawMap(new Painter(map, ofAll(scene.pitch, VIEWS.Above)), scene);
  }
  new ResizeObserver(redraw).observe(stage);

  feeds.json("scene", 40, (/** @type {Scene} */ newest) => {
    scene = newest;
    redraw();
    legend.hidden = !scene.belief;
    caption.replaceChildren();
    for (const [index, fact] of factsOf(scene).entries())
      add(caption, index ? "span" : "b", "", fact);
  });
}

/**
 * @param {HTMLElement} stage
 * @param {Orbit} orbit
 */
function addViewButtons(stage, orbit) {
  const group = add(stage, "div", "corner upper right views");
  for (const [name, view] of Object.entries(VIEWS)) {
    const button = add(group, "button", "", name);
    button.ariaPressed = String(view === VIEWS.Follow);
    button.addEventListener("click", () => {
      for (const other of group.children) other.ariaPressed = String(other === button);
      orbit.choose(view);
    });
  }
}

/**
 * @param {Painter} painter
 * @param {Scene} scene
 * @param {Link} body
 */
function draw(painter, scene, body) {
  const { pitch, sensed, belief, truth } = scene;
  drawPitch(painter, pitch);
  if (belief) drawBelief(painter, belief);
  const [posture, ball] = [truth?.body ?? sensed, ballOf(scene)];
  if (posture) drawBody(painter, shapesOf(body, posture));
  if (sensed && (errorOf(scene) ?? 0) > MISTAKEN) drawBody(painter, shapesOf(body, sensed), GHOST);
  if (ball) drawBall(painter, ball, pitch.ballRadius);
  painter.finish();
}

/**
 * @param {Painter} painter
 * @param {Scene} scene
 */
function drawMap(painter, scene) {
  drawPitch(painter, scene.pitch);
  if (scene.belief) drawBelief(painter, scene.belief);
  const [posture, ball] = [scene.truth?.body ?? scene.sensed, ballOf(scene)];
  if (posture) painter.fill([ellipse([posture.position[0], posture.position[1]], 0.14)], "#10151c");
  if (ball) drawBall(painter, ball, 0.11);
  painter.finish();
}

/** @param {Scene} scene */
function ballOf({ pitch, truth, belief }) {
  return truth?.ball ?? (belief?.ball && raised(belief.ball.place, pitch.ballRadius));
}

/**
 * How far the robot is from where it thinks it is.
 * @param {Scene} scene
 */
function errorOf({ belief, truth }) {
  if (!belief || !truth) return undefined;
  const [x, y] = truth.body.position;
  return Math.hypot(belief.place[0] - x, belief.place[1] - y);
}

/** @param {Scene} scene */
function factsOf(scene) {
  const { activity, belief, truth } = scene;
  const centimetres = (/** @type {number} */ metres) => `${Math.round(metres * 100)} cm`;
  const error = errorOf(scene);
  const facts = [
    activity?.replace(/\B[A-Z]/g, (letter) => ` ${letter.toLowerCase()}`),
    truth && belief && `Score ${truth.goals} : ${truth.ownGoals}`,
    truth && `Falls ${truth.falls}`,
    belief?.isCertain && `Sure to ${centimetres(axesOf(belief.covariance)[0])}`,
    belief?.isCertain === false && "Unsure where it is",
    error !== undefined && `True error ${centimetres(error)}`,
  ];
  return facts.filter((fact) => typeof fact === "string");
}
