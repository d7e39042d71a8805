// A position is a list of parts, and a part a list of coordinates, each of them text. Here it is written out.
// A `game` says whether its parts end in a word of some `letters`, or fill a `shape`.

import { say } from "./words.js";

const withWord = (game, part, change) => (game.letters ? [...part.slice(0, -1), change(part.at(-1))] : part);

export const afterMove = (at, { part, result }) => [...at.slice(0, part), ...result, ...at.slice(part + 1)];

/** The leading numbers of a part on a shape, and its cells. */
export const splitCells = ({ size }, part) => [part.slice(0, -size), part.slice(-size)];

function onShape(shape, part) {
  const [leading, cells] = splitCells(shape, part);
  if (!shape.cols || cells.some((value) => value.length > 1)) return part.join(" ");
  return [
    ...leading,
    cells
      .join("")
      .match(new RegExp(`.{${shape.cols}}`, "g"))
      .join("/"),
  ].join(" ");
}

/** For reading: `(3, 5) + 4`. */
export function shown(game, parts) {
  const written = (part) => {
    if (game.shape) return onShape(game.shape, part);
    const cells = withWord(game, part, (word) => `"${word}"`);
    return cells.length === 1 ? cells[0] : `(${cells.join(", ")})`;
  };
  return parts.map(written).join(" + ") || "∅";
}

/** A move has the position that it leads `to`. One on a shape has a `label` too, which is empty for a pass. */
export const moveText = (game, { to, label }) => (label === undefined ? shown(game, to) : label || say("pass"));

/** As a user types it: `3 5 + 4`. */
export function typed(game, parts) {
  const quoted = (word) => (["", "+"].includes(word) ? `"${word}"` : word);
  const written = (part) => withWord(game, part, quoted).join(" ") || "()";
  return parts.map(game.shape ? (part) => onShape(game.shape, part) : written).join(game.letters ? " " : " + ");
}

/** For the address, where a word is the places of its letters, since any sign may be a letter. */
export function packed(game, parts) {
  const places = (word) => [...word].map((letter) => `w${[...game.letters].indexOf(letter)}`).join("") || "w";
  return parts.map((part) => withWord(game, part, places).join(".") || "e").join("-") || "x";
}

export function unpacked(game, text) {
  const letters = (word) => (word.match(/[0-9]+/g) ?? []).map((at) => [...game.letters][at] ?? " ").join("");
  return text === "x"
    ? []
    : text.split("-").map((part) => (part === "e" ? [] : withWord(game, part.split("."), letters)));
}

export const brief = (text, most = 24) => (text.length > most ? `${text.slice(0, most - 1)}…` : text);
