// All that the guest's page says.

export const WORDS = {
  hand: "Move the view (H)",
  pen: "Pen (P)",
  highlighter: "Highlighter (M)",
  eraser: "Eraser (E)",
  text: "Text (T)",
  note: "Note (N)",
  laser: "Laser (K)",
  undo: "Undo",
  redo: "Redo",
  zoomIn: "Zoom in",
  zoomOut: "Zoom out",
  fit: "Show the whole board",
  follow: "Follow the host",
  save: "Save a copy",
  saveFailed: "The copy cannot be saved, because one of the board’s images or PDFs cannot be downloaded.",
  board: "The shared board",
  ownName: "Your name",
  guest: "Guest",
  connecting: "Connecting…",
  offline: "You are offline. Keep this page open, and your edits merge when the connection is back.",
  nowViewer: "You can now only watch.",
  nowEditor: "You can now edit.",
  /** @type {(name: string) => string} */
  following: (name) => `Following ${name}`,
  /** @type {(count: number) => string} */
  people: (count) => (count === 1 ? "1 person" : `${count} people`),
  colors: ["Black", "Red", "Blue", "Green"],
  roles: { host: "Host", editor: "Can edit", viewer: "Watching" },
};

/** The reasons for being disconnected that connecting again would not help with. @type {Map<string, string>} */
export const ENDINGS = new Map([
  ["wrong-link", "This link is wrong, or has been revoked. Ask the host for a new one."],
  ["removed", "The host has removed you from this board."],
  ["ended", "The host has stopped sharing this board."],
  ["malformed", "You have been disconnected, because the server could not understand a message."],
  ["too-large", "You have been disconnected, because an edit was too large for the server."],
]);
