// The player of an exported lesson: its clock, its controls and its keys.

import { drawAids, drawLaser } from "../board/aids.js";
import { BoardCanvas } from "../board/board_canvas.js";
import { element, iconButton, setIcon } from "../board/dom.js";
import { Gestures } from "../board/gestures.js";
import { Timeline } from "./timeline.js";
/** @import { Lesson } from "../types" */
/** @import { Entry } from "./timeline.js" */

const SPEEDS = [0.5, 0.75, 1, 1.25, 1.5, 2];
const SKIP_SECONDS = 5;
/** A tap on a stroke plays from this many seconds before it. */
const LEAD_SECONDS = 1;
const TAP_REACH_PIXELS = 12;
const ICONS = {
  play: "M7 5v14l12-7z",
  pause: "M8 5v14M16 5v14",
  captions: "M3 6h18v12H3zM7 11h3M13 11h4M7 15h6M16 15h1",
  follow: "M12 3v4M12 17v4M3 12h4M17 12h4M12 8a4 4 0 1 0 0 8a4 4 0 1 0 0-8",
  fullScreen: "M4 9V4h5M15 4h5v5M20 15v5h-5M9 20H4v-5",
};

/** The time in the lesson. It follows the sound, and runs by itself if there is none. */
class Clock {
  /**
   * @param {Lesson} lesson
   * @param {() => void} onSoundLost
   */
  constructor({ sound, seconds }, onSoundLost) {
    this.length = seconds;
    this.speed = 1;
    this.isPlaying = false;
    this.time = 0;
    this.lastTick = performance.now();
    /** @type {HTMLAudioElement | null} */
    this.audio = null;
    if (sound) {
      const bytes = Uint8Array.from(atob(sound), (character) => character.charCodeAt(0));
      const src = URL.createObjectURL(new Blob([bytes], { type: "audio/ogg; codecs=opus" }));
      this.audio = document.body.appendChild(element("audio", { src, preload: "auto" }));
      this.audio.onerror = () => {
        this.audio = null;
        onSoundLost();
      };
    }
  }

  tick() {
    const now = performance.now();
    if (this.isPlaying && this.audio) {
      this.time = this.audio.ended ? this.length : this.audio.currentTime;
      this.isPlaying = !this.audio.paused;
    } else if (this.isPlaying) {
      this.time = Math.min(this.time + ((now - this.lastTick) / 1000) * this.speed, this.length);
      this.isPlaying = this.time < this.length;
    }
    this.lastTick = now;
  }

  /** @param {boolean} isPlaying */
  setPlaying(isPlaying) {
    this.tick();
    if (isPlaying && this.time >= this.length) this.seek(0);
    this.isPlaying = isPlaying;
    // A browser that refuses to play leaves the sound paused, which the next tick sees.
    if (isPlaying) this.audio?.play().catch(() => {});
    else this.audio?.pause();
  }

  /** @param {number} time */
  seek(time) {
    this.time = Math.min(Math.max(time, 0), this.length);
    if (this.audio) this.audio.currentTime = this.time;
  }

  /** @param {number} speed */
  setSpeed(speed) {
    this.speed = speed;
    if (this.audio) this.audio.playbackRate = speed;
  }
}

