// A position as heaps of stones, and the move that the marked stones mean.
// The field `marks` holds the `part`, and for each of its coordinates the stones that are `taken`.

import { element, range } from "./dom.js";
import { afterMove } from "./positions.js";
import { get, update } from "./state.js";
import { say } from "./words.js";

const [MOST_IN_HEAP, MOST_IN_ALL] = [150, 600];

const total = (numbers) => numbers.reduce((sum, number) => sum + Number(number), 0);
const sizes = (numbers) =>
  String(
    numbers
      .map(Number)
      .filter(Boolean)
      .sort((a, b) => a - b),
  );
/** What a move leaves of a coordinate, or undefined if that cannot be told. */
const leftOf = (at, { part, result }, axis) => {
  if (!result.length) return "0";
  return result.length === 1 && result[0].length === at[part].length ? result[0][axis] : undefined;
};
const asTyped = (at, part, numbers) => ({ attempt: (at.length > 1 ? `${part + 1}: ` : "") + numbers.join(" ") });

/** Of the moves that change the marked heaps so, the one that changes the others least. */
function meantInHeaps(at, moves, { part, taken }, { sorts }) {
  const left = at[part].map((size, axis) => (axis in taken ? String(size - taken[axis].length) : size));
  if (sorts) return moves.find(({ result }) => sizes(result.flat()) === sizes(left)) ?? asTyped(at, part, left);
  const alike = moves.filter((move) => Object.keys(taken).every((axis) => leftOf(at, move, axis) === left[axis]));
  const otherChange = (move) => total(left.map((size, axis) => Math.abs(leftOf(at, move, axis) - size)));
  const [least, next] = alike.toSorted((one, other) => otherChange(one) - otherChange(other));
  return least && (!next || otherChange(least) < otherChange(next)) ? least : asTyped(at, part, left);
}

/** What is left when the marked stones go; or else, if one is marked, the row cut in front of it. */
function meantInRow(at, moves, { part, taken }) {
  const [size, marked] = [Number(at[part][0]), taken[0].toSorted((a, b) => a - b)];
  const left = [...marked, size].map((end, index) => end - (index ? marked[index - 1] + 1 : 0)).filter(Boolean);
  const blocks = marked.filter((stone) => !marked.includes(stone - 1)).length;
  // A rule knows only the sizes that are left, so each further gap must show as a further row, if only an empty one.
  const fitting = blocks > 1 ? moves.filter(({ result }) => result.length > blocks) : moves;
  if (blocks > 1 && !fitting.length) return { refusal: JSON.stringify({ key: "apart" }) };
  const readings = marked.length === 1 && marked[0] ? [left, [marked[0], size - marked[0]]] : [left];
  for (const runs of readings) {
    const found = fitting.find(({ result }) => sizes(result.flat()) === sizes(runs));
    if (!found) continue;
    const move = {
      part,
      result: found.result.length === runs.length ? runs.map((run) => [String(run)]) : found.result,
    };
    return { ...move, to: afterMove(at, move), isCut: runs !== left };
  }
  if (blocks > 1 && left.length <= blocks) return { refusal: JSON.stringify({ key: "notTogether" }) };
  return asTyped(at, part, left.length ? left : [0]);
}

/** A move of a rule that sorts its heaps, with those that do not change put back in their places. */
function inPlace(at, { part, result }) {
  const others = [...result[0]];
  const kept = at[part].map((size) => (others.includes(size) ? others.splice(others.indexOf(size), 1)[0] : null));
  return { part, result: [kept.map((size) => size ?? others.shift() ?? "0")] };
}

/** The marks that stand for `move`. */
function marksOf(at, { part, result }, inRows) {
  const taken = {};
  at[part].forEach((size, axis) => {
    const [first = 0, ...others] = result.map((piece) => Number(piece[axis] ?? 0));
    const end = Number(size) - total(others);
    if (size <= MOST_IN_HEAP && (inRows || leftOf(at, { part, result }, axis))) taken[axis] = range(first, end);
  });
  const isCut = inRows && result.length === 2 && total(result.flat()) === Number(at[part][0]);
  return isCut ? { part, taken: { 0: [Number(result[0][0])] }, isCut } : { part, taken };
}

function toggled(at, marks, inRows, part, axis, stone) {
  const taken = marks?.part === part ? { ...marks.taken } : {};
  const old = taken[axis] ?? [];
  if (inRows) taken[axis] = old.includes(stone) ? old.filter((other) => other !== stone) : [...old, stone];
  else taken[axis] = old[0] === stone ? [] : range(stone, Number(at[part][axis]));
  if (!taken[axis].length) delete taken[axis];
  return Object.keys(taken).length ? JSON.stringify({ part, taken }) : "";
}

