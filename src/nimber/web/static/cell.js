// The cell that is pointed at: its value and its moves, in words and as marks on the chart.

import { $, element, fill, note, positionText } from "./dom.js";
import { BLUE, INK } from "./grid.js";
import { Channel } from "./server.js";
import { update } from "./state.js";
import { say, showProblem } from "./words.js";

export const [P, N, D, NO_POSITION, UNDECIDED, UNMARKED] = [0, 1, 2, -1, -2, -4];

const HEADINGS = {
  [P]: "isP", [N]: "isN", [D]: "isD", [NO_POSITION]: "isNothing", [UNDECIDED]: "isUndecided", [UNMARKED]: "isUnmarked",
};
const MOST_CHIPS = 100;
const MOST_IN_MEX = 16;

const channel = new Channel();
let known = null;
let redraw = () => {};

/** `valueAt(cell)` reads the chart, and `mark(draw)` draws on it. */
export function showCell(chart, cell, valueAt, mark) {
  if (!cell) {
    redraw = () => {};
    fill($("cell"), note(say("point")));
    return mark(() => {});
  }
  const fields = { ...chart.fields, size: String(chart.max[0]), cell: String(cell) };
  const value = valueAt(cell);
  redraw = () => {
    const reply = known?.key === JSON.stringify(fields) ? known.reply : {};
    const moves = (reply.moves ?? []).map((move) => ({
      ...move,
      value: move.cell ? valueAt(move.cell) : (move.value ?? UNDECIDED),
    }));
    describe(chart, cell, value, reply, moves);
    mark((pen) => {
      for (const move of moves) pen.ring(move.cell, BLUE);
      for (const move of moves) if (move.value === P) pen.star(move.cell);
      pen.ring(cell, INK, 2.2);
    });
  };
  if (value !== NO_POSITION) {
    channel.ask("cell", fields, (reply) => {
      known = { key: JSON.stringify(fields), reply };
      redraw();
    });
  }
  redraw();
}

function describe(chart, cell, value, reply, moves) {
  const name = positionText([[...cell, ...chart.max.slice(2)]]);
  const key = chart.grundy && value >= 0 ? "hasValue" : HEADINGS[value];
  const from = reply.at?.map((part) => part.join(" ")).join(" + ");
  const play = element("button", { onclick: () => update({ view: "play", from, line: "" }) }, say("playHere"));
  const heading = element("h2", { className: "grow" }, say(key, name, value));
  play.disabled = !moves.length;
  const problem = element("div", { className: "problem" });
  showProblem(problem, reply.error);
  fill($("cell"), element("div", { className: "row" }, heading, play), problem);
  if (!reply.moves) return;
  if (!moves.length) return $("cell").append(note(say("noMoves")));
  const winning = moves.filter((move) => move.value === P);
  const chips = [...winning, ...moves.filter((move) => move.value !== P)].slice(0, MOST_CHIPS).map((move) => {
    const label = move.value < 0 ? "?" : chart.grundy ? move.value : "PND"[move.value];
    const wins = move.value === P;
    const text = `${wins ? "★ " : ""}${positionText(move.to)}: ${label}`;
    return element("span", { className: wins ? "chip winning" : "chip" }, text);
  });
  if (moves.length > MOST_CHIPS) chips.push("…");
  const complete = !reply.more && moves.every((move) => move.value >= 0);
  const summary = complete && chart.grundy ? mexText(moves, value) : say("moveCount", moves.length, winning.length);
  $("cell").append(
    note(reply.more ? say("firstMoves", moves.length) : summary),
    element("div", { className: "chips", tabIndex: 0, ariaLive: "off" }, ...chips),
  );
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
  const sums = moves.some((move) => move.to.length > 1) ? `. ${say("sumsByXor")}` : "";
  return `mex{${listed.join(", ")}${runs.length > listed.length ? ", …" : ""}} = ${value}${sums}`;
}
