// The chart: its size, its marking rounds, and the cell that is pointed at.

import { ask, waited } from "./answers.js";
import { cellPanel } from "./cell.js";
import { $, element, fill, note } from "./dom.js";
import { labelled } from "./editor.js";
import { currentGame } from "./game.js";
import { FAINT, Grid, INK, usualRow } from "./grid.js";
import { D, N, NO_POSITION, P, UNDECIDED, UNMARKED, problem } from "./parts.js";
import { get, pick, update } from "./state.js";
import { said, say } from "./words.js";

const LOOKS = new Map([
  [P, { rgb: [179, 38, 30], ink: "#fff", text: "P", bold: true }],
  [N, { rgb: [228, 236, 244], ink: FAINT, text: "N" }],
  [D, { rgb: [242, 193, 78], ink: INK, text: "D" }],
  [UNDECIDED, { rgb: [201, 201, 201], ink: INK, text: "?" }],
  [UNMARKED, { rgb: [247, 247, 245], ink: FAINT, text: "" }],
]);
const [LOW, HIGH] = [
  [232, 241, 250],
  [70, 125, 185],
];
const [PREVIEW_SIZE, PREVIEW_AFTER] = [40, 150];

const pin = (cell) => update({ hover: "", cell: String(cell ?? "") });
const grid = new Grid($("chart"), {
  point: (cell) => String(cell ?? "") === get("hover") || update({ hover: String(cell ?? "") }),
  step: pin,
  choose: (cell) => (String(cell) === get("cell") ? update({ cell: "" }) : pin(cell)),
});

const cellIn = (field) => (/^\d+(,\d+)?$/.test(get(field)) ? get(field).split(",").map(Number) : null);

/** The server's chart, at the marking round that the state names. `whole` is the size of which it is a corner. */
class Chart {
  constructor(reply, whole) {
    Object.assign(this, reply, { reply, whole, captions: said(reply.captions) ?? [] });
    this.step = Math.max(0, Math.min(parseInt(get("step")) || 0, this.captions.length - 1));
    this.perRow = Math.max(1, Math.min(parseInt(get("row")) || reply.row || usualRow(this.max[0]), 100));
  }

  cellAt(index) {
    return this.max.length === 1 ? [index] : [Math.floor(index / (this.max[1] + 1)), index % (this.max[1] + 1)];
  }

  valueAt([x, y]) {
    if (x > this.max[0] || y > this.max[1]) return UNMARKED;
    const index = y === undefined ? x : x * (this.max[1] + 1) + y;
    return this.values[index] >= 0 && this.steps?.[index] > this.step ? UNMARKED : this.values[index];
  }

  /** The cells that this round marks. */
  fresh() {
    const isFresh = (marked, index) => marked === this.step && this.values[index] >= 0;
    return (this.steps ?? []).flatMap((marked, index) => (isFresh(marked, index) ? [this.cellAt(index)] : []));
  }

  /** The first row and column that hold a position. */
  least() {
    if (this.max.length === 1) return [0];
    const least = this.max.slice(0, 2);
    this.values.forEach((value, index) => {
      if (value !== NO_POSITION) this.cellAt(index).forEach((x, axis) => (least[axis] = Math.min(least[axis], x)));
    });
    return least.map((x, axis) => (x === this.max[axis] ? 0 : x));
  }

  /** From a value to how its cell looks. */
  looks() {
    if (!this.grundy) return (value) => LOOKS.get(value);
    const highest = this.values.reduce((a, b) => Math.max(a, b), 5);
    const known = new Map([...LOOKS].filter(([value]) => value < 0)).set(0, { ...LOOKS.get(P), text: "0" });
    return (value) => {
      if (value > 0 && !known.has(value)) {
        const rgb = LOW.map((low, i) => low + ((HIGH[i] - low) * (value - 1)) / (highest - 1));
        known.set(value, { rgb, ink: "#10161c", text: String(value) });
      }
      return known.get(value);
    };
  }
}

