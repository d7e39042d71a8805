// Questions to the server.

/** A line of questions of which only the latest matters. Dropping one also stops the server's work on it. */
export class Channel {
  #key = null;
  #controller = null;

  /** Calls `answered` with the reply, unless this is the question last asked. Says whether it asked. */
  ask(question, fields, answered) {
    const body = JSON.stringify(fields);
    if (question + body === this.#key) return false;
    this.drop();
    this.#key = question + body;
    const { signal } = (this.#controller = new AbortController());
    fetch(`api/${question}`, { method: "POST", headers: { "content-type": "application/json" }, body, signal })
      .then((response) => response.json())
      .catch(() => ({ error: { kind: "stopped" } }))
      .then((reply) => {
        if (signal.aborted) return;
        if (["busy", "stopped"].includes(reply.error?.kind)) this.#key = null; // These are worth asking again.
        answered(reply);
      });
    return true;
  }

  drop() {
    this.#controller?.abort();
    this.#key = null;
  }
}
