// The page on which a guest sees and edits a shared board.

import { BoardCanvas } from "../board/board_canvas.js";
import { element } from "../board/dom.js";
import { Gestures } from "../board/gestures.js";
import { Connection, stored } from "./connection.js";
import { Controls, leaderOf } from "./controls.js";
import { saveCopy } from "./copy.js";
import { Items } from "./items.js";
import { People } from "./people.js";
import { Pictures } from "./pictures.js";
import { Tools } from "./tools.js";
import { WORDS } from "./words.js";
/** @import { Box, Presence } from "../types" */
/** @import { Leader } from "./controls.js" */

const PRESENCE_MILLISECONDS = 30;
const NOTICE_MILLISECONDS = 3000;
/** The whole board is shown with this fraction of its size round it. */
const FIT_MARGIN = 0.1;

class Guest {
  constructor() {
    const canvas = element("canvas", { id: "board", role: "img", ariaLabel: WORDS.board });
    document.body.append(canvas);
    this.items = new Items((addedOnTop) => {
      if (addedOnTop) this.board.addOnTop(addedOnTop);
      else this.board.invalidate();
      this.update();
    });
    this.board = new BoardCanvas(canvas, this.items.paper, () => this.items.list());
    this.connection = new Connection(this.items.doc, () => this.followConnection());
    const fetchAsset = (/** @type {string} */ id) => this.connection.fetchAsset(id);
    this.pictures = new Pictures(this.items, fetchAsset, { onLoad: () => this.repaint(), onOffer: () => this.update() });
    this.people = new People();
    this.tools = new Tools(this.board, this.items, () => this.update());
    this.gestures = new Gestures(this.board, {
      onMove: () => this.follow(null),
      onTap: () => {},
      pans: (event) => event.pointerType === "touch" || this.tools.toolFor(event) === "hand",
      isDrawing: () => this.tools.press !== null,
    });
    this.name = stored("name", "");
    this.controls = new Controls(
      {
        chooseTool: (tool) => this.change(() => (this.tools.tool = tool)),
        chooseColor: (color) => this.change(() => this.chooseColor(color)),
        undo: () => this.change(() => this.tools.isEnabled && this.items.undoManager.undo()),
        redo: () => this.change(() => this.tools.isEnabled && this.items.undoManager.redo()),
        zoomBy: (factor) => this.gestures.zoomBy(factor),
        fit: () => this.fit(),
        toggleFollowing: (leader) => this.follow(this.leader === leader ? null : leader),
        rename: (name) => this.change(() => (this.name = stored("name", name, true))),
        saveCopy: () => void saveCopy(this.items, fetchAsset).catch(() => this.say(WORDS.saveFailed)),
      },
      this.name,
    );
    /** @type {Leader | null} */
    this.leader = null;
    /** This is unknown until the first connection. @type {boolean | undefined} */
    this.couldEdit = undefined;
    this.notice = "";
    this.noticeTimer = 0;
    this.isFrameDue = false;
    this.isPresenceDue = false;
    this.sentPresence = "";

    const { awareness } = this.connection.provider;
    awareness?.on("change", (/** @type {Record<string, number[]>} */ changes) => {
      const clients = Object.values(changes).flat();
      for (const client of clients.filter((client) => client !== awareness.clientID)) {
        const summoner = this.people.update(client, awareness.getStates().get(client));
        if (summoner) this.follow(leaderOf(summoner));
        if (summoner) this.say(WORDS.following(summoner.name));
        this.update();
      }
    });
    canvas.addEventListener("pointerdown", () => (this.controls.people.hidden = true));
    canvas.addEventListener("contextmenu", (event) => event.preventDefault());
    addEventListener("resize", () => this.update());
    addEventListener("hashchange", () => location.reload());
    addEventListener("beforeunload", (event) => {
      const { state, provider } = this.connection;
      if (state === "offline" && provider.hasUnsyncedChanges && this.items.undoManager.canUndo()) event.preventDefault();
    });
    this.update();
  }

  /** @param {() => unknown} action */
  change(action) {
    action();
    this.update();
  }

  repaint() {
    this.board.invalidate();
    this.update();
  }

