// The shared document's items, kept in order and ready to draw.

import { Doc, UndoManager } from "yjs";
import { Drawing } from "../board/drawing.js";
import { StrokeInk, luma } from "./ink.js";
import { readRecord, unpackPoints, writeRecord } from "./record.js";
import { StandIn } from "./stand_in.js";
/** @import { YMapEvent } from "yjs" */
/** @import { Box, Header, Layer, Paper, PenStyle, Point } from "../types" */

/**
 * @typedef {object} Item
 * @property {string} id
 * @property {Header} header
 * @property {Uint8Array} data A stroke's packed points.
 * @property {number} x The top left of its drawing.
 * @property {number} y
 * @property {Drawing} drawing
 * @property {Point} [pictureAt] Where the host's drawing of it is, from the placement's origin, once there is one.
 */

const FIRST_LAYER = "0".repeat(32);
const ID_LENGTH = 32;
const WHOLE_ORDER_DIGITS = 16;
const DARK_PAPER_LUMA = 80;

export class Items {
  /** @param {(addedOnTop?: Item) => void} onChange */
  constructor(onChange) {
    this.onChange = onChange;
    this.doc = new Doc();
    this.records = this.doc.getMap("items");
    this.patches = this.doc.getMap("edits");
    this.board = this.doc.getMap("board");
    this.undoManager = new UndoManager([this.records, this.patches], { captureTimeout: Infinity });
    /** @type {Map<string, Item>} */
    this.byId = new Map();
    /** The items that only the host can draw. @type {Map<string, Item>} */
    this.figures = new Map();
    /** @type {Map<string, Set<string>>} */
    this.patchKeys = new Map();
    /** This may be out of order, and have items that are gone, until `list` is called. @type {Item[]} */
    this.ordered = [];
    this.isOrdered = true;
    this.frontOrder = "8".padEnd(WHOLE_ORDER_DIGITS, "0");
    this.name = "";
    /** @type {Layer[]} */
    this.layers = [];
    /** @type {Paper} */
    this.paper = { color: "#ffffff", pattern: "dotted", dark: false };

    /** @type {Set<string>} */
    this.changed = new Set();
    this.records.observe(({ keysChanged }) => keysChanged.forEach((id) => this.changed.add(id)));
    this.patches.observe((event) => this.indexPatches(event));
    this.board.observe(() => this.readDetails());
    this.doc.on("afterTransaction", () => this.readChanged());
  }

  /** @returns {Item[]} All of the items, from back to front. */
  list() {
    if (!this.isOrdered) {
      this.ordered = this.ordered.filter((item) => this.byId.get(item.id) === item).sort((a, b) => this.compare(a, b));
      this.isOrdered = true;
    }
    return this.ordered;
  }

  /** @returns {Box | null} */
  bounds() {
    const box = { left: Infinity, top: Infinity, right: -Infinity, bottom: -Infinity };
    for (const { x, y, drawing } of this.byId.values()) {
      box.left = Math.min(box.left, x);
      box.top = Math.min(box.top, y);
      box.right = Math.max(box.right, x + drawing.data.size[0]);
      box.bottom = Math.max(box.bottom, y + drawing.data.size[1]);
    }
    return this.byId.size > 0 ? box : null;
  }

  /** @returns {Layer | undefined} The layer that new items go on. */
  activeLayer() {
    return this.layers.findLast((layer) => !layer.locked);
  }

  /**
   * @param {Item} item
   * @returns {boolean}
   */
  isEditable(item) {
    return !item.header.locked && !this.layers[this.rankOf(item)]?.locked;
  }

  /**
   * Adds an item in front of all others, as a step that can be undone.
   * @param {string} id
   * @param {Pick<Header, "kind" | "placement" | "bounds" | "created" | "properties">} fields
   * @param {Uint8Array} [data]
   */
  add(id, fields, data) {
    const order = (BigInt(`0x${this.frontOrder}`) + 1n).toString(16);
    this.undoManager.stopCapturing();
    this.records.set(id, writeRecord({ ...fields, order, layer: this.activeLayer()?.id }, data));
  }

  /**
   * Removes items, as part of the last step unless that has been ended.
   * @param {Item[]} items
   */
  remove(items) {
    this.doc.transact(() => {
      for (const { id } of items) {
        this.patchKeys.get(id)?.forEach((key) => this.patches.delete(key));
        this.records.delete(id);
      }
    });
  }

