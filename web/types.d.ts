// The data that Inkfield writes for the scripts. Lengths are in board units, and times in seconds.

export type Point = [x: number, y: number];

export interface Box {
  left: number;
  top: number;
  right: number;
  bottom: number;
}

/** The board point at the canvas's top left, and the CSS pixels in a board unit. */
export interface View {
  x: number;
  y: number;
  zoom: number;
}

export interface Paper {
  color: string;
  pattern: "plain" | "dotted" | "squared" | "ruled" | null;
  dark: boolean;
}

export interface Ink {
  color: string;
  blend?: GlobalCompositeOperation;
  /** The board units in one unit of `discs`. */
  unit: number;
  /** The x, y and radius of the nib at each point, each as its difference from the point before. */
  discs: number[];
  curved: boolean;
}

/** What an item looks like, from its own top left. It has one of the three kinds of content. */
export interface DrawingData {
  size: Point;
  ink?: Ink;
  svg?: string;
  image?: string;
}

export interface TimedItem {
  drawing: number;
  at: Point;
  from: number;
  until?: number;
  /** For a stroke that is drawn from `from` on, the milliseconds between each point and the one before. */
  pace?: number[];
}

/** A part of an instrument, in the teacher's pixels. Paths are filled unless they have a width. */
export interface Mark {
  paths?: Point[][];
  color?: string;
  width?: number;
  text?: string;
  at?: Point;
  plate?: boolean;
}

export interface Aids {
  from: number;
  instruments: { at: Point; angle: number; pixel: number; marks: number[] }[];
  reading: [Point, string] | null;
  spotlight: [centre: Point, radius: number] | null;
  curtain: number | null;
}

/** A point of the laser's trail, whose strength fades from 1 to 0. */
export interface LaserPoint {
  x: number;
  y: number;
  strength: number;
  continues: boolean;
}

export interface Lesson {
  seconds: number;
  /** An Ogg Opus file in base64. */
  sound: string | null;
  paper: Paper;
  /** These are from back to front. */
  items: TimedItem[];
  drawings: DrawingData[];
  views: [from: number, left: number, top: number, right: number, bottom: number][];
  aids: Aids[];
  marks: Mark[];
  laser: [time: number, x: number, y: number, continues: number][];
  captions: { start: number; end: number; text: string }[];
  chapters: { from: number; title: string }[];
  labels: Record<string, string>;
}

// A shared board. docs/sharing.md describes its document.

/** The two axes and the origin of an item's own coordinates, on the board. */
export type Placement = [xx: number, xy: number, yx: number, yy: number, x: number, y: number];

export interface Header {
  generation: number;
  kind: string;
  order: string;
  placement: Placement;
  /** These are measured from the placement's origin. */
  bounds: [left: number, top: number, right: number, bottom: number];
  layer?: string;
  groups?: string[];
  locked?: boolean;
  created?: number;
  asset?: string | null;
  properties: Record<string, any>;
}

export interface Layer {
  id: string;
  locked: boolean;
  paper?: string;
  pattern?: Paper["pattern"];
}

export interface PenStyle {
  nib: string;
  color: string;
  width: number;
}

export type InkPoint = [x: number, y: number, pressure: number, milliseconds?: number, tiltX?: number, tiltY?: number];

/** The end of a stroke that is being drawn. `first` is the index in the stroke of the first of `points`. */
export interface LiveInk extends PenStyle {
  id: string;
  origin: Point;
  first: number;
  points: InkPoint[];
}

export interface Presence {
  name?: string;
  role?: "host" | "editor" | "viewer";
  person?: string;
  cursor?: Point;
  view?: [Point, Point];
  summons?: number;
  laser?: [x: number, y: number, strength: number, continues: boolean][];
  ink?: LiveInk;
  curtain?: number;
  spotlight?: [centre: Point, radius: number];
  wants?: string[];
}