  /** @param {string} color */
  chooseColor(color) {
    this.tools.color = color;
    if (!["text", "note"].includes(this.tools.tool)) this.tools.tool = "pen";
  }

  /** @param {Leader | null} leader */
  follow(leader) {
    this.leader = leader;
    this.update();
  }

  fit() {
    const box = this.items.bounds() ?? { left: 0, top: 0, right: 1, bottom: 1 };
    const { clientWidth, clientHeight } = this.board.canvas;
    // A board with little on it is shown at full size, and no larger.
    const width = Math.max((box.right - box.left) * (1 + 2 * FIT_MARGIN), clientWidth);
    const height = Math.max((box.bottom - box.top) * (1 + 2 * FIT_MARGIN), clientHeight);
    const [left, top] = [(box.left + box.right - width) / 2, (box.top + box.bottom - height) / 2];
    this.board.view = this.board.fitting({ left, top, right: left + width, bottom: top + height });
    this.follow(null);
  }

  /** @param {string} notice */
  say(notice) {
    this.notice = notice;
    clearTimeout(this.noticeTimer);
    if (notice) this.noticeTimer = window.setTimeout(() => this.say(""), NOTICE_MILLISECONDS);
    this.update();
  }

  followConnection() {
    const { state, canEdit } = this.connection;
    if (state === "connected") {
      if (this.couldEdit === undefined) {
        this.fit();
        this.follow("host");
      } else if (this.couldEdit !== canEdit) {
        this.say(canEdit ? WORDS.nowEditor : WORDS.nowViewer);
      }
      this.couldEdit = canEdit;
      // The server has told the others that this guest left, and they take only a newer presence.
      this.sentPresence = "";
    }
    if (!canEdit && this.tools.press) this.tools.finish();
    this.update();
  }

  /** Has the next frame drawn, and the guest's presence sent if it has changed. */
  update() {
    if (!this.isFrameDue) requestAnimationFrame(() => this.drawFrame());
    if (!this.isPresenceDue) setTimeout(() => this.sendPresence(), PRESENCE_MILLISECONDS);
    this.isFrameDue = this.isPresenceDue = true;
  }

  drawFrame() {
    const { board, tools, items, connection } = this;
    this.isFrameDue = false;
    const people = [...this.people.all.values()];
    const followed = people.find((person) => leaderOf(person) === this.leader)?.view;
    if (followed && !tools.press) {
      const [[left, top], [right, bottom]] = followed;
      board.view = board.fitting({ left, top, right, bottom });
    }
    tools.isEnabled = connection.canEdit && items.activeLayer() !== undefined;
    if (!board.draw()) this.update();
    tools.draw();
    this.people.draw(board, (id) => items.byId.has(id));
    board.canvas.style.cursor = tools.isEnabled && tools.tool !== "hand" ? "crosshair" : "grab";
    if (items.name && document.title !== items.name) document.title = items.name;
    const statuses = { connecting: WORDS.connecting, connected: this.notice, offline: WORDS.offline, ended: connection.ending };
    this.controls.show({
      tool: tools.tool,
      color: tools.color,
      canEdit: tools.isEnabled,
      canUndo: items.undoManager.canUndo(),
      canRedo: items.undoManager.canRedo(),
      leader: this.leader,
      people,
      status: statuses[connection.state],
    });
  }

  sendPresence() {
    this.isPresenceDue = false;
    const { view, canvas } = this.board;
    /** @type {Box} */
    const area = { left: view.x, top: view.y, right: view.x + canvas.clientWidth / view.zoom, bottom: view.y + canvas.clientHeight / view.zoom };
    /** @type {Presence} */
    const presence = { name: this.name, wants: this.pictures.update(area) };
    if (this.tools.isEnabled) {
      // Two people who followed each other would push each other's views ever wider.
      const corners = [[area.left, area.top], [area.right, area.bottom]];
      Object.assign(presence, this.tools.presence(), this.leader === null && { view: corners });
    }
    const json = JSON.stringify(presence);
    if (json !== this.sentPresence) this.connection.provider.awareness?.setLocalState(presence);
    this.sentPresence = json;
  }
}

new Guest();
