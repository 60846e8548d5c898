// Shows a board's items on a canvas.
//
// The items are painted into a spare canvas, over several frames if they are many. Until that is done, the last
// finished picture is shown moved and scaled, so panning stays smooth however full the board is. A crowded view is
// painted twice: first as a draft, with dots for its small strokes, and then exactly.

/** @import { Box, Paper, View } from "../types" */
/** @import { Drawing } from "./drawing.js" */

/** @typedef {{ x: number, y: number, drawing: Drawing }} Placed */
/** @typedef {{ context: CanvasRenderingContext2D, view: View, isDraft?: boolean }} Picture */

/** One frame paints items for at most this many milliseconds, and at most this many of them. */
const FRAME_BUDGET = 8;
const MAX_ITEMS_PER_FRAME = 6000;
/** A browser may rasterise long after the call that draws, so while the view moves a frame paints only this many. */
const MAX_ITEMS_WHILE_MOVING = 150;
/** With more items than this in view, a draft comes first. */
const MIN_ITEMS_FOR_DRAFT = 10000;
/** While nothing shows yet, there is nothing to keep smooth, and a frame may take this many times as long. */
const FIRST_PICTURE_FACTOR = 40;
/** The paper's pattern has this spacing in board units at full size, and four times more or less at other zooms. */
const GRID_SPACING = 24;
const MIN_GRID_PIXELS = 16;

export class BoardCanvas {
  /**
   * @param {HTMLCanvasElement} canvas
   * @param {Paper} paper
   * @param {() => Placed[]} listItems This returns all of the items, from back to front.
   */
  constructor(canvas, paper, listItems) {
    this.canvas = canvas;
    this.context = contextOf(canvas);
    this.paper = paper;
    this.listItems = listItems;
    /** @type {View} */
    this.view = { x: 0, y: 0, zoom: 1 };
    /** @type {Picture} */
    this.finished = { context: contextOf(document.createElement("canvas")), view: this.view };
    /** @type {Picture} */
    this.spare = { context: contextOf(document.createElement("canvas")), view: this.view };
    /** The items that the spare picture still lacks, from front to back. @type {Placed[] | null} */
    this.unpainted = null;
    this.isOutdated = true;
    this.hasShownItems = false;
    this.lastDrawnView = this.view;
  }

  /** Has all of the items painted again. */
  invalidate() {
    this.isOutdated = true;
  }

  /**
   * Paints an item that has come in front of all others.
   * @param {Placed} item
   */
  addOnTop(item) {
    paintItem(this.finished, item);
    this.unpainted?.unshift(item);
  }

  /**
   * Returns the view that shows `box` whole, in the middle of the canvas.
   * @param {Box} box
   * @returns {View}
   */
  fitting({ left, top, right, bottom }) {
    const { clientWidth, clientHeight } = this.canvas;
    const zoom = Math.min(clientWidth / (right - left), clientHeight / (bottom - top)) || 1;
    return { x: (left + right - clientWidth / zoom) / 2, y: (top + bottom - clientHeight / zoom) / 2, zoom };
  }

  /**
   * Draws the paper and the items.
   * @returns {boolean} Whether the picture is final. If it is not, another frame will improve it.
   */
  draw() {
    const { canvas, context, view } = this;
    const width = Math.max(Math.round(canvas.clientWidth * devicePixelRatio), 1);
    const height = Math.max(Math.round(canvas.clientHeight * devicePixelRatio), 1);
    if (canvas.width !== width || canvas.height !== height) {
      Object.assign(canvas, { width, height });
      this.isOutdated = true;
    }
    // The exact picture of a view that has been left is not worth finishing.
    if (this.finished.isDraft && !this.spare.isDraft && !isSameView(this.spare.view, view)) this.unpainted = null;
    if (!this.unpainted && !this.isFinal()) this.beginPicture();
    this.paintSome(isSameView(this.lastDrawnView, view) ? MAX_ITEMS_PER_FRAME : MAX_ITEMS_WHILE_MOVING);
    this.lastDrawnView = view;

    const { view: from, context: picture } = this.finished;
    if (!isSameView(from, view)) paintPaper({ context, view }, this.paper);
    const scale = view.zoom / from.zoom;
    const pixels = view.zoom * devicePixelRatio;
    context.setTransform(scale, 0, 0, scale, (from.x - view.x) * pixels, (from.y - view.y) * pixels);
    context.drawImage(picture.canvas, 0, 0);
    context.resetTransform();
    return !this.unpainted && this.isFinal();
  }

