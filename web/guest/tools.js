// What a pen, a finger or the mouse does to the board.

import { drawLaser } from "../board/aids.js";
import { drawLiveInk } from "./people.js";
import { packPoints, randomHex } from "./record.js";
import { typeItem } from "./typing.js";
/** @import { BoardCanvas } from "../board/board_canvas.js" */
/** @import { InkPoint, LaserPoint, LiveInk, Point, Presence } from "../types" */
/** @import { Items } from "./items.js" */

/** @typedef {"hand" | "pen" | "highlighter" | "eraser" | "text" | "note" | "laser"} Tool */
/** @typedef {{ pointerId: number, isFinger: boolean, tool: Tool, first: Point, last: Point, isTap: boolean, began: number }} Press */

/** These are in pixels. */
const PEN_WIDTH = 2.5;
const HIGHLIGHTER_WIDTH = 18;
const ERASER_RADIUS = 8;
const MIN_STEP = 0.7;
const HIGHLIGHTER_COLOR = "#ffd43b";
/** What a pointer event's `buttons` has for the eraser end of a pen. */
const ERASER_BUTTON = 32;
const LASER_MILLISECONDS = 900;
const MAX_LASER_POINTS = 32;
/** The others are sent this many of a stroke's newest points at a time. */
const SENT_POINTS = 60;
/** A tap of the eraser takes these too, and a sweep only ink, so that writing on a note can be rubbed out. */
const TAPPED_KINDS = ["text", "note"];

export class Tools {
  /**
   * @param {BoardCanvas} board
   * @param {Items} items
   * @param {() => void} onChange
   */
  constructor(board, items, onChange) {
    this.board = board;
    this.items = items;
    this.onChange = onChange;
    /** @type {Tool} */
    this.tool = "pen";
    this.color = "#000000";
    this.isEnabled = false;
    /** Once a pen has been used, fingers only move the view, so that a hand can rest on the screen. */
    this.hasSeenPen = false;
    /** @type {Press | null} */
    this.press = null;
    /** @type {LiveInk | undefined} */
    this.stroke = undefined;
    /** @type {Point | undefined} */
    this.cursor = undefined;
    /** @type {{ at: Point, time: number, continues: boolean }[]} */
    this.laser = [];
    const { canvas } = board;
    canvas.addEventListener("pointerdown", (event) => this.begin(event));
    canvas.addEventListener("pointermove", (event) => this.move(event));
    canvas.addEventListener("pointerup", (event) => event.pointerId === this.press?.pointerId && this.finish());
    canvas.addEventListener("pointercancel", (event) => event.pointerId === this.press?.pointerId && this.finish());
  }

  /**
   * Returns the tool that a press uses.
   * @param {PointerEvent} event
   * @returns {Tool}
   */
  toolFor({ pointerType, button, buttons }) {
    if (!this.isEnabled || (pointerType === "touch" && this.hasSeenPen)) return "hand";
    return buttons & ERASER_BUTTON ? "eraser" : button === 0 ? this.tool : "hand";
  }

  /** @returns {Pick<Presence, "cursor" | "ink" | "laser">} */
  presence() {
    const first = Math.max((this.stroke?.points.length ?? 0) - SENT_POINTS, 0);
    const points = this.stroke?.points.slice(first).map(([x, y, pressure]) => /** @type {InkPoint} */ ([x, y, pressure]));
    const trail = this.trail();
    const step = Math.ceil(trail.length / MAX_LASER_POINTS);
    const thinned = trail.filter((point, index) => (trail.length - 1 - index) % step === 0 || !point.continues);
    return {
      cursor: this.cursor,
      ink: this.stroke && points && { ...this.stroke, first, points },
      laser: thinned.slice(-2 * MAX_LASER_POINTS).map(({ x, y, strength, continues }) => [x, y, strength, continues]),
    };
  }

  /** Draws the stroke in progress and the laser. */
  draw() {
    if (this.stroke) drawLiveInk(this.board, this.stroke);
    if (this.laser.length === 0) return;
    drawLaser(this.board, this.trail());
    this.laser = this.laser.filter(({ time }) => performance.now() - time < LASER_MILLISECONDS);
    if (this.press?.tool === "laser") this.laser.push({ at: this.press.last, time: performance.now(), continues: true });
    this.onChange();
  }

  /** @returns {LaserPoint[]} */
  trail() {
    return this.laser.map(({ at: [x, y], time, continues }) => {
      return { x, y, continues, strength: Math.min(Math.max(1 - (performance.now() - time) / LASER_MILLISECONDS, 0), 1) };
    });
  }

