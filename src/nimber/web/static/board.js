// A position of one or two numbers as a token on a board. The field `hover` holds the square that is pointed at.

import { $ } from "./dom.js";
import { BLUE, FAINT, GOLD, Grid, INK, usualRow } from "./grid.js";
import { get, update } from "./state.js";
import { say } from "./words.js";

const LARGEST = { 1: 400, 2: 60 };
const SQUARES = [
  [238, 243, 248],
  [220, 229, 238],
].map((rgb) => ({ rgb, ink: FAINT, text: "" }));
const [TRAIL, LAST_MOVE] = ["#9aa5b1", "#d9730d"];

const point = (cell) => String(cell ?? "") === get("hover") || update({ hover: String(cell ?? "") });
const events = { point, step: point, choose() {} };
const grid = new Grid($("board"), events);

const cellOf = (parts) => parts?.flat().map(Number);

export function fitsBoard({ opening, positions }) {
  const count = opening.at.flat().length;
  const fits = (parts) => parts.flat().length === count && parts.flat().every((x) => x <= LARGEST[count]);
  return !opening.counters.length && count > 0 && positions.every(fits);
}

export function boardLook(match, hint) {
  const { opening, mayMove } = match;
  const [trail, here] = [match.positions.map(cellOf), cellOf(match.at)];
  const moves = (match.moves ?? []).filter((move) => move.to.flat().length === here.length);
  const along = (axis) => [...trail, ...moves.map((move) => cellOf(move.to))].map((cell) => cell[axis]);
  const max = here.map((_, axis) => Math.min(Math.max(3, ...along(axis)), LARGEST[here.length]));
  const least = here.map((_, axis) => Math.min(opening.least, ...along(axis)));
  const names = opening.names.length === here.length ? opening.names : ["a", "b"];
  grid.show([String(names), String(least), String(max)], () => {
    const perRow = usualRow(max[0]);
    const look = ([x, y]) => SQUARES[(y === undefined ? (x % perRow) + Math.floor(x / perRow) : x + y) % 2];
    return { names, least, max, perRow, look };
  });
  const pointed = get("hover") ? get("hover").split(",").map(Number) : null;
  grid.cursor = grid.has(pointed) ? pointed : here;
  events.choose = (cell) => {
    const move = moves.find(({ to }) => String(to) === String(cell));
    if (mayMove && move) match.play(move, { hover: "" });
    else if (mayMove) update({ attempt: cell.join(" "), hover: String(cell) });
  };
  grid.mark((pen) => {
    trail.slice(0, -1).forEach((cell, ply) => {
      const colour = ply === trail.length - 2 ? LAST_MOVE : TRAIL;
      if (here.length === 2) pen.line(cell, trail[ply + 1], colour);
      pen.disc(cell, colour, 0.2);
    });
    if (mayMove) for (const move of moves) pen.disc(cellOf(move.to), BLUE, 0.13);
    if (hint?.wins) pen.star(cellOf(hint.to));
    else pen.ring(cellOf(hint?.to), GOLD, 2);
    pen.disc(here, INK, here.length === 2 ? 0.38 : 0.27);
    pen.ring(pointed, INK, 1.2);
  });
  return { help: say("pickSquare") };
}
