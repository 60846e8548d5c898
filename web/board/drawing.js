// Draws one item on a canvas.

/** @import { DrawingData, Ink } from "../types" */

/** A stroke that is smaller than this many pixels is drawn as a dot, and so is one smaller than the second in a draft. */
const MIN_STROKE_PIXELS = 3;
const MIN_DRAFT_STROKE_PIXELS = 12;
/** Ink that is thinner than this many pixels is drawn as a line of even width, which is many times quicker. */
const THIN_INK_PIXELS = 1.5;
/** Such a line leaves out the points that are nearer than this many pixels to the one before. */
const MIN_STEP_PIXELS = 0.7;
/** The width of a pen is this many of its ink's units. */
export const UNITS_PER_WIDTH = 32;
/** A curve is drawn in straight pieces of at most this many nib radii. */
const PIECE_RADII = 2.5;
const MAX_PIECES = 8;
/** The cosine of the sharpest turn that is rounded. A sharper one is a corner. */
const CORNER_COSINE = 0.3;

/** @typedef {{ x: number, y: number, radius: number }} Disc */

export class Drawing {
  /**
   * @param {DrawingData} data
   * @param {() => void} onLoad This is called when a picture has become ready to draw.
   */
  constructor(data, onLoad) {
    this.data = data;
    this.onLoad = onLoad;
    /** @type {Path2D | undefined} */
    this.path = undefined;
    /** @type {HTMLImageElement | undefined} */
    this.picture = undefined;
  }

  /**
   * Draws it from the origin of a context whose unit is a board unit.
   * @param {CanvasRenderingContext2D} context
   * @param {number} zoom The pixels in a board unit.
   * @param {{ pointCount?: number, isDraft?: boolean }} [detail] `pointCount` is for a stroke that is not drawn whole.
   */
  draw(context, zoom, { pointCount, isDraft } = {}) {
    const { ink, size } = this.data;
    if (!ink) {
      const picture = this.load();
      if (picture.complete && picture.naturalWidth > 0) context.drawImage(picture, 0, 0, ...size);
      return;
    }
    context.fillStyle = ink.color;
    if (Math.max(size[0], size[1]) * zoom < (isDraft ? MIN_DRAFT_STROKE_PIXELS : MIN_STROKE_PIXELS)) {
      context.fillRect(size[0] / 4, size[1] / 4, size[0] / 2, size[1] / 2);
      return;
    }
    const whole = () => (this.path ??= outline(discsOf(ink), ink.curved));
    if (ink.blend) context.globalCompositeOperation = ink.blend;
    context.scale(ink.unit, ink.unit);
    if (UNITS_PER_WIDTH * ink.unit * zoom < THIN_INK_PIXELS) {
      context.strokeStyle = ink.color;
      strokeCentreLine(context, discsOf(ink).slice(0, pointCount), MIN_STEP_PIXELS / (ink.unit * zoom));
    } else {
      context.fill(pointCount === undefined ? whole() : outline(discsOf(ink).slice(0, pointCount), ink.curved));
    }
    if (ink.blend) context.globalCompositeOperation = "source-over";
  }

  /**
   * Returns whether it is within `reach` of a point that is measured from its top left.
   * @param {number} x
   * @param {number} y
   * @param {number} reach
   * @returns {boolean}
   */
  touches(x, y, reach) {
    const { ink, size } = this.data;
    if (x < -reach || y < -reach || x > size[0] + reach || y > size[1] + reach) return false;
    if (!ink) return true;
    const discs = discsOf(ink);
    const point = { x: x / ink.unit, y: y / ink.unit, radius: 0 };
    return discs.some((disc, index) => {
      return distanceToSegment(point, disc, discs[index + 1] ?? disc) <= disc.radius + reach / ink.unit;
    });
  }

  /**
   * Starts loading its picture. As an image, an SVG can run no script and load nothing.
   * @returns {HTMLImageElement}
   */
  load() {
    if (!this.picture) {
      const { svg, image } = this.data;
      this.picture = new Image();
      this.picture.onload = this.onLoad;
      if (svg) this.picture.src = URL.createObjectURL(new Blob([svg], { type: "image/svg+xml" }));
      else if (image?.startsWith("data:image/")) this.picture.src = image;
    }
    return this.picture;
  }

  /** Frees its picture. */
  release() {
    if (this.picture) URL.revokeObjectURL(this.picture.src);
  }
}

/**
 * @param {Ink} ink
 * @returns {Disc[]}
 */
function discsOf({ discs: numbers }) {
  const discs = [];
  let last = { x: 0, y: 0, radius: 0 };
  for (let index = 0; index + 2 < numbers.length; index += 3) {
    last = { x: last.x + numbers[index], y: last.y + numbers[index + 1], radius: last.radius + numbers[index + 2] };
    discs.push(last);
  }
  return discs;
}

