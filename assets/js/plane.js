// Places what a frame holds on a plane (app/figures/plane.py). Nothing here computes a loss or an estimate.

import { Dots } from "./dots.js";
import { LAYERS, UNIT_LENGTH } from "./layers.js";
import { Sketch } from "./sketch.js";

export class Plane {
  #derived = new WeakMap();

  constructor(figure, theme, words) {
    Object.assign(this, { theme, words, dots: new Dots(figure, theme) });
  }

  /** The entries for the plane's sources and ranges. */
  place(frame, size) {
    if (!frame.window) return { contours: undefined }; // not the setting of that name
    const [cx, cy, radius] = frame.window;
    const inView = ([x, y]) => [(x - cx) / (2 * radius) + 0.5, (y - cy) / (2 * radius) + 0.5];
    const dots = this.dots.place(frame, size);
    const scene = {
      frame,
      dots,
      inView,
      origin: inView([frame.x, frame.y]),
      // View widths per unit of gradient. Without a `unit`, arrows are in the data's coordinates.
      scale: frame.unit ? UNIT_LENGTH / frame.unit : 1 / (2 * radius),
      sketch: new Sketch(this.theme, size),
      colours: this.theme.colours,
      ramp: this.dots.ramp,
      words: this.words,
    };
    for (const draw of LAYERS) draw(scene);
    return {
      ...scene.sketch.finish(),
      [this.dots.sourceName]: dots,
      ...this.#once(frame.window, () => ({ x_window: [cx - radius, cx + radius], y_window: [cy - radius, cy + radius] })),
      contours: this.#once(frame.outlines, outlines),
      undefined: this.#once(frame.undefined_outlines, outlines),
    };
  }

  /** The same object for the same input, which lets the figure leave that source alone. */
  #once(input, derive) {
    if (!input) return undefined;
    return this.#derived.get(input) ?? this.#derived.set(input, derive(input)).get(input);
  }
}

/** Undoes `compact` of app/contours.py. */
function outlines(regions) {
  const expand = (axis) => regions.map((rows) => Float32Array.from(rows[axis], (v) => (v ? (v - 1) / 20000 - 1 : NaN)));
  return { xs: expand(0), ys: expand(1), height: regions.map((_, i) => (i + 1) / Math.max(regions.length, 2)) };
}
