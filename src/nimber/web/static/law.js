// The formula with its verdict, the misère quotient, and the code.

import { ask, once, retry } from "./answers.js";
import { automatonPicture } from "./automaton.js";
import { currentChart } from "./chart.js";
import { $, element, fill, note, paragraphs } from "./dom.js";
import { currentGame } from "./game.js";
import { problemBox } from "./parts.js";
import { quotientTables } from "./quotient.js";
import { get, pick, update } from "./state.js";
import { said, say } from "./words.js";

const BUTTONS = { find: "formula", quotient: "quotient", python: "python", cpp: "cpp" };

function finding({ verdict, formula, lead, lines, automaton, quotient }) {
  const badge = element("span", { id: "verdict", class: ["verdict", verdict] }, say(verdict));
  return [
    element("div", { class: "row" }, badge, said(lead)),
    formula && element("p", { id: "formula" }, formula),
    element("div", { class: "note lines" }, paragraphs(said(lines))),
    automaton && automatonPicture(automaton),
    quotient && quotientTables(quotient),
  ];
}

function program({ code, note: caveat }) {
  const copy = () =>
    navigator.clipboard.writeText(code).then(
      () => update({ copied: "1" }),
      () => getSelection().selectAllChildren($("code")),
    );
  return [
    element("div", { class: "row" }, element("button", { onclick: copy }, say(get("copied") ? "copied" : "copy"))),
    caveat && element("p", { id: "caveat" }, said(caveat)),
    element("pre", { id: "code", tabindex: 0, "aria-live": "off" }, code),
  ];
}

/** A table must cover the chart, so that is awaited first. */
function askForCode(game, fields) {
  const hasChart = game.kind === "numbers" || (game.kind === "list" && !game.family.every);
  const { chart, isBusy } = hasChart ? currentChart(game) : {};
  return isBusy ? undefined : ask("code", { ...fields, ...pick("slice."), size: String(chart?.max[0] ?? get("size")) });
}

export function showLaw() {
  const game = currentGame();
  const { family, kind } = game;
  $("find").hidden = kind === "shape";
  $("quotient").hidden = kind !== "numbers";
  const wanted = Object.entries(BUTTONS).some(([id, law]) => law === get("law") && !$(id).hidden) && get("law");
  if (!wanted || !family) return fill($("law"));
  const isCode = wanted === "python" || wanted === "cpp";
  const fields = { ...family, ...pick("grundy") };
  const reply = isCode ? askForCode(game, { ...fields, target: wanted }) : ask(wanted, fields);
  if (!reply) return fill($("law"), note(say(wanted === "quotient" ? "searchingQuotient" : "searching")));
  fill($("law"), reply.error ? problemBox(reply.error) : isCode ? program(reply) : finding(reply));
  if (get("pressed")) {
    once("reveal the law", () => {
      $("law")
        .querySelector("#formula, #caveat, .lines, .problem, .row:has(button)")
        ?.scrollIntoView({ block: "nearest" });
      update({ pressed: "" });
    });
  }
}

for (const [id, law] of Object.entries(BUTTONS)) {
  $(id).addEventListener("click", () => {
    update({ law, pressed: "1" });
    retry();
  });
}
