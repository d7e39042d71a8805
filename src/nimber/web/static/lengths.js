// The small P-positions of a game on lists or words, length by length.

import { ask } from "./answers.js";
import { $, element, fill, note } from "./dom.js";
import { currentGame } from "./game.js";
import { chips, problem } from "./parts.js";
import { shown, typed } from "./positions.js";
import { get, go, pick, update, without } from "./state.js";
import { say } from "./words.js";

const CHIPS_AT_FIRST = 11;

function row(written, isGrundy, { length, positions, losing, draws, listed, values }) {
  const chip = (member, index) => {
    const at = typed(written, [member]);
    const attributes = {
      class: ["chip", values[index] === 0 && "losing"],
      "aria-pressed": String(at === get("at")),
      onclick() {
        update({ at });
        $("cell").scrollIntoView({ block: "nearest" });
      },
    };
    return element("button", attributes, shown(written, [member]), isGrundy && `: ${values[index]}`);
  };
  const counts = say(draws ? "lengthCountsWithDraws" : "lengthCounts", losing, positions, draws);
  const unlisted = (isGrundy ? positions : losing) - listed.length;
  return element(
    "section",
    {},
    element("h2", {}, say("length", length), " ", element("small", { class: "note" }, counts)),
    element("div", { class: "chips" }, chips(`length-${length}`, listed, chip, CHIPS_AT_FIRST)),
    unlisted > 0 && note(say("unlisted", unlisted)),
  );
}

export function showLengths() {
  const { stage, kind, form, family, isPending } = currentGame();
  $("fixing").hidden = kind !== "list";
  $("every").ariaPressed = String(stage === "lengths");
  $("fixed").ariaPressed = String(stage === "chart");
  if (stage !== "lengths") return;
  $("largest-label").hidden = kind === "word" && !form.names?.length;
  const reply = family && ask("lengths", { ...family, ...pick("largest", "grundy") });
  const isBusy = family ? !reply : isPending;
  $("lengths").ariaBusy = String(isBusy);
  fill($("chart-problem"), problem(reply?.error));
  if (!reply?.rows) return fill($("lengths"), isBusy && note(say("working")));
  const written = { letters: kind === "word" };
  fill(
    $("lengths"),
    note(say(reply.grundy ? "lengthsGrundy" : "lengthsLosing")),
    reply.rows.map((each) => row(written, reply.grundy, each)),
    reply.cut ? note(say("lengthsCut")) : !reply.rows.length && note(say("lengthsEmpty")),
  );
}

$("every").addEventListener("click", () => go(without("arity", "cell", "step", "slice.", "size")));
$("fixed").addEventListener("click", () => go({ arity: get("arity") || currentGame().form.arity }));
