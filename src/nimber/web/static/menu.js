// The menu of games, with the rules that the user has typed in this tab.

import { $, element, fill } from "./dom.js";
import { gameFields, gameName, get, go, isTyped, pick, without } from "./state.js";
import { inLanguage, language, say } from "./words.js";

/** The fields that say which of a game's positions are looked at. */
export const PLACES = ["slice.", "arity", "cell", "step", "at", "from", "look"];
/** Those that belong to one game, and go when another is chosen. */
const OWN = ["p.", "start", "heaps", "on", "head", "size", "row", "largest", ...PLACES];
const GROUPS = ["heaps", "rows", "coins", "lists", "shapes"];
const [MOST_DRAFTS, LONGEST_LABEL] = [8, 60];

let games = [];
let examples = [];
let drafts = [];

export function setMenu(menu) {
  [games, examples] = [[...menu.games, ...menu.boards], menu.examples];
  try {
    drafts = JSON.parse(sessionStorage.getItem("drafts")).filter((draft) => typeof draft.rule === "string");
  } catch {
    // There are none yet, or the browser keeps none.
  }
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

function keepDraft() {
  const rule = ruleText();
  if (!rule.trim() || listing()) return;
  const draft = { ...pick(...OWN, "misere", "first", "line"), rule };
  drafts = [draft, ...drafts.filter((other) => other.rule !== rule)].slice(0, MOST_DRAFTS);
  try {
    sessionStorage.setItem("drafts", JSON.stringify(drafts));
  } catch {
    // They then last until the page is loaded again.
  }
}

function choose(value) {
  const [kind, index] = value.split(" ");
  const blank = { ...without(...OWN), game: "", line: "" };
  const draft = kind === "draft" ? drafts[index] : value ? undefined : drafts[0];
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
        drafts.map(({ rule }, index) => option(`draft ${index}`, clipped(rule))),
      ),
    );
  }
  const example = examples.indexOf(listedExample());
  const value = listedGame()?.name ?? (example < 0 ? "" : `example ${example}`);
  if ($("games").value !== value) $("games").value = value;
}

$("games").addEventListener("change", ({ target }) => choose(target.value));
