// The connection to the room that the page's link names.

import { HocuspocusProvider } from "@hocuspocus/provider";
import { randomHex } from "./record.js";
import { ENDINGS } from "./words.js";
/** @import { Doc } from "yjs" */

/** A large board is one message, and nothing else is heard while it is on its way. */
const FIRST_SILENCE_MILLISECONDS = 300_000;
const SILENCE_MILLISECONDS = 30_000;
const FETCH_ATTEMPTS = 6;

export class Connection {
  /**
   * @param {Doc} document
   * @param {() => void} onChange This is called when the state or the role has changed.
   */
  constructor(document, onChange) {
    this.room = location.pathname.split("/").at(-1) ?? "";
    this.credentials = `${location.hash.slice(1)}:${stored("secret", randomHex(16))}`;
    /** @type {"connecting" | "connected" | "offline" | "ended"} */
    this.state = "connecting";
    /** Why the connection has ended. */
    this.ending = "";
    this.canEdit = false;
    this.onChange = onChange;
    const options = { delay: 300, minDelay: 150, maxDelay: 3000, messageReconnectTimeout: FIRST_SILENCE_MILLISECONDS };
    this.provider = new HocuspocusProvider({
      ...options,
      url: `${location.origin.replace("http", "ws")}${location.pathname}`,
      name: this.room,
      token: this.credentials,
      document,
      // Edits that were made offline are sent as one, in answer to the server's state.
      onOpen: () => Object.assign(this.socket(), { messageQueue: [] }),
      onAuthenticated: ({ scope }) => (this.canEdit = scope === "read-write"),
      onSynced: () => this.noteConnected(),
      onAuthenticationFailed: ({ reason }) => this.noteClosed(reason),
      onClose: ({ event }) => this.noteClosed(event.reason),
    });
  }

  /**
   * Downloads an asset, which may still be on its way to the server.
   * @param {string} id
   * @returns {Promise<Response>}
   */
  async fetchAsset(id) {
    const url = `rooms/${encodeURIComponent(this.room)}/assets/${encodeURIComponent(id)}`;
    for (let attempt = 0; attempt < FETCH_ATTEMPTS; attempt++) {
      const response = await fetch(url, { headers: { authorization: `Bearer ${this.credentials}` } }).catch(() => null);
      if (response?.ok) return response;
      await new Promise((resolve) => setTimeout(resolve, 200 * 2 ** attempt));
    }
    throw new Error("An asset cannot be downloaded.");
  }

  socket() {
    return this.provider.configuration.websocketProvider;
  }

  noteConnected() {
    this.socket().configuration.messageReconnectTimeout = SILENCE_MILLISECONDS;
    this.state = "connected";
    this.onChange();
  }

  /** @param {string} reason */
  noteClosed(reason) {
    if (this.state === "ended") return;
    this.ending = ENDINGS.get(reason) ?? "";
    if (this.ending) {
      this.state = "ended";
      this.canEdit = false;
      this.provider.disconnect();
    } else {
      if (this.state === "connected") this.state = reason === "role-changed" ? "connecting" : "offline";
      // The provider connects again only once the socket has closed, and being refused leaves it open.
      this.socket().webSocket?.close();
    }
    this.onChange();
  }
}

/**
 * Returns what the browser has kept under a name, or else keeps `value` there.
 * @param {string} name
 * @param {string} value
 * @param {boolean} replaces
 * @returns {string}
 */
export function stored(name, value, replaces = false) {
  const key = `inkfield-${name}`;
  try {
    if (replaces || localStorage.getItem(key) === null) localStorage.setItem(key, value);
    return localStorage.getItem(key) ?? value;
  } catch {
    // A browser that blocks site data throws.
    return value;
  }
}
