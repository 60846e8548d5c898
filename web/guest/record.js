// An item as the shared document holds it. src/sharing/crdt/record.rs is the other side.

/** @import { Header, InkPoint } from "../types" */

const POINTS_HEADER_BYTES = 18;
const CHANNELS = 6;
/** This stands for a channel's number of decimal places if all of its values are zero. */
const ALL_ZERO = 255;

const decoder = new TextDecoder();

/**
 * @param {number} bytes
 * @returns {string}
 */
export function randomHex(bytes) {
  return Array.from(crypto.getRandomValues(new Uint8Array(bytes)), (byte) => byte.toString(16).padStart(2, "0")).join("");
}

/**
 * Returns a record's header and its packed points, or null if it is not one that can be shown.
 * @param {unknown} bytes
 * @param {(generation: number) => unknown[]} patchesOf
 * @returns {{ header: Header, data: Uint8Array } | null}
 */
export function readRecord(bytes, patchesOf) {
  if (!(bytes instanceof Uint8Array)) return null;
  try {
    const end = 4 + new DataView(bytes.buffer, bytes.byteOffset).getUint32(0, true);
    const added = JSON.parse(decoder.decode(bytes.subarray(4, end)));
    const header = [patchesOf(added.generation).reduce(patched, added), added].find(isHeader);
    return header ? { header, data: bytes.subarray(end) } : null;
  } catch {
    return null;
  }
}

/**
 * @param {Omit<Header, "generation">} fields
 * @param {Uint8Array} data
 * @returns {Uint8Array}
 */
export function writeRecord(fields, data = new Uint8Array()) {
  const json = new TextEncoder().encode(JSON.stringify({ generation: parseInt(randomHex(4), 16), ...fields }));
  const bytes = new Uint8Array(4 + json.length + data.length);
  new DataView(bytes.buffer).setUint32(0, json.length, true);
  bytes.set(json, 4);
  bytes.set(data, 4 + json.length);
  return bytes;
}

/**
 * Packs points as docs/format.md says.
 * @param {InkPoint[]} points
 * @param {number} decimals The decimal places of the positions.
 * @returns {Uint8Array}
 */
export function packPoints(points, decimals) {
  const header = new DataView(new ArrayBuffer(POINTS_HEADER_BYTES));
  const steps = points.slice(1).map(([x, y], index) => Math.hypot(x - points[index][0], y - points[index][1]));
  header.setUint32(0, points.length, true);
  header.setFloat32(4, sum(steps), true);
  header.setFloat32(8, sum(points.map((point) => point[2])) / points.length, true);
  /** @type {number[]} */
  const body = [];
  [decimals, decimals, 3, 1, ALL_ZERO, ALL_ZERO].forEach((places, channel) => {
    header.setUint8(POINTS_HEADER_BYTES - CHANNELS + channel, places);
    let previous = 0;
    for (const point of places === ALL_ZERO ? [] : points) {
      const value = Math.round((point[channel] ?? 0) * 10 ** places);
      let zigzag = value >= previous ? 2 * (value - previous) : 2 * (previous - value) - 1;
      for (; zigzag >= 128; zigzag = Math.floor(zigzag / 128)) body.push((zigzag % 128) + 128);
      body.push(zigzag);
      previous = value;
    }
  });
  return new Uint8Array([...new Uint8Array(header.buffer), ...body]);
}

/**
 * @param {Uint8Array} data
 * @returns {InkPoint[]}
 */
export function unpackPoints(data) {
  if (data.length < POINTS_HEADER_BYTES) return [];
  // A false count must not make more points than there are bytes.
  const count = Math.min(new DataView(data.buffer, data.byteOffset).getUint32(0, true), data.length);
  const points = Array.from({ length: count }, () => /** @type {InkPoint} */ ([0, 0, 0, 0, 0, 0]));
  let offset = POINTS_HEADER_BYTES;
  for (let channel = 0; channel < CHANNELS; channel++) {
    const places = data[POINTS_HEADER_BYTES - CHANNELS + channel];
    const perUnit = 10 ** places;
    let value = 0;
    for (const point of places === ALL_ZERO ? [] : points) {
      let zigzag = 0;
      for (let scale = 1, byte = 128; byte >= 128; scale *= 128) {
        byte = data[offset++] ?? 0;
        zigzag += (byte % 128) * scale;
      }
      value += zigzag % 2 === 0 ? zigzag / 2 : -(zigzag + 1) / 2;
      point[channel] = value / perUnit;
    }
  }
  return points;
}

/**
 * @param {Header} header
 * @param {unknown} json
 * @returns {Header}
 */
function patched(header, json) {
  try {
    const { fields, removed = [], properties } = JSON.parse(String(json));
    const kept = Object.entries(header.properties).filter(([name]) => !removed.includes(name));
    return { ...header, ...fields, properties: { ...Object.fromEntries(kept), ...properties } };
  } catch {
    return header;
  }
}

/**
 * @param {any} header
 * @returns {header is Header}
 */
function isHeader({ kind, order, placement, bounds, properties }) {
  const isStyled = kind !== "stroke" || (typeof properties?.color === "string" && properties.width > 0);
  const isOrder = typeof order === "string" && /^[0-9a-f]{16,}$/.test(order);
  return isOrder && areNumbers(placement, 6) && areNumbers(bounds, 4) && properties instanceof Object && isStyled;
}

/**
 * Returns whether a value is this many numbers, each of which could be a coordinate on a board.
 * @param {unknown} value
 * @param {number} count
 * @returns {boolean}
 */
export function areNumbers(value, count) {
  const isCoordinate = (/** @type {unknown} */ number) => typeof number === "number" && Math.abs(number) < 1e11;
  return Array.isArray(value) && value.length === count && value.every(isCoordinate);
}

/**
 * @param {number[]} numbers
 * @returns {number}
 */
function sum(numbers) {
  return numbers.reduce((total, number) => total + number, 0);
}
