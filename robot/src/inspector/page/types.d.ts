// What the feeds send. Lengths are in metres, in the field's frame, unless they are pixels.

export type { Feeds } from "../../../../nuclear_ros/inspector/page/types.js";

/** x and y on the ground, or in an image. */
export type Place = [number, number];
export type Vector = [number, number, number];
/** x, y, z and w. */
export type Quaternion = [number, number, number, number];

export interface Pose {
  position: Vector;
  quaternion: Quaternion;
}

/** The torso's pose, and each joint's angle by its name in the URDF. */
export interface Posture extends Pose {
  angles: Record<string, number>;
}

export interface Scene {
  pitch: Pitch;
  sensed: Posture | null;
  belief: Belief | null;
  truth: Truth | null;
  activity: string | null;
}

export interface Pitch {
  length: number;
  width: number;
  border: number;
  lines: [Place, Place][];
  lineWidth: number;
  circleRadius: number;
  /** The posts of the robot's own goal, and then those of the other. */
  goals: [Place, Place][];
  goalHeight: number;
  postRadius: number;
  ballRadius: number;
}

export interface Belief {
  place: Place;
  heading: number;
  covariance: { xx: number; xy: number; yy: number };
  headingVariance: number;
  isCertain: boolean;
  ball: { place: Place; restingPlace: Place; deviation: number; unseenFor: number } | null;
  obstacles: { place: Place; radius: number }[];
  path: Place[];
  seenLines: Place[];
}

export interface Truth {
  body: Posture;
  ball: Vector;
  goals: number;
  ownGoals: number;
  falls: number;
}

export interface Found {
  name: string;
  boundary: Place[];
  balls: { pixel: Place; radius: number; distance: number | null }[];
  posts: { pixel: Place; distance: number }[];
  obstacles: { pixel: Place; distance: number }[];
  lines: Place[];
}
