/** The one pipe to `trodden host`, opened on demand. */

/** @import { Progress, Replies } from "../common/protocol.js" */
import { Problem } from "../common/problem.js";
import { showBadge } from "./badge.js";

const HOST_NAME = "org.trodden.host";
const PROTOCOL = 1;
const HELLO_WITHIN_MS = 30_000;

/**
 * @typedef {object} Pending
 * @property {(reply: any) => void} resolve
 * @property {(problem: Problem) => void} reject
 * @property {(progress: Progress) => void} [onProgress]
 * @property {string} text the parts of a long reply so far
 */

/** @type {string | undefined} the version that last said hello, whether or not it fits */
export let hostVersion;

class Pipe {
  #port = chrome.runtime.connectNative(HOST_NAME);
  /** @type {Map<number, Pending>} */
  #pending = new Map();
  #lastId = 0;
  /** @type {Problem | undefined} */
  closedBy;

  constructor() {
    this.#port.onMessage.addListener((frame) => this.#receive(frame));
    this.#port.onDisconnect.addListener((port) => {
      const firefoxError = /** @type {{error?: Error}} */ (port).error;
      this.#close(whyAway(firefoxError?.message ?? chrome.runtime.lastError?.message));
    });
    const giveUp = setTimeout(() => this.closedBy ?? this.#close(whyAway()), HELLO_WITHIN_MS);
    this.greeted = this.send("hello", {}).then((hello) => {
      clearTimeout(giveUp);
      hostVersion = hello.version;
      if (hello.protocol !== PROTOCOL) throw this.#close(mismatch(hello));
      showBadge({ away: false });
    });
  }

  /**
   * @template {keyof Replies} T
   * @param {T} type
   * @param {object} fields
   * @param {Pending["onProgress"]} [onProgress]
   * @returns {Promise<Replies[T]>}
   */
  send(type, fields, onProgress) {
    return new Promise((resolve, reject) => {
      if (this.closedBy) throw this.closedBy;
      const id = ++this.#lastId;
      this.#pending.set(id, { resolve, reject, onProgress, text: "" });
      try {
        this.#port.postMessage({ id, type, ...fields });
      } catch {
        this.#close(whyAway());
      }
    });
  }

  /** @param {any} frame */
  #receive(frame) {
    const id = frame.progress?.id ?? frame.id;
    const pending = this.#pending.get(id);
    if (!pending) return;
    if (frame.progress) return pending.onProgress?.(frame.progress);
    pending.text += frame.part ?? "";
    if (frame.more) return;
    this.#pending.delete(id);
    const reply = pending.text ? JSON.parse(pending.text) : frame;
    if (reply.ok) pending.resolve(reply);
    else pending.reject(new Problem(reply.error));
  }

  /** @param {Problem} problem */
  #close(problem) {
    this.closedBy = problem;
    this.#port.disconnect();
    for (const { reject } of this.#pending.values()) reject(problem);
    this.#pending.clear();
    showBadge({ away: true });
    return problem;
  }
}

/** @type {Pipe | undefined} */
let pipe;

/**
 * @template {keyof Replies} T
 * @param {T} type
 * @param {object} [fields]
 * @param {Pending["onProgress"]} [onProgress]
 */
export async function askHost(type, fields = {}, onProgress) {
  if (!pipe || pipe.closedBy) pipe = new Pipe();
  const current = pipe;
  await current.greeted;
  return current.send(type, fields, onProgress);
}

/** Browsers give the cause only as English text, and Firefox often gives none. */
function whyAway(cause = "") {
  let message = "Trodden’s program stopped or did not start. Run `trodden doctor` to see why.";
  if (/not found|no such native/i.test(cause)) {
    message = "This browser cannot find Trodden’s program. Run `trodden install` in a terminal.";
  } else if (/forbidden/i.test(cause)) {
    const command = `trodden install --extension-id ${chrome.runtime.id}`;
    message = `Trodden’s program does not know this copy of the extension. Run \`${command}\`.`;
  }
  return new Problem({ code: "away", message });
}

/** @param {Replies["hello"]} hello */
function mismatch({ version, protocol }) {
  const ours = chrome.runtime.getManifest().version;
  const remedy =
    protocol > PROTOCOL
      ? "Run `trodden install`, then reload the extension."
      : "Upgrade the program, then run `trodden install`.";
  const message = `The extension (${ours}) and the program (${version}) do not fit. ${remedy}`;
  return new Problem({ code: "mismatch", message });
}
