// What shows for an item until the host has drawn it.

import { Drawing } from "../board/drawing.js";
/** @import { Header } from "../types" */

export const FONT_FAMILY = "Inter, system-ui, sans-serif";
export const LINE_HEIGHT = 1.25;
const MAX_LINES = 50;

/** It shows a note's or a page's colour and any words, so that a guest's own are there even while the host is away. */
export class StandIn extends Drawing {
  /** @param {Header} header */
  constructor({ kind, bounds: [left, top, right, bottom], properties }) {
    super({ size: [right - left, bottom - top] }, () => {});
    this.kind = kind;
    this.properties = properties;
  }

  /** @param {CanvasRenderingContext2D} context */
  draw(context) {
    const { kind, properties } = this;
    const { color, text, text_color: textColor, font_size: fontSize } = properties;
    const [width, height] = this.data.size;
    if (kind === "note" || kind === "page" || kind === "image") {
      context.fillStyle = typeof color === "string" ? color : "#80808020";
      context.fillRect(0, 0, width, height);
    }
    if (typeof text !== "string" || typeof fontSize !== "number" || (kind !== "note" && kind !== "text")) return;
    const margin = kind === "note" ? width / 15 : 0;
    const fillStyle = typeof textColor === "string" ? textColor : "#000000";
    Object.assign(context, { font: `${fontSize}px ${FONT_FAMILY}`, textAlign: "start", textBaseline: "middle", fillStyle });
    text.split("\n", MAX_LINES).forEach((line, index) => {
      context.fillText(line, margin, margin + (index + 0.5) * fontSize * LINE_HEIGHT, width - 2 * margin);
    });
  }
}
