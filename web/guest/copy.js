// Saves the board as Inkfield's JSON, which docs/format.md describes.

import { element } from "../board/dom.js";
import { unpackPoints } from "./record.js";
/** @import { Item, Items } from "./items.js" */

/**
 * @param {Items} items
 * @param {(id: string) => Promise<Response>} fetchAsset
 */
export async function saveCopy(items, fetchAsset) {
  const list = items.list();
  const ids = new Set(list.flatMap(({ header }) => header.asset ?? []));
  const assets = await Promise.all([...ids].map(async (id) => [id, await base64Of(await (await fetchAsset(id)).blob())]));
  const board = { inkfield: 1, layers: items.layers, items: list.map(toJson), assets: Object.fromEntries(assets) };
  const href = URL.createObjectURL(new Blob([JSON.stringify(board)], { type: "application/json" }));
  element("a", { href, download: `${items.name}.json` }).click();
}

/**
 * @param {Item} item
 * @returns {object}
 */
function toJson({ id, data, header: { kind, layer, groups, locked, created, asset, placement, properties } }) {
  const [xx, xy, yx, yy, originX, originY] = placement;
  const determinant = xx * yy - xy * yx;
  const common = { ...properties, id, kind, layer, groups, locked, created };
  if (kind !== "stroke") {
    const angle = (Math.atan2(xy, xx) * 180) / Math.PI;
    return { ...common, asset: asset ?? undefined, position: [originX, originY], angle, mirrored: determinant < 0 };
  }
  const points = unpackPoints(data);
  return {
    ...common,
    width: properties.width * Math.sqrt(Math.abs(determinant)),
    points: points.map(([x, y, pressure, time]) => [xx * x + yx * y + originX, xy * x + yy * y + originY, pressure, time]),
    tilt: points.some((point) => point[4] || point[5]) ? points.map((point) => point.slice(4)) : undefined,
  };
}

/**
 * @param {Blob} blob
 * @returns {Promise<string>}
 */
function base64Of(blob) {
  return new Promise((resolve, reject) => {
    const reader = new FileReader();
    reader.onload = () => resolve(String(reader.result).split(",")[1]);
    reader.onerror = reject;
    reader.readAsDataURL(blob);
  });
}
