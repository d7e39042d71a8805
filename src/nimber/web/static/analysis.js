// One position of a list, a word or a shape, with its moves. A shape is drawn, with the winning moves marked.

import { ask } from "./answers.js";
import { heading } from "./cell.js";
import { $, element, fill, note } from "./dom.js";
import { currentGame } from "./game.js";
import { P, UNDECIDED, moveList, problem, problemBox, verdictOn } from "./parts.js";
import { afterMove, brief, moveText, shown, splitCells, typed } from "./positions.js";
import { shapePicture } from "./shapes.js";
import { gameFields, get, go, pick } from "./state.js";
import { said, say } from "./words.js";

/** Under openings, a position that play reaches need not be one that can be typed. */
const mayBeTyped = (parts) => !get("start") && parts.length > 0;

function showShape(opening, moves) {
  const { shape, at } = opening;
  const isBinary = at.every((part) => splitCells(shape, part)[1].every((value) => ["0", "1"].includes(value)));
  const mayEdit = isBinary && mayBeTyped(at);
  const picture = (part, index) => {
    const toggle = (cell) => {
      const place = part.length - shape.size + cell;
      const edited = part.with(place, part[place] === "1" ? "0" : "1");
      go({ at: typed(opening, at.with(index, edited)) });
    };
    const stars = moves.filter((move) => move.part === index && move.value === P).flatMap((move) => move.handles);
    return shapePicture(opening, part, { stars, pick: mayEdit && toggle });
  };
  const help = say("shapeMarks") + (mayEdit ? say("shapeEditing") : "");
  fill($("shape"), at.map(picture), shape.points && note(help));
}

export function showAnalysis() {
  const { stage, family, isPending } = currentGame();
  if (stage !== "lengths" && stage !== "shape") return;
  const opening = family && ask("opening", { ...gameFields(), from: get("at") });
  const isUnset = opening?.error?.kind === "unset";
  if (stage === "shape") fill($("chart-problem"), isUnset && problem(opening.error));
  if (!opening?.at) {
    const isBusy = family ? !opening : isPending;
    $("shape").ariaBusy = String(isBusy);
    if (!isBusy) fill($("shape"));
    return fill($("cell"), isBusy ? note(say("working")) : problemBox(!isUnset && opening?.error));
  }
  $("shape").ariaBusy = "false";
  $("at").placeholder = get("start") || get("at") ? "" : typed(opening, opening.at);
  const reply = ask("analysis", { ...gameFields(), ...pick("grundy"), parts: JSON.stringify(opening.at) });
  const moves = (reply?.moves ?? []).map((move) => {
    const to = afterMove(opening.at, move);
    const follow = mayBeTyped(to) && (() => go({ at: typed(opening, to) }));
    return { value: UNDECIDED, ...move, to, text: moveText(opening, { ...move, to }), follow };
  });
  if (stage === "shape") showShape(opening, moves);
  if (!reply) return fill($("cell"), note(say("working")));
  const name = opening.shape ? say("thisPosition") : brief(shown(opening, opening.at), 60);
  if (reply.error) return fill($("cell"), heading(verdictOn(name, UNDECIDED), get("at")), problemBox(reply.error));
  fill(
    $("cell"),
    heading(verdictOn(name, reply.value, reply.grundy), moves.length ? get("at") : null),
    moveList(moves, { value: reply.value, isGrundy: reply.grundy, more: reply.more }),
    element("p", { class: "note" }, said(reply.basis)),
  );
}
