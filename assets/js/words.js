// Fills the page's words and numbers from a frame. The markup says what goes where:
//   data-say="key"      a message            data-note="field"    the message that the frame names
//   data-value="field"  a value, as text     data-math="field"    MathML that Python typeset
//   data-label="key"    an accessible name   data-when="a=x|y b"  shown only while this holds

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
      for (const element of root.querySelectorAll(`[data-${name}]`)) show(element, element.dataset[name]);
    };
    each("when", (element, rule) => put(element, "hidden", !holds(rule, frame)));
    each("say", (element, key) => put(element, "innerHTML", catalog[key] ?? key));
    each("note", (element, field) => put(element, "innerHTML", catalog[at(frame, field)] ?? ""));
    each("math", (element, field) => put(element, "innerHTML", at(frame, field) ?? ""));
    each("value", (element, field) =>
      put(element, "textContent", formats[element.dataset.format ?? ""](at(frame, field))),
    );
    each("label", (element, key) => put(element, "ariaLabel", this.text(key)));
  }
}

const at = (frame, path) => path.split(".").reduce((value, name) => value?.[name], frame);

function holds(rule, frame) {
  return rule.split(" ").every((term) => {
    const [field, options] = term.split("=");
    return options ? options.split("|").includes(String(at(frame, field))) : at(frame, field);
  });
}

// Most of the page is the same from one frame to the next, and is left untouched.
const written = new WeakMap();
function put(element, property, value) {
  const last = written.get(element) ?? written.set(element, {}).get(element);
  if (last[property] !== value) element[property] = last[property] = value;
}
