// The guest's buttons, list of people and messages.

import { element, iconButton } from "../board/dom.js";
import { WORDS } from "./words.js";
/** @import { Person } from "./people.js" */
/** @import { Tool } from "./tools.js" */

/**
 * @typedef {object} Actions
 * @property {(tool: Tool) => void} chooseTool
 * @property {(color: string) => void} chooseColor
 * @property {() => void} undo
 * @property {() => void} redo
 * @property {(factor: number) => void} zoomBy
 * @property {() => void} fit
 * @property {(leader: Leader) => void} toggleFollowing
 * @property {(name: string) => void} rename
 * @property {() => void} saveCopy
 */

/**
 * @typedef {object} Shown
 * @property {Tool} tool
 * @property {string} color
 * @property {boolean} canEdit
 * @property {boolean} canUndo
 * @property {boolean} canRedo
 * @property {Leader | null} leader
 * @property {Person[]} people
 * @property {string} status
 */

/** Whose view is followed: the host's, or that of the guest with this client id. @typedef {"host" | number} Leader */

/** Each tool's key and icon. @type {[Tool, string, string][]} */
const TOOLS = [
  ["hand", "h", "M12 3v18M3 12h18M9 6l3-3 3 3M9 18l3 3 3-3M6 9l-3 3 3 3M18 9l3 3-3 3"],
  ["pen", "p", "M4 20l1-5L16 4l4 4L9 19zM14 6l4 4"],
  ["highlighter", "m", "M8 13l8-9 5 5-9 8zM8 13l-2 5h4l2-1M3 21h12"],
  ["eraser", "e", "M8 20l-5-5L14 4l7 7-9 9M8 20h13M7 11l7 7"],
  ["text", "t", "M5 7V5h14v2M12 5v14M9 19h6"],
  ["note", "n", "M4 4h16v10l-6 6H4zM20 14h-6v6"],
  ["laser", "k", "M4 20l8-8M16 7v2M16 2v1M21 8h1M20 4l1-1M20 12l1 1M12 4l-1-1"],
];
const ICONS = {
  undo: "M9 5L4 10l5 5M4 10h11a5 5 0 0 1 0 10h-3",
  redo: "M15 5l5 5-5 5M20 10H9a5 5 0 0 0 0 10h3",
  zoomIn: "M5 12h14M12 5v14",
  zoomOut: "M5 12h14",
  fit: "M4 9V4h5M15 4h5v5M20 15v5h-5M9 20H4v-5",
  follow: "M2 12q10-13 20 0-10 13-20 0M12 10a2 2 0 1 0 .01 0",
  save: "M12 4v11M7 10l5 5 5-5M4 20h16",
};
const COLORS = ["#000000", "#e03131", "#1971c2", "#2f9e44"];
const ZOOM_STEP = 1.25;

export class Controls {
  /**
   * @param {Actions} actions
   * @param {string} name
   */
  constructor(actions, name) {
    this.actions = actions;
    this.tools = TOOLS.map(([tool, , icon]) => iconButton(tool, WORDS[tool], icon, () => actions.chooseTool(tool)));
    this.colors = COLORS.map((color, index) => {
      const title = WORDS.colors[index];
      return element("button", { title, ariaLabel: title, onclick: () => actions.chooseColor(color) }, [swatch(color)]);
    });
    this.undo = iconButton("undo", WORDS.undo, ICONS.undo, actions.undo);
    this.redo = iconButton("redo", WORDS.redo, ICONS.redo, actions.redo);
    this.follow = iconButton("follow", WORDS.follow, ICONS.follow, () => actions.toggleFollowing("host"));
    const nameField = element("input", { id: "name", value: name, maxLength: 40, placeholder: WORDS.guest });
    nameField.oninput = () => actions.rename(nameField.value);
    this.list = element("div");
    // Somebody with no name yet is shown where to give one, until they first touch the board.
    this.people = element("div", { id: "people", hidden: name !== "" }, [element("label", {}, [WORDS.ownName, nameField]), this.list]);
    this.count = element("button", { id: "count", onclick: () => (this.people.hidden = !this.people.hidden) });
    this.status = element("div", { id: "status", role: "status" });
    this.toolbar = element("div", { id: "tools", className: "bar" }, [...this.tools, ...this.colors, this.undo, this.redo]);
    const view = element("div", { id: "view", className: "bar" }, [
      iconButton("zoom-out", WORDS.zoomOut, ICONS.zoomOut, () => actions.zoomBy(1 / ZOOM_STEP)),
      iconButton("zoom-in", WORDS.zoomIn, ICONS.zoomIn, () => actions.zoomBy(ZOOM_STEP)),
      iconButton("fit", WORDS.fit, ICONS.fit, actions.fit),
      iconButton("save", WORDS.save, ICONS.save, actions.saveCopy),
    ]);
    const company = element("div", { id: "company", className: "bar" }, [this.follow, this.count]);
    document.body.append(this.toolbar, view, company, this.status, this.people);
    addEventListener("keydown", (event) => event.target !== nameField && this.press(event));
    /** The people as they were last listed. */
    this.listed = "";
  }

