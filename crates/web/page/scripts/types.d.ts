// What the server sends. The browser never loads this file.

export interface Status {
  version: string;
  pip: string;
  cli: { version?: string; commands?: number; program?: string; problem?: string };
  model: { name?: string; problem?: string };
  project: { root?: string | null; policy?: string | null; rules?: string | null; problem?: string };
  hosts: { name: string; installed: boolean }[];
}

export interface Workbench {
  folder: string;
  documents: string[];
  starters: string[];
  choices: { open: string | null; model: string | null; hosts: string[] | null };
  notices: string[];
}

/** A policy and the rules file that drafting starts from, which is empty if there is none. */
export interface Text {
  policy: string;
  rules: string;
}

export interface Version extends Text {
  time?: string;
  why: string;
}

export interface FileChange {
  name: string;
  new: boolean;
  hunks: { line: number; lines: string[] }[];
}

export interface ReadBack {
  id: string;
  means: string;
  by: string;
  logic?: string;
  script?: string;
}

export interface Layer {
  name: string;
  source: string;
  commit: string | null;
  rules: ReadBack[];
}

export interface Question {
  about: string;
  line: string;
  example: string;
}

/** How the page shows a sentence. An open one needs attention. */
export type Standing = "open" | "enforced" | "definition" | "background";

export interface Sentence {
  line: number;
  text: string;
  status: "enforced" | "not_enforced" | "definition" | "background" | "prose";
  rules: ReadBack[];
  checkable: boolean;
  keeps?: string[];
  scope?: string;
  question?: Question;
  reason?: string;
  nearest?: string[];
  reserved_command?: string;
  set_aside?: string[];
  defines?: string;
}

export interface Draft {
  sentences: Sentence[];
  notes: string[];
  flips: { rule: string; run: string; now_objects: boolean }[];
}

export interface Example {
  expect: "allow" | "warn" | "ask" | "block";
  run: string;
  at?: string;
  git?: { branch: string; dirty?: boolean };
  env?: Record<string, string>;
  files?: Record<string, string>;
  tools?: Record<string, string>;
}

export interface Rule {
  id: string;
  source?: string;
  means?: string;
  commands: string[];
  level: "warn" | "ask" | "block";
  when?: string;
  require?: string;
  script?: { bash: string };
  examples?: Example[];
  drafted?: string;
}

export interface AgentRule {
  id: string;
  level: "ask" | "block";
  source: string | null;
  means: string;
  stops: string[];
}

export interface Rules {
  rationale?: string;
  rules?: Rule[];
  agent_rules?: { read?: string[]; edit?: string[] }[];
  not_enforced?: { source: string; reason: string }[];
  data?: Record<string, string>;
}

export interface Written {
  files: Record<string, string>;
  rules: Rules;
  read_backs: ReadBack[];
  agent_rules: AgentRule[];
  example_files: Record<string, string>;
  gated: string[];
  kept: { rule: string; example: Example }[];
  install: string;
}

/** What became of each sentence, and the rules that no sentence stands for. */
export interface Reading {
  draft?: Draft;
  unlisted?: ReadBack[];
  layers?: Layer[];
  /** Whether the problem is that the inherited layers must be fetched. */
  unfetched?: boolean;
  problem?: string;
}

/** What drafting makes of the text in the editor. */
export interface View {
  /** Added by the page: what was drafted, which the editor may have moved on from. */
  document?: Text & { file: string };
  draft?: Draft;
  written?: Written | null;
  problem?: string | null;
  /** The rules file as it would be saved. */
  rules?: string;
  /** Whether the project's files hold exactly this. */
  saved?: boolean;
  /** Whether the project has neither file yet. */
  unstarted?: boolean;
}

export interface Suggestion {
  sentence: string;
  why: string;
  evidence: { file: string; line: number; note: string }[];
  passes_today: boolean;
  today: string;
}

export interface RuleResult {
  id: string;
  status: "pass" | "skip" | "warn" | "ask" | "block" | "waived" | "overridden";
  message: string;
  values: Record<string, string>;
  fix?: string;
}

export interface Decision {
  command: string;
  outcome: "allow" | "warn" | "ask" | "deny";
  rules: RuleResult[];
  notes: string[];
}

