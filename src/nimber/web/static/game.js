// The game that the state names, as the server reads it.

import { ask, orLast } from "./answers.js";
import { gameFields, get, pick } from "./state.js";

/** A list is charted at a fixed length if the state has one, or anything that only a chart has. */
const hasFixedLength = () => Object.keys(pick("arity", "cell", "step", "slice.")).length > 0;

function stageFor(kind) {
  if (get("view") === "play") return "play";
  if (kind === "shape") return "shape";
  return kind === "word" || (kind === "list" && !hasFixedLength()) ? "lengths" : "chart";
}

/**
 * `stage` is what the large panel shows: "chart", "lengths", "shape" or "play". `form` says which fields the game
 * needs, and is that of the last rule that could be read. `family` has the fields that charts and laws are asked
 * with. It is absent while the server has not read the game, or has found an `error` in it.
 */
export function currentGame() {
  const fields = { ...gameFields(), ...pick("heaps", "arity") };
  const reply = ask("shape", fields);
  const form = orLast("form", reply?.parameters && reply) ?? { parameters: [], grundy: true };
  const kind = orLast("kind", reply?.on ? "shape" : reply?.kind) ?? "numbers";
  const game = { stage: stageFor(kind), kind, form, error: reply?.error, isPending: !reply };
  if (!reply || reply.error) return game;
  return { ...game, family: kind === "list" && !hasFixedLength() ? { ...fields, every: "1" } : fields };
}

export const hasGrundy = () => currentGame().form.grundy;
