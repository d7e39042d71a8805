// Starts the page, and ties each control with a `data-field` to that field of the state.

import { showAnalysis } from "./analysis.js";
import { draw, drawWith, isCutOff, retry } from "./answers.js";
import { showChart } from "./chart.js";
import { $ } from "./dom.js";
import { showEditor } from "./editor.js";
import { currentGame, hasGrundy } from "./game.js";
import { showLaw } from "./law.js";
import { showLengths } from "./lengths.js";
import { setMenu, showMenu } from "./menu.js";
import { showPlay } from "./play.js";
import { get, go, update, watch } from "./state.js";
import { language, prefer, translate } from "./words.js";

/** Switches that Back undoes. */
const STEPS = ["view", "misere", "first"];

/** An element's `data-for` lists the stages that it belongs to. */
function showStage() {
  const { stage } = currentGame();
  for (const node of document.querySelectorAll("[data-for]"))
    node.hidden = !node.dataset.for.split(" ").includes(stage);
}

function showControls() {
  const shown = { lang: language(), grundy: hasGrundy() ? get("grundy") && "1" : "" };
  for (const control of document.querySelectorAll("[data-field]")) {
    const value = shown[control.dataset.field] ?? get(control.dataset.field);
    if (control.tagName === "BUTTON") control.ariaPressed = String(control.value === value);
    else if (control.value !== value) control.value = value;
  }
  $("offline").hidden = !isCutOff();
}

addEventListener("click", ({ target }) => {
  if (!target.matches("button[data-field]")) return;
  (STEPS.includes(target.dataset.field) ? go : update)({ [target.dataset.field]: target.value });
});
addEventListener("input", ({ target }) => target.dataset.field && update({ [target.dataset.field]: target.value }));
$("reconnect").addEventListener("click", retry);

const menu = await (await fetch("api/games")).json();
prefer(menu.language);
setMenu(menu);
drawWith([
  translate,
  showStage,
  showMenu,
  showEditor,
  showChart,
  showLengths,
  showAnalysis,
  showLaw,
  showPlay,
  showControls,
]);
watch(draw);
document.querySelector("main").hidden = false;
draw();
