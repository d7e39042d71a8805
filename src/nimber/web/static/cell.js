// The cell of the chart that is pointed at: its value and its moves, in words and as marks.

import { ask } from "./answers.js";
import { element } from "./dom.js";
import { BLUE, INK } from "./grid.js";
import { NO_POSITION, P, UNDECIDED, moveList, problemBox, verdictOn } from "./parts.js";
import { shown } from "./positions.js";
import { go, pick } from "./state.js";
import { say } from "./words.js";

/** The heading of a position, with the button that starts a game there. `from` is null where there is no move. */
export function heading(text, from) {
  const onclick = () => go({ view: "play", from, line: "" });
  const play = element("button", { onclick, disabled: from === null }, say("playHere"));
  return element("div", { class: "row" }, element("h2", { class: "grow" }, text), play);
}

export function cellPanel({ family, form }, chart, cell) {
  const value = chart.valueAt(cell);
  const fields = { ...family, ...pick("slice.", "grundy"), size: String(chart.max[0]), cell: String(cell) };
  const reply = (value !== NO_POSITION && ask("cell", fields)) || {};
  const moves = (reply.moves ?? []).map((move) => ({
    ...move,
    text: shown(form, move.to),
    value: move.cell ? chart.valueAt(move.cell) : (move.value ?? UNDECIDED),
  }));
  const coordinates = [...cell, ...chart.max.slice(2)];
  const name = shown({}, form.heaps > 1 ? coordinates.map((heap) => [heap]) : [coordinates]);
  const from = moves.length ? coordinates.join(form.heaps > 1 ? " + " : " ") : null;
  return {
    content: [
      heading(verdictOn(name, value, chart.grundy), from),
      problemBox(reply.error),
      ...(reply.moves ? moveList(moves, { value, isGrundy: chart.grundy, more: reply.more }) : []),
    ],
    marks(pen) {
      for (const move of moves) pen.ring(move.cell, BLUE);
      for (const move of moves) if (move.value === P) pen.star(move.cell);
      pen.ring(cell, INK, 2.2);
    },
  };
}
