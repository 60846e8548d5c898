// Who may do what in a room. src/sharing/access.rs has the same rules.

import { createHash } from "node:crypto";

/** @typedef {"host" | "editor" | "viewer"} Role */
/** The digests of the tokens, and the people who are treated differently. @typedef {{ edit: string, view: string, locked: boolean, pen: string | null, removed: string[] }} Policy */
/** The digests of a link's token and of a guest's secret. @typedef {{ token: string, person: string }} Credentials */

/** Hocuspocus sends the `reason` of what a hook throws to the client. */
export class Refusal extends Error {
  /** @param {string} reason One of the names in src/sharing/error.rs. */
  constructor(reason) {
    super(reason);
    this.reason = reason;
    this.stack = reason;
  }
}

/**
 * @param {string} secret
 * @returns {string}
 */
export function digest(secret) {
  return createHash("sha256").update(secret).digest("hex").slice(0, 32);
}

/**
 * @param {string} text This is `token` or `token:secret`.
 * @returns {Credentials}
 */
export function readCredentials(text) {
  const [token, ...secret] = text.split(":");
  return { token: digest(token), person: digest(secret.join(":")) };
}

/**
 * A room's name is the digest of its host's token, so nobody else can take the room over.
 * @param {string} room
 * @param {Policy | null} policy
 * @param {Credentials} credentials
 * @returns {Role | Refusal}
 */
export function roleOf(room, policy, { token, person }) {
  if (!policy || ![room, policy.edit, policy.view].includes(token)) return new Refusal("wrong-link");
  if (token === room) return "host";
  if (policy.removed.includes(person)) return new Refusal("removed");
  return policy.pen === person || (token === policy.edit && !policy.locked) ? "editor" : "viewer";
}

/**
 * @param {any} value
 * @returns {value is Policy}
 */
export function isPolicy(value) {
  return typeof value?.edit === "string" && typeof value.view === "string" && Array.isArray(value.removed);
}
