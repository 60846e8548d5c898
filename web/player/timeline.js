// What a lesson shows at each time.

import { Drawing } from "../board/drawing.js";
/** @import { Aids, Box, LaserPoint, Lesson } from "../types" */

/** The view glides between two samples that are at most this many seconds apart, and jumps otherwise. */
const MAX_GLIDE = 0.1;
const LASER_LIFETIME = 0.9;

/**
 * An item is drawn from `from`, and is whole from `whole` until `until`. `times` has the time of each point.
 * @typedef {{ x: number, y: number, drawing: Drawing, from: number, whole: number, until: number, times: number[] }} Entry
 */

export class Timeline {
  /**
   * @param {Lesson} lesson
   * @param {() => void} onLoad This is called when a picture has become ready to draw.
   */
  constructor(lesson, onLoad) {
    this.lesson = lesson;
    const drawings = lesson.drawings.map((data) => new Drawing(data, onLoad));
    /** @type {Entry[]} */
    this.entries = lesson.items.map(({ drawing, at: [x, y], from, until = Infinity, pace = [] }) => {
      const times = [from];
      for (const milliseconds of pace) times.push(times[times.length - 1] + milliseconds / 1000);
      return { x, y, drawing: drawings[drawing], from, whole: times[times.length - 1], until, times };
    });
  }

  /**
   * Returns the items that are whole, from back to front.
   * @param {number} time
   * @returns {Entry[]}
   */
  itemsAt(time) {
    return this.entries.filter(({ whole, until }) => whole <= time && time < until);
  }

  /**
   * Returns the strokes that are being drawn, each with the number of its points so far.
   * @param {number} time
   * @returns {[Entry, number][]}
   */
  unfinishedAt(time) {
    const strokes = this.entries.filter(({ from, whole }) => from < time && time < whole);
    return strokes.map((stroke) => [stroke, countUpTo(stroke.times, time, (pointTime) => pointTime)]);
  }

  /**
   * Starts loading the pictures that appear soon, so that none is missing for a moment.
   * @param {number} time
   */
  preload(time) {
    for (const { drawing, from } of this.entries) {
      if (!drawing.data.ink && from > time && from < time + 3) drawing.load();
    }
  }

  /**
   * @param {number} time
   * @returns {Box}
   */
  areaAt(time) {
    const { views } = this.lesson;
    const index = Math.max(countUpTo(views, time, ([from]) => from) - 1, 0);
    const before = views[index];
    const after = views[index + 1] ?? before;
    const gap = after[0] - before[0];
    const t = gap > 0 && gap <= MAX_GLIDE ? Math.max((time - before[0]) / gap, 0) : 0;
    const [, left, top, right, bottom] = before.map((value, edge) => value + (after[edge] - value) * t);
    return { left, top, right, bottom };
  }

  /**
   * @param {number} time
   * @returns {Aids}
   */
  aidsAt(time) {
    const { aids } = this.lesson;
    return aids[Math.max(countUpTo(aids, time, ({ from }) => from) - 1, 0)];
  }

  /**
   * @param {number} time
   * @returns {LaserPoint[]}
   */
  laserAt(time) {
    const { laser } = this.lesson;
    const [first, end] = [time - LASER_LIFETIME, time].map((limit) => countUpTo(laser, limit, ([at]) => at));
    return laser.slice(first, end).map(([at, x, y, continues]) => {
      return { x, y, strength: Math.max(1 - (time - at) / LASER_LIFETIME, 0), continues: continues === 1 };
    });
  }

  /**
   * @param {number} time
   * @returns {string}
   */
  captionAt(time) {
    const { captions } = this.lesson;
    const caption = captions[countUpTo(captions, time, ({ start }) => start) - 1];
    return caption && time < caption.end ? caption.text : "";
  }

  /**
   * @param {number} time
   * @returns {number} The chapter's index, or -1 before the first.
   */
  chapterAt(time) {
    return countUpTo(this.lesson.chapters, time + 0.01, ({ from }) => from) - 1;
  }
}

/**
 * Returns how many of `values`, which are in order of time, come no later than `time`.
 * @template T
 * @param {T[]} values
 * @param {number} time
 * @param {(value: T) => number} timeOf
 * @returns {number}
 */
function countUpTo(values, time, timeOf) {
  let low = 0;
  let high = values.length;
  while (low < high) {
    const middle = (low + high) >> 1;
    if (timeOf(values[middle]) <= time) low = middle + 1;
    else high = middle;
  }
  return low;
}
