// The formula with its verdict, and the code.

import { $, element, fill, note } from "./dom.js";
import { Channel } from "./server.js";
import { familyFields, get, pick, update } from "./state.js";
import { language, say, showProblem } from "./words.js";

const BUTTONS = { find: "formula", python: "python", cpp: "cpp" };
const channel = new Channel();
let pressed = false;

function formula({ verdict, formula: text, lead, lines }) {
  const badge = element("span", { id: "verdict", className: `verdict ${verdict}` }, say(verdict));
  return [
    element("div", { className: "row" }, badge, lead),
    text && element("p", { id: "formula" }, text),
    ...lines.map(note),
  ];
}

function code({ code: text }) {
  const listing = element("pre", { id: "code", tabIndex: 0, ariaLive: "off" }, text);
  const copy = element("button", {}, say("copy"));
  copy.onclick = () =>
    navigator.clipboard.writeText(text).then(
      () => fill(copy, say("copied")),
      () => getSelection().selectAllChildren(listing),
    );
  return [listing, element("div", { className: "row" }, copy)];
}

export function showLaw() {
  const fields = { ...familyFields(), ...pick("grundy") };
  const wanted = Object.values(BUTTONS).includes(get("law")) && get("law");
  if (!wanted) {
    channel.drop();
    return fill($("law"));
  }
  const [question, show] = wanted === "formula" ? ["formula", formula] : ["code", code];
  const asked = channel.ask(question, { ...fields, target: wanted, lang: language() }, (reply) => {
    const problem = element("div", { className: "problem" });
    showProblem(problem, reply.error);
    fill($("law"), ...(reply.error ? [problem] : show(reply)));
    if (pressed) $("law").scrollIntoView({ block: "nearest" });
    pressed = false;
  });
  if (asked) fill($("law"), note(say("searching")));
}

for (const [id, law] of Object.entries(BUTTONS)) {
  $(id).addEventListener("click", () => {
    pressed = true;
    channel.drop();
    update({ law });
  });
}
