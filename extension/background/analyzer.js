/**
 * The Link Analyzer's switchboard. A page's content script sends its links and where they are;
 * verdicts go only to the two frames, the marks and the legend.
 */

/** @import { Analysis, FromAnalyzer, Layout, ToAnalyzer } from "../common/messages.js" */
import { Problem } from "../common/problem.js";
import { askHost } from "./host.js";
import { changeTab, tabState, tellPage } from "./tabs.js";

/** @type {Map<number, Switchboard>} */
const switchboards = new Map();

/** @param {number} tabId @param {boolean} [on] by default, the opposite of now */
export async function switchAnalyzer(tabId, on) {
  on ??= !(await tabState(tabId)).analyzer;
  await changeTab(tabId, { analyzer: on ? {} : null });
  await tellPage(tabId, { type: "analyzer", on });
}

/** @param {chrome.runtime.Port} port @param {number} tabId */
export function serveLinks(port, tabId) {
  const switchboard = new Switchboard(port, tabId);
  switchboards.set(tabId, switchboard);
  port.onDisconnect.addListener(() => {
    if (switchboards.get(tabId) === switchboard) switchboards.delete(tabId);
  });
}

/** @param {chrome.runtime.Port} port @param {number} tabId */
export function serveAnalyzerFrame(port, tabId) {
  switchboards.get(tabId)?.join(port);
}

export function refreshAnalyzers() {
  for (const switchboard of switchboards.values()) switchboard.analyze();
}

class Switchboard {
  /** @type {Map<string, chrome.runtime.Port>} */
  #frames = new Map();
  /** @type {Extract<ToAnalyzer, {type: "links"}> | undefined} */
  #page;
  /** @type {FromAnalyzer | undefined} */
  #result;
  /** @type {Layout | undefined} */
  #layout;
  #busy = false;
  #stale = false;

  /** @param {chrome.runtime.Port} content @param {number} tabId */
  constructor(content, tabId) {
    this.content = content;
    this.tabId = tabId;
    content.onMessage.addListener((/** @type {ToAnalyzer} */ message) => {
      if (message.type === "layout") {
        this.#layout = message;
        this.#frames.get("marks")?.postMessage(message);
      } else if (message.type === "links" && URL.parse(message.url)?.host === this.#host) {
        this.#page = message;
        this.analyze();
      }
    });
  }

  get #host() {
    return new URL(this.content.sender?.url ?? "").host;
  }

  /** @param {chrome.runtime.Port} frame */
  join(frame) {
    this.#frames.set(frame.name, frame);
    frame.onDisconnect.addListener(() => this.#frames.delete(frame.name));
    frame.onMessage.addListener((message) =>
      this.#obey(message).catch((error) => this.#publish(problem(error))),
    );
    if (this.#result) frame.postMessage(this.#result);
    if (this.#layout && frame.name === "marks") frame.postMessage(this.#layout);
  }

  /** One request at a time: a page that keeps changing its links cannot flood the host. */
  async analyze() {
    this.#stale = true;
    if (this.#busy) return;
    this.#busy = true;
    while (this.#stale && this.#page) {
      this.#stale = false;
      this.#publish(await this.#judge(this.#page).catch(problem));
    }
    this.#busy = false;
  }

  /** @param {Extract<ToAnalyzer, {type: "links"}>} page @returns {Promise<Analysis>} */
  async #judge({ url, links, omitted }) {
    const { host, source, method } = (await tabState(this.tabId)).analyzer ?? {};
    const reply = await askHost("analyze", {
      url,
      links: links.map(({ href }) => href),
      source: host === this.#host ? source : undefined,
      method,
    });
    const judged = new Map();
    links.forEach((link, index) => {
      if (!judged.get(link.href)?.text) judged.set(link.href, { ...reply.links[index], ...link });
    });
    return { ...reply, type: "analysis", links: [...judged.values()], omitted };
  }

  /** @param {ToAnalyzer} message */
  async #obey(message) {
    if (message.type === "off") await switchAnalyzer(this.tabId, false);
    if (message.type === "resize") this.content.postMessage(message.size);
    if (message.type === "spotlight") this.#frames.get("marks")?.postMessage(message);
    if (message.type === "choose") {
      await changeTab(this.tabId, { analyzer: { ...message.choice, host: this.#host } });
      await this.analyze();
    }
    if (message.type === "review") {
      await askHost("review", { url: this.#page?.url, link: message.link, answer: message.answer });
      await this.analyze();
    }
  }

  /** @param {FromAnalyzer} result */
  #publish(result) {
    this.#result = result;
    for (const frame of this.#frames.values()) frame.postMessage(result);
  }
}

/** @param {unknown} error @returns {FromAnalyzer} */
const problem = (error) => ({ type: "problem", message: Problem.from(error).message });
