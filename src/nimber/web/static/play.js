// A game against the engine. The field `line` holds the position after each move, so a link keeps the game.

import { fitsBoard, showBoard } from "./board.js";
import { $, element, fill, note, positionText } from "./dom.js";
import { Channel } from "./server.js";
import { gameFields, get, update } from "./state.js";
import { Selection, afterMove, showStones } from "./stones.js";
import { language, say, showProblem } from "./words.js";

const PAUSE = 500;
const MOST_CHIPS = 200;

const [openings, turns, engine, helper] = Array.from({ length: 4 }, () => new Channel());
let opening = null;
/** The position on show, with its `moves` and `ending` once they are known, and the player's unfinished move. */
let turn = null;
let unsureAt = null;
let pausing;

const withWord = (part, change) => (opening.letters ? [...part.slice(0, -1), change(part.at(-1))] : part);
const quoted = (word) => word || '""';
/** In a link a word is the places of its letters, since any sign may be a letter. */
const packed = (word) => [...word].map((letter) => `w${[...opening.letters].indexOf(letter)}`).join("") || "w";
const unpacked = (text) => (text.match(/[0-9]+/g) ?? []).map((at) => [...opening.letters][at] ?? "").join("");
const words = (parts) => parts.map((part) => withWord(part, quoted).join(" ")).join(opening.letters ? " " : " + ");
const encoded = (parts) => parts.map((part) => withWord(part, packed).join(".")).join("-") || "x";
const decoded = (text) => (text === "x" ? [] : text.split("-").map((part) => withWord(part.split("."), unpacked)));
const line = () => [opening.at, ...get("line").split("_").filter(Boolean).map(decoded)];
const isYours = (ply) => (ply % 2 === 0) !== (get("first") === "engine");
const keyOf = (positions) => JSON.stringify([get("first"), positions]);
const asking = () => ({ ...gameFields(), at: words(turn.at), lang: language() });
const mayMove = () => Boolean(turn?.moves && !turn.ending && isYours(turn.ply));

function moveTo(parts) {
  update({ line: [...line().slice(1), parts].map(encoded).join("_") });
}

/** A move that is not in the list goes to the server, which plays it or says why not. */
function attempt(text) {
  if (!mayMove()) return;
  helper.drop();
  helper.ask("move", { ...asking(), to: text }, (reply) => (reply.error ? complain(reply.error) : moveTo(reply.to)));
}

function complain(error) {
  showProblem($("play-problem"), /^(game|p\..*)$/.test(error?.field) ? null : error);
}

/** The turn cannot go on. The next change of the state, a new game included, starts it afresh. */
function stall(error) {
  turn.key = null;
  complain(error);
  draw();
}

function leaveTurn() {
  clearTimeout(pausing);
  for (const channel of [turns, engine, helper]) channel.drop();
  turn = null;
  fill($("advice"));
  $("to").value = "";
  complain(null);
}

function enterTurn(key, positions) {
  leaveTurn();
  const at = positions.at(-1);
  turn = { key, at, ply: positions.length - 1, before: positions.at(-2), selection: new Selection(at, opening) };
  if (unsureAt === key) fill($("advice"), note(say("unsure")));
  turns.ask("turn", asking(), (reply) => {
    if (reply.error) return stall(reply.error);
    const moves = reply.moves.map((move) => ({ ...move, to: afterMove(at, move.part, move.result) }));
    Object.assign(turn, reply, { moves });
    if (!turn.ending && !isYours(turn.ply)) answer();
    draw();
  });
}

function answer() {
  const asked = performance.now();
  engine.ask("reply", asking(), (reply) => {
    if (reply.error) return stall(reply.error);
    const play = () => {
      unsureAt = reply.sure ? null : keyOf([...line(), reply.to]);
      moveTo(reply.to);
    };
    pausing = setTimeout(play, PAUSE - (performance.now() - asked)); // Time to see one's own move first.
  });
}

function showStatus() {
  const yours = isYours(turn.ply);
  const result = turn.ending && ((turn.ending === "N") === yours ? "won" : "lost");
  const waiting = yours ? (turn.ply ? "engineMoved" : "yourTurn") : "thinking";
  $("status").className = `grow ${result ?? ""}`;
  const key = turn.moves ? (result ?? waiting) : "thinking";
  $("status").textContent = turn.key ? say(key, brief(turn.at)) : "";
}

