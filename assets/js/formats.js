// How numbers are written. A blank in a message, `{name:format}`, names one of these.

const NO_VALUE = "—";
const isExtreme = (size) => size >= 1e6 || (size > 0 && size < 1e-3);
const fixed = (v, digits) => v.toFixed(digits).replace(/^-(?=[0.]+$)/, "");
const number = (write) => (v) => (Number.isFinite(v) ? write(v) : NO_VALUE);
const grouped = new Intl.NumberFormat("en", { maximumFractionDigits: 20 });
const rounded = new Intl.NumberFormat("en", { maximumSignificantDigits: 3 });

export const formats = {
  "": (v) => String(v ?? ""),
  exact: number((v) => grouped.format(v)),
  signed: number((v) => `${v < 0 ? "−" : "+"} ${grouped.format(Math.abs(v))}`),
  short: number((v) => (isExtreme(Math.abs(v)) ? v.toExponential(1) : rounded.format(v)).replace(/^-/, "−")),
  0: number((v) => fixed(v, 0)),
  1: number((v) => fixed(v, 1)),
  2: number((v) => (Math.abs(v) >= 1e4 ? v.toExponential(1) : fixed(v, 2))),
  3: number((v) => (isExtreme(Math.abs(v)) ? v.toExponential(3) : fixed(v, 3))),
  times: number((v) => `${v >= 1000 ? rounded.format(v) : fixed(v, 2)}×`),
  degrees: number((v) => `${fixed(v, 1)}°`),
  whole_degrees: number((v) => `${fixed(v, 0)}°`),
  vector(v) {
    if (!v?.every(Number.isFinite)) return NO_VALUE;
    const extreme = isExtreme(Math.max(...v.map(Math.abs)));
    // Padding keeps the digits still as signs come and go.
    return `(${Array.from(v, (c) => (extreme ? c.toExponential(3) : fixed(c, 3)).padStart(6)).join(", ")})`;
  },
};