class Player {
  /** @param {Lesson} lesson */
  constructor(lesson) {
    this.lesson = lesson;
    this.follows = true;
    this.showsCaptions = true;
    this.isFrameRequested = false;
    /** @type {Entry[]} */
    this.shown = [];
    this.notice = element("p", { id: "notice", role: "alert" });
    this.caption = element("p", { id: "caption", dir: "auto" });
    this.clock = new Clock(lesson, () => this.notice.append(lesson.labels["player-no-sound"]));
    this.timeline = new Timeline(lesson, () => {
      this.board.invalidate();
      this.update();
    });
    const canvas = element("canvas", { role: "img", ariaLabel: lesson.labels["player-board"] });
    this.board = new BoardCanvas(canvas, lesson.paper, () => this.shown);
    this.gestures = new Gestures(this.board, {
      pans: () => true,
      onMove: () => this.setFollows(false),
      onTap: (x, y) => this.tap(x, y),
    });
    this.controls = this.makeControls();
    const stage = element("main", {}, [canvas, this.notice, this.caption]);
    document.body.append(stage, element("nav", { className: "bar" }, Object.values(this.controls)));
    new ResizeObserver(() => this.update()).observe(canvas);
    addEventListener("keydown", (event) => this.press(event));
    this.clock.audio?.addEventListener("play", () => {
      this.clock.isPlaying = true;
      this.update();
    });
  }

  makeControls() {
    const { labels, seconds, chapters, captions } = this.lesson;
    const position = element("input", { id: "position", type: "range", max: String(seconds), step: "any" });
    position.ariaLabel = labels["player-position"];
    position.oninput = () => this.seek(position.valueAsNumber);
    const chapter = element("select", { id: "chapter", ariaLabel: labels["player-chapters"] });
    chapter.append(...chapters.map(({ title }) => new Option(title)));
    chapter.hidden = chapters.length < 2;
    chapter.onchange = () => this.goToChapter(chapter.selectedIndex);
    const speed = element("select", { id: "speed", ariaLabel: labels["player-speed"] });
    speed.append(...SPEEDS.map((value) => new Option(`${value}×`, String(value), false, value === 1)));
    speed.onchange = () => this.clock.setSpeed(Number(speed.value));
    const controls = {
      play: iconButton("play", labels["player-play"], ICONS.play, () => this.togglePlaying()),
      position,
      time: element("output", { id: "time", ariaLive: "off" }),
      chapter,
      speed,
      captions: iconButton("captions", labels["player-captions"], ICONS.captions, () => this.toggleCaptions()),
      follow: iconButton("follow", labels["player-follow"], ICONS.follow, () => this.setFollows(!this.follows)),
      fullScreen: iconButton("full-screen", labels["player-full-screen"], ICONS.fullScreen, toggleFullScreen),
    };
    controls.captions.hidden = captions.length === 0;
    controls.fullScreen.hidden = !document.fullscreenEnabled;
    return controls;
  }

  /** @param {KeyboardEvent} event */
  press(event) {
    const isForControl =
      event.target instanceof HTMLSelectElement || (event.target instanceof HTMLButtonElement && event.key === " ");
    if (event.ctrlKey || event.metaKey || event.altKey || isForControl) return;
    const { time } = this.clock;
    /** @type {Record<string, (() => void) | undefined>} */
    const actions = {
      " ": () => this.togglePlaying(),
      k: () => this.togglePlaying(),
      ArrowLeft: () => this.seek(time - SKIP_SECONDS),
      ArrowRight: () => this.seek(time + SKIP_SECONDS),
      ArrowUp: () => this.changeSpeed(1),
      ArrowDown: () => this.changeSpeed(-1),
      Home: () => this.seek(0),
      End: () => this.seek(Infinity),
      PageUp: () => this.goToChapter(this.timeline.chapterAt(time) - 1),
      PageDown: () => this.goToChapter(this.timeline.chapterAt(time) + 1),
      "+": () => this.gestures.zoomBy(1.5),
      "=": () => this.gestures.zoomBy(1.5),
      "-": () => this.gestures.zoomBy(1 / 1.5),
      0: () => this.setFollows(true),
      c: () => this.toggleCaptions(),
      f: toggleFullScreen,
    };
    const action = actions[event.key];
    if (action) {
      event.preventDefault();
      action();
    }
  }

