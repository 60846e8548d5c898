// Draws the instruments, the spotlight, the curtain and the laser over a board.

import { outline } from "./drawing.js";
/** @import { Aids, LaserPoint, Mark } from "../types" */
/** @import { BoardCanvas } from "./board_canvas.js" */

/** The laser's glow, beam and core, each with its radius in pixels. @type {[number, string][]} */
const LASER_LAYERS = [
  [8, "#ff2b2b32"],
  [3.2, "#ff2b2b"],
  [1.1, "#ffe3e3"],
];

/**
 * @param {BoardCanvas} board
 * @param {Omit<Aids, "from">} aids
 * @param {Mark[]} marks
 */
export function drawAids({ canvas, context, view, paper }, { instruments, reading, spotlight, curtain }, marks) {
  const pixels = view.zoom * devicePixelRatio;
  /** @type {(x: number, y: number) => [number, number]} */
  const onCanvas = (x, y) => [(x - view.x) * pixels, (y - view.y) * pixels];
  for (const { at, angle, pixel, marks: indexes } of instruments) {
    for (const mark of indexes.map((index) => marks[index])) {
      context.setTransform(pixel * pixels, 0, 0, pixel * pixels, ...onCanvas(...at));
      context.rotate(angle);
      drawMark(context, mark, angle, paper.dark);
    }
  }
  if (reading) {
    context.setTransform(devicePixelRatio, 0, 0, devicePixelRatio, ...onCanvas(...reading[0]));
    drawMark(context, { text: reading[1], at: [0, -36], plate: true }, 0, paper.dark);
  }
  context.resetTransform();
  if (spotlight) {
    context.beginPath();
    context.rect(0, 0, canvas.width, canvas.height);
    context.arc(...onCanvas(...spotlight[0]), spotlight[1] * pixels, 0, 2 * Math.PI);
    context.fillStyle = "#000000c8";
    context.fill("evenodd");
  }
  if (curtain !== null) {
    context.fillStyle = "#39405f";
    context.fillRect(0, Math.max(onCanvas(0, curtain)[1], 0), canvas.width, canvas.height);
  }
}

/**
 * @param {BoardCanvas} board
 * @param {LaserPoint[]} points
 */
export function drawLaser({ context, view }, points) {
  /** @type {LaserPoint[][]} */
  const runs = [];
  for (const point of points) {
    if (!point.continues || runs.length === 0) runs.push([]);
    runs[runs.length - 1].push(point);
  }
  context.setTransform(devicePixelRatio, 0, 0, devicePixelRatio, 0, 0);
  for (const [radius, color] of LASER_LAYERS) {
    context.fillStyle = color;
    for (const run of runs) {
      const discs = run.map(({ x, y, strength }) => {
        return { x: (x - view.x) * view.zoom, y: (y - view.y) * view.zoom, radius: radius * Math.sqrt(strength) };
      });
      context.fill(outline(discs, true));
    }
  }
  context.resetTransform();
}

/**
 * @param {CanvasRenderingContext2D} context
 * @param {Mark} mark
 * @param {number} angle How far the context is turned. Words stay upright.
 * @param {boolean} isOnDark
 */
function drawMark(context, { paths = [], color = "", width, text, at = [0, 0], plate }, angle, isOnDark) {
  if (text === undefined) {
    context.beginPath();
    for (const path of paths) path.forEach((point, index) => context[index ? "lineTo" : "moveTo"](...point));
    Object.assign(context, { fillStyle: color, strokeStyle: color, lineWidth: width });
    context[width ? "stroke" : "fill"]();
    return;
  }
  context.translate(...at);
  context.rotate(-angle);
  const font = `${plate ? "600 15px" : "11px"} system-ui, sans-serif`;
  Object.assign(context, { font, textAlign: "center", textBaseline: "middle" });
  if (plate) {
    const plateWidth = context.measureText(text).width + 16;
    context.fillStyle = "#2a2a30";
    context.fillRect(-plateWidth / 2, -14, plateWidth, 28);
  }
  context.fillStyle = plate || isOnDark ? "#ececf1" : "#24252b";
  context.fillText(text, 0, 0);
}
