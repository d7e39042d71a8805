// The chart: its size, its marking rounds, and the cell that is pointed at.

import { D, N, NO_POSITION, P, UNDECIDED, UNMARKED, showCell } from "./cell.js";
import { $, element, fill } from "./dom.js";
import { showInputs } from "./editor.js";
import { FAINT, Grid, INK, usualRow } from "./grid.js";
import { Channel } from "./server.js";
import { familyFields, get, pick, update } from "./state.js";
import { language, showProblem } from "./words.js";

const LOOKS = new Map([
  [P, { rgb: [179, 38, 30], ink: "#fff", text: "P", bold: true }],
  [N, { rgb: [228, 236, 244], ink: FAINT, text: "N" }],
  [D, { rgb: [242, 193, 78], ink: INK, text: "D" }],
  [UNDECIDED, { rgb: [201, 201, 201], ink: INK, text: "?" }],
  [UNMARKED, { rgb: [247, 247, 245], ink: FAINT, text: "" }],
]);
const [LOW, HIGH] = [[232, 241, 250], [70, 125, 185]];
const PREVIEW_SIZE = 40;
const PREVIEW_AFTER = 150;

const [channel, previews] = [new Channel(), new Channel()];
let chart = null;
let hovered = null;
let drawn = null;
let previewing;

const grid = new Grid($("chart"), {
  point(cell) {
    if (String(cell) === String(hovered)) return;
    hovered = cell;
    showPointed();
  },
  step: pin,
  choose: (cell) => (String(cell) === get("cell") ? update({ cell: "" }) : pin(cell)),
});

function pin(cell) {
  hovered = null;
  update({ cell: String(cell) });
}

const step = () => Math.max(0, Math.min(parseInt(get("step")) || 0, chart.captions.length - 1));
const indexOf = ([x, y]) => (y === undefined ? x : x * (chart.max[1] + 1) + y);

/** What a cell shows at the current step. Beyond a preview, nothing is marked yet. */
function valueAt(cell, upTo = chart.steps && step()) {
  if (cell[0] > chart.max[0] || cell[1] > chart.max[1]) return UNMARKED;
  const value = chart.values[indexOf(cell)];
  return chart.steps && value >= 0 && chart.steps[indexOf(cell)] > upTo ? UNMARKED : value;
}

function looks() {
  if (!chart.grundy) return (value) => LOOKS.get(value);
  const highest = chart.values.reduce((a, b) => Math.max(a, b), 5);
  const known = new Map([...LOOKS].filter(([value]) => value < 0)).set(0, { ...LOOKS.get(P), text: "0" });
  return (value) => {
    if (value > 0 && !known.has(value)) {
      const rgb = LOW.map((low, i) => low + ((HIGH[i] - low) * (value - 1)) / (highest - 1));
      known.set(value, { rgb, ink: "#10161c", text: String(value) });
    }
    return known.get(value);
  };
}

/** The first row and column that hold a position. */
function firstUsed() {
  if (chart.max.length === 1) return [0];
  const [height, least] = [chart.max[1] + 1, chart.max.slice(0, 2)];
  chart.values.forEach((value, i) => {
    if (value === NO_POSITION) return;
    least[0] = Math.min(least[0], Math.floor(i / height));
    least[1] = Math.min(least[1], i % height);
  });
  return least.map((x, axis) => (x === chart.max[axis] ? 0 : x));
}

function draw() {
  if (!chart) return;
  const perRow = Math.max(1, Math.min(parseInt(get("row")) || usualRow(chart.max[0]), 100));
  const upTo = chart.steps && step();
  if (drawn !== `${perRow} ${upTo}`) {
    drawn = `${perRow} ${upTo}`;
    const look = looks();
    const max = chart.max.slice(0, 2).map((x) => chart.whole ?? x);
    grid.show({ names: chart.names, least: firstUsed(), max, perRow, look: (cell) => look(valueAt(cell, upTo)) });
    const keys = chart.legend.map(([value, text]) => {
      const swatch = element("i");
      swatch.style.background = `rgb(${look(value).rgb})`;
      return element("li", {}, swatch, text);
    });
    const held = chart.names.slice(2).map((name, i) => `${name} = ${chart.max[i + 2]}`);
    fill($("legend"), ...keys, held.length && element("li", { className: "code" }, held.join(", ")));
  }
  showControls(perRow);
  showPointed();
}

