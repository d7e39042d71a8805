// Play on a word or a shape: the player picks the letters or cells of a move. Each move has its `handles`, which are
// the sets of places that stand for it. The field `marks` holds the `part`, and the `places` that are picked so far.

import { element, single } from "./dom.js";
import { chips } from "./parts.js";
import { moveText, splitCells } from "./positions.js";
import { shapePicture } from "./shapes.js";
import { get, update } from "./state.js";
import { say } from "./words.js";

const [MOST_LETTERS, CHIPS_AT_FIRST] = [200, 12];

const covers = (handle, places) => places.every((place) => handle.includes(place));

/** The moves that the picked places could still become, and those that they are. */
function readings({ moves }, { part, places }) {
  const fitting = moves.filter((move) => move.part === part && move.handles.some((handle) => covers(handle, places)));
  const isExact = (handle) => handle.length === places.length && covers(handle, places);
  return { fitting, exact: fitting.filter((move) => move.handles.some(isExact)) };
}

function pick(match, marks, part, place) {
  const old = marks?.part === part ? marks.places : [];
  const places = old.includes(place) ? old.filter((other) => other !== place) : [...old, place];
  if (!places.length) return update({ marks: "" });
  const { fitting, exact } = readings(match, { part, places });
  if (fitting.length === 1 && exact.length === 1) match.play(exact[0]);
  else if (fitting.length) update({ marks: JSON.stringify({ part, places }) });
  else {
    const key = match.more ? "notListed" : old.length ? "notTogether" : "notHere";
    update({ marks: "", attempt: "", refusal: JSON.stringify({ key, part: String(part), places: String(places) }) });
  }
}

/** The places of `part` that the last move changed. Where a word has lost or gained letters, none can be told. */
function changedPlaces({ opening, positions, played, at }, part) {
  const last = played.at(-1);
  if (last?.part !== part || last.result.length !== 1) return [];
  const places = (numbers) => (opening.shape ? splitCells(opening.shape, numbers)[1] : [...numbers.at(-1)]);
  const [before, after] = [positions.at(-2)[part], at[part]].map(places);
  return before.length === after.length ? [...after.keys()].filter((place) => after[place] !== before[place]) : [];
}

function wordPicture({ names }, numbers, { classes, pick: choose }, part) {
  const letters = [...numbers.at(-1)];
  const tile = (letter, place) => {
    const attributes = {
      id: `letter-${part}-${place}`,
      class: ["place", "letter", ...classes(place)],
      tabindex: place ? -1 : 0,
      "aria-disabled": String(!choose),
      onclick: choose && (() => choose(place)),
    };
    return element("button", attributes, letter);
  };
  const leading = numbers
    .slice(0, -1)
    .map((value, index) => `${names[index]} = ${value}`)
    .join(", ");
  const isDrawn = letters.length > 0 && letters.length <= MOST_LETTERS;
  const word = isDrawn ? letters.map(tile) : `"${numbers.at(-1)}"`;
  return element("div", { class: "word" }, leading && element("b", {}, leading), word);
}

export function cellsLook(match, hint) {
  const { opening, at, mayMove } = match;
  const marks = mayMove && get("marks") ? JSON.parse(get("marks")) : null;
  const { fitting, exact } = marks ? readings(match, marks) : { fitting: mayMove ? match.moves : [], exact: [] };
  const last = match.played.at(-1);

  function picture(numbers, part) {
    const picked = marks?.part === part ? marks.places : [];
    const handles = fitting.filter((move) => move.part === part).flatMap((move) => move.handles);
    const open = new Set(handles.filter((handle) => covers(handle, picked)).flat());
    const changed = changedPlaces(match, part);
    const wasMoved = last && last.part <= part && part < last.part + last.result.length;
    const hinted = hint?.part === part ? hint.handles.slice(0, 1) : [];
    const classes = (place) => [
      open.has(place) && "open",
      picked.includes(place) && "picked",
      changed.includes(place) && "changed",
      opening.shape && wasMoved && last.handles[0]?.includes(place) && "moved",
      hinted[0]?.includes(place) && "hinted",
    ];
    const marking = {
      stars: hint?.wins ? hinted : [],
      classes,
      pick: mayMove && ((place) => pick(match, marks, part, place)),
    };
    if (opening.shape) return shapePicture(opening, numbers, marking);
    return element("div", { class: ["part", wasMoved && "moved"] }, wordPicture(opening, numbers, marking, part));
  }

  const chip = (move) => {
    return element("button", { class: "chip", onclick: single(() => match.play(move)) }, moveText(opening, move));
  };
  const choices =
    exact.length > 1 && element("div", { id: "which", class: "chips" }, chips("which", exact, chip, CHIPS_AT_FIRST));
  const [only] = [exact, fitting].filter((moves) => marks && moves.length === 1);
  return {
    content: [...at.map(picture), choices],
    help: say(choices ? "pickWhich" : opening.shape ? "pickCells" : "pickLetters"),
    meant: only?.[0],
  };
}
