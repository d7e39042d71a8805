// The automaton of a proved law, drawn where the server has laid it out.

import { element, figure, note } from "./dom.js";
import { said, say } from "./words.js";

/** The server's lengths are in the height of the text. */
const UNIT = 14;
const [LINE, WIDEST] = [1.15, 48];

const scaled = (point) => point.map((length) => Math.round(length * UNIT * 10) / 10);

function arrow(controls) {
  const [start, ...rest] = controls.map(scaled);
  const [[fromX, fromY], end] = rest.slice(-2);
  const degrees = (Math.atan2(end[1] - fromY, end[0] - fromX) * 180) / Math.PI;
  return [
    figure("path", { class: "arrow", d: `M${start} C${rest.join(" ")}` }),
    figure("path", { class: "head", d: "M0,0 L-9,-4 L-9,4 Z", transform: `translate(${end}) rotate(${degrees})` }),
  ];
}

function label({ at, lines }) {
  return lines.map((line, index) => {
    const [x, y] = scaled([at[0], at[1] + LINE * (index - (lines.length - 1) / 2)]);
    return figure("text", { class: "reads", x, y }, line);
  });
}

function drawn(drawing, posture) {
  const state = ({ at, text, accepts }) => {
    const attributes = { class: ["state", accepts && "accepts"], transform: `translate(${scaled(at)})` };
    return figure("g", attributes, figure("circle", { r: drawing.radius * UNIT }), figure("text", {}, text));
  };
  const box = { viewBox: scaled(drawing.box).join(" "), style: { "--across": drawing.box[2] } };
  return figure(
    "svg",
    { ...box, class: posture, role: "img", "aria-label": say("automaton") },
    [drawing.entry, ...drawing.arrows.map(({ curve }) => curve)].flatMap(arrow),
    drawing.states.map(state),
    drawing.arrows.flatMap(label),
  );
}

/** A narrow window, and an automaton that is long, get the upright drawing. */
export function automatonPicture({ states, reading, drawings }) {
  if (!drawings) return note(say("automatonTooLarge", states));
  const [lying, upright] = drawings;
  const pictures = lying.box[2] > WIDEST ? drawn(upright) : [drawn(lying, "lying"), drawn(upright, "upright")];
  return element(
    "div",
    { id: "automaton" },
    element("h2", {}, say("automaton")),
    note(said(reading)),
    element("div", { class: "wide", tabindex: 0 }, pictures),
  );
}
