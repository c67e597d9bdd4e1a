// Carries the reader's place, and each figure's settings, over to the other language's page.
// Both pages have the same blocks in the same order.

import { recall, remember } from "./memory.js";

export function keepPlaceAcrossLanguages(figures) {
  const blocks = [...document.querySelector("article").children];
  const header = document.querySelector("header");
  const boxOf = (block) => block.getBoundingClientRect();

  document.querySelector("[data-switch-language]").addEventListener("click", () => {
    const index = blocks.findIndex((block) => boxOf(block).bottom > header.offsetHeight);
    const { top, height } = boxOf(blocks[index]);
    const settings = [...figures].map(([name, figure]) => [name, figure.settings]);
    remember("place", { index, past: (header.offsetHeight - top) / height, settings }, "sessionStorage");
  });

  const { index, past, settings = [] } = recall("place", "sessionStorage");
  remember("place", {}, "sessionStorage");
  for (const [name, values] of settings) figures.get(name)?.show(values);
  if (index && blocks[index]) {
    const { top, height } = boxOf(blocks[index]);
    scrollBy(0, top + past * height - header.offsetHeight);
  }
}
