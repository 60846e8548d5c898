// The relay's HTTP requests: the guest's page, and each room's policy and assets.

import { createHash } from "node:crypto";
import { readFile } from "node:fs/promises";
import { Refusal, digest, isPolicy, readCredentials, roleOf } from "./access.js";
import { policyOf } from "./store.js";
/** @import { IncomingMessage } from "node:http" */
/** @import { Store } from "./store.js" */

/** @typedef {{ status?: number, type?: string, body?: Buffer | null }} Answer */

const MAX_POLICY_BYTES = 1 << 20;
const MAX_ASSET_BYTES = 512 << 20;
const MAX_ROOM_BYTES = 4 * 2 ** 30;

const read = (/** @type {string} */ path) => readFile(new URL(path, import.meta.url));
const PAGE = { type: "text/html; charset=utf-8", body: await read("../guest/index.html") };
const FILES = new Map([
  ["/guest.js", { type: "text/javascript", body: await read("../dist/guest.js") }],
  ["/guest.css", { type: "text/css", body: await read("../dist/guest.css") }],
]);

/**
 * @param {IncomingMessage} request
 * @param {Store} store
 * @param {string} key Only those who know this can make rooms, unless it is empty.
 * @returns {Promise<Answer>}
 */
export async function answer(request, store, key) {
  const path = request.url?.split("?")[0] ?? "";
  if (request.method === "GET" && path.lastIndexOf("/") === 0) return FILES.get(path) ?? PAGE;
  const [, room, asset] = /^\/rooms\/([0-9a-f]{32})(?:\/assets\/([0-9a-f]{64}))?$/.exec(path) ?? [];
  const token = /^Bearer (.*)/.exec(request.headers.authorization ?? "")?.[1];
  if (!room || token === undefined) return { status: room ? 401 : 404 };
  const credentials = readCredentials(token);
  if (!asset) return credentials.token === room ? answerHost(request, store, room, key) : { status: 403 };

  const role = roleOf(room, await policyOf(store, room), credentials);
  if (role instanceof Refusal) return { status: 403 };
  if (request.method === "HEAD") return { status: (await store.has(room, asset)) ? 200 : 404 };
  if (request.method === "GET") {
    const body = await store.get(room, asset);
    return { status: body ? 200 : 404, body };
  }
  if (request.method !== "PUT" || role === "viewer") return { status: 403 };
  const body = await readBody(request, Math.min(MAX_ASSET_BYTES, MAX_ROOM_BYTES - (await store.size(room))));
  if (!body) return { status: 413 };
  if (createHash("sha256").update(body).digest("hex") !== asset) return { status: 400 };
  await store.set(room, asset, body);
  return {};
}

/**
 * @param {IncomingMessage} request
 * @param {Store} store
 * @param {string} room
 * @param {string} key
 * @returns {Promise<Answer>}
 */
async function answerHost(request, store, room, key) {
  if (request.method === "DELETE") {
    await store.delete(room);
  } else if (request.method === "PUT") {
    if (key && digest(String(request.headers["inkfield-relay-key"])) !== digest(key)) return { status: 401 };
    const body = await readBody(request, MAX_POLICY_BYTES);
    const policy = await new Response(body?.toString()).json().catch(() => null);
    if (!body || !isPolicy(policy)) return { status: 400 };
    await store.set(room, "policy", body);
  } else {
    return { status: 403 };
  }
  await store.announce(room);
  return {};
}

/**
 * Returns null if the body is too large.
 * @param {IncomingMessage} request
 * @param {number} maxBytes
 * @returns {Promise<Buffer | null>}
 */
async function readBody(request, maxBytes) {
  const length = Number(request.headers["content-length"]);
  return length <= maxBytes ? Buffer.concat(await request.toArray()) : null;
}