  /**
   * Draws an item over the picture, for this frame only.
   * @param {Placed} item
   * @param {number} [pointCount] How many of a stroke's points to draw, if not all.
   */
  drawOver(item, pointCount) {
    paintItem(this, item, pointCount);
    this.context.resetTransform();
  }

  /** @returns {boolean} */
  isFinal() {
    return !this.isOutdated && !this.finished.isDraft && isSameView(this.finished.view, this.view);
  }

  beginPicture() {
    const { width, height, clientWidth, clientHeight } = this.canvas;
    const { x, y, zoom } = this.view;
    const spare = this.spare.context.canvas;
    if (spare.width !== width || spare.height !== height) Object.assign(spare, { width, height });
    this.spare.view = this.view;
    paintPaper(this.spare, this.paper);
    const right = x + clientWidth / zoom;
    const bottom = y + clientHeight / zoom;
    const inView = this.listItems().filter((item) => {
      const { size } = item.drawing.data;
      return item.x <= right && item.y <= bottom && item.x + size[0] >= x && item.y + size[1] >= y;
    });
    const isShown = this.hasShownItems && isSameView(this.finished.view, this.view);
    this.spare.isDraft = inView.length > MIN_ITEMS_FOR_DRAFT && !isShown;
    this.unpainted = inView.reverse();
    this.isOutdated = false;
  }

  /** @param {number} maxItems */
  paintSome(maxItems) {
    const factor = this.hasShownItems ? 1 : FIRST_PICTURE_FACTOR;
    const deadline = performance.now() + factor * FRAME_BUDGET;
    for (let count = 1; this.unpainted && count <= factor * maxItems; count++) {
      const item = this.unpainted.pop();
      if (item) {
        paintItem(this.spare, item);
      } else {
        [this.finished, this.spare] = [this.spare, this.finished];
        this.unpainted = null;
        this.hasShownItems ||= count > 1;
      }
      if (count % 64 === 0 && performance.now() > deadline) break;
    }
  }
}

/**
 * @param {HTMLCanvasElement} canvas
 * @returns {CanvasRenderingContext2D}
 */
function contextOf(canvas) {
  const context = canvas.getContext("2d", { alpha: false });
  if (!context) throw new Error("This browser cannot draw on a canvas.");
  return context;
}

/**
 * @param {View} a
 * @param {View} b
 * @returns {boolean}
 */
function isSameView(a, b) {
  return a.x === b.x && a.y === b.y && a.zoom === b.zoom;
}

/**
 * @param {Picture} picture
 * @param {Placed} item
 * @param {number} [pointCount]
 */
function paintItem({ context, view, isDraft }, { x, y, drawing }, pointCount) {
  const pixels = view.zoom * devicePixelRatio;
  context.setTransform(pixels, 0, 0, pixels, (x - view.x) * pixels, (y - view.y) * pixels);
  drawing.draw(context, pixels, { pointCount, isDraft });
}

/**
 * @param {Picture} picture
 * @param {Paper} paper
 */
function paintPaper({ context, view }, { color, pattern, dark }) {
  const { width, height } = context.canvas;
  context.resetTransform();
  context.fillStyle = color;
  context.fillRect(0, 0, width, height);
  if (!pattern || pattern === "plain") return;
  const spacing = GRID_SPACING * 4 ** Math.ceil(Math.log2(MIN_GRID_PIXELS / (GRID_SPACING * view.zoom)) / 2);
  const step = spacing * view.zoom * devicePixelRatio;
  /** @type {(origin: number, length: number) => number[]} */
  const lines = (origin, length) => {
    const first = (Math.ceil(origin / spacing) - origin / spacing) * step;
    return Array.from({ length: Math.ceil(length / step) }, (_, index) => Math.floor(first + index * step));
  };
  const columns = lines(view.x, width);
  const thickness = Math.round((pattern === "dotted" ? 1.6 : 1) * devicePixelRatio);
  context.fillStyle = (dark ? "#ffffff" : "#000000") + (pattern === "dotted" ? "20" : "14");
  for (const y of lines(view.y, height)) {
    if (pattern === "dotted") columns.forEach((x) => context.fillRect(x, y, thickness, thickness));
    else context.fillRect(0, y, width, thickness);
  }
  if (pattern === "squared") columns.forEach((x) => context.fillRect(x, 0, thickness, height));
}
