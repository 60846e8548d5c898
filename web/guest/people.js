// The other people in the room, and what they show on the board.

import { drawAids, drawLaser } from "../board/aids.js";
import { Drawing } from "../board/drawing.js";
import { StrokeInk } from "./ink.js";
import { areNumbers } from "./record.js";
import { FONT_FAMILY } from "./stand_in.js";
import { WORDS } from "./words.js";
/** @import { BoardCanvas } from "../board/board_canvas.js" */
/** @import { InkPoint, LiveInk, Presence } from "../types" */

/** @typedef {Presence & { client: number, name: string, color: string }} Person */

/** src/sharing/people.rs picks from the same colours in the same way. */
const COLORS = ["#d9480f", "#1971c2", "#2b8a3e", "#9c36b5", "#c2255c", "#0b7285", "#5f3dc4", "#946200"];
const MAX_NAME_LENGTH = 40;
const MAX_LIVE_POINTS = 20_000;

export class People {
  constructor() {
    /** @type {Map<number, Person>} */
    this.all = new Map();
  }

  /**
   * Takes in somebody's presence, or their leaving.
   * @param {number} client
   * @param {Presence | undefined} presence
   * @returns {Person | undefined} The person, if they have just asked everyone to follow them.
   */
  update(client, presence) {
    const known = this.all.get(client);
    if (!presence?.person) return void this.all.delete(client);
    const { name, cursor, view, laser, ink, curtain, spotlight, summons } = presence;
    const isView = Array.isArray(view) && areNumbers(view.flat(), 4) && view[0][0] < view[1][0] && view[0][1] < view[1][1];
    /** @type {Person} */
    const person = {
      client,
      role: presence.role,
      color: COLORS[client % COLORS.length],
      name: (typeof name === "string" && name.trim().slice(0, MAX_NAME_LENGTH)) || WORDS.guest,
      summons: typeof summons === "number" ? summons : 0,
      cursor: areNumbers(cursor, 2) ? cursor : undefined,
      view: isView ? view : undefined,
      laser: Array.isArray(laser) ? laser.filter((point) => Array.isArray(point) && areNumbers(point.slice(0, 3), 3)) : [],
      ink: isLiveInk(ink) ? extended(known?.ink, ink) : undefined,
      curtain: areNumbers([curtain], 1) ? curtain : undefined,
      spotlight: Array.isArray(spotlight) && areNumbers(spotlight.flat(), 3) && spotlight[1] > 0 ? spotlight : undefined,
    };
    this.all.set(client, person);
    return known && (person.summons ?? 0) > (known.summons ?? 0) ? person : undefined;
  }

  /** @returns {Person | undefined} */
  host() {
    return [...this.all.values()].find((person) => person.role === "host");
  }

  /**
   * @param {BoardCanvas} board
   * @param {(id: string) => boolean} isOnBoard
   */
  draw(board, isOnBoard) {
    const people = [...this.all.values()];
    for (const { ink } of people) if (ink && !isOnBoard(ink.id)) drawLiveInk(board, ink);
    const { curtain = null, spotlight = null } = this.host() ?? {};
    drawAids(board, { instruments: [], reading: null, curtain, spotlight }, []);
    for (const { laser = [] } of people.filter((person) => person.laser?.length)) {
      drawLaser(
        board,
        laser.map(([x, y, strength, continues]) => ({ x, y, strength, continues })),
      );
    }
    people.forEach((person) => drawCursor(board, person));
  }
}

/**
 * Draws a stroke whose points are all there.
 * @param {BoardCanvas} board
 * @param {LiveInk} stroke
 */
export function drawLiveInk(board, stroke) {
  const ink = new StrokeInk(stroke, [1, 0, 0, 1, 0, 0], () => stroke.points, board.paper.dark);
  const [x, y] = stroke.origin;
  board.drawOver({ x, y, drawing: new Drawing({ size: [Infinity, Infinity], ink }, () => {}) });
}

/**
 * Joins the end of a stroke to what is known of it. Points that were missed are bridged by a straight line.
 * @param {LiveInk | undefined} known
 * @param {LiveInk} end
 * @returns {LiveInk}
 */
function extended(known, end) {
  /** @type {InkPoint[]} */
  const earlier = known?.id === end.id ? known.points : [];
  const start = Array.from({ length: Math.min(end.first, MAX_LIVE_POINTS) }, (_, index) => earlier[index] ?? end.points[0]);
  return { ...end, points: [...start, ...end.points] };
}

/**
 * @param {any} ink
 * @returns {ink is LiveInk}
 */
function isLiveInk(ink) {
  const hasPoints = Array.isArray(ink?.points) && ink.points.length > 0;
  const areValid = hasPoints && ink.points.every((/** @type {unknown} */ point) => areNumbers(point, 3));
  return areValid && areNumbers(ink.origin, 2) && areNumbers([ink.width, ink.first], 2) && typeof ink.color === "string";
}

/**
 * @param {BoardCanvas} board
 * @param {Person} person
 */
function drawCursor({ context, view }, { cursor, name, color }) {
  if (!cursor) return;
  const pixels = view.zoom * devicePixelRatio;
  context.setTransform(devicePixelRatio, 0, 0, devicePixelRatio, (cursor[0] - view.x) * pixels, (cursor[1] - view.y) * pixels);
  Object.assign(context, { font: `600 11px ${FONT_FAMILY}`, textAlign: "left", textBaseline: "middle", fillStyle: color });
  const shape = new Path2D("M0 0 12 9 6 10 2.5 15Z");
  shape.roundRect(9, 15, context.measureText(name).width + 8, 18, 4);
  context.fill(shape);
  context.fillStyle = "#ffffff";
  context.fillText(name, 13, 24.5);
  context.resetTransform();
}
