// The page's language, and its words in that language.

import { WORDS } from "./dictionary.js";
import { get } from "./state.js";

let usual = navigator.language.toLowerCase().startsWith("zh") ? "zh" : "en";

/** The server's `--lang` goes before the browser's language, and the address before both. */
export function prefer(chosen) {
  usual = chosen ?? usual;
}

export const language = () => (["en", "zh"].includes(get("lang")) ? get("lang") : usual);
export const inLanguage = (pair) => pair[Number(language() === "zh")];

/** A text from the server, which has it in every language. */
export const said = (text) => text?.[language()] ?? text;
export const hasWords = (key) => key in WORDS;

export function say(key, ...values) {
  return inLanguage(WORDS[key]).replace(/\{(\d)\}/g, (_, index) => values[index]);
}

export function translate() {
  document.documentElement.lang = inLanguage(["en", "zh-CN"]);
  for (const [data, property] of [
    ["say", "textContent"],
    ["label", "ariaLabel"],
  ]) {
    for (const node of document.querySelectorAll(`[data-${data}]`)) {
      const text = say(node.dataset[data]);
      if (node[property] !== text) node[property] = text;
    }
  }
}