function showControls(perRow) {
  const isLine = chart.max.length === 1;
  $("row-label").hidden = !isLine;
  $("row-label").lastElementChild.placeholder = perRow;
  $("slider").max = isLine ? 999 : 200;
  $("slider").value = get("size") || chart.max[0];
  if (document.activeElement !== $("size")) $("size").value = chart.whole ?? chart.max[0];
  const slices = chart.names.slice(2).map((name, i) => [`slice.${i + 2}`, name, "3"]);
  showInputs($("slices"), slices, { type: "number", min: 0 });
  for (const button of document.querySelectorAll("[data-field=grundy]")) {
    button.ariaPressed = String(Boolean(button.value) === chart.grundy);
  }
  $("stepper").hidden = !chart.captions?.length;
  $("marking").ariaPressed = String(Boolean(chart.steps));
  if ($("stepper").hidden) return;
  $("caption").textContent = chart.captions[step()];
  $("earlier").ariaDisabled = String(step() === 0);
  $("later").ariaDisabled = String(step() === chart.captions.length - 1);
}

function showPointed() {
  if (!chart) return;
  const pinned = get("cell") ? get("cell").split(",").map(Number) : null;
  const cell = [hovered, pinned].find((each) => grid.has(each));
  if (grid.has(pinned)) grid.cursor = pinned;
  const fresh = [];
  const [upTo, height] = [chart.steps && step(), chart.max[1] + 1];
  chart.steps?.forEach((marked, i) => {
    if (marked === upTo && chart.values[i] >= 0) fresh.push(height ? [Math.floor(i / height), i % height] : [i]);
  });
  showCell(chart, cell, valueAt, (draw) =>
    grid.mark((pen) => {
      if (!cell) for (const each of fresh) pen.ring(each, INK);
      draw(pen);
    }),
  );
}

function receive(reply, fields) {
  clearTimeout(previewing);
  previews.drop();
  $("chart").ariaBusy = "false";
  $("chart").classList.toggle("stale", Boolean(reply.error) && !chart?.whole);
  // The editor shows what is wrong with the game itself.
  showProblem($("chart-problem"), /^(game|start|p\..*)$/.test(reply.error?.field) ? null : reply.error);
  if (reply.error) return;
  [chart, drawn] = [{ ...reply, fields }, null];
  draw();
}

/** While a large chart takes its time, its corner is drawn. */
function preview(fields) {
  const whole = Number(fields.size);
  if (!(whole > 2 * PREVIEW_SIZE && whole < 500) || fields.steps) return;
  previews.ask("chart", { ...fields, size: String(PREVIEW_SIZE) }, (reply) => {
    if (reply.error || reply.max.length === 1) return;
    [chart, drawn] = [{ ...reply, fields, whole }, null];
    $("chart").classList.remove("stale");
    draw();
  });
}

export function showChart() {
  if (get("view") === "play") return;
  const steps = get("step") && "1";
  const fields = { ...familyFields(), ...pick("size", "slice.", "grundy"), steps, lang: language() };
  if (channel.ask("chart", fields, (reply) => receive(reply, fields))) {
    $("chart").ariaBusy = "true";
    clearTimeout(previewing);
    previews.drop();
    previewing = setTimeout(() => preview(fields), PREVIEW_AFTER);
  }
  draw();
}

for (const id of ["size", "slider"]) $(id).addEventListener("input", ({ target }) => update({ size: target.value }));
$("size").addEventListener("blur", draw);
$("marking").addEventListener("click", () => update(chart?.steps ? { step: "" } : { step: "0", grundy: "", cell: "" }));
$("earlier").addEventListener("click", () => update({ step: Math.max(step() - 1, 0) }));
$("later").addEventListener("click", () => update({ step: Math.min(step() + 1, chart.captions.length - 1) }));
$("chart").addEventListener("keydown", ({ key }) => key === "Escape" && update({ cell: "" }));
