// The robot's shape, as its URDF gives it.

/** @import { Colour, Painter } from "./painter.js" */
/** @import { Pose, Posture, Vector } from "./types.js" */
import { compose, product, turn } from "./space.js";

/** @typedef {{pose: Pose, colour: Colour, size?: Vector, radius?: number}} Shape */
/** @typedef {{name: string, origin: Pose, axis: Vector, child: Link}} Joint */
/** @typedef {{shapes: Shape[], joints: Joint[]}} Link */

/** @returns {Promise<Link>} */
export function loadBody() {
  // The page's security policy forbids DOMParser, but lets a request parse its own answer.
  const request = new XMLHttpRequest();
  request.open("GET", new URL("darwin.urdf", import.meta.url));
  request.send();
  return new Promise((resolve, reject) => {
    request.addEventListener("loadend", () => {
      if (request.responseXML) resolve(readLink(request.responseXML, "base_link"));
      else reject(new Error("cannot read darwin.urdf"));
    });
  });
}

/**
 * The shapes of all the links, each where the posture puts it.
 * @param {Link} link
 * @param {Posture} posture
 * @param {Pose} pose
 * @returns {Shape[]}
 */
export function shapesOf(link, posture, pose = posture) {
  const own = link.shapes.map((shape) => ({ ...shape, pose: compose(pose, shape.pose) }));
  const carried = link.joints.flatMap(({ name, origin, axis, child }) => {
    const quaternion = product(origin.quaternion, turn(axis, posture.angles[name] ?? 0));
    return shapesOf(child, posture, compose(pose, { position: origin.position, quaternion }));
  });
  return [...own, ...carried];
}

/**
 * @param {Painter} painter
 * @param {Shape[]} shapes
 * @param {Colour} [ghostColour] makes it faint, and all of this colour
 */
export function drawBody(painter, shapes, ghostColour) {
  const opacity = ghostColour ? 0.25 : 1;
  for (const { pose, colour, size, radius } of shapes) {
    if (size) painter.box(pose, size, ghostColour ?? colour, opacity);
    if (radius) painter.sphere(pose.position, radius, ghostColour ?? colour, opacity);
  }
  if (ghostColour) return;
  painter.shade(shapes.map(({ pose, size, radius = 0 }) => ({ pose, size: size ?? cube(radius) })));
}

/** @type {(radius: number) => Vector} */
const cube = (radius) => [1.5 * radius, 1.5 * radius, 1.5 * radius];

/**
 * @param {Document} urdf
 * @param {string} name
 * @returns {Link}
 */
function readLink(urdf, name) {
  const visuals = [...urdf.querySelectorAll(`link[name="${name}"] > visual`)];
  const joints = [...urdf.querySelectorAll(`joint:has(> parent[link="${name}"])`)];
  return {
    shapes: visuals.map((visual) => {
      const material = attribute(visual, "material", "name");
      return {
        pose: originOf(visual),
        colour: triple(urdf, `material[name="${material}"] > color`, "rgba") ?? [0.5, 0.5, 0.5],
        size: triple(visual, "box", "size"),
        radius: Number(attribute(visual, "sphere", "radius")),
      };
    }),
    joints: joints.map((joint) => ({
      name: joint.getAttribute("name") ?? "",
      origin: originOf(joint),
      axis: triple(joint, "axis", "xyz") ?? [1, 0, 0],
      child: readLink(urdf, attribute(joint, "child", "link")),
    })),
  };
}

/**
 * @param {Element} element
 * @returns {Pose}
 */
function originOf(element) {
  const [roll, pitch, yaw] = triple(element, "origin", "rpy") ?? [0, 0, 0];
  const turns = [turn([0, 0, 1], yaw), turn([0, 1, 0], pitch), turn([1, 0, 0], roll)];
  const position = triple(element, "origin", "xyz") ?? [0, 0, 0];
  return { position, quaternion: turns.reduce((a, b) => product(a, b)) };
}

/** @type {(within: ParentNode, selector: string, name: string) => string} */
function attribute(within, selector, name) {
  return within.querySelector(selector)?.getAttribute(name) ?? "";
}

/** @type {(within: ParentNode, selector: string, name: string) => Vector | undefined} */
function triple(within, selector, name) {
  const [x, y, z] = attribute(within, selector, name).trim().split(/\s+/).map(Number);
  return z === undefined ? undefined : [x, y, z];
}