/** What an agent is told. */
export interface Answer {
  outcome: Decision["outcome"];
  findings: { id: string; outcome: "warn" | "ask" | "deny"; message: string }[];
  safer: string | null;
}

/** agents-cli, another tool, or what an agent does. */
export type Caller = "cli" | "tool" | "runs" | "reads" | "edits";

export interface Count {
  day: string;
  /** None for whole decisions. */
  rule: string | null;
  outcome: Decision["outcome"];
  number: number;
}

export interface History {
  days: string[];
  counts: Count[];
  unreadable: number;
  waivers: { all: Waived[]; problem?: string };
}

export interface Waived {
  waiver: { rule: string; reason: string; by: string; until: string; when?: string; ticket?: string };
  /** Why it does not count, if so. */
  fault: string | null;
  approver: string | null;
  limits: string[];
}

export interface Impact {
  deploys: number;
  newly_stopped: number;
  newly_allowed: number;
  unknown: number;
  rules: { id: string; level: Rule["level"]; objects: number; unknown: number }[];
}

export interface Coverage {
  type: "coverage";
  hosts: { host: string; verdict: string; reasons: string[]; install: string[] }[];
  rows: { sentence: string; holds: Record<string, string> }[];
  legend: { holds: string; word: string; meaning: string }[];
}

export interface HostStep {
  type: "host_step";
  host: string;
  command: string;
  rule?: string;
  exit_code?: number;
  output: string;
  ok: boolean;
}

export interface Step {
  type: "step";
  kind: string;
  title: string;
  command: string;
  exit_code: number;
  seconds: number;
  output: string;
  ok: boolean;
  problem?: string;
}

export interface CloudCall {
  type: "call";
  kind: "command" | "http" | "grpc";
  known: boolean;
  argv?: string[];
  method?: string;
  url?: string;
}

export interface Done {
  type: "done";
  verdict: string;
  reasons?: string[];
  error?: string;
  /** After compiling. */
  extension?: string | null;
  /** After applying. */
  applied?: { extension: string; commands: string[]; copied: string[] };
  warnings?: string[];
  /** After drafting with a model. */
  rules?: string;
  draft?: Draft;
  /** After a rehearsal. */
  command?: string;
  output?: string;
  cli_exit_code?: number;
  seconds?: number;
  calls?: CloudCall[];
  confinement?: { network: boolean };
}

export type Progress =
  | Step
  | HostStep
  | CloudCall
  | Coverage
  | { type: "case"; case: Example }
  | { type: "note" | "warning"; message: string }
  | ({ type: "draft" } & Draft);

export interface Calls {
  status: Status;
  models: { models: string[]; problem?: string };
  phrasebook: { kinds: { about: string; samples: string[] }[] };
  suggest: { suggestions: Suggestion[] };
  workbench: Workbench;
  sync: { file: string; text: Text | null; disk: string | null; unreadable: string | null; notices: string[] };
  earlier: { versions: Version[] };
  choose: object;
  read: Reading;
  draft: View;
  remove: { rules: string };
  combine: { rules: string };
  changes: { files: FileChange[]; seen: string };
  save: { saved: boolean };
  inherit: { rules: string };
  history: History;
  replay: Impact;
  check: { decision?: Decision; answer?: Answer; problem?: string };
  keep: { rules: string };
  forget: { rules: string };
}

export type Tone = "good" | "caution" | "bad" | "busy" | "plain";

export interface State {
  status: Status | null;
  workbench: Workbench | null;
  /** The open draft: a document of the project, or a starter. Empty until one is open. */
  name: string;
  /** The document that it is saved as. */
  file: string;
  text: Text;
  opening: boolean;
  /** Why edits do not reach the server's store, if they do not. */
  unkept: string;
  /** Changes when the project's files do. */
  disk: string | null;
  /** Why those cannot be read, if so. */
  unreadable: string | null;
  /** The line of the editor's cursor, or 0 before it is placed. */
  line: number;
  /** Empty for the phrasebook alone. */
  model: string;
  /** The hosts that judge too. */
  hosts: string[];
  reading: Reading;
  view: View;
  /** The last verdict, and what it was about. */
  judged: { policy?: string; rules?: string; hasExtension: boolean; badge: string; tone: Tone } | null;
  case: { example: Example; caller: Caller; problem: string } | null;
  history: History | null;
  running: boolean;
}