  /**
   * Plays from when the stroke at a point was written. A tap beside the ink plays or pauses.
   * @param {number} x
   * @param {number} y
   */
  tap(x, y) {
    const reach = TAP_REACH_PIXELS / this.board.view.zoom;
    const written = this.shown.filter((item) => item.from > 0 && item.drawing.data.ink);
    const stroke = written.reverse().find((item) => item.drawing.touches(x - item.x, y - item.y, reach));
    if (stroke) this.clock.seek(stroke.from - LEAD_SECONDS);
    this.clock.setPlaying(stroke !== undefined || !this.clock.isPlaying);
    this.update();
  }

  togglePlaying() {
    this.clock.setPlaying(!this.clock.isPlaying);
    this.update();
  }

  toggleCaptions() {
    this.showsCaptions = !this.showsCaptions;
    this.update();
  }

  /** @param {boolean} follows */
  setFollows(follows) {
    this.follows = follows;
    this.update();
  }

  /** @param {number} time */
  seek(time) {
    this.clock.seek(time);
    this.update();
  }

  /** @param {number} index */
  goToChapter(index) {
    const chapter = this.lesson.chapters[Math.max(index, 0)];
    if (chapter) this.seek(chapter.from);
  }

  /** @param {number} steps */
  changeSpeed(steps) {
    this.clock.setSpeed(SPEEDS[SPEEDS.indexOf(this.clock.speed) + steps] ?? this.clock.speed);
    this.controls.speed.value = String(this.clock.speed);
  }

  /** Asks for a frame. Nothing is drawn at rest. */
  update() {
    if (this.isFrameRequested) return;
    this.isFrameRequested = true;
    requestAnimationFrame(() => {
      this.isFrameRequested = false;
      this.clock.tick();
      const isFinal = this.drawBoard(this.clock.time);
      this.showControls(this.clock.time);
      if (this.clock.isPlaying || !isFinal) this.update();
    });
  }

  /**
   * @param {number} time
   * @returns {boolean} Whether the picture is final.
   */
  drawBoard(time) {
    const { board, timeline, shown } = this;
    const items = timeline.itemsAt(time);
    if (shown.every((item, index) => item === items[index])) {
      items.slice(shown.length).forEach((item) => board.addOnTop(item));
    } else {
      board.invalidate();
    }
    this.shown = items;
    timeline.preload(time);
    if (this.follows) board.view = board.fitting(timeline.areaAt(time));
    const isFinal = board.draw();
    for (const [stroke, pointCount] of timeline.unfinishedAt(time)) board.drawOver(stroke, pointCount);
    drawLaser(board, timeline.laserAt(time));
    drawAids(board, timeline.aidsAt(time), this.lesson.marks);
    return isFinal;
  }

  /** @param {number} time */
  showControls(time) {
    const { controls, clock, lesson } = this;
    const state = clock.isPlaying ? "pause" : "play";
    if (controls.play.dataset.state !== state) {
      controls.play.dataset.state = state;
      setIcon(controls.play, lesson.labels[`player-${state}`], ICONS[state]);
    }
    controls.position.valueAsNumber = time;
    controls.position.ariaValueText = clockTime(time);
    controls.time.value = `${clockTime(time)} / ${clockTime(lesson.seconds)}`;
    if (document.activeElement !== controls.chapter) {
      controls.chapter.selectedIndex = Math.max(this.timeline.chapterAt(time), 0);
    }
    controls.captions.ariaPressed = String(this.showsCaptions);
    controls.follow.ariaPressed = String(this.follows);
    this.caption.textContent = this.showsCaptions ? this.timeline.captionAt(time) : "";
  }
}

function toggleFullScreen() {
  if (document.fullscreenElement) document.exitFullscreen();
  else document.documentElement.requestFullscreen?.();
}

/**
 * @param {number} seconds
 * @returns {string}
 */
function clockTime(seconds) {
  const text = new Date(seconds * 1000).toISOString().slice(11, 19);
  return text.replace(/^0(0:0?)?/, "");
}

new Player(JSON.parse(document.getElementById("lesson")?.textContent ?? "")).update();
