// The clock of a replay, and its controls: play, pause, step, speed and the scrubber.
import { button, enable, field, find, grouped, onControls, part, show } from "web/dom.js";

/** In steps a second. */
const SPEEDS = [1, 2, 4, 8, 16, 64, 256, 1024, 4096];
const USUAL_SPEED = 4;
const LONGEST_PLAY_S = 90;
const STILL = matchMedia("(prefers-reduced-motion: reduce)");

class Transport {
  length = 0;
  /** @type {{onTime?: () => void, onRest?: () => void}} Told when the time changes, and when it comes to rest. */
  screen = {};
  /** The keys of a screen that only replays. */
  keys = {
    " ": () => this.toggle(),
    arrowleft: () => this.nudge(-1),
    arrowright: () => this.nudge(1),
    home: () => this.jump(0),
    end: () => this.jump(this.length),
    "[": () => this.#changeSpeed(-1),
    "]": () => this.#changeSpeed(1),
  };

  #time = 0;
  /** Where the clock is running to. */
  #goal = 0;
  #playing = false;
  #running = false;
  #scrubber = field("scrubber");
  #speed = find("speed", HTMLSelectElement);

  constructor() {
    this.#speed.append(...SPEEDS.map((speed) => new Option(`${grouped(speed)}/s`, String(speed))));
    this.#speed.value = String(USUAL_SPEED);
    this.#scrubber.addEventListener("input", () => this.jump(this.#scrubber.valueAsNumber));
    onControls(() => ({ back: this.keys.arrowleft, forward: this.keys.arrowright, play: this.keys[" "] }));
  }

  /** In steps; between two of them while things move. */
  get time() {
    return STILL.matches ? Math.floor(this.#time) : this.#time;
  }

  /** The step that the user is at, even if the picture is still on its way there. */
  get step() {
    return this.#playing ? Math.ceil(this.#time) : this.#goal;
  }

  /** The step at which the clock will come to rest. */
  get goal() {
    return this.#goal;
  }

  get isPlaying() {
    return this.#playing;
  }

  /** Chooses a speed at which the rest does not take long. */
  pace(seconds = LONGEST_PLAY_S) {
    const least = Math.max(USUAL_SPEED, (this.length - this.step) / seconds);
    this.#speed.value = String(SPEEDS.find((speed) => speed >= least) ?? SPEEDS.at(-1));
  }

  toggle() {
    if (this.#playing) return this.glide(this.step);
    if (this.step === this.length) this.jump(0);
    this.play();
  }

  play(until = this.length) {
    this.#run(until, true);
  }

  /** @param {number} steps */
  nudge(steps) {
    this.glide(this.step + steps);
  }

  /** @param {number} step to move to in a short animation */
  glide(step) {
    this.#run(step, false);
  }

  /** @param {number} step */
  jump(step) {
    this.#time = this.#goal = Math.max(0, Math.min(step, this.length));
    this.#playing = false;
    this.announce();
  }

  /**
   * @param {number} goal
   * @param {boolean} playing
   */
  #run(goal, playing) {
    this.#goal = Math.max(0, Math.min(goal, this.length));
    this.#playing = playing;
    if (this.#running) return;
    this.#running = true;
    requestAnimationFrame((now) => this.#tick(now, now));
  }

  /**
   * @param {number} before
   * @param {number} now
   */
  #tick(before, now) {
    const gap = this.#goal - this.#time;
    // A jump has got there first, and has said so.
    if (gap === 0 && !this.#playing && before < now) return void (this.#running = false);
    const speed = this.#playing ? Number(this.#speed.value) : Math.max(USUAL_SPEED, 5 * Math.abs(gap));
    const stride = STILL.matches && !this.#playing ? Infinity : (speed * (now - before)) / 1000;
    this.#running = Math.abs(gap) > stride;
    this.#time = this.#running ? this.#time + Math.sign(gap) * stride : this.#goal;
    this.#playing &&= this.#running;
    if (this.#running) requestAnimationFrame((next) => this.#tick(now, next));
    this.announce();
  }

  /** @param {number} notches */
  #changeSpeed(notches) {
    this.#speed.selectedIndex = Math.max(0, Math.min(this.#speed.selectedIndex + notches, SPEEDS.length - 1));
  }

  /** Shows the time and the length, and tells the screen. */
  announce() {
    const step = Math.floor(this.#time);
    this.#scrubber.max = String(this.length);
    this.#scrubber.valueAsNumber = step;
    button("play").ariaLabel = this.#playing ? "Pause" : "Play";
    enable({ back: this.step > 0, play: this.length > 0, forward: this.step < this.length });
    // A screen reader should not be told of every step that flies by.
    part("message").ariaLive = this.#playing ? "off" : "polite";
    show({ clock: `${grouped(step)} / ${grouped(this.length)}` });
    this.screen.onTime?.();
    if (this.#time === this.#goal) this.screen.onRest?.();
  }
}

export const transport = new Transport();