/**
 * @param {CanvasRenderingContext2D} context
 * @param {Disc[]} discs
 * @param {number} minStep
 */
function strokeCentreLine(context, discs, minStep) {
  let last = discs[0];
  if (!last) return;
  context.beginPath();
  context.moveTo(last.x, last.y);
  for (const disc of discs) {
    if (disc !== discs.at(-1) && Math.abs(disc.x - last.x) + Math.abs(disc.y - last.y) < minStep) continue;
    context.lineTo(disc.x, disc.y);
    last = disc;
  }
  context.lineWidth = (2 * discs.reduce((sum, disc) => sum + disc.radius, 0)) / discs.length;
  context.lineCap = context.lineJoin = "round";
  context.stroke();
}

/**
 * Returns the area that a round nib covers. All of its parts wind the same way, so it is filled once.
 * @param {Disc[]} points
 * @param {boolean} isCurved
 * @returns {Path2D}
 */
export function outline(points, isCurved) {
  const discs = isCurved ? curveThrough(points) : points;
  const path = new Path2D();
  discs.forEach(({ x, y, radius }, index) => {
    path.moveTo(x + radius, y);
    path.arc(x, y, Math.max(radius, 0), 0, 2 * Math.PI);
    const next = discs[index + 1];
    const length = next ? Math.hypot(next.x - x, next.y - y) : 0;
    if (length > 0) {
      const acrossX = (next.y - y) / length;
      const acrossY = (x - next.x) / length;
      path.moveTo(x + acrossX * radius, y + acrossY * radius);
      path.lineTo(next.x + acrossX * next.radius, next.y + acrossY * next.radius);
      path.lineTo(next.x - acrossX * next.radius, next.y - acrossY * next.radius);
      path.lineTo(x - acrossX * radius, y - acrossY * radius);
    }
  });
  return path;
}

/**
 * Adds discs along the curve that Inkfield draws through the points.
 * @param {Disc[]} points
 * @returns {Disc[]}
 */
function curveThrough(points) {
  const discs = points.slice(0, 1);
  for (let index = 1; index < points.length; index++) {
    const from = points[index - 1];
    const to = points[index];
    const length = Math.hypot(to.x - from.x, to.y - from.y);
    const pieces = Math.min(Math.ceil(length / Math.max(to.radius, 1e-9) / PIECE_RADII), MAX_PIECES);
    const first = controlPoint(points[index - 2], from, to);
    const second = controlPoint(points[index + 1], to, from);
    for (let piece = 1; piece < pieces; piece++) {
      const t = piece / pieces;
      const [a, b, c, d] = [(1 - t) ** 3, 3 * t * (1 - t) ** 2, 3 * t * t * (1 - t), t ** 3];
      discs.push({
        x: a * from.x + b * first.x + c * second.x + d * to.x,
        y: a * from.y + b * first.y + c * second.y + d * to.y,
        radius: from.radius + (to.radius - from.radius) * t,
      });
    }
    discs.push(to);
  }
  return discs;
}

/**
 * @param {Disc | undefined} before
 * @param {Disc} at
 * @param {Disc} next
 * @returns {{ x: number, y: number }}
 */
function controlPoint(before, at, next) {
  const ahead = { x: next.x - at.x, y: next.y - at.y };
  const behind = { x: at.x - (before ?? at).x, y: at.y - (before ?? at).y };
  const aheadLength = Math.hypot(ahead.x, ahead.y);
  const behindLength = Math.hypot(behind.x, behind.y);
  if (behind.x * ahead.x + behind.y * ahead.y <= CORNER_COSINE * behindLength * aheadLength) {
    return { x: at.x + ahead.x / 3, y: at.y + ahead.y / 3 };
  }
  const behindWeight = Math.sqrt(aheadLength) / behindLength;
  const aheadWeight = Math.sqrt(behindLength) / aheadLength;
  const x = behind.x * behindWeight + ahead.x * aheadWeight;
  const y = behind.y * behindWeight + ahead.y * aheadWeight;
  const scale = Math.min(aheadLength / 3, behindLength) / Math.hypot(x, y);
  return { x: at.x + x * scale, y: at.y + y * scale };
}

/**
 * @param {Disc} point
 * @param {Disc} from
 * @param {Disc} to
 * @returns {number}
 */
function distanceToSegment(point, from, to) {
  const x = to.x - from.x;
  const y = to.y - from.y;
  const along = ((point.x - from.x) * x + (point.y - from.y) * y) / (x * x + y * y || 1);
  const t = Math.min(Math.max(along, 0), 1);
  return Math.hypot(from.x + x * t - point.x, from.y + y * t - point.y);
}
