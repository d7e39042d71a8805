// A misère quotient: its generators and relations, the elements that lose, and the element of each heap.

import { element, range } from "./dom.js";
import { chips } from "./parts.js";
import { shown } from "./positions.js";
import { say } from "./words.js";

const [CHIPS_AT_FIRST, USUAL_ROW, LONGEST_ROW] = [24, 10, 12];

/** `ab^2` with its powers raised. */
const word = (text) => text.split(/\^(\d+)/).map((piece, index) => (index % 2 ? element("sup", {}, piece) : piece));

function listed(key, items, content, kind) {
  const chip = (item) => element("span", { class: ["chip", kind] }, content(item));
  const shownItems = element("div", { class: "chips" }, chips(key, items, chip, CHIPS_AT_FIRST));
  return items.length > 0 && element("section", { id: key }, element("h2", {}, say(key)), shownItems);
}

/** A heap is the sum of the numbers of its row and its column. With a short period, each column settles. */
function heapTable({ parts, period, p_elements: losing }) {
  const width = Math.min(period > 4 && period <= LONGEST_ROW ? period : USUAL_ROW, parts.length);
  const cell = ({ element: name }) => element("td", { class: losing.includes(name) && "losing" }, word(name));
  const rows = range(0, Math.ceil(parts.length / width)).map((row) => {
    return element(
      "tr",
      {},
      element("th", {}, `${row * width}+`),
      parts.slice(row * width, (row + 1) * width).map(cell),
    );
  });
  const head = element(
    "tr",
    {},
    element("th"),
    range(0, width).map((column) => element("th", {}, column)),
  );
  const table = element("div", { class: "wide", tabindex: 0 }, element("table", {}, head, rows));
  return element("section", { id: "heapElements" }, element("h2", {}, say("heapElements")), table);
}

export function quotientTables(quotient) {
  const { generators, relations, p_elements: losing, parts } = quotient;
  const areHeaps = parts.length > 0 && parts.every(({ part }, heap) => String(part) === String(heap));
  return element(
    "div",
    { class: "lines" },
    areHeaps
      ? heapTable(quotient)
      : listed("partElements", parts, ({ part, element: name }) => [`${shown({}, [part])}: `, ...word(name)]),
    listed("losingElements", losing, word, "losing"),
    listed("generators", Object.entries(generators), ([name, part]) => `${name}: ${shown({}, [part])}`),
    listed("relations", relations, ([one, other]) => word(`${one} = ${other}`)),
  );
}
