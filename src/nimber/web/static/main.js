// Starts the page, and ties each control with a `data-field` to that field of the state.

import { showChart } from "./chart.js";
import { setCatalogue, showEditor } from "./editor.js";
import { showLaw } from "./law.js";
import { showPlay } from "./play.js";
import { get, notify, update, watch } from "./state.js";
import { language, prefer, translate } from "./words.js";

function showControls() {
  const view = get("view") === "play" ? "play" : "chart";
  for (const section of document.querySelectorAll("[data-view]")) section.hidden = section.dataset.view !== view;
  for (const control of document.querySelectorAll("[data-field]")) {
    const value = control.dataset.field === "lang" ? language() : get(control.dataset.field);
    if (control.tagName === "BUTTON") control.ariaPressed = String(control.value === value);
    else if (control.value !== value) control.value = value;
  }
}

for (const [type, selector] of [["click", "button[data-field]"], ["input", "input[data-field]"]]) {
  addEventListener(type, ({ target }) => target.matches(selector) && update({ [target.dataset.field]: target.value }));
}

const { games, language: chosen } = await (await fetch("api/games")).json();
prefer(chosen);
setCatalogue(games);
for (const show of [translate, showControls, showChart, showEditor, showLaw, showPlay]) watch(show);
document.querySelector("main").hidden = false;
notify();
