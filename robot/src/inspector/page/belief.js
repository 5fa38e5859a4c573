// What the robot believes, as marks on the ground. Uncertainty is drawn to two standard deviations.

/** @import { Painter } from "./painter.js" */
/** @import { Belief, Place } from "./types.js" */
import { ellipse, towards } from "./space.js";

export const COLOURS = {
  place: "#7db4ff",
  ball: "#ffc078",
  path: "#e6ccff",
  "lines seen": "#2fe3ff",
  obstacles: "#ff5d5d",
};
const DEVIATIONS = 2;
const POINTER = 0.35;

/**
 * @param {Painter} painter
 * @param {Belief} belief
 */
export function drawBelief(painter, belief) {
  /** @type {(outline: Place[], colour: string) => void} */
  const region = (outline, colour) => {
    painter.fill([outline], `${colour}55`);
    painter.stroke(outline, colour);
  };
  const seen = belief.seenLines.map((place) => ellipse(place, 0.016));
  painter.fill(seen, COLOURS["lines seen"]);
  painter.stroke(belief.path, COLOURS.path, [6, 6]);
  for (const { place, radius } of belief.obstacles) {
    region(ellipse(place, radius), COLOURS.obstacles);
  }
  if (belief.ball) {
    const { place, restingPlace, deviation } = belief.ball;
    region(ellipse(place, Math.max(0.06, DEVIATIONS * deviation)), COLOURS.ball);
    painter.stroke([place, restingPlace], COLOURS.ball);
  }

  const { place, heading } = belief;
  const spread = Math.min(Math.PI, DEVIATIONS * Math.sqrt(belief.headingVariance));
  const fan = Array.from({ length: 17 }, (_, step) =>
    towards(place, heading + spread * (step / 8 - 1), POINTER),
  );
  region([place, ...fan, place], COLOURS.place);
  region(ellipse(place, ...axesOf(belief.covariance)), COLOURS.place);
}

/**
 * The two radii of the ellipse of uncertainty, the longer first, and the direction of that.
 * @param {Belief["covariance"]} covariance
 * @returns {[number, number, number]}
 */
export function axesOf({ xx, xy, yy }) {
  const [mean, offset] = [(xx + yy) / 2, Math.hypot((xx - yy) / 2, xy)];
  const radius = (/** @type {number} */ variance) => DEVIATIONS * Math.sqrt(Math.max(0, variance));
  return [radius(mean + offset), radius(mean - offset), Math.atan2(2 * xy, xx - yy) / 2];
}
