// What a client may send. src/sharing/server/ and src/sharing/wire/update.rs have the same limits.

import * as Y from "yjs";
import { Refusal } from "./access.js";
/** @import { Role } from "./access.js" */

const ROOTS = ["items", "edits", "board", "drawings"];
const MAX_CLOCK = 2 ** 30;
export const MAX_MESSAGE_BYTES = { host: 300 << 20, editor: 64 << 20, viewer: 4 << 20 };
const MAX_PRESENCE_LENGTH = 16 << 10;
/** A guest may send this many messages at once, and this many a second. Every so many bytes count as another message. */
const BURST = 5000;
const RATE = 500;
export const BYTES_PER_MESSAGE = 16384;
/** Asking for the document counts as this many messages, since the answer may be all of it. */
export const STATE_VECTOR_COST = 1000;

/** A token bucket. */
export class Allowance {
  messages = BURST;
  at = performance.now();

  /** @param {number} messages */
  spend(messages) {
    const now = performance.now();
    this.messages = Math.min(this.messages + ((now - this.at) / 1000) * RATE, BURST) - messages;
    this.at = now;
    if (this.messages < 0) throw new Refusal("too-fast");
  }
}

/**
 * Refuses an update that has anything but strings and bytes in the board's flat maps. Inkfield would refuse the whole room for it.
 * @param {Uint8Array} update
 */
export function checkUpdate(update) {
  let isFlat = false;
  try {
    const { structs, ds } = Y.decodeUpdate(update);
    const deletions = [...ds.clients.values()].flat();
    isFlat = structs.every(isFlatStruct) && deletions.every(({ clock, len }) => len > 0 && clock + len < MAX_CLOCK);
  } catch {
    // It is cut short, or is nested so deeply that reading it has overflowed the stack.
  }
  if (!isFlat) throw new Refusal("malformed");
}

/**
 * Returns what the others are shown of a person. A viewer puts nothing on anyone's screen but a name.
 * @param {Record<string, unknown>} presence
 * @param {Role} role
 * @param {string} person
 * @returns {Record<string, unknown>}
 */
export function shownPresence(presence, role, person) {
  if (JSON.stringify(presence).length > MAX_PRESENCE_LENGTH) throw new Refusal("too-large");
  const { name, wants, curtain, spotlight, cursor, view, summons, laser, ink } = presence;
  const fromEditor = role !== "viewer" && { cursor, view, summons, laser, ink };
  return { name, wants, role, person, ...fromEditor, ...(role === "host" && { curtain, spotlight }) };
}

/**
 * @param {ReturnType<typeof Y.decodeUpdate>["structs"][number]} struct
 * @returns {boolean}
 */
function isFlatStruct(struct) {
  const isInRange = (/** @type {Y.ID} */ { client, clock }) => Number.isSafeInteger(client) && clock + struct.length < MAX_CLOCK;
  if (struct.length < 1 || !isInRange(struct.id)) return false;
  if (!(struct instanceof Y.Item)) return true;
  const { origin, rightOrigin, parent, parentSub, content } = struct;
  const isInRoot = origin ? isInRange(origin) : typeof parent === "string" && ROOTS.includes(parent) && parentSub !== null;
  const isPlain = (/** @type {unknown} */ value) => typeof value === "string" || value instanceof Uint8Array;
  const hasPlainValues = content instanceof Y.ContentAny && content.arr.every(isPlain);
  return isInRoot && !rightOrigin && (hasPlainValues || content instanceof Y.ContentBinary || content instanceof Y.ContentDeleted);
}
