// Gets the host's drawings of the items that are in view: all but plain strokes.

import { Drawing } from "../board/drawing.js";
import { areNumbers } from "./record.js";
import { StandIn } from "./stand_in.js";
/** @import { Box, DrawingData } from "../types" */
/** @import { Item, Items } from "./items.js" */

const MAX_WANTED = 100;
/** An item that is smaller than this fraction of the view is not worth drawing. */
const MIN_SHARE = 1 / 600;
/** This many pages and images stay loaded, besides those that are in view. */
const MAX_LARGE_PICTURES = 30;

export class Pictures {
  /**
   * @param {Items} items
   * @param {(id: string) => Promise<Response>} fetchAsset
   * @param {{ onLoad: () => void, onOffer: () => void }} handlers The second is called when the host's drawings change.
   */
  constructor(items, fetchAsset, { onLoad, onOffer }) {
    this.items = items;
    this.fetchAsset = fetchAsset;
    this.onLoad = onLoad;
    this.offers = items.doc.getMap("drawings");
    this.offers.observe(onOffer);
    /** The entry that each item's picture was last loaded from. @type {WeakMap<Item, unknown>} */
    this.loaded = new WeakMap();
    /** The ids of the items with large pictures, least recently seen first. @type {Set<string>} */
    this.large = new Set();
  }

  /**
   * Loads what the host has drawn of the items in `area`.
   * @param {Box} area
   * @returns {string[]} The items that the host has yet to draw, from the middle outwards.
   */
  update({ left, top, right, bottom }) {
    const inView = [...this.items.figures.values()].filter(({ x, y, drawing }) => {
      const [width, height] = drawing.data.size;
      const isSeen = x <= right && y <= bottom && x + width >= left && y + height >= top;
      return isSeen && Math.max(width, height) >= (right - left) * MIN_SHARE;
    });
    for (const item of inView) {
      const offer = this.offers.get(item.id);
      if (this.large.delete(item.id)) this.large.add(item.id);
      // An entry that cannot be loaded leaves the item as it looked.
      if (offer !== undefined && this.loaded.get(item) !== offer) this.load(item, offer).catch(() => {});
    }
    [...this.large].slice(0, -(MAX_LARGE_PICTURES + inView.length)).forEach((id) => this.unload(id));
    const distance = (/** @type {Item} */ { x, y }) => Math.hypot(x - (left + right) / 2, y - (top + bottom) / 2);
    const wanted = inView.filter(({ id }) => !this.offers.has(id)).sort((a, b) => distance(a) - distance(b));
    return wanted.slice(0, MAX_WANTED).map(({ id }) => id);
  }

  /**
   * @param {Item} item
   * @param {unknown} offer
   */
  async load(item, offer) {
    this.loaded.set(item, offer);
    const { at, asset, drawing: inline } = JSON.parse(String(offer));
    const data = asset ? await this.download(item, asset) : inline;
    if (!areNumbers(at, 2) || !isDrawing(data)) return;
    const drawing = new Drawing(data, () => {});
    if (!data.ink) await drawing.load().decode();
    if (this.loaded.get(item) !== offer) return;
    item.drawing.release();
    const [, , , , x, y] = item.header.placement;
    Object.assign(item, { drawing, pictureAt: at, x: x + at[0], y: y + at[1] });
    if (asset) this.large.add(item.id);
    this.onLoad();
  }

  /**
   * Downloads a large drawing. If that fails, as it does while offline, the next update tries again.
   * @param {Item} item
   * @param {string} asset
   * @returns {Promise<any>}
   */
  async download(item, asset) {
    try {
      return await (await this.fetchAsset(asset)).json();
    } catch (error) {
      this.loaded.delete(item);
      throw error;
    }
  }

  /** @param {string} id */
  unload(id) {
    this.large.delete(id);
    const item = this.items.figures.get(id);
    if (!item) return;
    const { placement, bounds } = item.header;
    item.drawing.release();
    const drawing = new StandIn(item.header);
    Object.assign(item, { drawing, pictureAt: undefined, x: placement[4] + bounds[0], y: placement[5] + bounds[1] });
    this.loaded.delete(item);
  }
}

/**
 * @param {any} data
 * @returns {data is DrawingData}
 */
function isDrawing({ size, ink, svg, image }) {
  const isInk = ink && areNumbers(ink.discs, ink.discs?.length) && areNumbers([ink.unit], 1) && typeof ink.color === "string";
  return areNumbers(size, 2) && (ink ? isInk && typeof (ink.blend ?? "") === "string" : typeof (svg ?? image) === "string");
}
