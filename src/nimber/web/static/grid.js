// A grid of cells on a canvas, with a second canvas above it for marks. The chart and the board are both one.
// With two coordinates, the first runs to the right and the second upwards. One is wrapped into rows, like text.

import { element } from "./dom.js";
import { ARROWS, isMeantFor, isPlain } from "./keys.js";

export const INK = "#1f2933";
export const FAINT = "#52606d";
export const BLUE = "#1f528c";
export const GOLD = "#ffb000";

const TICKS = [1, 2, 5, 10, 20, 50, 100, 200, 500];

export class Grid {
  #box;
  #cells = element("canvas");
  #marks = element("canvas");
  #picture = null;
  #basis = [];
  #drawMarks = () => {};
  #cursor = null;

  /** `events` has `point(cell or null)`, `step(cell)` for the arrow keys, and `choose(cell)`. */
  constructor(box, events) {
    this.#box = box;
    box.append(this.#cells, this.#marks);
    new ResizeObserver(() => this.#draw()).observe(box);
    box.addEventListener("pointermove", (event) => event.pointerType !== "touch" && events.point(this.#under(event)));
    box.addEventListener("pointerleave", () => events.point(null));
    box.addEventListener("click", (event) => {
      const cell = this.#under(event);
      if (cell) events.choose(cell);
    });
    addEventListener("keydown", (event) => {
      if (!this.#picture) return;
      const from = this.has(this.#cursor) ? this.#cursor : null;
      if (isMeantFor(box, event)) {
        const [column, row] = this.#place(from ?? this.#picture.least);
        const [right, down] = ARROWS[event.key].map((step) => (from ? step * (event.shiftKey ? 10 : 1) : 0));
        box.focus({ preventScroll: true });
        events.step(this.#cellAt(column + right, row + down) ?? from);
      } else if (event.target === box && isPlain(event) && [" ", "Enter"].includes(event.key) && from) {
        events.choose(from);
      } else return;
      event.preventDefault();
    });
  }

  /**
   * Draws the picture that `make` gives, unless the items of `basis` are those of the last one. A picture has the
   * `names`, `least` and `max` of each coordinate, the cells `perRow` if there is only one, and `look(cell)`, which
   * gives `{rgb, ink, text}`, or null for a hole.
   */
  show(basis, make) {
    if (this.#picture && basis.every((item, index) => item === this.#basis[index])) return;
    [this.#basis, this.#picture] = [basis, make()];
    this.#draw();
  }

  clear() {
    this.#picture = null;
    for (const canvas of [this.#cells, this.#marks]) canvas.width = 0;
  }

  /** Where the arrow keys go on from. */
  set cursor(cell) {
    this.#cursor = cell;
  }

  has(cell) {
    const { least, max } = this.#picture;
    return cell?.length === max.length && cell.every((x, i) => Number.isInteger(x) && least[i] <= x && x <= max[i]);
  }

  get #isLine() {
    return this.#picture.max.length === 1;
  }

  #place([x, y]) {
    const { least, max, perRow } = this.#picture;
    return this.#isLine ? [x % perRow, Math.floor(x / perRow)] : [x - least[0], max[1] - y];
  }

  #cellAt(column, row) {
    const { least, max, perRow } = this.#picture;
    const cell = this.#isLine ? [row * perRow + column] : [column + least[0], max[1] - row];
    return column >= 0 && column < this.columns && this.has(cell) ? cell : null;
  }

  #under({ clientX, clientY }) {
    if (!this.#picture) return null;
    const { left, top } = this.#box.getBoundingClientRect();
    const index = (offset, start) => Math.floor((offset * devicePixelRatio - start) / this.side);
    return this.#cellAt(index(clientX - left, this.left), index(clientY - top, this.top));
  }

  #centre(cell) {
    const [column, row] = this.#place(cell);
    return [this.left + (column + 0.5) * this.side, this.top + (row + 0.5) * this.side];
  }

  /** All lengths are in the screen's own pixels, and a cell is a whole number of them if it can be. */
  #layOut() {
    const { least, max, perRow } = this.#picture;
    const { clientWidth, clientHeight } = this.#box;
    const [width, height] = [clientWidth, clientHeight].map((length) => Math.round(length * devicePixelRatio));
    for (const canvas of [this.#cells, this.#marks]) Object.assign(canvas, { width, height });
    const em = (this.em = parseFloat(getComputedStyle(this.#box).fontSize) * devicePixelRatio);
    this.columns = this.#isLine ? Math.min(perRow, max[0] + 1) : max[0] - least[0] + 1;
    this.rows = this.#isLine ? Math.ceil((max[0] + 1) / perRow) : max[1] - least[1] + 1;
    const fits = Math.min((width - 3.6 * em) / this.columns, (height - 2.6 * em) / this.rows, 5 * em);
    this.side = Math.floor(fits) > 0.87 * fits ? Math.floor(fits) : fits;
    this.left = Math.round((width + em - this.columns * this.side) / 2);
    this.top = Math.round((height - this.rows * this.side) / 2);
    Object.assign(this.#cells.dataset, { left: this.left, top: this.top, side: this.side, rows: this.rows });
  }

  #draw() {
    if (!this.#picture || !this.#box.clientWidth) return;
    this.#layOut();
    const { side, em, columns, rows, left, top } = this;
    const pen = this.#cells.getContext("2d");
    const image = new ImageData(columns, rows);
    const lettered = [];
    for (let row = 0; row < rows; row++) {
      for (let column = 0; column < columns; column++) {
        const cell = this.#cellAt(column, row);
        const look = cell && this.#picture.look(cell);
        if (!look) continue;
        image.data.set(look.rgb, 4 * (row * columns + column));
        image.data[4 * (row * columns + column) + 3] = 255;
        if (side >= 0.7 * em) lettered.push([cell, look]);
      }
    }
    const small = element("canvas", { width: columns, height: rows });
    small.getContext("2d").putImageData(image, 0, 0);
    pen.imageSmoothingEnabled = false;
    pen.drawImage(small, left, top, columns * side, rows * side);
    if (side >= 0.45 * em) {
      const gap = Math.max(1, Math.round(side / 24));
      for (let i = 1; i < columns; i++) pen.clearRect(Math.round(left + i * side - gap / 2), top, gap, rows * side);
      for (let i = 1; i < rows; i++) pen.clearRect(left, Math.round(top + i * side - gap / 2), columns * side, gap);
    }
    Object.assign(pen, { textAlign: "center", textBaseline: "middle" });
    for (const [cell, look] of lettered) this.#letter(pen, cell, look);
    this.#axes(pen);
    this.mark(this.#drawMarks);
  }

  #write(pen, text, x, y, size, weight = 400) {
    pen.font = `${weight} ${size}px system-ui, sans-serif`;
    pen.fillText(text, x, y + size * 0.05);
  }

  #letter(pen, cell, { ink, text, bold }) {
    const { side, em } = this;
    const [x, y] = this.#centre(cell);
    const numbered = this.#isLine && side >= 2.4 * em;
    pen.fillStyle = ink;
    if (numbered) this.#write(pen, cell[0], x - 0.24 * side, y - 0.32 * side, 0.22 * side);
    const size = side * Math.min(side > 2 * em ? 0.45 : 0.6, 1.35 / text.length);
    if (text && size >= 0.42 * em) this.#write(pen, text, x, y + numbered * 0.06 * side, size, bold ? 700 : 400);
  }

  #axes(pen) {
    const { side, em, columns, rows, left, top } = this;
    const { names, least, max, perRow } = this.#picture;
    const every = (room) => TICKS.find((step) => step * side >= room) ?? 1000;
    const base = this.#isLine ? top - 0.65 * em : top + rows * side + 0.75 * em;
    pen.fillStyle = FAINT;
    for (let column = 0; column < columns; column++) {
      const x = this.#isLine ? column : column + least[0];
      const label = this.#isLine && rows > 1 ? `+${x}` : x;
      const room = 0.6 * em * (String(columns).length + this.#isLine) + 0.3 * em;
      if (x % every(room) === 0) this.#write(pen, label, left + (column + 0.5) * side, base, 0.8 * em);
    }
    pen.textAlign = "right";
    for (let row = 0; row < rows; row++) {
      const y = this.#isLine ? row : max[1] - row;
      const label = this.#isLine ? row * perRow : y;
      const isLabelled = y % every((this.#isLine ? 1.2 : 1.8) * em) === 0;
      if (isLabelled) this.#write(pen, label, left - 0.4 * em, top + (row + 0.5) * side, 0.8 * em);
    }
    pen.fillStyle = INK;
    const [upright, indent] = this.#isLine ? [names[0], -0.4 * em] : [names[1], 0.8 * em];
    this.#write(pen, upright, left + indent, top - 0.75 * em, em, "italic 700");
    const room = this.#cells.width - left - columns * side - 0.8 * em;
    const end = left + columns * side + 0.8 * em + Math.min(pen.measureText(names[0]).width, room);
    if (!this.#isLine) this.#write(pen, names[0], end, top + rows * side - 0.3 * em, em, "italic 700");
  }

  /** Replaces the marks with those that `draw` makes, by `ring`, `disc`, `star` and `line`. */
  mark(draw) {
    this.#drawMarks = draw;
    if (!this.#picture || !this.#box.clientWidth) return;
    const pen = this.#marks.getContext("2d");
    pen.clearRect(0, 0, this.#marks.width, this.#marks.height);
    const { side, em } = this;
    const at =
      (shape) =>
      (cell, ...rest) => {
        if (!this.has(cell)) return;
        pen.beginPath();
        shape(...this.#centre(cell), ...rest);
      };
    const stroke = (strokeStyle, lineWidth) => Object.assign(pen, { strokeStyle, lineWidth }).stroke();
    const paint = (fillStyle) => Object.assign(pen, { fillStyle }).fill();
    draw({
      ring: at((x, y, colour, weight = 1) => {
        const reach = Math.max(side / 2 - 1, weight > 1 ? 0.3 * em : 0.5);
        pen.rect(x - reach, y - reach, 2 * reach, 2 * reach);
        stroke(colour, weight * Math.max(Math.min(side / 16, em / 8), 1));
      }),
      disc: at((x, y, colour, share) => {
        pen.arc(x, y, Math.max(side * share, em * share * 0.6), 0, 2 * Math.PI);
        paint(colour);
      }),
      star: at((x, y) => {
        for (let i = 0; i < 10; i++) {
          const reach = Math.max(0.48 * Math.min(side, 2.2 * em), 0.55 * em) * (i % 2 ? 0.45 : 1);
          pen.lineTo(x + reach * Math.sin((i * Math.PI) / 5), y - reach * Math.cos((i * Math.PI) / 5));
        }
        pen.closePath();
        paint(GOLD);
        stroke(INK, em / 16);
      }),
      line: at((x, y, to, colour) => {
        if (!this.has(to)) return;
        pen.moveTo(x, y);
        pen.lineTo(...this.#centre(to));
        stroke(colour, Math.max(side / 12, em / 10));
      }),
    });
  }
}

/** A row length that makes a line of cells roughly square. */
export const usualRow = (max) => (max < 130 ? 10 : max < 600 ? 20 : 50);
