// Pans and zooms a board with a mouse, a wheel or fingers.

/** @import { BoardCanvas } from "./board_canvas.js" */

const MIN_ZOOM = 1e-5;
const MAX_ZOOM = 1e5;
/** A press that moves less than this many pixels is a tap. */
const TAP_PIXELS = 6;

/**
 * @typedef {object} Handlers
 * @property {() => void} onMove
 * @property {(x: number, y: number) => void} onTap The point is on the board.
 * @property {(event: PointerEvent) => boolean} pans Says whether a press may move the view.
 * @property {() => boolean} [isDrawing] A finger that is drawing moves nothing, until a second one joins it.
 */

export class Gestures {
  /**
   * @param {BoardCanvas} board
   * @param {Handlers} handlers
   */
  constructor(board, handlers) {
    this.board = board;
    this.handlers = handlers;
    /** @type {Map<number, { x: number, y: number }>} */
    this.pointers = new Map();
    this.travel = 0;
    const { canvas } = board;
    canvas.addEventListener("pointerdown", (event) => this.press(event));
    canvas.addEventListener("pointermove", (event) => this.drag(event));
    canvas.addEventListener("pointerup", (event) => this.release(event));
    canvas.addEventListener("pointercancel", (event) => this.pointers.delete(event.pointerId));
    canvas.addEventListener("wheel", (event) => this.scroll(event), { passive: false });
  }

  /**
   * Zooms about a pixel of the canvas, which is at first its middle.
   * @param {number} factor
   * @param {number} x
   * @param {number} y
   */
  zoomBy(factor, x = this.board.canvas.clientWidth / 2, y = this.board.canvas.clientHeight / 2) {
    const { view } = this.board;
    const zoom = Math.min(Math.max(view.zoom * factor, MIN_ZOOM), MAX_ZOOM);
    this.board.view = { x: view.x + x / view.zoom - x / zoom, y: view.y + y / view.zoom - y / zoom, zoom };
    this.handlers.onMove();
  }

  /**
   * Moves the board by some pixels.
   * @param {number} x
   * @param {number} y
   */
  panBy(x, y) {
    const { view } = this.board;
    this.board.view = { x: view.x - x / view.zoom, y: view.y - y / view.zoom, zoom: view.zoom };
    this.handlers.onMove();
  }

  /** @param {PointerEvent} event */
  press(event) {
    if (!this.handlers.pans(event)) return;
    this.board.canvas.setPointerCapture(event.pointerId);
    this.travel = this.pointers.size > 0 ? Infinity : 0;
    this.pointers.set(event.pointerId, { x: event.offsetX, y: event.offsetY });
  }

  /** @param {PointerEvent} event */
  drag({ pointerId, offsetX: x, offsetY: y }) {
    const before = this.pointers.get(pointerId);
    if (!before) return;
    // Until the press has become a drag, `before` is where it began.
    this.travel = Math.max(this.travel, Math.hypot(x - before.x, y - before.y));
    if (this.travel < TAP_PIXELS) return;
    this.pointers.set(pointerId, { x, y });
    if (this.handlers.isDrawing?.()) return;
    const other = [...this.pointers].find(([id]) => id !== pointerId)?.[1];
    const share = other ? 0.5 : 1;
    this.panBy((x - before.x) * share, (y - before.y) * share);
    if (other) {
      const factor = Math.hypot(x - other.x, y - other.y) / (Math.hypot(before.x - other.x, before.y - other.y) || 1);
      this.zoomBy(factor, (x + other.x) / 2, (y + other.y) / 2);
    }
  }

  /** @param {PointerEvent} event */
  release({ pointerId, offsetX, offsetY }) {
    const { x, y, zoom } = this.board.view;
    if (this.pointers.delete(pointerId) && this.travel < TAP_PIXELS) {
      this.handlers.onTap(x + offsetX / zoom, y + offsetY / zoom);
    }
  }

  /** @param {WheelEvent} event */
  scroll(event) {
    event.preventDefault();
    const pixels = event.deltaMode === WheelEvent.DOM_DELTA_PIXEL ? 1 : 32;
    // A pinch on a trackpad arrives as the wheel with Ctrl.
    if (event.ctrlKey || event.metaKey) {
      const amount = Math.min(Math.max(event.deltaY * pixels, -25), 25);
      this.zoomBy(Math.exp(-amount / 100), event.offsetX, event.offsetY);
    } else {
      this.panBy(-event.deltaX * pixels, -event.deltaY * pixels);
    }
  }
}
