// Fills the page's words and numbers from a frame. The markup says what goes where:
//   data-say="key"      a message            data-note="field"    the message that the frame names
//   data-value="field"  a value, as text     data-math="field"    MathML that Python typeset
//   data-label="key"    an accessible name   data-when="a=x|y b !c"  shown only while all hold

import { formats } from "./formats.js";

export class Words {
  #texts = {};

  constructor(catalogs, lang) {
    this.catalogs = catalogs;
    this.lang = lang;
  }

  /** A message without blanks, as plain text. */
  text(key) {
    const id = `${this.lang} ${key}`;
    const parse = () => new DOMParser().parseFromString(this.catalogs[this.lang][key], "text/html").body.textContent;
    return (this.#texts[id] ??= parse());
  }

  fill(root, frame) {
    const catalog = this.catalogs[this.lang];
    const each = (name, show) => {
      for (const [element, argument] of marked(root, name)) show(element, argument);
    };
    const write = (element, html) => put(element, "innerHTML", html) && (found = new WeakMap());
    each("when", (element, rule) => put(element, "hidden", !holds(rule, frame)));
    each("say", (element, key) => write(element, catalog[key] ?? key));
    each("note", (element, field) => write(element, catalog[at(frame, field)] ?? ""));
    each("math", (element, field) => put(element, "innerHTML", at(frame, field) ?? ""));
    each("value", (element, field) => {
      const value = at(frame, field);
      if (!isNew(element, "value", value)) return;
      const text = element.firstChild ?? element.appendChild(new Text());
      put(text, "data", formats[element.dataset.format ?? ""](value));
    });
    each("label", (element, key) => put(element, "ariaLabel", this.text(key)));
  }
}

// Searching the page would be most of a frame's work. Only a new message can bring new blanks.
let found = new WeakMap();
function marked(root, name) {
  const lists = found.get(root) ?? found.set(root, {}).get(root);
  return (lists[name] ??= Array.from(root.querySelectorAll(`[data-${name}]`), (e) => [e, e.dataset[name]]));
}

const at = (frame, path) => path.split(".").reduce((value, name) => value?.[name], frame);

function holds(rule, frame) {
  return rule.split(" ").every((term) => {
    if (term.startsWith("!")) return !at(frame, term.slice(1));
    const [field, options] = term.split("=");
    return options ? options.split("|").includes(String(at(frame, field))) : at(frame, field);
  });
}

// Most of the page is the same from one frame to the next, and is left untouched.
const written = new WeakMap();
function isNew(element, property, value) {
  const last = written.get(element) ?? written.set(element, {}).get(element);
  if (property in last && last[property] === value) return false;
  last[property] = value;
  return true;
}

function put(element, property, value) {
  if (!isNew(element, property, value)) return false;
  element[property] = value;
  return true;
}
