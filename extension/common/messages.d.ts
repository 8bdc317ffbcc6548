/** What the parts of the extension tell each other. */

import type { Answer, Method, Replies, Source, Verdict } from "./protocol.js";

/** A page is on show. Times are in milliseconds. */
export type Arrival = {
  type: "arrival";
  url: string;
  title: string;
  /** `present`: it was open before the extension was. `failed`: an error page. */
  how: "load" | "route" | "back" | "reload" | "present" | "failed";
  /** The page changed its address on its own, without a load or a gesture. */
  scripted: boolean;
  referrer: string;
  started: number;
  time: number;
};

/** A page is sending its reader to another, in the same tab or in a new one. */
export type Departure = {
  type: "departure";
  from: string;
  to: string;
  how: "link" | "redirect" | "new-tab";
  time: number;
};

export type FromPage = Arrival | Departure | { type: "title"; url: string; title: string };

/** All that a visited page's process is ever told. */
export type ToPage = { type: "card"; url: string } | { type: "analyzer"; on: boolean };

export type FromCard =
  | { type: "open"; url: string; newTab: boolean }
  | { type: "reject"; url: string }
  | { type: "close"; scope?: "card" | "cards_on_site" };

export type Link = { href: string; text: string };
/** One line of one anchor, in the viewport's pixels. */
export type Box = { href: string; x: number; y: number; width: number; height: number };
export type Layout = {
  type: "layout";
  frame: { x: number; y: number; width: number };
  boxes: Box[];
  active: Box | null;
};

export type Choice = { source?: Source; method?: Method };
export type JudgedLink = Link & Verdict;
export type Analysis = Omit<Replies["analyze"], "links"> & {
  type: "analysis";
  links: JudgedLink[];
  /** Anchors past the limit, which were not sent. */
  omitted: number;
};
export type PanelSize = "small" | "normal" | "large";

export type ToAnalyzer =
  | { type: "links"; url: string; links: Link[]; omitted: number }
  | Layout
  | { type: "choose"; choice: Choice }
  | { type: "review"; link: string; answer: Answer | null }
  | { type: "spotlight"; href: string | null }
  | { type: "resize"; size: PanelSize }
  | { type: "off" };

export type FromAnalyzer =
  | Analysis
  | Layout
  | { type: "spotlight"; href: string | null }
  | { type: "problem"; message: string };
