// Turns a stroke's style and points into what is drawn, as src/ink/nib.rs and src/render/appearance.rs do.

import { UNITS_PER_WIDTH } from "../board/drawing.js";
/** @import { Ink, InkPoint, PenStyle, Placement } from "../types" */

/** A pen that is tilted by more degrees than this draws a broader line. */
const TILT_THRESHOLD = 50;

/** A stroke's ink. Its points are worked out only when it is drawn large enough to need them. @implements {Ink} */
export class StrokeInk {
  /**
   * @param {PenStyle} style
   * @param {Placement} placement This maps the points to the drawing's own coordinates.
   * @param {() => InkPoint[]} points
   * @param {boolean} isOnDark
   */
  constructor(style, placement, points, isOnDark) {
    const [xx, xy, yx, yy] = placement;
    this.nib = style.nib;
    this.placement = placement;
    this.points = points;
    this.color = shownColor(style, isOnDark);
    /** @type {GlobalCompositeOperation | undefined} */
    this.blend = style.nib !== "highlighter" ? undefined : isOnDark ? "screen" : "multiply";
    this.unit = (style.width * Math.sqrt(Math.abs(xx * yy - xy * yx))) / UNITS_PER_WIDTH;
    this.curved = style.nib !== "traced";
  }

  /** @returns {number[]} */
  get discs() {
    const [xx, xy, yx, yy, originX, originY] = this.placement;
    const numbers = [];
    let previous = { x: 0, y: 0, radius: 0 };
    for (const point of this.points()) {
      const x = (xx * point[0] + yx * point[1] + originX) / this.unit;
      const y = (xy * point[0] + yy * point[1] + originY) / this.unit;
      const radius = (spread(this.nib, point) * UNITS_PER_WIDTH) / 2;
      numbers.push(x - previous.x, y - previous.y, radius - previous.radius);
      previous = { x, y, radius };
    }
    return numbers;
  }
}

/**
 * Returns the brightness of `#rrggbb` or `#rrggbbaa`, from 0 to 255.
 * @param {string} color
 * @returns {number}
 */
export function luma(color) {
  const [red, green, blue] = channelsOf(color);
  return 0.299 * red + 0.587 * green + 0.114 * blue;
}

/**
 * @param {string} nib
 * @param {InkPoint} point
 * @returns {number}
 */
function spread(nib, [, , pressure, , tiltX = 0, tiltY = 0]) {
  if (nib !== "pen") return nib === "traced" ? pressure : 1;
  const broadening = Math.min(Math.max((Math.hypot(tiltX, tiltY) - TILT_THRESHOLD) / 30, 0), 1);
  return (0.3 + 1.4 * pressure) * (1 + broadening);
}

/**
 * @param {PenStyle} style
 * @param {boolean} isOnDark
 * @returns {string}
 */
function shownColor({ nib, color }, isOnDark) {
  if (nib !== "highlighter" && !isOnDark) return color;
  const [red, green, blue, alpha] = channelsOf(color);
  const boost = isOnDark ? 236 * Math.max(1 - luma(color) / 150, 0) ** 2 : 0;
  const strength = nib !== "highlighter" ? 1 : isOnDark ? 0.4 : 0.5;
  return `rgb(${red + boost} ${green + boost} ${blue + boost} / ${(alpha / 255) * strength})`;
}

/**
 * @param {string} color
 * @returns {number[]}
 */
function channelsOf(color) {
  return [1, 3, 5, 7].map((start) => parseInt(color.slice(start, start + 2) || "ff", 16));
}
