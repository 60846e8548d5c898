// Configures Hocuspocus as a relay for Inkfield's boards. docs/sharing.md says how to run it.

import { parseArgs } from "node:util";
import { Database } from "@hocuspocus/extension-database";
import { Redis as RedisExtension } from "@hocuspocus/extension-redis";
import { Server } from "@hocuspocus/server";
import { Redis } from "ioredis";
import { Refusal, readCredentials, roleOf } from "./access.js";
import { answer } from "./http.js";
import { Allowance, BYTES_PER_MESSAGE, MAX_MESSAGE_BYTES, STATE_VECTOR_COST, checkUpdate, shownPresence } from "./limits.js";
import { folderStore, policyOf, redisStore } from "./store.js";
/** @import { Connection } from "@hocuspocus/server" */
/** @import { Credentials, Role } from "./access.js" */

/** What is known of a connection. `client` is the one id that it may give a presence for. @typedef {{ credentials: Credentials, role: Role, allowance: Allowance, client?: number }} Context */

const MAX_PEOPLE = 500;
/** A client that is this far behind is disconnected, and catches up when it connects again. It is above any one message. */
const MAX_QUEUED_BYTES = MAX_MESSAGE_BYTES.host + (32 << 20);
const SYNC_STEP_1 = 0;
const POLICY_VIOLATION = 1008;

const { values: options } = parseArgs({
  options: {
    listen: { type: "string", default: "127.0.0.1:7420" },
    data: { type: "string", default: "inkfield-rooms" },
    redis: { type: "string" },
  },
});
const { listen, data, redis: redisUrl } = options;
const key = process.env.INKFIELD_RELAY_KEY ?? "";
const store = redisUrl ? await redisStore(redisUrl) : folderStore(data);
const separator = listen.lastIndexOf(":");

/** @type {Server<Context>} */
const server = new Server({
  address: listen.slice(0, separator).replace(/^\[|\]$/g, ""),
  port: Number(listen.slice(separator + 1)),
  quiet: true,
  // A browser lets a page in the background run its timers once a minute.
  timeout: 150_000,
  websocketOptions: { maxPayload: MAX_MESSAGE_BYTES.host },
  extensions: [
    ...(redisUrl ? [new RedisExtension({ createClient: () => new Redis(redisUrl), prefix: "inkfield" })] : []),
    new Database({
      fetch: ({ documentName }) => store.get(documentName, "document"),
      async store({ documentName, state }) {
        if (await policyOf(store, documentName)) await store.set(documentName, "document", state);
      },
    }),
  ],

  async onRequest({ request, response }) {
    /** @type {import("./http.js").Answer} */
    const { status = 200, type = "application/octet-stream", body } = await answer(request, store, key).catch((error) => {
      console.error(`relay: ${error}`);
      return { status: 500 };
    });
    response.writeHead(status, { "content-type": type, "x-content-type-options": "nosniff", "cache-control": "no-store" });
    response.end(body);
    // Rejecting with nothing is how a hook tells Hocuspocus that the request has been answered.
    return Promise.reject();
  },

  async onAuthenticate({ token, documentName, connectionConfig, instance }) {
    const credentials = readCredentials(token);
    const role = roleOf(documentName, await policyOf(store, documentName), credentials);
    if (role instanceof Refusal) throw role;
    if (role !== "host" && (instance.documents.get(documentName)?.connections.size ?? 0) >= MAX_PEOPLE) throw new Refusal("full");
    connectionConfig.readOnly = role === "viewer";
    return { credentials, role, allowance: new Allowance() };
  },

  // The policy may have changed while the document was loading.
  connected: ({ documentName }) => enforcePolicy(documentName),

  async beforeHandleMessage({ connection, context: { role, allowance }, update }) {
    guard(connection, () => {
      if (update.length > MAX_MESSAGE_BYTES[role]) throw new Refusal("too-large");
      if (role !== "host") allowance.spend(1 + update.length / BYTES_PER_MESSAGE);
    });
  },

  async beforeSync({ connection, context: { role, allowance }, type, payload }) {
    guard(connection, () => {
      if (type !== SYNC_STEP_1) checkUpdate(payload);
      else if (role !== "host") allowance.spend(STATE_VECTOR_COST);
    });
  },

  async beforeHandleAwareness({ states, context, awareness }) {
    // With no context, the states are from another relay, which has checked them.
    if (!context) return;
    const { role, credentials } = context;
    for (const [client, presence] of states) {
      const owner = awareness.getStates().get(client)?.person ?? credentials.person;
      if (Object.keys(presence).length > 0 && owner === credentials.person && (context.client ??= client) === client) {
        states.set(client, shownPresence(presence, role, credentials.person));
      } else {
        states.delete(client);
      }
    }
  },
});

/**
 * Disconnects all whom a room's policy now turns away or gives another role. The latter connect again at once.
 * @param {string} room
 */
async function enforcePolicy(room) {
  const policy = await policyOf(store, room);
  for (const connection of server.hocuspocus.documents.get(room)?.getConnections() ?? []) {
    const role = policy ? roleOf(room, policy, connection.context.credentials) : new Refusal("ended");
    if (role !== connection.context.role) disconnect(connection, role instanceof Refusal ? role.reason : "role-changed");
  }
}

/**
 * @param {Connection} connection
 * @param {() => void} check
 */
function guard(connection, check) {
  try {
    check();
  } catch (error) {
    if (error instanceof Refusal) disconnect(connection, error.reason);
    throw error;
  }
}

/**
 * Hocuspocus by itself only takes a client out of the room, and leaves its socket open.
 * @param {Connection} connection
 * @param {string} reason
 */
function disconnect(connection, reason) {
  connection.readOnly = true;
  connection.close({ code: POLICY_VIOLATION, reason });
  connection.webSocket.close(POLICY_VIOLATION, reason);
}

store.announcements.on("policy", (room) => enforcePolicy(room).catch((error) => console.error(`relay: ${error}`)));
setInterval(() => {
  for (const connection of [...server.hocuspocus.documents.values()].flatMap((document) => document.getConnections())) {
    const { webSocket } = connection;
    if ("bufferedAmount" in webSocket && Number(webSocket.bufferedAmount) > MAX_QUEUED_BYTES) disconnect(connection, "too-slow");
  }
}, 1000);

await server.listen();
const { address, family, port } = server.address;
console.log(`http://${family === "IPv6" ? `[${address}]` : address}:${port}`);
