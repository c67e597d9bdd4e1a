// Decides when to ask the server for which decks: first what is missing, then what may be next.

const PATIENCE = 120; // ms that an unanswered ask may hold up a newer one
const LEAST_GAP = 10; // ms between asks, which keeps a fast display within the server's rate limit
const QUIET = 60; // ms without a change before frames are fetched ahead

export class Supply {
  #pending = null;
  #timer = 0;
  #askedAt = -Infinity;
  #failedOn = null; // asking again for the same settings would fail again

  /** `lab` gives the state; `lane` is its line to the server. */
  constructor(lab, lane) {
    this.lab = lab;
    this.lane = lane;
    lane.listen({
      reply: (decks, id) => this.#receive(decks, id),
      progress: (fraction) => lab.showProgress(fraction),
      done: (failed) => this.#finish(failed),
      reset: () => this.#reset(),
    });
  }

  /** Call after every look-up. */
  review() {
    clearTimeout(this.#timer);
    const { held } = this.lab;
    const missing = this.lab.missing.filter((part) => !(held && part.on_release));
    if (!this.lane.isOpen || this.#failedOn === this.lab.settings) return;
    if (!missing.length) {
      if (!held) this.#timer = setTimeout(() => this.#askAhead(), QUIET);
      return;
    }
    if (missing.every((part) => this.#isComing(part, part.spans) || this.#isComing(part, held))) return;
    const wait = this.#askedAt + (this.#pending?.urgent ? PATIENCE : LEAST_GAP) - performance.now();
    if (wait > 0) {
      this.#timer = setTimeout(() => this.review(), wait);
      return;
    }
    const now = missing.map((part) => [part, part.spans]);
    this.#ask([...now, ...this.#lacking().filter(([, axis]) => axis === held)], now.length);
  }

  #askAhead() {
    const wants = this.#lacking();
    if (!wants.every(([part, axis]) => this.#isComing(part, axis))) this.#ask(wants, 0);
  }

  /** The decks along this figure's controls that are not here yet. */
  #lacking() {
    const { decks, parts, settings, controls } = this.lab;
    const isHere = (part, axis) =>
      axis === "seed"
        ? [1, 2].every((steps) => decks.find(part, { ...settings, seed: this.lab.seedAfter(steps) }))
        : decks.hasAlong(part, axis, settings);
    return [...new Set(["seed", "sigma", "n", ...parts.flatMap((part) => part.ahead)])]
      .filter((axis) => controls.has(axis))
      .flatMap((axis) => parts.filter((p) => p.ahead.includes(axis) && !isHere(p, axis)).map((p) => [p, axis]))
      .sort(([a], [b]) => a.slow - b.slow);
  }

  #isComing(part, axis) {
    const asked = this.#pending;
    const isSame = (name) => (name === axis && axis !== "seed") || asked.settings[name] === this.lab.settings[name];
    return asked?.wants.some(([p, a]) => p === part && a === axis) && part.reads.every(isSame);
  }

  #ask(wants, urgent) {
    const { settings } = this.lab;
    const id = this.lane.send({ settings, wants: wants.map(([part, axis]) => [part.name, axis]) });
    this.#pending = { id, settings, wants, urgent };
    this.#askedAt = performance.now();
  }

  #receive(decks, id) {
    for (const deck of decks) {
      this.lab.decks.add(deck);
      const isPlain = this.lab.parts.some((part) => part.name === deck.part && part.spans === deck.axis);
      if (isPlain) this.lab.standIn(deck);
      if (id !== this.#pending?.id) continue;
      this.#pending.wants = this.#pending.wants.filter(([p, axis]) => p.name !== deck.part || axis !== deck.axis);
      this.#pending.urgent = Math.max(0, this.#pending.urgent - 1);
    }
    this.lab.refresh();
  }

  #finish(failed) {
    if (failed) {
      this.#failedOn = this.#pending?.settings;
      this.lab.decks.dropStandIns();
      if (this.lab.missing.length) this.lab.page.notices.set("failure", { say: "failed" });
    }
    this.#pending = null;
    this.lab.showProgress(null);
    this.lab.refresh();
  }

  #reset() {
    this.#failedOn = null;
    this.#finish(false);
  }
}
