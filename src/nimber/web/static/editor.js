// Choosing the game: the menu, the rule, its parameters, and what is wrong with them.

import { $, element, fill } from "./dom.js";
import { Channel } from "./server.js";
import { familyFields, gameName, get, isTyped, update, without } from "./state.js";
import { inLanguage, language, say, showProblem } from "./words.js";

const GAME_FIELDS = ["p.", "slice.", "start", "heaps", "arity", "size", "row", "cell", "step", "from", "look"];
const channel = new Channel();
let games = [];
let fault = null;
let menuLanguage = null;

export function setCatalogue(listed) {
  games = listed;
}

const chosen = () => (isTyped() ? undefined : games.find((game) => game.name === gameName()));

/** Labelled inputs for `[field, label, placeholder]`. They are kept while they stay the same, and so is the focus. */
export function showInputs(box, wanted, properties) {
  const key = JSON.stringify(wanted);
  if (box.dataset.key === key) return;
  box.dataset.key = key;
  const labels = wanted.map(([field, label, placeholder = ""]) => {
    const input = element("input", { value: get(field), placeholder, ...properties });
    input.dataset.field = field;
    return element("label", { className: "code" }, `${label} =`, input);
  });
  fill(box, ...labels);
}

function showFault() {
  showProblem($("fault"), isTyped() && !get("rule").trim() ? null : fault);
  for (const input of document.querySelectorAll("#rule, input[data-field]")) {
    input.ariaInvalid = String(fault?.field === (input.dataset.field ?? "game"));
  }
}

function showShape(shape) {
  fault = shape.error;
  if (shape.parameters) {
    showInputs($("parameters"), shape.parameters.map((name) => [`p.${name}`, name]), { autocomplete: "off" });
    $("grundy").disabled = !shape.grundy;
    $("grundy").title = shape.grundy ? "" : say("noGrundy");
  }
  if (!fault) {
    $("heaps-label").hidden = !shape.heaps;
    $("arity-label").hidden = !shape.arity;
    $("arity-label").lastElementChild.placeholder = shape.arity ?? "";
  }
  if (fault?.field === "start") $("options").open = true;
  showFault();
}

export function showEditor() {
  if (menuLanguage !== language()) {
    menuLanguage = language();
    const label = ({ name, chinese }) => inLanguage([name, chinese ? `${chinese} ${name}` : name]);
    const options = games.map((game) => element("option", { value: game.name }, label(game)));
    fill($("games"), element("option", { value: "" }, say("ownRule")), ...options);
  }
  const game = chosen();
  const text = game?.rule ?? familyFields().game;
  $("games").value = game?.name ?? "";
  $("summary").textContent = game ? inLanguage(game.summary) : say("ruleHelp");
  if ($("rule").value !== text) $("rule").value = text;
  showFault();
  channel.ask("shape", familyFields(), showShape);
}

$("games").addEventListener("change", ({ target }) => {
  const game = games.find(({ name }) => name === target.value);
  if (!game) return update({ rule: $("rule").value, game: "" });
  $("options").open = "start" in game.fields;
  update({ ...without(...GAME_FIELDS), ...game.fields, game: game.name, rule: null });
});

$("rule").addEventListener("input", ({ target }) => {
  // A rule that replaces a catalogue game does not inherit its openings, unless it keeps its coordinates.
  const head = (rule) => rule.split("->")[0];
  const game = chosen();
  const inherited = game && head(game.rule) !== head(target.value) ? without("start", "from", "heaps") : {};
  update({ ...inherited, rule: target.value, game: "" });
});
