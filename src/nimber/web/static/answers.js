// Drawing the page, and what a drawing waits for: the server's answers, and pauses.
//
// A panel asks its questions each time that it is drawn, and gets only the answer to that very question. So no panel
// can show what belongs to another state. A question that no panel asks any more is dropped, on the server too.

const MOST_KEPT = 60;
const RECONNECT_AFTER = 1500;
const WORTH_RETRYING = ["busy", "stopped", "time", "memory", "died"];

/** For each key, its `answer` once there is one, and how to `cancel` the wait. The last used come last. */
const entries = new Map();
const recalled = new Map();
let wanted = new Set();
let panels = [];

export function drawWith(drawings) {
  panels = drawings;
}

export function draw() {
  wanted = new Set();
  for (const panel of panels) panel();
  const unwanted = [...entries].filter(([key]) => !wanted.has(key));
  unwanted.forEach(([key, entry], age) => {
    if (entry.lasting && age >= unwanted.length - MOST_KEPT) return;
    entry.cancel?.();
    entries.delete(key);
  });
}

function need(key, start) {
  const entry = entries.get(key) ?? {};
  if (!entries.delete(key)) start(entry);
  entries.set(key, entry);
  wanted.add(key);
  return entry.answer;
}

async function posted(question, body, signal) {
  const headers = { "content-type": "application/json" };
  try {
    const response = await fetch(`api/${question}`, { method: "POST", headers, body, signal });
    return response.status === 413 ? { error: { kind: "large" } } : await response.json();
  } catch {
    return { error: { kind: "stopped" } };
  }
}

async function send(entry, question, body) {
  const controller = new AbortController();
  entry.cancel = () => controller.abort();
  const answer = await posted(question, body, controller.signal);
  if (controller.signal.aborted) return;
  Object.assign(entry, { answer, lasting: !mayRetry(answer.error) });
  if (answer.error?.kind === "stopped") {
    const timer = setTimeout(send, RECONNECT_AFTER, entry, question, body);
    entry.cancel = () => clearTimeout(timer);
  }
  draw();
}

const bodyOf = (fields) => JSON.stringify({ ...fields, lang: "all" });

/** The answer, which may be an `error`; or undefined until it arrives. Its texts come in every language. */
export function ask(question, fields) {
  const body = bodyOf(fields);
  return need(question + body, (entry) => send(entry, question, body));
}

/** Records an answer that follows from another. */
export function know(question, fields, answer) {
  const key = question + bodyOf(fields);
  entries.get(key)?.cancel?.();
  entries.delete(key);
  entries.set(key, { answer, lasting: true });
}

/** Whether every drawing for so many milliseconds has asked this. */
export function waited(name, milliseconds) {
  return need(`pause ${name}`, (entry) => {
    const timer = setTimeout(() => ((entry.answer = true), draw()), milliseconds);
    entry.cancel = () => clearTimeout(timer);
  });
}

/** Runs `action` after this drawing, unless the one before asked for `name` too. */
export function once(name, action) {
  need(`once ${name}`, () => queueMicrotask(action));
}

/** `value`, or else the last one under this name. It is for keeping the layout still while an answer is awaited. */
export function orLast(name, value) {
  if (value) recalled.set(name, value);
  return recalled.get(name);
}

export const mayRetry = (error) => WORTH_RETRYING.includes(error?.kind);

/** Whether a question of this drawing has found no server. It is asked again until one answers. */
export const isCutOff = () => [...wanted].some((key) => entries.get(key).answer?.error?.kind === "stopped");

export function retry() {
  for (const [key, entry] of entries) {
    if (!mayRetry(entry.answer?.error)) continue;
    entry.cancel();
    entries.delete(key);
  }
  draw();
}
