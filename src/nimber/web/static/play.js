// The panels of play: whose turn it is, the table, the advice, and the moves so far.
//
// A look draws the table. It is a function of the match and of the move that a hint proposes, and gives the `content`,
// a line of `help`, and what the player's marks have `meant`: a legal move, an `attempt`, or a `refusal`.

import { ask, once, waited } from "./answers.js";
import { boardLook, fitsBoard } from "./board.js";
import { coinsLook } from "./coins.js";
import { $, element, fill, note, paragraphs, single } from "./dom.js";
import { currentGame } from "./game.js";
import { currentMatch, isYours } from "./match.js";
import { chips, problem, problemBox } from "./parts.js";
import { cellsLook } from "./picking.js";
import { brief, moveText, typed } from "./positions.js";
import { get, go, update } from "./state.js";
import { stonesLook } from "./stones.js";
import { said, say } from "./words.js";

/** The time to see one's own move before the engine's. */
const PAUSE = 500;
const CHIPS_AT_FIRST = 18;
const LOOKS = { stones: stonesLook, board: boardLook, coins: coinsLook, cells: cellsLook };

/** A sentence says "move to" of a position, and "play" of the cells of a shape. */
const sayMove = (key, match, move, most) =>
  say(match.opening.shape ? `${key}At` : key, brief(moveText(match.opening, move), most));

/** Plays the engine's move once it is there. Gives the error, if that is what came. */
function engineMoves(match) {
  const reply = ask("reply", match.fields);
  const name = JSON.stringify([match.fields, match.ply]);
  if (waited(name, PAUSE) && reply?.to) {
    once(name, () => match.play({ ...reply.move, to: reply.to }, { unsure: reply.sure ? "" : "1" }));
  }
  return reply?.error;
}

/** Plays a move that is not in the list if the server finds it legal. Gives the reason if it does not. */
function attempted(match) {
  const fields = { ...match.fields, to: get("attempt") };
  const reply = ask("move", fields);
  const wasTyped = get("typed").trim() === get("attempt");
  if (reply?.to) once(JSON.stringify(fields), () => match.play(reply, wasTyped ? { typed: "" } : {}));
  return reply?.error;
}

/** A refusal has the `key` of the page's own words. For the `places` of a shape, the rule may give a better reason. */
function refused(match) {
  const { key, ...picked } = JSON.parse(get("refusal"));
  const reply = match.opening.shape ? ask("refusal", { ...match.fields, ...picked }) : {};
  return reply && (said(reply.reason) ?? say(key));
}

/** A move may be typed as the list shows it. */
function submit(match, text) {
  const listed = match.moves.filter((move) => moveText(match.opening, move) === text);
  if (listed.length === 1) match.play(listed[0], { typed: "" });
  else update({ attempt: text, refusal: "" });
}

function showStatus(match, error) {
  const yours = isYours(match.ply);
  const result = match.ending && ((match.ending === "N") === yours ? "won" : "lost");
  let text = error ? "" : say("thinking");
  if (result) text = say(result);
  else if (match.mayMove && match.ply) text = sayMove("engineMoved", match, { ...match.played.at(-1), to: match.at });
  else if (match.mayMove) text = say("yourTurn");
  $("status").className = result || "";
  $("status").textContent = text;
  if (result) once("show the winner", () => $("status").scrollIntoView({ block: "nearest" }));
}

function showTable(match, hint) {
  const looks = match.opening.looks.filter((look) => look !== "board" || fitsBoard(match));
  const look = looks.includes(match.look) ? match.look : looks[0];
  $("board").hidden = look !== "board";
  $("table").hidden = look === "board";
  const choice = (value) => {
    const attributes = { "aria-pressed": String(value === look), onclick: () => update({ look: value }) };
    return element("button", attributes, say(`look_${value}`));
  };
  fill($("looks"), looks.length > 1 && looks.map(choice));
  const { content, help, meant } = LOOKS[look](match, hint);
  fill($("table"), content);
  const { uncancelled, heads, at } = match.opening;
  const hasCancelled = look === "coins" && !match.ply && heads.length < at.length;
  const remarks = [!match.ending && help, uncancelled && say("uncancelled"), hasCancelled && say("cancelled")];
  $("help").textContent = remarks.filter(Boolean).join("");
  const chosen = match.mayMove && (meant ?? (get("marks") ? null : hint));
  $("confirm").textContent = chosen?.to ? sayMove("confirm", match, chosen) : say("move");
  offer("confirm", chosen, () => (chosen.to ? match.play(chosen) : update(chosen)));
}

