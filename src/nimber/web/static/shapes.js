// One part of a position on a grid, a graph or a tree, as a picture whose cells can be picked.

import { element, figure, note } from "./dom.js";
import { brief, shown, splitCells } from "./positions.js";
import { say } from "./words.js";

const [RADIUS, LONGEST_INSIDE] = [0.27, 3];

function star([x, y], reach) {
  const corner = (_, index) => {
    const [length, angle] = [reach * (index % 2 ? 0.45 : 1), (index * Math.PI) / 5];
    return [x + length * Math.sin(angle), y - length * Math.cos(angle)];
  };
  return figure("polygon", { class: "star", points: Array.from({ length: 10 }, corner).join(" ") });
}

/** A move that is one cell has a star there. One that is several has a line through them. */
function mark(shape, handle) {
  const points = handle.map((cell) => shape.points[cell]);
  const [[x, y], inset] = [points[0], shape.kind === "grid" ? 0.24 : RADIUS * 0.8];
  if (points.length === 1) return star([x + inset, y - inset], 0.2);
  const middle = [0, 1].map((axis) => (points[0][axis] + points[1][axis]) / 2);
  return figure("g", {}, figure("polyline", { class: "joint", points: points.join(" ") }), star(middle, 0.17));
}

function edge({ points }, values, [one, other]) {
  const [[x1, y1], [x2, y2]] = [points[one], points[other]];
  const kind = ["edge", (values[one] === "0" || values[other] === "0") && "empty"];
  if (one === other) return figure("circle", { class: kind, cx: x1, cy: y1 - RADIUS, r: RADIUS * 0.7 });
  return figure("line", { class: kind, x1, y1, x2, y2 });
}

const written = (text, y, size, kind) => figure("text", { y: y * 100, "font-size": size * 100, class: kind }, text);

/** A cell shows its number. A vertex shows a short name instead if all hold 0 or 1, and otherwise has it below. */
function face(shape, name, value, showsNames) {
  const inside = showsNames ? name : brief(value, 6);
  const room = shape.kind === "grid" ? 0.8 : 1.7 * RADIUS;
  const texts = [written(inside, 0, Math.min(room * 0.55, (1.5 * room) / inside.length))];
  if (shape.kind !== "grid" && !showsNames) texts.push(written(brief(name, 10), RADIUS + 0.12, 0.17, "name"));
  return [
    shape.kind === "grid"
      ? figure("rect", { x: -0.47, y: -0.47, width: 0.94, height: 0.94, rx: 0.08 })
      : figure("circle", { r: RADIUS }),
    figure("g", { transform: "scale(0.01)" }, texts), // Browsers draw very small type badly.
  ];
}

/** `stars` are the handles of moves to mark. `classes(cell)` says how a cell stands out, and `pick(cell)` takes a click. */
export function shapePicture(opening, part, { stars = [], classes = () => [], pick }) {
  const { shape, names } = opening;
  if (!shape.points)
    return element(
      "div",
      {},
      element("p", { class: "code" }, brief(shown(opening, [part]), 400)),
      note(say("tooLarge")),
    );
  const [leading, values] = splitCells(shape, part);
  const showsNames =
    shape.kind !== "grid" &&
    values.every((value) => ["0", "1"].includes(value)) &&
    shape.names.every((name) => name.length <= LONGEST_INSIDE);
  const cell = (value, index) => {
    const attributes = {
      class: ["place", value === "0" && "empty", ...classes(index)],
      transform: `translate(${shape.points[index]})`,
      "data-cell": shape.names[index],
      role: pick ? "button" : "img",
      "aria-label": `${shape.names[index]} = ${value}`,
      tabindex: pick && (index ? -1 : 0),
      onclick: pick && (() => pick(index)),
      onkeydown: pick && ((event) => ["Enter", " "].includes(event.key) && (event.preventDefault(), pick(index))),
    };
    return figure("g", attributes, face(shape, shape.names[index], value, showsNames));
  };
  const [width, height] = [0, 1].map((axis) => Math.max(...shape.points.map((point) => point[axis])) + 1.2);
  const picture = figure(
    "svg",
    { viewBox: `-0.6 -0.6 ${width} ${height}`, style: { "--across": width, "--down": height } },
    figure(
      "g",
      {},
      shape.edges.map((ends) => edge(shape, values, ends)),
    ),
    figure("g", {}, values.map(cell)),
    figure(
      "g",
      { class: "marks" },
      stars.map((handle) => mark(shape, handle)),
    ),
  );
  const numbers = leading.map((value, index) => `${names[index]} = ${value}`).join(", ");
  return element("div", { class: "picture" }, numbers && element("b", { class: "code" }, numbers), picture);
}
