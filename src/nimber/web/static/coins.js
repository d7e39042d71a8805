// A position of a coin-turning game as a row or a grid of coins. Each part is a head.
// The field `marks` lists the coins that the player has turned.

import { element, range } from "./dom.js";
import { afterMove, shown, typed } from "./positions.js";
import { get, update } from "./state.js";
import { say } from "./words.js";

const MOST_ALONG = { 1: 60, 2: 12 };

function inOrder(one, other) {
  const axis = one.findIndex((value, index) => value !== other[index]);
  return axis < 0 ? 0 : BigInt(one[axis]) < BigInt(other[axis]) ? -1 : 1;
}

/** The coins that stand an odd number of times in `coins`, in rising order. */
function odd(coins) {
  const kept = new Map();
  for (const coin of coins) if (!kept.delete(String(coin))) kept.set(String(coin), coin);
  return [...kept.values()].sort(inOrder);
}

export const afterTurning = (at, move) => odd(afterMove(at, move));

export function coinsLook(match, hint) {
  const { opening, at, mayMove } = match;
  const ends = opening.names.map((_, axis) =>
    Math.max(opening.first_coin, ...match.positions.flat().map((coin) => coin[axis])),
  );
  if (ends.some((end) => end > MOST_ALONG[ends.length])) {
    return { content: element("p", { class: "word" }, shown(opening, at)), help: say("pickMove") };
  }
  const own = mayMove && get("marks") ? JSON.parse(get("marks")) : [];
  const turned = own.length || !hint ? own : odd([...at, ...hint.to]);
  const lastTurned = match.ply ? odd([...match.positions.at(-2), ...at]) : [];
  const has = (coins, coin) => coins.some((other) => String(other) === String(coin));

  function coin(place) {
    const isHead = has(at, place) !== has(own, place);
    const marks = odd([...own, place]);
    const attributes = {
      id: `coin-${place.join("-")}`,
      class: ["coin", isHead && "head", has(lastTurned, place) && "moved"],
      "aria-pressed": String(has(turned, place)),
      "aria-disabled": String(!mayMove),
      onclick: mayMove && (() => update({ marks: marks.length ? JSON.stringify(marks) : "" })),
    };
    return element(
      "button",
      attributes,
      element("b", {}, say(isHead ? "head" : "tail")),
      element("small", {}, String(place)),
    );
  }

  const along = (axis) => range(opening.first_coin, ends[axis] + 1).map(String);
  const rows =
    ends.length === 1
      ? [along(0).map((x) => [x])]
      : along(1)
          .reverse()
          .map((y) => along(0).map((x) => [x, y]));
  const lines = rows.map((row) => element("div", { class: ["coins", ends.length > 1 && "unbroken"] }, row.map(coin)));
  const to = odd([...at, ...own]);
  const legal = own.length > 0 && match.moves.find((move) => JSON.stringify(move.to) === JSON.stringify(to));
  return {
    content: element("div", { class: "part", style: { "--across": rows[0].length } }, lines),
    help: say("pickCoins"),
    meant: own.length ? legal || { attempt: typed(opening, to) || "()" } : null,
  };
}
