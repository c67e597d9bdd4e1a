// Looks frames up in the decks that Python sent ahead (app/frames.py).

/** The parts that make up the frame for `settings`. */
export function partsFor(views, settings) {
  const holds = ([name, values]) => values.includes(settings[name]);
  return views[settings.view].parts.filter(
    (part) => Object.entries(part.when).every(holds) && !Object.entries(part.unless).some(holds),
  );
}

const fits = (deck, settings) => Object.keys(deck.key).every((name) => deck.key[name] === settings[name]);
const rowOf = (deck, settings) => (deck.axis ? deck.values.indexOf(settings[deck.axis]) : 0);

export class Decks {
  #byPart = new Map(); // part name → decks, newest first
  #shown = new Map(); // part name → content to keep up until the right one arrives

  constructor(keep = 24) {
    this.keep = keep;
  }

  add(deck) {
    this.#byPart.set(deck.part, [deck, ...this.#of(deck.part)].slice(0, this.keep));
  }

  /** Lets an answer that the finger has already left behind stand in for the one still to come. */
  standIn(deck, settings) {
    this.#shown.set(deck.part, contentOf(deck, Math.max(0, rowOf(deck, settings))));
  }

  /** With no answer on its way, old numbers must not pass for current ones. */
  dropStandIns() {
    this.#shown.clear();
  }

  hasAlong(part, axis, settings) {
    return this.#of(part.name).some((deck) => deck.axis === axis && fits(deck, settings));
  }

  /** The oldest match, so that a deck arriving later does not redraw the same frame. */
  find(part, settings) {
    return this.#of(part.name).findLast((deck) => fits(deck, settings) && rowOf(deck, settings) >= 0);
  }

  /** The frame for `settings`, and the parts of it that are stand-ins or absent. */
  lookUp(parts, settings) {
    const frame = { ...settings };
    const missing = [];
    for (const part of parts) {
      const deck = this.find(part, settings);
      if (deck) this.#shown.set(part.name, contentOf(deck, rowOf(deck, settings)));
      else missing.push(part);
      Object.assign(frame, this.#shown.get(part.name));
    }
    return { frame, missing };
  }

  #of(name) {
    return this.#byPart.get(name) ?? [];
  }
}

function contentOf(deck, row) {
  const content = { ...deck.shared };
  for (const name in deck.rows) content[name] = deck.rows[name][row];
  return content;
}
