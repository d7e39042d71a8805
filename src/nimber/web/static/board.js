// A position of one or two numbers as a token on a board.

import { $ } from "./dom.js";
import { BLUE, FAINT, Grid, INK, usualRow } from "./grid.js";

const LARGEST = { 1: 400, 2: 60 };
const SQUARES = [[238, 243, 248], [220, 229, 238]].map((rgb) => ({ rgb, ink: FAINT, text: "" }));

let choose = () => {};
let drawMarks = () => {};
let shownTurn = null;

const point = (cell) =>
  grid.mark((pen) => {
    drawMarks(pen);
    pen.ring(cell, INK, 1.2);
  });
const grid = new Grid($("board"), { point, step: point, choose: (cell) => choose(cell) });

const cellOf = (parts) => parts?.flat().map(Number);

export function fitsBoard(opening, positions) {
  const count = opening.at.flat().length;
  const fits = (parts) => parts.flat().length === count && parts.flat().every((x) => x <= LARGEST[count]);
  return !opening.splits && !opening.counters.length && count > 0 && positions.every(fits);
}

/** `attempt` is called with the position of the cell that the player chooses. */
export function showBoard(opening, positions, turn, active, attempt) {
  const here = cellOf(turn.at);
  const targets = (turn.moves ?? []).map((move) => cellOf(move.to));
  const seen = [...positions.map(cellOf), ...targets];
  const along = (axis) => seen.map((cell) => cell[axis] ?? 0);
  const max = here.map((_, axis) => Math.min(Math.max(3, ...along(axis)), LARGEST[here.length]));
  const perRow = usualRow(max[0]);
  const look = ([x, y]) => SQUARES[(y === undefined ? (x % perRow) + Math.floor(x / perRow) : x + y) % 2];
  const names = opening.names.length === here.length ? opening.names : ["a", "b"];
  const least = here.map((_, axis) => Math.min(opening.least, ...along(axis)));
  grid.show({ names, least, max, perRow, look });
  if (shownTurn !== turn) grid.cursor = here;
  shownTurn = turn;
  choose = (cell) => active && attempt([cell]);
  drawMarks = (pen) => {
    positions.slice(0, -1).forEach((parts, i) => {
      if (here.length === 2) pen.line(cellOf(parts), cellOf(positions[i + 1]), "#9aa5b1");
      pen.disc(cellOf(parts), "#9aa5b1", 0.2);
    });
    if (active) for (const cell of targets) pen.disc(cell, BLUE, 0.13);
    pen.star(cellOf(turn.hint));
    pen.disc(here, INK, here.length === 2 ? 0.38 : 0.27);
  };
  grid.mark(drawMarks);
}