  /** @param {YMapEvent<unknown>} event */
  indexPatches({ keysChanged }) {
    for (const key of keysChanged) {
      const id = key.slice(0, ID_LENGTH);
      const keys = this.patchKeys.get(id) ?? new Set();
      this.patchKeys.set(id, keys);
      keys[this.patches.has(key) ? "add" : "delete"](key);
      this.changed.add(id);
    }
  }

  readDetails() {
    const wasDark = this.paper.dark;
    try {
      /** @type {{ name: unknown, layers: Layer[] }} */
      const { name, layers } = JSON.parse(String(this.board.get("details")));
      const color = layers.find((layer) => layer.paper)?.paper ?? "#ffffff";
      const pattern = layers.find((layer) => layer.pattern)?.pattern ?? "dotted";
      Object.assign(this.paper, { color, pattern, dark: luma(color) < DARK_PAPER_LUMA });
      Object.assign(this, { name: String(name), layers, isOrdered: false });
    } catch {
      // Somebody other than the host has written these, and the host will put them right.
      return;
    }
    if (this.paper.dark !== wasDark) this.byId.forEach(({ id }) => this.changed.add(id));
    this.onChange();
  }

  readChanged() {
    const ids = [...this.changed];
    this.changed.clear();
    const isOneAddition = ids.length === 1 && !this.byId.has(ids[0]) && this.isOrdered;
    const front = this.ordered.at(-1);
    ids.forEach((id) => this.readItem(id));
    const added = isOneAddition ? this.byId.get(ids[0]) : undefined;
    if (added && (!front || this.compare(front, added) < 0)) {
      this.onChange(added);
    } else if (ids.length > 0) {
      this.isOrdered = false;
      this.onChange();
    }
  }

  /** @param {string} id */
  readItem(id) {
    const record = readRecord(this.records.get(id), (generation) => {
      const keys = [...(this.patchKeys.get(id) ?? [])].filter((key) => key.startsWith(`${id}/${generation}/`));
      return keys.sort().map((key) => this.patches.get(key));
    });
    const old = this.figures.get(id);
    this.byId.delete(id);
    this.figures.delete(id);
    if (!record) return;
    const { header, data } = record;
    const { kind, properties, placement } = header;
    const isPlainStroke = kind === "stroke" && !properties.fill && !properties.dashes;
    // An old picture stays until the host has drawn the new one.
    const look = old?.pictureAt
      ? { at: old.pictureAt, drawing: old.drawing }
      : isPlainStroke
        ? strokeLook(header, data, this.paper.dark)
        : { at: header.bounds, drawing: new StandIn(header) };
    const [x, y] = [placement[4] + look.at[0], placement[5] + look.at[1]];
    const item = { id, header, data, x, y, drawing: look.drawing, pictureAt: old?.pictureAt };
    this.byId.set(id, item);
    this.ordered.push(item);
    if (!isPlainStroke) this.figures.set(id, item);
    if (header.order > this.frontOrder) this.frontOrder = header.order.slice(0, WHOLE_ORDER_DIGITS);
  }

  /**
   * @param {Item} a
   * @param {Item} b
   * @returns {number}
   */
  compare(a, b) {
    if (a.header.layer !== b.header.layer && this.rankOf(a) !== this.rankOf(b)) return this.rankOf(a) - this.rankOf(b);
    if (a.header.order !== b.header.order) return a.header.order < b.header.order ? -1 : 1;
    return a.id < b.id ? -1 : 1;
  }

  /**
   * An unknown layer counts as the bottom one.
   * @param {Item} item
   * @returns {number}
   */
  rankOf({ header }) {
    return Math.max(
      this.layers.findIndex((layer) => layer.id === (header.layer ?? FIRST_LAYER)),
      0,
    );
  }
}

/**
 * Returns a stroke's drawing, and where that is from the placement's origin.
 * @param {Header} header
 * @param {Uint8Array} data
 * @param {boolean} isOnDark
 * @returns {{ at: Point, drawing: Drawing }}
 */
function strokeLook({ placement: [xx, xy, yx, yy], bounds: [left, top, right, bottom], properties }, data, isOnDark) {
  const style = /** @type {PenStyle} */ (properties);
  const ink = new StrokeInk(style, [xx, xy, yx, yy, -left, -top], () => unpackPoints(data), isOnDark);
  return { at: [left, top], drawing: new Drawing({ size: [right - left, bottom - top], ink }, () => {}) };
}
