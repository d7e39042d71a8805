// A position as heaps of stones, and the move that a choice of stones means.

import { $, element, fill, note } from "./dom.js";
import { say } from "./words.js";

const MOST_IN_HEAP = 150;
const MOST_IN_ALL = 600;

const range = (from, to) => Array.from({ length: Math.max(to - from, 0) }, (_, i) => from + i);
const sizes = (numbers) => String(numbers.map(Number).filter(Boolean).sort((a, b) => a - b));

export const afterMove = (at, part, result) => [...at.slice(0, part), ...result, ...at.slice(part + 1)];

/** The stones that the player has marked. They all lie in one part. */
export class Selection {
  #part = null;
  #taken = new Map();
  #proposed = null;

  /** Where a heap can split, it is a row from which any stones can go. Otherwise they go from its end. */
  constructor(at, opening) {
    this.at = at;
    this.inRows = opening.splits && opening.names.length === 1 && !opening.rest;
  }

  has(part, axis, stone) {
    return part === this.#part && Boolean(this.#taken.get(axis)?.has(stone));
  }

  toggle(part, axis, stone) {
    if (part !== this.#part) this.#taken.clear();
    [this.#part, this.#proposed] = [part, null];
    let taken = this.#taken.get(axis) ?? new Set();
    if (!this.inRows) taken = new Set(Math.min(...taken) === stone ? [] : range(stone, Number(this.at[part][axis])));
    else if (!taken.delete(stone)) taken.add(stone);
    if (taken.size) this.#taken.set(axis, taken);
    else this.#taken.delete(axis);
  }

  /** Marks the stones that `move` takes. */
  propose(move) {
    if (!move) return;
    [this.#part, this.#proposed] = [move.part, move];
    this.#taken.clear();
    this.at[move.part].forEach((size, axis) => {
      const [first = 0, ...others] = move.result.map((part) => Number(part[axis] ?? 0));
      const end = Number(size) - others.reduce((a, b) => a + b, 0);
      if (size <= MOST_IN_HEAP) this.#taken.set(axis, new Set(range(first, end)));
    });
  }

  /** The position `to` that the marks stand for, and whether it is `legal`; null with no marks. */
  meant(moves) {
    if (this.#proposed) return { to: this.#proposed.to, legal: true };
    if (!this.#taken.size) return null;
    const own = moves.filter((move) => move.part === this.#part);
    const { result, legal, cut } = this.inRows ? this.#inRow(own) : this.#inHeaps(own);
    return { to: afterMove(this.at, this.#part, result), legal, cut };
  }

  /** A move that changes only the marked heaps; or else the one move that changes them so, and others too. */
  #inHeaps(moves) {
    const left = this.at[this.#part].map((size, axis) => {
      return this.#taken.has(axis) ? String(size - this.#taken.get(axis).size) : size;
    });
    const agrees = ({ result }) => [...this.#taken.keys()].every((axis) => result[0]?.[axis] === left[axis]);
    const alike = moves.filter(agrees);
    const found = alike.find(({ result }) => String(result) === String(left)) ?? (alike.length === 1 && alike[0]);
    return { result: found ? found.result : [left], legal: Boolean(found) };
  }

  /** What is left when the marked stones go; or else, if one is marked, the row cut in front of it. */
  #inRow(moves) {
    const size = Number(this.at[this.#part][0]);
    const marked = [...this.#taken.get(0)].sort((a, b) => a - b);
    const left = [...marked, size].map((end, i) => end - (i ? marked[i - 1] + 1 : 0)).filter(Boolean);
    const readings = marked.length === 1 && marked[0] ? [left, [marked[0], size - marked[0]]] : [left];
    for (const runs of readings) {
      const found = moves.find(({ result }) => sizes(result.flat()) === sizes(runs));
      if (!found) continue;
      const result = found.result.length === runs.length ? runs.map((run) => [String(run)]) : found.result;
      return { result, legal: true, cut: runs !== left };
    }
    return { result: (left.length ? left : [0]).map((run) => [String(run)]), legal: false };
  }
}

/** Draws `turn.at`. Stones that the last move took are left as outlines. `changed` is called after each click. */
export function showStones(opening, turn, active, changed) {
  const { at, before, selection } = turn;
  const box = $("stones");
  const focused = box.contains(document.activeElement) && document.activeElement.id;
  const total = at.flat().reduce((sum, size) => sum + (size <= MOST_IN_HEAP ? Number(size) : 0), 0);
  const cut = active && selection.meant(turn.moves)?.cut;
  const comparable = before?.length === at.length && !selection.inRows;
  let drawn = 0;

  function stone(part, axis, index, size) {
    const marked = selection.has(part, axis, index);
    return element("button", {
      id: `stone-${part}-${axis}-${index}`,
      className: marked && cut ? "stone cut" : "stone",
      ariaLabel: say("stone", index + 1, size),
      ariaPressed: String(marked && !cut),
      tabIndex: index === size - 1 ? 0 : -1,
      disabled: !active,
      onclick() {
        selection.toggle(part, axis, index);
        changed();
      },
    });
  }

  function heap(size, part, axis) {
    const name = opening.names[axis] ?? `${opening.rest}[${axis - opening.names.length}]`;
    const label = element("b", {}, at[part].length > 1 || opening.rest ? `${name} = ${size}` : size);
    const row = element("div");
    if (!opening.counters.includes(name) && size <= MOST_IN_HEAP && total <= MOST_IN_ALL) {
      const earlier = comparable ? Math.min(Number(before[part][axis] ?? 0), MOST_IN_HEAP) : 0;
      row.append(...range(0, Number(size)).map((index) => stone(part, axis, index, Number(size))));
      drawn += row.childElementCount;
      row.append(...range(Number(size), earlier).map(() => element("span", { className: "stone gone" })));
    }
    return element("div", { className: "heap" }, label, row);
  }

  const parts = at.map((sizes, part) => {
    return element("div", { className: "part" }, ...sizes.map((size, axis) => heap(size, part, axis)));
  });
  const help = note(say(!drawn ? "pickMove" : selection.inRows ? "pickPins" : "pickStones"));
  help.style.visibility = turn.ending ? "hidden" : "";
  const longest = Math.max(1, ...[...opening.at, ...at].flat().filter((size) => size <= MOST_IN_HEAP));
  box.style.setProperty("--longest", longest > 24 ? 20 : longest);
  box.style.setProperty("--heaps", Math.max(at.flat().length, 1));
  fill(box, ...parts, help);
  const labels = [...box.querySelectorAll("b")].map((label) => label.textContent.length);
  box.style.setProperty("--name", Math.min(Math.max(2, ...labels), 12));
  if (focused) $(focused)?.focus();
}

$("stones").addEventListener("keydown", (event) => {
  const next = { ArrowLeft: "previousElementSibling", ArrowRight: "nextElementSibling" }[event.key];
  if (!next || !event.target.matches(".stone")) return;
  event.target[next]?.focus();
  event.preventDefault();
});
