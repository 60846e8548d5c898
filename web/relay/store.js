// Where a relay keeps its rooms: in a folder, or in a Redis that several relays share.

import { randomUUID } from "node:crypto";
import { EventEmitter } from "node:events";
import { mkdir, readFile, readdir, rename, rm, stat, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { Redis } from "ioredis";

/**
 * A room has values named `policy`, `document`, and the id of each asset. Callers check that all names are hexadecimal or those.
 * @typedef {object} Store
 * @property {(room: string, name: string) => Promise<Buffer | null>} get
 * @property {(room: string, name: string) => Promise<boolean>} has
 * @property {(room: string, name: string, bytes: Buffer) => Promise<void>} set
 * @property {(room: string) => Promise<number>} size The bytes that a room takes.
 * @property {(room: string) => Promise<void>} delete
 * @property {(room: string) => Promise<void>} announce Tells every relay that a room's policy has changed.
 * @property {EventEmitter} announcements This emits `policy` with the room's name.
 */

/**
 * @param {string} folder
 * @returns {Store}
 */
export function folderStore(folder) {
  const announcements = new EventEmitter();
  /** @param {NodeJS.ErrnoException} error */
  const ifMissing = (error) => {
    if (error.code !== "ENOENT") throw error;
    return null;
  };
  /** @type {(room: string, name: string) => Promise<number | undefined>} */
  const sizeOf = async (room, name) => (await stat(join(folder, room, name)).catch(ifMissing))?.size;
  return {
    announcements,
    get: (room, name) => readFile(join(folder, room, name)).catch(ifMissing),
    has: async (room, name) => (await sizeOf(room, name)) !== undefined,
    async set(room, name, bytes) {
      await mkdir(join(folder, room), { recursive: true, mode: 0o700 });
      const temporary = join(folder, room, `${randomUUID()}.tmp`);
      await writeFile(temporary, bytes, { flush: true });
      await rename(temporary, join(folder, room, name));
    },
    async size(room) {
      const sizes = await Promise.all((await readdir(join(folder, room))).map((name) => sizeOf(room, name)));
      return sizes.reduce((/** @type {number} */ total, size) => total + (size ?? 0), 0);
    },
    delete: (room) => rm(join(folder, room), { recursive: true, force: true }),
    announce: async (room) => void announcements.emit("policy", room),
  };
}

/**
 * @param {string} url
 * @returns {Promise<Store>}
 */
export async function redisStore(url) {
  const channel = "inkfield:policies";
  const keyOf = (/** @type {string} */ room) => `inkfield:room:${room}`;
  const [redis, subscriber] = [new Redis(url), new Redis(url)];
  const announcements = new EventEmitter();
  subscriber.on("message", (_, room) => announcements.emit("policy", room));
  await subscriber.subscribe(channel);
  return {
    announcements,
    get: (room, name) => redis.hgetBuffer(keyOf(room), name),
    has: async (room, name) => (await redis.hexists(keyOf(room), name)) === 1,
    set: async (room, name, bytes) => void (await redis.hset(keyOf(room), name, bytes)),
    size: async (room) => Number(await redis.call("memory", "usage", keyOf(room), "samples", 0)),
    delete: async (room) => void (await redis.del(keyOf(room))),
    announce: async (room) => void (await redis.publish(channel, room)),
  };
}

/**
 * @param {Store} store
 * @param {string} room
 * @returns {Promise<import("./access.js").Policy | null>}
 */
export async function policyOf(store, room) {
  const bytes = /^[0-9a-f]{32}$/.test(room) ? await store.get(room, "policy") : null;
  return bytes && JSON.parse(bytes.toString());
}