/** Where a heap can split, it is a row from which any stones can go. Otherwise they go from its end. */
export function stonesLook(match, hint) {
  const { opening, at, mayMove } = match;
  const inRows = opening.splits && opening.names.length === 1 && !opening.rest;
  const own = mayMove && get("marks") ? JSON.parse(get("marks")) : null;
  const movesIn = (part) => match.moves.filter((move) => move.part === part);
  const meant = own && (inRows ? meantInRow : meantInHeaps)(at, movesIn(own.part), own, opening);
  const marks = own
    ? { ...own, isCut: meant.isCut }
    : hint?.result && marksOf(at, opening.sorts ? inPlace(at, hint) : hint, inRows);
  const fits = total(at.flat().filter((size) => size <= MOST_IN_HEAP)) <= MOST_IN_ALL;
  const last = match.played.at(-1);
  const wasMoved = (part) => last && last.part <= part && part < last.part + last.result.length;
  const seen = { stones: false, locked: false, spots: false };

  /** The sizes that a move may leave of a heap, or null where they are not all known. */
  function reachable(part, axis) {
    if (!mayMove || inRows || opening.sorts || match.more) return null;
    const left = movesIn(part).map((move) => leftOf(at, move, axis));
    return left.includes(undefined) ? null : new Set(left.map(Number).filter((size) => size < at[part][axis]));
  }

  function stones(part, axis, size, before) {
    const leaves = reachable(part, axis);
    const first = leaves ? Math.min(size, ...leaves) : 0;
    const hasGaps = leaves && leaves.size < size - first;
    Object.assign(seen, { stones: true, locked: seen.locked || first > 0, spots: seen.spots || hasGaps });
    return range(0, size).map((index) => {
      const isMarked = marks?.part === part && Boolean(marks.taken[axis]?.includes(index));
      const kinds = [index < first && "locked", hasGaps && leaves.has(index) && "spot", index >= before && "new"];
      return element("button", {
        id: `stone-${part}-${axis}-${index}`,
        class: ["stone", ...kinds, isMarked && marks.isCut && "cut"],
        "aria-label": say("stone", index + 1, size),
        "aria-pressed": String(isMarked && !marks.isCut),
        "aria-disabled": String(!mayMove),
        tabindex: index === size - 1 ? 0 : -1,
        onclick: mayMove && (() => update({ marks: toggled(at, own, inRows, part, axis, index) })),
      });
    });
  }

  /** The size that a heap had before the last move. Of a row that was split, the first piece shows what went. */
  function sizeBefore(part, axis) {
    const size = Number(at[part][axis]);
    if (!wasMoved(part) || part !== last.part || opening.sorts) return size;
    const old = match.positions.at(-2)[part];
    if (inRows) return size + Math.max(old[0] - total(last.result.flat()), 0);
    return last.result.length === 1 && old.length === at[part].length ? Number(old[axis]) : size;
  }

  function heap(size, part, axis) {
    const name = opening.names[axis] ?? `${opening.rest}[${axis - opening.names.length}]`;
    const label = element("b", {}, at[part].length > 1 || opening.rest ? `${name} = ${size}` : size);
    const isDrawn = fits && size <= MOST_IN_HEAP && !opening.counters.includes(name);
    const before = Math.min(sizeBefore(part, axis), MOST_IN_HEAP);
    const gone = range(Number(size), before).map(() => element("span", { class: "stone gone" }));
    const row = element("div", {}, isDrawn && stones(part, axis, Number(size), before), isDrawn && gone);
    return element("div", { class: "heap" }, label, row);
  }

  const parts = at.map((numbers, part) => {
    const isSpent = inRows && numbers[0] === "0" && !wasMoved(part);
    const heaps = numbers.map((size, axis) => heap(size, part, axis));
    return element("div", { class: ["part", wasMoved(part) && "moved"], hidden: isSpent }, heaps.length ? heaps : "()");
  });
  const longest = Math.max(1, ...[...opening.at, ...at].flat().filter((size) => size <= MOST_IN_HEAP));
  const labels = parts.flatMap((part) => [...part.querySelectorAll("b")].map((label) => label.textContent.length));
  const style = {
    "--longest": longest > 24 ? 20 : longest,
    "--heaps": Math.max(at.flat().filter((size) => !inRows || size !== "0").length, 1),
    "--name": Math.min(Math.max(2, ...labels), 12),
  };
  let help = say(!seen.stones ? "pickMove" : inRows ? "pickPins" : "pickStones");
  if (seen.spots) help += say("spotStones");
  else if (seen.locked) help += say("lockedStones");
  return { content: element("div", { class: "stones", style }, parts), help, meant };
}