/** The `chart` if there is one to show, or an `error`. It is busy while only a corner has arrived, or nothing. */
export function currentChart({ family, isPending }) {
  if (!family) return { isBusy: isPending };
  const fields = { ...family, ...pick("size", "slice.", "grundy"), steps: get("step") && "1" };
  let reply = ask("chart", fields);
  const kept = cellIn("cell");
  if (
    reply?.max &&
    !fields.size &&
    kept?.length === Math.min(reply.max.length, 2) &&
    Math.max(...kept) > reply.max[0]
  ) {
    reply = ask("chart", { ...fields, size: String(Math.max(...kept)) });
  }
  if (reply) return reply.error ? reply : { chart: new Chart(reply) };
  const whole = Number(fields.size);
  if (whole > 2 * PREVIEW_SIZE && whole < 500 && !fields.steps && waited(JSON.stringify(fields), PREVIEW_AFTER)) {
    const corner = ask("chart", { ...fields, size: String(PREVIEW_SIZE) });
    if (corner?.max?.length > 1) return { chart: new Chart(corner, whole), isBusy: true };
  }
  return { isBusy: true };
}

function showPicture(chart) {
  grid.show([chart.reply, chart.whole, chart.step, chart.perRow], () => {
    const look = chart.looks();
    const max = chart.max.slice(0, 2).map((x) => chart.whole ?? x);
    const { names, perRow } = chart;
    return { names, least: chart.least(), max, perRow, look: (cell) => look(chart.valueAt(cell)) };
  });
  const keys = said(chart.legend).map(([value, text]) => {
    return element("li", {}, element("i", { style: { background: `rgb(${LOOKS.get(value).rgb})` } }), text);
  });
  const held = chart.names.slice(2).map((name, i) => `${name} = ${chart.max[i + 2]}`);
  const period = chart.period && say("period", chart.period.start, chart.period.length);
  fill(
    $("legend"),
    keys,
    held.length > 0 && element("li", { class: "code" }, held.join(", ")),
    period && element("li", { id: "period" }, period),
  );
}

function showChartControls(chart, isBusy) {
  $("marking").ariaPressed = String(Boolean(get("step")));
  if (document.activeElement !== $("size")) $("size").value = chart?.whole ?? chart?.max[0] ?? get("size");
  if (!chart && isBusy) return;
  $("stepper").hidden = !chart?.captions.length;
  if (!chart) return;
  const isLine = chart.max.length === 1;
  $("row-label").hidden = !isLine;
  $("row").placeholder = chart.perRow;
  $("slider").max = isLine ? 999 : 200;
  $("slider").value = get("size") || chart.max[0];
  const held = (name, i) => labelled(name, `slice.${i + 2}`, { type: "number", min: 0, placeholder: 3 });
  fill($("slices"), chart.names.slice(2).map(held));
  $("caption").textContent = chart.captions[chart.step] ?? "";
  for (const [id, step] of [
    ["earlier", chart.step - 1],
    ["later", chart.step + 1],
  ]) {
    $(id).ariaDisabled = String(!(step in chart.captions));
    $(id).onclick = () => step in chart.captions && update({ step });
  }
}

export function showChart() {
  const game = currentGame();
  if (game.stage !== "chart") return;
  const { chart, error, isBusy } = currentChart(game);
  $("chart").ariaBusy = String(Boolean(isBusy));
  fill($("chart-problem"), problem(error));
  showChartControls(chart, isBusy);
  if (!chart) {
    // The last picture stays, faded, while the next is awaited.
    if (!isBusy) {
      grid.clear();
      fill($("legend"));
    }
    grid.mark(() => {});
    return fill($("cell"), note(say(isBusy ? "working" : "noChart")));
  }
  showPicture(chart);
  const [hovered, kept] = [cellIn("hover"), cellIn("cell")].map((cell) => (grid.has(cell) ? cell : null));
  grid.cursor = kept ?? hovered;
  const cell = hovered ?? kept;
  if (cell) {
    const { content, marks } = cellPanel(game, chart, cell);
    fill($("cell"), content);
    grid.mark(marks);
  } else {
    fill($("cell"), note(say("point")));
    grid.mark((pen) => chart.fresh().forEach((each) => pen.ring(each, INK)));
  }
}

for (const id of ["size", "slider"]) $(id).addEventListener("input", ({ target }) => update({ size: target.value }));
$("size").addEventListener("blur", () => update({}));
$("marking").addEventListener("click", () => update(get("step") ? { step: "" } : { step: "0", grundy: "", cell: "" }));
$("grundy").addEventListener("click", () => update({ step: "" }));
$("chart").addEventListener("keydown", ({ key }) => key === "Escape" && pin(null));