  /** @param {PointerEvent} event */
  begin(event) {
    const isFinger = event.pointerType === "touch";
    this.hasSeenPen ||= event.pointerType === "pen";
    if (this.press?.isFinger) {
      // The first finger was the start of a pinch, or a palm.
      this.press = null;
      this.stroke = undefined;
      this.onChange();
    }
    const tool = this.toolFor(event);
    if (this.press || tool === "hand" || (isFinger && !event.isPrimary)) return;
    this.board.canvas.setPointerCapture(event.pointerId);
    const at = this.toBoard(event);
    this.press = { pointerId: event.pointerId, isFinger, tool, first: at, last: at, isTap: true, began: event.timeStamp };
    this.items.undoManager.stopCapturing();
    if (tool === "pen" || tool === "highlighter") {
      const [color, pixels] = tool === "pen" ? [this.color, PEN_WIDTH] : [HIGHLIGHTER_COLOR, HIGHLIGHTER_WIDTH];
      this.stroke = { id: randomHex(16), nib: tool, color, width: pixels / this.board.view.zoom, origin: at, first: 0, points: [] };
    } else if (tool === "laser") {
      this.laser.push({ at, time: performance.now(), continues: false });
    }
    this.move(event);
  }

  /** @param {PointerEvent} event */
  move(event) {
    this.cursor = this.toBoard(event);
    const { press } = this;
    if (press?.pointerId === event.pointerId) {
      // A page that is not served over HTTPS may have no coalesced events.
      const samples = event.getCoalescedEvents?.() ?? [];
      for (const sample of samples.length > 0 ? samples : [event]) {
        const at = this.toBoard(sample);
        const hasErased = press.tool === "eraser" && this.erase(press.last, at);
        const travel = Math.hypot(at[0] - press.first[0], at[1] - press.first[1]) * this.board.view.zoom;
        press.isTap &&= !hasErased && travel < ERASER_RADIUS;
        this.extendStroke(at, sample.pointerType === "pen" ? sample.pressure : 0.5, sample.timeStamp - press.began);
        press.last = at;
      }
    }
    this.onChange();
  }

  /** Ends the press, and keeps its work. */
  finish() {
    const { press, stroke } = this;
    this.press = null;
    this.stroke = undefined;
    if (stroke) {
      const { id, nib, color, width, origin, points } = stroke;
      /** @type {(pick: (a: number, b: number) => number, axis: 0 | 1) => number} */
      const edge = (pick, axis) => points.reduce((most, point) => pick(most, point[axis]), 0);
      this.items.add(
        id,
        {
          kind: "stroke",
          created: Math.round(Date.now() - (points.at(-1)?.[3] ?? 0)),
          placement: [1, 0, 0, 1, ...origin],
          bounds: [edge(Math.min, 0) - width, edge(Math.min, 1) - width, edge(Math.max, 0) + width, edge(Math.max, 1) + width],
          properties: { nib, color, width },
        },
        packPoints(points, this.decimals()),
      );
    } else if (press?.tool === "eraser" && press.isTap) {
      this.erase(press.last, press.last, TAPPED_KINDS);
    } else if (press?.tool === "text" || press?.tool === "note") {
      typeItem(press.tool, press.last, this.color, this.board, this.items);
    }
    this.onChange();
  }

  /**
   * @param {Point} at
   * @param {number} pressure
   * @param {number} milliseconds
   */
  extendStroke(at, pressure, milliseconds) {
    if (!this.stroke) return;
    const { origin, points } = this.stroke;
    const [x, y] = at.map((coordinate, axis) => Number((coordinate - origin[axis]).toFixed(this.decimals())));
    const last = points.at(-1);
    if (!last || Math.hypot(x - last[0], y - last[1]) * this.board.view.zoom >= MIN_STEP) {
      points.push([x, y, Number(pressure.toFixed(3)), Math.max(milliseconds, last?.[3] ?? 0)]);
    }
  }

  /**
   * Removes the items of these kinds that the eraser touches on its way between two points.
   * @param {Point} from
   * @param {Point} to
   * @param {string[]} kinds
   * @returns {boolean} Whether anything was erased.
   */
  erase([fromX, fromY], [toX, toY], kinds = ["stroke"]) {
    const reach = ERASER_RADIUS / this.board.view.zoom;
    const length = Math.hypot(toX - fromX, toY - fromY);
    const steps = Math.ceil(length / reach) + 1;
    const touched = this.items.list().filter((item) => {
      const { x, y, drawing, header } = item;
      const [width, height] = drawing.data.size;
      const margin = length + reach;
      if (toX < x - margin || toY < y - margin || toX > x + width + margin || toY > y + height + margin) return false;
      if (!kinds.includes(header.kind) || !this.items.isEditable(item)) return false;
      return Array.from({ length: steps }, (_, step) => step / steps).some((share) => {
        return drawing.touches(toX + (fromX - toX) * share - x, toY + (fromY - toY) * share - y, reach);
      });
    });
    if (touched.length > 0) this.items.remove(touched);
    return touched.length > 0;
  }

  /** @returns {number} The decimal places that are a hundredth of a pixel. */
  decimals() {
    return Math.max(Math.ceil(Math.log10(100 * this.board.view.zoom)), 0);
  }

  /**
   * @param {PointerEvent} event
   * @returns {Point}
   */
  toBoard({ clientX, clientY }) {
    const { x, y, zoom } = this.board.view;
    return [x + clientX / zoom, y + clientY / zoom];
  }
}
