// Typing a new text or note.

import { element } from "../board/dom.js";
import { randomHex } from "./record.js";
import { FONT_FAMILY, LINE_HEIGHT } from "./stand_in.js";
import { WORDS } from "./words.js";
/** @import { BoardCanvas } from "../board/board_canvas.js" */
/** @import { Point } from "../types" */
/** @import { Items } from "./items.js" */

/** These are in pixels. */
const FONT_SIZE = 20;
const NOTE_SIDE = 180;
const NOTE_COLOR = "#fff0a0";
const MAX_CHARACTERS = 10_000;

/**
 * Opens a field at a point on the board, and adds the item when it is left. A press elsewhere only closes it.
 * @param {"text" | "note"} kind
 * @param {Point} at
 * @param {string} color
 * @param {BoardCanvas} board
 * @param {Items} items
 */
export function typeItem(kind, [x, y], color, { view, context, canvas }, items) {
  const pixel = 1 / view.zoom;
  /** @type {Point} */
  const corner = kind === "note" ? [x - (NOTE_SIDE / 2) * pixel, y - (NOTE_SIDE / 2) * pixel] : [x, y - (FONT_SIZE * LINE_HEIGHT * pixel) / 2];
  const field = element("textarea", { maxLength: MAX_CHARACTERS, wrap: kind === "note" ? "soft" : "off", ariaLabel: WORDS[kind] });
  const look = kind === "note" ? { background: NOTE_COLOR, padding: `${NOTE_SIDE / 15}px` } : { padding: "0", overflow: "hidden" };
  const place = { left: `${(corner[0] - view.x) / pixel}px`, top: `${(corner[1] - view.y) / pixel}px` };
  Object.assign(field.style, look, place, { color, fontSize: `${FONT_SIZE}px` });

  /** @type {() => number[]} */
  const measure = () => {
    if (kind === "note") return [NOTE_SIDE, NOTE_SIDE];
    context.font = `${FONT_SIZE}px ${FONT_FAMILY}`;
    const lines = field.value.split("\n");
    return [Math.max(...lines.map((line) => context.measureText(line).width), 1), lines.length * FONT_SIZE * LINE_HEIGHT];
  };
  const fit = () => {
    const [width, height] = measure();
    Object.assign(field.style, { width: `${width + (kind === "note" ? 0 : FONT_SIZE)}px`, height: `${height}px` });
  };
  field.oninput = fit;
  field.onkeydown = (event) => {
    event.stopPropagation();
    if (event.key === "Escape" || (event.key === "Enter" && (event.ctrlKey || event.metaKey))) field.blur();
  };
  // This covers the board, so that nothing moves under the field.
  const cover = element("canvas", { onpointerdown: () => field.blur() });
  field.onblur = () => {
    field.onblur = null;
    field.value = field.value.trimEnd();
    const [width, height] = measure().map((length) => length * pixel);
    const words = { text: field.value, text_color: color, font_size: FONT_SIZE * pixel, line_height: LINE_HEIGHT };
    const own = kind === "note" ? { color: NOTE_COLOR, align: "centre" } : { wraps: false };
    const properties = { kind, size: [width, height], ...own, ...words };
    if (field.value) {
      items.add(randomHex(16), { kind, created: Date.now(), placement: [1, 0, 0, 1, ...corner], bounds: [0, 0, width, height], properties });
    }
    field.remove();
    cover.remove();
  };
  fit();
  canvas.after(cover, field);
  // The click that follows the press would otherwise take the focus away.
  cover.onmousedown = (event) => event.preventDefault();
  field.focus();
}