function draw() {
  const active = mayMove();
  const positions = line();
  const fits = !opening.letters && fitsBoard(opening, positions);
  const onBoard = fits && (get("look") || opening.look) === "board";
  for (const button of $("looks").children) button.ariaPressed = String((button.value === "board") === onBoard);
  $("looks").hidden = !fits;
  $("board").hidden = !onBoard;
  $("stones").hidden = onBoard;
  $("confirm").hidden = onBoard || Boolean(opening.letters);
  if (onBoard) showBoard(opening, positions, turn, active, (parts) => attempt(words(parts)));
  else if (opening.letters) fill($("stones"), element("p", { className: "word" }, positionText(turn.at)));
  else showStones(opening, turn, active, () => (complain(null), draw()));
  showStatus();
  const meant = active && turn.selection.meant(turn.moves);
  $("confirm").textContent = meant?.legal ? say("confirmTo", brief(meant.to)) : say("confirm");
  const usable = { confirm: meant, hint: active, why: turn.moves, undo: lastOwnMove() >= 0 };
  for (const [id, able] of Object.entries(usable)) $(id).ariaDisabled = String(!able);
  const chip = ({ to }) => element("button", { className: "chip", onclick: () => moveTo(to) }, positionText(to));
  const chips = active ? turn.moves.slice(0, MOST_CHIPS).map(chip) : [];
  const more = active && (turn.more || turn.moves.length > MOST_CHIPS);
  const hadFocus = $("moves").contains(document.activeElement);
  fill($("moves"), ...chips, more && note(say("firstMoves", MOST_CHIPS)));
  if (hadFocus) $("moves").focus({ preventScroll: true });
  $("choices").hidden = Boolean(turn.ending);
  const played = positions.slice(1).map((parts, ply) => {
    const mover = element("span", { className: "note" }, say(isYours(ply) ? "you" : "engine"), " → ");
    return element("li", {}, mover, positionText(parts));
  });
  fill($("history"), ...played);
  $("history").scrollTop = $("history").scrollHeight;
}

function brief(parts) {
  const text = positionText(parts);
  return text.length > 24 ? `${text.slice(0, 23)}…` : text;
}

const lastOwnMove = () => (isYours(turn.ply - 1) ? turn.ply - 1 : turn.ply - 2);

function clear() {
  leaveTurn();
  opening = null;
  for (const id of ["stones", "status", "moves", "history"]) fill($(id));
  for (const id of ["board", "looks", "confirm"]) $(id).hidden = true;
  $("stones").hidden = false;
}

export function showPlay() {
  if (get("view") !== "play") return leaveTurn();
  const asked = openings.ask("opening", { ...gameFields(), from: get("from") }, (reply) => {
    if (reply.error) return complain(reply.error);
    opening = reply;
    $("from").placeholder = words(reply.at);
    showPlay();
  });
  if (asked) clear();
  if (!opening) return;
  const positions = line();
  const key = keyOf(positions);
  if (turn?.key !== key) enterTurn(key, positions);
  draw();
}

function onPress(id, action) {
  $(id).addEventListener("click", () => turn && $(id).ariaDisabled !== "true" && action());
}

function advise(question, show) {
  helper.drop();
  fill($("advice"), note(say("thinking")));
  helper.ask(question, asking(), (reply) => {
    fill($("advice"), ...(reply.error ? [] : show(reply)));
    complain(reply.error);
    $("advice").scrollIntoView({ block: "nearest" });
  });
}

onPress("confirm", () => {
  const { legal, to } = turn.selection.meant(turn.moves);
  if (legal) moveTo(to);
  else attempt(words(to));
});
onPress("hint", () =>
  advise("reply", ({ to, outcome, sure }) => {
    turn.hint = to;
    turn.selection.propose(turn.moves.find((move) => words(move.to) === words(to)));
    draw();
    return [element("h2", {}, say(sure ? `hint${outcome}` : "hintUnsure", positionText(to)))];
  }),
);
onPress("why", () =>
  advise("why", ({ lines: [heading, ...rest] }) => {
    const shown = [element("h2", {}, heading)];
    for (const text of rest) {
      const aligned = /^\s|\S {2}/.test(text);
      if (aligned && shown.at(-1).tagName === "PRE") shown.at(-1).append(`\n${text}`);
      else shown.push(element(aligned ? "pre" : "p", {}, text));
    }
    return shown;
  }),
);
onPress("undo", () => update({ line: line().slice(1, lastOwnMove() + 1).map(encoded).join("_") }));
onPress("again", () => update({ line: "" }));
$("typed").addEventListener("submit", (event) => {
  event.preventDefault();
  attempt($("to").value);
});
