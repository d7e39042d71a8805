// Pieces that several panels are made of: errors, long lists, and the moves from a position.

import { mayRetry, retry } from "./answers.js";
import { element, note, single } from "./dom.js";
import { get, update } from "./state.js";
import { hasWords, said, say } from "./words.js";

export const [P, N, D, NO_POSITION, UNDECIDED, UNMARKED] = [0, 1, 2, -1, -2, -4];

const HEADINGS = {
  [P]: "isP",
  [N]: "isN",
  [D]: "isD",
  [NO_POSITION]: "isNothing",
  [UNDECIDED]: "isUndecided",
  [UNMARKED]: "isUnmarked",
};
const [CHIPS_AT_FIRST, MOST_IN_MEX] = [7, 16];

function marked({ source, line, column, text }) {
  const [letters, at] = [[...source], column - 1];
  const before = letters.slice(Math.max(at - 120, 0), at).join("");
  return [
    element("pre", {}, before, element("mark", {}, letters[at] ?? " "), letters.slice(at + 1, at + 60).join("")),
    element("p", {}, line > 1 ? say("lineColumn", line, column) : say("column", column), said(text)),
  ];
}

/** An error from the server, with a mark at its column. A server that is gone has a notice of its own. */
export function problem(error) {
  if (!error || error.kind === "stopped") return [];
  if (error.column) return marked(error);
  const key = `error_${error.kind}`;
  return [
    element("p", {}, hasWords(key) ? say(key, error.name) : said(error.text)),
    mayRetry(error) && element("button", { onclick: retry }, say("retry")),
  ];
}

export const problemBox = (error) => element("div", { class: "problem" }, problem(error));

/** The first few `items`, each made by `chip`, and a button that says how many more there are and shows them. */
export function chips(name, items, chip, few) {
  const unfolded = get("unfolded").split(" ");
  if (items.length <= few + 1 || unfolded.includes(name)) return items.map(chip);
  const onclick = single(() => update({ unfolded: [...unfolded, name].join(" ") }));
  return [
    ...items.slice(0, few).map(chip),
    element("button", { class: "more", onclick }, say("more", items.length - few)),
  ];
}

export function verdictOn(name, value, isGrundy) {
  const text = say(isGrundy && value >= 0 ? "hasValue" : HEADINGS[value], name, value);
  return text.replace(/^(\p{Script=Han}+) /u, "$1"); // Only a name in Latin letters or digits is set off by a space.
}

/** `mex{0, 1, 3} = 2`. In a long set, runs are written as `0..9`. */
function mexText(moves, value) {
  const values = [...new Set(moves.map((move) => move.value))].sort((a, b) => a - b);
  const runs = [];
  for (const each of values) {
    if (values.length > MOST_IN_MEX && runs.at(-1)?.at(-1) === each - 1) runs.at(-1)[1] = each;
    else runs.push([each]);
  }
  const listed = runs.slice(0, 2 * MOST_IN_MEX).map((run) => run.join(".."));
  const sums = moves.some((move) => move.to.length > 1) ? say("sumsByXor") : "";
  return `mex{${listed.join(", ")}${runs.length > listed.length ? ", …" : ""}} = ${value}${sums}`;
}

/** Each move has its `text`, `to` and `value`, and perhaps a way to `follow` it. The winning ones come first. */
export function moveList(moves, { value, isGrundy, more }) {
  if (!moves.length) return [note(say("noMoves"))];
  const winning = moves.filter((move) => move.value === P);
  const chip = (move) => {
    const label = move.value < 0 ? "?" : isGrundy ? move.value : "PND"[move.value];
    const attributes = { class: ["chip", move.value === P && "winning"], onclick: move.follow && single(move.follow) };
    return element(
      move.follow ? "button" : "span",
      attributes,
      `${move.value === P ? "★ " : ""}${move.text}: ${label}`,
    );
  };
  const isComplete = moves.every((move) => move.value >= 0);
  let summary = say(isComplete ? "moveCount" : "moveCountSoFar", moves.length, winning.length);
  if (more) summary = say("firstMoves", moves.length);
  else if (isComplete && isGrundy) summary = mexText(moves, value);
  const ordered = [...winning, ...moves.filter((move) => move.value !== P)];
  const listed = chips("moves", ordered, chip, CHIPS_AT_FIRST);
  return [note(summary), element("div", { class: "chips", "aria-live": "off" }, listed)];
}