/** A button stays where it is, and keeps the focus, while it cannot be used. */
function offer(id, isUsable, action) {
  $(id).ariaDisabled = String(!isUsable);
  $(id).onclick = isUsable ? action : null;
}

/** Gives the move that a hint proposes, if there is one. */
function showAdvice(match) {
  const hint = get("advice") === "hint" && match.mayMove ? (ask("reply", match.fields) ?? {}) : null;
  const proposed = hint?.to && { ...hint.move, to: hint.to, wins: hint.outcome === "N" };
  let lines = [hint && note(say("thinking"))];
  if (proposed)
    lines = [element("p", {}, sayMove(hint.sure ? `hint${hint.outcome}` : "hintUnsure", match, proposed, 80))];
  else if (hint?.error) lines = [problemBox(hint.error)];
  fill($("hinted"), lines, get("unsure") && note(say("unsure")));
  const why = get("advice") === "why" && match.moves ? (ask("why", match.fields) ?? {}) : null;
  if (why?.lines) {
    const [verdict, ...reasons] = said(why.lines);
    const turn = !match.ending && note(say(isYours(match.ply) ? "youToMove" : "engineToMove"));
    fill($("advice"), element("h2", {}, verdict), turn, paragraphs(reasons));
  } else fill($("advice"), why && (why.error ? problemBox(why.error) : note(say("thinking"))));
  if (why?.lines || why?.error) once("show the advice", () => $("advice").scrollIntoView({ block: "nearest" }));
  return proposed || null;
}

function showLists(match) {
  const chip = (move) =>
    element("button", { class: "chip", onclick: single(() => match.play(move)) }, moveText(match.opening, move));
  const hadFocus = $("moves").contains(document.activeElement);
  const listed = match.mayMove ? chips("moves", match.moves, chip, CHIPS_AT_FIRST) : [];
  fill($("moves"), listed, match.mayMove && match.more && note(say("firstMoves", match.moves.length)));
  if (hadFocus && !$("moves").contains(document.activeElement)) $("moves").focus({ preventScroll: true });
  $("to").placeholder = match.mayMove ? say("suchAs", brief(moveText(match.opening, match.moves[0]))) : "";
  $("choices").hidden = Boolean(match.ending);
  const entry = (move, ply) => {
    const text = moveText(match.opening, { ...move, to: match.positions[ply + 1] });
    const mover = element("span", { class: "note" }, say(isYours(ply) ? "you" : "engine"), " → ");
    return element("li", {}, mover, element("span", { class: "code" }, text));
  };
  fill($("history"), match.played.map(entry));
}

function showNothing(error) {
  for (const id of ["status", "table", "help", "looks", "hinted", "advice", "moves", "history"]) fill($(id));
  for (const id of ["confirm", "hint", "why", "undo"]) offer(id, false);
  [$("board").hidden, $("table").hidden] = [true, false];
  $("confirm").textContent = say("move");
  $("typing").onsubmit = (event) => event.preventDefault();
  fill($("play-problem"), problem(error));
}

export function showPlay() {
  const game = currentGame();
  if (game.stage !== "play") return;
  const match = currentMatch(game);
  if (!match.opening) return showNothing(match.error);
  if (!get("from")) $("from").placeholder = get("start") ? "" : typed(match.opening, match.opening.at);
  let error = match.error;
  if (match.isOn && !match.mayMove) error = engineMoves(match);
  else if (match.mayMove && get("attempt")) error = attempted(match);
  const own = get("refusal") ? refused(match) : match.isBroken && say("brokenLine", match.ply + 1);
  fill($("play-problem"), error ? problem(error) : own && element("p", {}, own));
  showStatus(match, error);
  showTable(match, showAdvice(match));
  showLists(match);
  offer("hint", match.mayMove, () => update({ advice: "hint", marks: "", attempt: "", refusal: "" }));
  offer("why", match.moves, () => update({ advice: "why" }));
  offer("undo", match.beforeOwnMove >= 0, () => match.undo());
  $("typing").onsubmit = (event) => {
    event.preventDefault();
    if (match.mayMove) submit(match, get("typed").trim());
  };
}

$("again").addEventListener("click", () => go({ line: "", marks: "", advice: "", attempt: "", refusal: "" }));
