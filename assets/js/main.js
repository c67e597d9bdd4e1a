// The lab page.

import { connect } from "./connection.js";
import { Lab } from "./lab.js";
import { followInAddressBar } from "./link.js";
import { Page } from "./page.js";

const page = new Page();
const root = document.querySelector("[data-lab]");
const { settings, refusals } = JSON.parse(document.getElementById("visit").textContent);
const lab = new Lab(root, page, settings);
page.goOnline(connect);
lab.refuse(refusals);
followInAddressBar(lab);

document.querySelector("[data-switch-language]")?.addEventListener("click", () => {
  const lang = Object.keys(page.config.messages).find((other) => other !== lab.settings.lang);
  document.documentElement.lang = page.words.lang = lang;
  document.title = page.words.text("title");
  page.words.fill(document.querySelector("header"), { lang });
  document.querySelector("[data-lesson-link]").search = `lang=${lang}`;
  page.notices.render();
  lab.change({ lang });
});
