// The types of repl/page/internal/host, interp/answer/form.go and repl/render/blocks.go.

export interface Cell {
  text: string;
  look?: string;
  isNumber?: boolean;
  indent?: number;
  shade?: number;
}

export type Block =
  | { sort: "line" | "items" | "code" | "excerpt"; look?: string; texts: string[] }
  | { sort: "table"; header?: string[]; rows: Cell[][]; bars?: number[] }
  | { sort: "nest"; inner: Block[] }
  | { sort: "gap" };

export interface Series {
  name: string;
  values: (number | null)[];
  texts: string[];
}

export interface Chart {
  shape: "columns" | "bars" | "lines" | "shares" | "heat";
  title: string;
  across: string;
  down: string;
  unit: string;
  labels: string[];
  series: Series[];
  atLeast?: Series;
  before: Series[];
}

export interface Download {
  name: string;
  text: string;
}

export interface Shown {
  line: string;
  blocks: Block[];
  charts: Chart[];
  advice: Block[];
  terms: string;
  isOdds: boolean;
  isError: boolean;
  isStopped: boolean;
  offer: string;
  downloads: Download[];
  ruleset: string;
  uses: string[];
}

export interface Comparison extends Shown {
  hasMoved?: boolean;
  isNew?: boolean;
  isBroken?: boolean;
}

export const controls = ["slider", "switch", "one", "some", "somebody", "text", "formula"] as const;
export const places = ["object", "argument", "setting"] as const;

export interface Option {
  label: string;
  typed: string;
  isHeld: boolean;
}

export interface Entry {
  name: string;
  control: (typeof controls)[number];
  place: (typeof places)[number];
  values: string[];
  rivalKind?: string;
}

export interface Input extends Omit<Entry, "values"> {
  help: string;
  value: string;
  formula: string;
  isRequired: boolean;
  isMinor: boolean;
  canBeOpen: boolean;
  low: number;
  high: number;
  unit: string;
  options: Option[];
}

export interface Result {
  name: string;
  group: string;
  overAll: string;
  isAmount: boolean;
}

export interface Action {
  name: string;
  help: string;
  kind: string;
  verb: string;
  inputs: Input[];
  results: Result[];
}

export interface Form {
  actions: Action[];
  kinds: { name: string; inputs: Input[]; standIn: Input[] }[];
  sheet: Input[];
  world: Input[];
  rulings: Input[];
  constants: Input[];
}

export interface Draft {
  verb: string;
  result?: Result;
  who?: string;
  action: string;
  times?: number;
  isUntilRefused?: boolean;
  entries: Entry[];
  rulesets?: string[];
}

export interface Description {
  name: string;
  title: string;
  help: string;
  credits: string[];
  form: Form;
  ideas: { title: string; question: string }[];
  first?: Draft;
}

export interface Opening {
  bundled: [name: string, title: string][];
  ruleset: string;
  description: Description;
  shown: Shown;
}

export interface Card {
  name: string;
  kind: string;
  fields: [name: string, text: string][];
  derived: string[];
  running: [what: string, time: string][];
}

export interface Table {
  opened?: Shown & { isNews: boolean };
  shown?: Shown;
  campaign: string;
  ruleset: string;
  realDice: boolean;
  party: string[];
  actor: string;
  cards: Card[];
  form: Form;
  saved: Record<string, string>;
}

export interface Progress {
  doing: string;
  done: number;
}

export interface Query {
  lead: string;
  question: string;
  isNumber: boolean;
  options: string[];
  usual: number;
}

/** The page only passes these on, from a leader to its helpers and between them. */
export type Job = object;
export type Part = object;

export interface Command {
  line?: string;
  draft?: Draft;
}

type Under<More> = { ruleset: string } & More;

export interface Operations {
  opening: { input: Under<Command>; output: Opening };
  describe: { input: Under<{ wantsFirst: boolean }>; output: Description };
  ask: { input: Under<Command & { isAside?: boolean }>; output: Shown };
  export: { input: { name: string }; output: Download[] };
  complete: { input: Under<{ line: string }>; output: { start: number; choices: string[] } };
  help: { input: Job & { member: number }; output: boolean };
  compare: { input: Under<{ line: string; before: string }>; output: Comparison };
  play: { input: Under<Command & { campaign: string; actor: string; realDice: boolean }>; output: Table };
  read: { input: Under<object>; output: string };
  start: { input: Under<{ name: string }>; output: string };
  paste: { input: { text: string; cells: string[][]; before: string; after: string }; output: string };
  inspect: { input: { name: string; data: string }; output: Download };
  script: {
    input: Under<{ lines: string[]; files?: Record<string, string>; seed?: number; budget?: number }>;
    output: string;
  };
}

export interface Message<Output> {
  done?: Output;
  failed?: Shown;
  wrote?: string;
  progress?: Progress;
  query?: Query;
  job?: Job;
  part?: Part;
}

/** Go writes a list with nothing in it as null. A reviver would be slow to put that right. */
function fillLists(value: unknown) {
  if (Array.isArray(value)) value.forEach(fillLists);
  else if (typeof value === "object" && value) {
    const fields = value as Record<string, unknown>;
    for (const name in fields) fillLists((fields[name] ??= []));
  }
}

export function readMessage<Output>(text: string): Message<Output> {
  const message = JSON.parse(text) as Message<Output>;
  fillLists(message);
  return message;
}

/** What passes between the page and a worker, either way. */
export type Post =
  | { packed: string }
  | { module: WebAssembly.Module }
  | { engine: string }
  | { languageServer: string }
  | { crashed: true };
