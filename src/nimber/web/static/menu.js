// The menu of games, with the rules that the user has typed in this tab.

import { $, element, fill } from "./dom.js";
import { drafts, keep } from "./drafts.js";
import { beforeHistoryMoves, gameFields, gameName, get, go, isTyped, pick, without } from "./state.js";
import { inLanguage, language, say } from "./words.js";

/** The fields that say which of a game's positions are looked at. */
export const PLACES = ["slice.", "arity", "cell", "step", "at", "from", "look"];
/** Those that belong to one game, and go when another is chosen. */
const OWN = ["p.", "start", "heaps", "on", "head", "size", "row", "largest", ...PLACES];
const GROUPS = ["heaps", "rows", "coins", "lists", "shapes"];
const LONGEST_LABEL = 60;

let games = [];
let examples = [];

export function setMenu(menu) {
  [games, examples] = [[...menu.games, ...menu.boards], menu.examples];
}

export const listedGame = () => (isTyped() ? undefined : games.find((game) => game.name === gameName()));
const listedExample = () => (isTyped() ? examples.find(({ rule }) => rule === get("rule")) : undefined);
export const listing = () => listedGame() ?? listedExample();
export const ruleText = () => listedGame()?.rule ?? gameFields().game;

/** The changes that turn a catalogue game into the user's own `rule`, with nothing that the catalogue had set. */
export function ownRule(rule) {
  const preset = listedGame()?.fields ?? {};
  const inherited = ["start", "heaps"].filter((name) => get(name) === preset[name]);
  return { ...(inherited.length ? without(...inherited, ...PLACES) : {}), rule, game: "" };
}

/** A rule of the user's own is worth keeping, and so is a shape that they gave to a game from the catalogue. */
function keepDraft() {
  const [own, listed] = [pick(...OWN, "misere", "first", "line"), listedGame()];
  if (listed && get("on") && get("on") !== listed.fields.on) keep({ ...own, game: listed.name, rule: null });
  else if (!listing() && ruleText().trim()) keep({ ...own, game: "", rule: ruleText() });
}

function choose(value) {
  const [kind, index] = value.split(" ");
  const blank = { ...without(...OWN), game: "", line: "" };
  const draft = kind === "draft" ? drafts[index] : drafts.find(({ game }) => game === value);
  keepDraft();
  if (draft) go({ ...blank, misere: "", first: "", ...draft });
  else if (!value) go(ownRule(ruleText()));
  else if (kind === "example") go({ ...blank, ...examples[index].fields, rule: examples[index].rule });
  else go({ ...blank, ...games.find(({ name }) => name === value).fields, game: value, rule: null });
}

const clipped = (text) => (text.length > LONGEST_LABEL ? `${text.slice(0, LONGEST_LABEL - 1)}…` : text);
const option = (value, text) => element("option", { value }, text);
const group = (key, options) => options.length > 0 && element("optgroup", { label: say(key) }, options);

function gameOption({ name, chinese, summary }) {
  const title = inLanguage([`${name}: `, chinese ? `${chinese} ${name}：` : `${name}：`]);
  return option(name, title + inLanguage(summary));
}

export function showMenu() {
  const key = JSON.stringify([language(), drafts.map(({ rule }) => rule)]);
  if ($("games").dataset.key !== key) {
    $("games").dataset.key = key;
    fill(
      $("games"),
      option("", say("ownRule")),
      GROUPS.map((name) => group(`group_${name}`, games.filter((game) => game.group === name).map(gameOption))),
      group(
        "examples",
        examples.map(({ summary }, index) => option(`example ${index}`, inLanguage(summary))),
      ),
      group(
        "drafts",
        drafts.flatMap(({ rule }, index) => (rule ? [option(`draft ${index}`, clipped(rule))] : [])),
      ),
    );
  }
  const example = examples.indexOf(listedExample());
  const value = listedGame()?.name ?? (example < 0 ? "" : `example ${example}`);
  if ($("games").value !== value) $("games").value = value;
}

beforeHistoryMoves(keepDraft);
$("games").addEventListener("change", ({ target }) => choose(target.value));
