// The arrow keys. They go to the chart or the board that is on show, unless a field has the focus, and among stones,
// coins, letters and cells they move the focus.

export const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

const PIECES = "button.stone, .coin, .place[tabindex], .letter";
const HAS_OWN_KEYS = "input, textarea, select, pre, .wide, #lengths";

export const isPlain = (event) => !(event.altKey || event.ctrlKey || event.metaKey);

function isInSight(node) {
  const { top, bottom, width } = node.getBoundingClientRect();
  return width > 0 && bottom > 0 && top < innerHeight;
}

/** Whether `box` should take an arrow key that was pressed anywhere. */
export const isMeantFor = (box, event) =>
  event.key in ARROWS && isPlain(event) && !event.target.closest?.(HAS_OWN_KEYS) && isInSight(box);

function middle(node) {
  const { left, top, width, height } = node.getBoundingClientRect();
  return [left + width / 2, top + height / 2];
}

/** The piece that lies nearest in a direction. A step aside counts for three ahead. */
function neighbour(pieces, from, [right, down]) {
  const [x, y] = middle(from);
  const distance = (piece) => {
    const [across, along] = middle(piece).map((place, axis) => place - [x, y][axis]);
    const ahead = across * right + along * down;
    return ahead > 1 ? ahead + 3 * Math.abs(across * down + along * right) : Infinity;
  };
  return pieces.reduce((best, piece) => (distance(piece) < distance(best) ? piece : best), from);
}

addEventListener("keydown", (event) => {
  const box = [...document.querySelectorAll("#table, #shape")].find((each) => isMeantFor(each, event));
  const pieces = [...(box?.querySelectorAll(PIECES) ?? [])];
  if (!pieces.length) return;
  const first = pieces.find((piece) => piece.tabIndex === 0) ?? pieces[0];
  (pieces.includes(event.target) ? neighbour(pieces, event.target, ARROWS[event.key]) : first).focus();
  event.preventDefault();
});
