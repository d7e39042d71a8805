// The game against the engine, as it follows from the state. The field `line` holds the position after each move.

import { ask, know } from "./answers.js";
import { afterTurning } from "./coins.js";
import { afterMove, packed, unpacked } from "./positions.js";
import { gameFields, get, go, update } from "./state.js";

export const isYours = (ply) => (ply % 2 === 0) !== (get("first") === "engine");

/**
 * It has gone through `positions`, by the moves in `played`, as far as the server has found `line` legal. It
 * `isBroken` if the next step is not. Once the position `at` is settled, it has its `moves`, or else an `ending`.
 */
class Match {
  constructor(opening) {
    this.opening = opening;
    this.look = opening.looks.includes(get("look")) ? get("look") : opening.looks[0];
    this.positions = [this.look === "coins" ? opening.heads : opening.at];
    this.played = [];
    if (!this.#replay()) return;
    const turn = ask("turn", this.fields);
    if (!turn?.moves) {
      this.error = turn?.error;
      return;
    }
    const after = this.look === "coins" ? afterTurning : afterMove;
    const moves = turn.moves.map((move) => ({ ...move, to: after(this.at, move) }));
    Object.assign(this, { moves, more: turn.more, ending: turn.ending });
  }

  /** Says whether it has come to the end of what is legal. */
  #replay() {
    for (const text of get("line").split("_").filter(Boolean)) {
      const step = ask("step", this.#stepTo(unpacked(this.opening, text)));
      if (!step || step.error) {
        this.error = step?.error;
        return false;
      }
      this.isBroken = !step.move;
      if (this.isBroken) break;
      this.positions.push(step.to);
      this.played.push(step.move);
    }
    return true;
  }

  get at() {
    return this.positions.at(-1);
  }

  get ply() {
    return this.played.length;
  }

  /** Those of a question about the position. */
  get fields() {
    return { ...gameFields(), coins: this.look === "coins" ? "1" : "", parts: JSON.stringify(this.at) };
  }

  get isOn() {
    return Boolean(this.moves) && !this.ending;
  }

  get mayMove() {
    return this.isOn && isYours(this.ply);
  }

  #stepTo(parts) {
    return { ...this.fields, after: JSON.stringify(parts) };
  }

  #line(positions) {
    return positions
      .slice(1)
      .map((parts) => packed(this.opening, parts))
      .join("_");
  }

  /** `move` has the position `to`. If it has its `result` too, it came from the server and needs no checking. */
  play(move, changes = {}) {
    if (move.result) know("step", this.#stepTo(move.to), { move, to: move.to });
    // Back takes back the player's move together with the answer to it.
    (isYours(this.ply) ? go : update)({ line: this.#line([...this.positions, move.to]), ...changes });
  }

  /** The number of moves before the player's last one; negative if there is none. */
  get beforeOwnMove() {
    return isYours(this.ply - 1) ? this.ply - 1 : this.ply - 2;
  }

  undo() {
    go({ line: this.#line(this.positions.slice(0, this.beforeOwnMove + 1)) });
  }
}

/** A match; or only an `error`, or nothing, while there is no opening. */
export function currentMatch({ family }) {
  const opening = family && ask("opening", { ...gameFields(), from: get("from") });
  return opening?.at ? new Match(opening) : { error: opening?.error };
}
