// Saving. A change waits in the browser's storage until the server has stored it, so it outlasts
// a closed tab and a restarted server. Its token makes it harmless to send it twice.
/* exported Outbox */

const TOKEN = new URLSearchParams(location.search).get("token");
const OUTBOX = `${TOKEN}/change/`;
const RETRY = 2000;

class ServerError extends Error {}

async function ask(name, parameters = {}, body) {
  const query = new URLSearchParams({ token: TOKEN, ...parameters });
  const options = body ? { method: "POST", body: JSON.stringify(body) } : {};
  const response = await fetch(`/${name}?${query}`, options).catch(() => null);
  const reply = await response?.json().catch(() => null);
  if (reply && "data" in reply) return reply.data;
  const advice = `Start \`celltower mark\` again; if it prints another address, add --port ${location.port}.`;
  throw new ServerError(reply?.error ?? `The server does not answer. ${advice}`);
}

class Outbox {
  refusals = [];
  problem = "";
  #timer;
  #sending = null;
  #last = 0;

  constructor(onChange, onSaved) {
    Object.assign(this, { onChange, onSaved });
    addEventListener("storage", () => this.sendIn(RETRY)); // another tab's, in case that is closed
  }

  get changes() {
    const keys = Object.keys(localStorage).filter((key) => key.startsWith(OUTBOX));
    const stored = keys.map((key) => JSON.parse(localStorage.getItem(key))).filter(Boolean);
    return stored.sort((a, b) => a.made - b.made);
  }

  // Returns its token. It takes the place of those that it replaces, sent or not.
  add(change, delay) {
    const bytes = crypto.getRandomValues(new Uint8Array(8));
    const token = [...bytes].map((byte) => byte.toString(16).padStart(2, "0")).join("");
    const unsent = this.changes.filter((each) => change.replaces.includes(each.token) && each.is_shared === change.is_shared);
    const replaces = [...new Set([...unsent.flatMap((each) => each.replaces), ...change.replaces])];
    this.#last = Math.max(Date.now(), this.#last + 1);
    localStorage.setItem(OUTBOX + token, JSON.stringify({ ...change, replaces, token, made: this.#last }));
    for (const each of unsent) localStorage.removeItem(OUTBOX + each.token);
    this.sendIn(delay);
    return token;
  }

  sendIn(delay) {
    clearTimeout(this.#timer);
    if (this.changes.length) this.#timer = setTimeout(() => this.send(), delay);
    else this.problem = "";
    this.onChange();
  }

  send() {
    this.#sending ??= this.#send().finally(() => {
      this.#sending = null;
      this.sendIn(this.problem ? RETRY : 0);
    });
    return this.#sending;
  }

  async #send() {
    const batch = this.changes;
    if (!batch.length) return;
    try {
      this.refusals.push(...(await ask("save", {}, batch)));
    } catch (error) {
      this.problem = `NOT SAVED. ${error.message}\nThis browser keeps your changes, and tries again by itself.`;
      return;
    }
    this.problem = "";
    for (const each of batch) localStorage.removeItem(OUTBOX + each.token);
    this.onSaved(batch);
  }
}
