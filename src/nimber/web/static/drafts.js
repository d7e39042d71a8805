// What the user has typed in this tab, and would lose by choosing another game. A draft is the fields of one game.

const MOST_DRAFTS = 8;

export let drafts = [];
try {
  drafts = JSON.parse(sessionStorage.getItem("drafts")).filter((draft) => typeof draft.game === "string");
} catch {
  // There are none yet, or the browser keeps none.
}

/** It replaces the draft of the same `rule`, or of the same `game` from the catalogue. */
export function keep(draft) {
  const others = drafts.filter(({ game, rule }) => game !== draft.game || rule !== draft.rule);
  drafts = [draft, ...others].slice(0, MOST_DRAFTS);
  try {
    sessionStorage.setItem("drafts", JSON.stringify(drafts));
  } catch {
    // They then last until the page is loaded again.
  }
}