  /** @param {Shown} shown */
  show({ tool, color, canEdit, canUndo, canRedo, leader, people, status }) {
    this.toolbar.hidden = !canEdit;
    this.tools.forEach((button) => setPressed(button, button.id === tool));
    this.colors.forEach((button, index) => setPressed(button, COLORS[index] === color));
    this.undo.disabled = !canUndo;
    this.redo.disabled = !canRedo;
    this.follow.hidden = !people.some((person) => person.role === "host");
    setPressed(this.follow, leader === "host");
    this.status.hidden = !status;
    if (this.status.textContent !== status) this.status.textContent = status;
    const listed = JSON.stringify([leader, people.map(({ client, name, role }) => [client, name, role])]);
    if (listed === this.listed) return;
    this.listed = listed;
    this.count.textContent = WORDS.people(people.length + 1);
    const sorted = [...people].sort((a, b) => a.name.localeCompare(b.name));
    this.list.replaceChildren(...sorted.map((person) => this.rowOf(person, leader)));
  }

  /**
   * @param {Person} person
   * @param {Leader | null} leader
   * @returns {HTMLElement}
   */
  rowOf(person, leader) {
    const { name, color, role = "viewer" } = person;
    const parts = [swatch(color), element("bdi", {}, [name]), element("small", {}, [WORDS.roles[role]])];
    const row = element("button", { disabled: role === "viewer", onclick: () => this.actions.toggleFollowing(leaderOf(person)) }, parts);
    setPressed(row, leader === leaderOf(person));
    return row;
  }

  /** @param {KeyboardEvent} event */
  press(event) {
    const { actions } = this;
    const key = event.key.toLowerCase();
    const tool = TOOLS.find(([, own]) => own === key)?.[0];
    if (event.ctrlKey || event.metaKey) {
      if (key !== "z" && key !== "y") return;
      actions[key === "y" || event.shiftKey ? "redo" : "undo"]();
    } else if (tool) {
      actions.chooseTool(tool);
    } else if (key === "+" || key === "=" || key === "-") {
      actions.zoomBy(key === "-" ? 1 / ZOOM_STEP : ZOOM_STEP);
    } else {
      return;
    }
    event.preventDefault();
  }
}

/**
 * @param {Person} person
 * @returns {Leader}
 */
export function leaderOf({ role, client }) {
  return role === "host" ? "host" : client;
}

/**
 * @param {string} color
 * @returns {HTMLElement}
 */
function swatch(color) {
  const made = element("span", { className: "swatch" });
  made.style.background = color;
  return made;
}

/**
 * @param {HTMLElement} button
 * @param {boolean} isPressed
 */
function setPressed(button, isPressed) {
  if (button.getAttribute("aria-pressed") !== String(isPressed)) button.setAttribute("aria-pressed", String(isPressed));
}
