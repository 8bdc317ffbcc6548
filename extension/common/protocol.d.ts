/** What the host answers. docs/protocol.md says what each field means. */

export type Page = { url: string; title: string; site: string };
export type Suggestion = Page & { reason: string; card?: boolean; fromTeam?: boolean };
export type Group = { pages: Page[]; reason: string };
export type Step = Page & { times: number };
export type Progress = { done: number; total: number | null };

export type Source = "me" | "visitors";
export type Method = "combined" | "rules";
export type Color = "green" | "amber" | "red";
export type Answer = "agree" | "disagree" | "core";
export type Verdict = {
  color: Color | null;
  label?: string | null;
  strong?: boolean | null;
  clicks?: number | null;
  views?: number | null;
  pr?: number | null;
  nr?: number | null;
  copies?: number | null;
  frame?: boolean | null;
  frame_color?: Color | null;
  frame_clicks?: number | null;
  review?: Answer | null;
};
export type MissingLink = { url: string; title: string; trips: number; anchor?: string | null };

export type Settings = {
  paused: boolean;
  cards: "quiet" | "normal" | "eager" | "off";
  snoozed_until: number | null;
  retention_days: number;
  exclude: string[];
  never_suggest: string[];
  no_cards_on: string[];
};
export type Status = Pick<Settings, "paused" | "cards" | "snoozed_until" | "exclude"> & {
  visits: number;
  site?: string | null;
  recorded?: boolean;
  suggested?: boolean;
  shared?: boolean;
  has_logs?: boolean;
};
export type Profile = {
  path: string;
  browser: string;
  name: string;
  visits: number | null;
  problem?: string | null;
};
export type Site = {
  url: string;
  views: number;
  pages: number;
  links: number;
  since: number | null;
  until: number | null;
};
export type Team = {
  joined: boolean;
  hub?: string | null;
  sites: string[];
  waiting: number;
  problem?: string | null;
};
export type Forgetting = {
  url?: string;
  site?: string;
  pattern?: string;
  since?: number;
  until?: number;
  everything?: true;
};

export interface Replies {
  hello: { version: string; protocol: number };
  status: Status;
  visit: {
    suggestions: Suggestion[];
    confident: boolean;
    shared: boolean;
    paused: boolean;
    exclude: string[];
  };
  title: object;
  suggest: { suggestions: Suggestion[] };
  resume: { suggestions: Suggestion[]; groups: Group[] };
  dismiss: object;
  analyze: {
    links: Verdict[];
    source: Source;
    sources: Source[];
    method: Method;
    views: number;
    missing: MissingLink[];
  };
  review: object;
  profiles: { profiles: Profile[] };
  import: { added: number; known: number; skipped: number; bookmarks: number };
  search: { pages: (Page & { visits: number; time: number })[] };
  routines: {
    visits: number;
    pages: number;
    sessions: number;
    since: number | null;
    groups: Group[];
    habits: { from: Page; to: Page; times: number; of: number }[];
  };
  paths: { page: Page; views: number; before: Step[]; after: Step[] };
  evaluate: {
    returns: number;
    long_returns: number;
    rankers: { name: string; hit_rate: number | null; long_hit_rate: number | null }[];
  };
  settings: { settings: Settings; path: string };
  exclude: { stored: number };
  interpret: { what: Forgetting; words: string };
  forget: { visits: number };
  export: { path: string; visits: number };
  sites: { sites: Site[] };
  site_report: { html: string };
  site_suggest: { suggestions: Suggestion[] };
  team: Team;
  team_join: Team;
  team_preview: {
    site: string;
    visits: number;
    bookmarks: number;
    pages: { url: string; title: string; visits: number; bookmarked: boolean }[];
  };
  team_share: Team;
  team_unshare: Team;
  team_leave: Team;
  team_suggest: { suggestions: Suggestion[]; confident: boolean };
}
