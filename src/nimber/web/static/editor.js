// The rule, the fields that it needs, and what is wrong with them.

import { $, element, fill, note } from "./dom.js";
import { currentGame } from "./game.js";
import { PLACES, listing, ownRule, ruleText } from "./menu.js";
import { problem } from "./parts.js";
import { get, go, isTyped, update, without } from "./state.js";
import { inLanguage, say } from "./words.js";

/** A labelled input for a field. */
export function labelled(label, field, attributes = {}) {
  const input = element("input", { "data-field": field, autocomplete: "off", ...attributes });
  return element("label", { class: "code" }, `${label} =`, input);
}

function showShapeFields({ on, usual }) {
  $("on-label").hidden = !on;
  $("on-name").textContent = say(on === "grid" ? "gridSize" : "edges");
  $("on").placeholder = on ? usual : "";
  $("on").rows = on === "grid" ? 1 : 3;
  const mayHaveHeader = /^\s*\d+[\s,]+\d+\s*\n/.test(get("on"));
  $("head-label").hidden = !on || on === "grid" || !(mayHaveHeader || get("head"));
}

export function showEditor() {
  const { form, error, stage, kind } = currentGame();
  $("summary").textContent = listing() ? inLanguage(listing().summary) : say("ruleHelp");
  $("convention").textContent = say(get("misere") ? "misereMeans" : "normalMeans");
  if ($("rule").value !== ruleText()) $("rule").value = ruleText();
  fill(
    $("parameters"),
    form.parameters.map((name) => labelled(name, `p.${name}`)),
  );
  $("heaps-label").hidden = stage !== "chart" || !form.heaps;
  $("arity-label").hidden = stage !== "chart" || kind !== "list";
  $("arity").placeholder = form.arity ?? "";
  showShapeFields(form);
  $("start-label").hidden = !get("start") && !get("openings");
  $("add-start").hidden = !$("start-label").hidden;
  $("grundy").disabled = !form.grundy;
  $("grundy").title = form.grundy ? "" : say("noGrundy");
  const fault = ruleText().trim() ? error : null;
  fill($("fault"), problem(fault), fault?.field === "on" && !$("head-label").hidden && note(say("chooseHead")));
  for (const input of $("editor").querySelectorAll("#rule, [data-field]:not(button)")) {
    input.ariaInvalid = String(fault?.field === (input.dataset.field ?? "game"));
  }
}

$("rule").addEventListener("input", ({ target }) => {
  const header = (rule) => (rule.includes("->") ? rule.split("->")[0].trim() : "");
  const elsewhere = header(target.value) === header(ruleText()) ? {} : without(...PLACES);
  (isTyped() ? update : go)({ ...elsewhere, ...ownRule(target.value) });
});

$("add-start").addEventListener("click", () => {
  update({ openings: "1" });
  $("start").focus();
});
$("start").addEventListener("focus", () => update({ openings: "1" }));
