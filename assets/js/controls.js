// Binds native inputs marked `data-setting` to a lab's settings, both ways.

export class Controls {
  #edited = new WeakSet();

  constructor(lab) {
    this.lab = lab;
    this.stops = lab.page.config.stops;
    this.inputs = [...lab.root.querySelectorAll("input[data-setting]")];
    for (const input of this.inputs) this.#listen(input, input.dataset.setting);
    this.resample = lab.root.querySelector("[data-resample]");
    this.resample?.addEventListener("click", () => lab.resample());
    for (const button of lab.root.querySelectorAll("[data-set]")) {
      button.addEventListener("click", () => lab.change(JSON.parse(button.dataset.set)));
    }
  }

  has(name) {
    return name === "seed" ? !!this.resample : this.inputs.some((input) => input.dataset.setting === name);
  }

  /** Shows `settings`, leaving alone what someone is in the middle of typing. */
  show(settings, changed) {
    for (const input of this.inputs) {
      const name = input.dataset.setting;
      const value = settings[name];
      if (input.type === "radio") {
        input.checked = input.value === value && !(name === "landscape" && settings.formula);
      } else if (input.type === "checkbox") {
        input.checked = value;
      } else if (input.type === "range") {
        if (name === "generation") input.max = settings.steps;
        if (name in changed) this.#showSlider(input, name, value);
      } else if (name in changed || !this.#edited.has(input)) {
        this.#edited.delete(input);
        const text = boxText(name, value);
        if (input.value !== text) input.value = text;
      }
    }
  }

  /** Number boxes go back to the value in force; a formula stays, to be corrected. */
  refuse(name) {
    const box = this.inputs.find((input) => input.type === "text" && input.dataset.setting === name);
    if (name !== "formula") this.#edited.delete(box);
  }

  #showSlider(input, name, value) {
    const stops = this.stops[name];
    const distance = (i) => Math.abs(stops[i] - value);
    input.value = stops ? stops.reduce((best, _, i) => (distance(i) < distance(best) ? i : best), 0) : value;
    input.setAttribute("aria-valuetext", boxText(name, value));
  }

  #listen(input, name) {
    const { lab } = this;
    if (input.type === "range") {
      input.addEventListener("input", () => lab.change({ [name]: this.stops[name]?.[input.value] ?? +input.value }));
      holdWhilePressed(input, lab, name);
    } else if (input.type === "text") {
      input.addEventListener("input", () => this.#edited.add(input));
      // Unlike keydown, change ignores the Enter that ends an IME composition.
      input.addEventListener("change", () => lab.type(name, input.value));
    } else {
      input.addEventListener("change", () => lab.change({ [name]: input.type === "radio" ? input.value : input.checked }));
    }
  }
}

/** Tells the lab for how long `element` is being dragged, by pointer or by key. */
export function holdWhilePressed(element, lab, name) {
  element.addEventListener("pointerdown", () => lab.hold(name));
  element.addEventListener("keydown", (event) => event.key !== "Tab" && lab.hold(name));
  for (const type of ["pointerup", "pointercancel", "keyup", "blur"]) {
    element.addEventListener(type, () => lab.held === name && lab.hold(null));
  }
}

function boxText(name, value) {
  if (name === "picked") return value ? String(value) : "";
  return name === "sigma" && +value.toFixed(2) === value ? value.toFixed(2) : String(value);
}
