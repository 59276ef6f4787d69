// The page's end of a worker. Questions, the game and the editor have one each, so that none waits for another.
import { signal } from "@preact/signals";
import { files, isRules } from "../keeping/shelf";
import { Crew } from "./crew";
import { failure, Failure, stopped } from "./failure";
import { readMessage, type Operations, type Part, type Post, type Progress, type Query } from "./protocol";

const { address, compiled } = workers;
/** The worker that compiled the engine goes on to run it, for whoever first wants one. */
const spare = [workers.first];

/** How long a request has to notice Stop, before its worker is replaced. */
const patience = 3000;

interface Listener {
  hear(message: string): void;
  fail(why: Failure): void;
}

interface CallOptions {
  signal?: AbortSignal;
  /** Hears the command that a form has made, before it is carried out. */
  onWrote?: (line: string) => void;
  onPart?: (part: Part) => void;
}

export class Engine {
  readonly isBusy = signal(false);
  readonly progress = signal<Progress | undefined>();
  readonly query = signal<Query | undefined>();
  onLanguageServer?: (message: string) => void;
  onRestart?: () => void;

  private worker?: Worker;
  private listener?: Listener;
  private turn: Promise<unknown> = Promise.resolve();
  private deadline?: number;
  private known = new Map<string, string>();

  /** `needs` picks the files that the worker is given. */
  constructor(
    private readonly needs: (name: string) => boolean = isRules,
    private readonly crew?: Crew,
  ) {}

  /** Requests take turns. */
  call<Op extends keyof Operations>(
    op: Op,
    input: Operations[Op]["input"],
    options: CallOptions = {},
  ): Promise<Operations[Op]["output"]> {
    const result = this.turn.then(() => this.run<Operations[Op]["output"]>({ op, input }, options));
    this.turn = result.catch(() => undefined);
    return result;
  }

  stop = () => {
    if (!this.listener) return;
    this.request({ op: "stop" });
    this.deadline ??= window.setTimeout(() => this.restart(stopped()), patience);
  };

  reply(reply: string) {
    this.query.value = undefined;
    this.request({ op: "reply", reply });
  }

  tell(part: Part) {
    this.request({ op: "part", part });
  }

  /** Ends the worker. The next request starts another. */
  release() {
    this.restart(stopped());
  }

  /** Notes that the worker has a file already, as it wrote it. */
  has(name: string, text: string) {
    this.known.set(name, text);
  }

  sendFiles() {
    this.request({ op: "files", files: this.changedFiles() });
  }

  post(message: Post) {
    this.start().postMessage(message);
  }

  start(): Worker {
    if (this.worker) return this.worker;
    const worker = spare.pop() ?? new Worker(address);
    const crash = () =>
      this.restart(failure("That was too much for this browser.", "Your rules and your game are kept."));
    worker.onerror = (event) => {
      event.preventDefault();
      crash();
    };
    worker.onmessage = ({ data }: MessageEvent<Post>) => {
      if ("engine" in data) this.listener?.hear(data.engine);
      else if ("languageServer" in data) this.onLanguageServer?.(data.languageServer);
      else if ("crashed" in data) crash();
    };
    if (worker !== workers.first)
      void compiled.then((module) => module && worker.postMessage({ module } satisfies Post));
    return (this.worker = worker);
  }

  private request(request: object) {
    this.post({ engine: JSON.stringify(request) });
  }

  private async run<Output>(request: object, { signal, onWrote, onPart }: CallOptions): Promise<Output> {
    this.start();
    this.isBusy.value = true;
    try {
      if (!(await compiled)) {
        throw failure(
          "houserule could not start.",
          "This copy of the page may be cut short or damaged, or the browser may not allow WebAssembly.",
        );
      }
      if (signal?.aborted) throw stopped();
      signal?.addEventListener("abort", this.stop);
      return await new Promise<Output>((resolve, fail) => {
        const hear = (text: string) => {
          const message = readMessage<Output>(text);
          if (message.done !== undefined) resolve(message.done);
          else if (message.failed) fail(new Failure(message.failed));
          else if (message.wrote) onWrote?.(message.wrote);
          else if (message.query) this.query.value = message.query;
          else if (message.job) this.crew?.call(this, message.job);
          else if (message.part && this.crew) this.crew.pass(message.part, this, this);
          else if (message.part) onPart?.(message.part);
          else this.progress.value = message.progress;
        };
        this.listener = { hear, fail };
        this.request({ ...request, files: this.changedFiles(), helpers: this.crew?.helpers.length });
      });
    } finally {
      signal?.removeEventListener("abort", this.stop);
      this.crew?.dismiss();
      clearTimeout(this.deadline);
      this.deadline = this.listener = this.progress.value = this.query.value = undefined;
      this.isBusy.value = false;
    }
  }

  private changedFiles(): Record<string, string | null> {
    const now = new Map([...files.peek()].filter(([name]) => this.needs(name)));
    const changed = [...new Set([...now.keys(), ...this.known.keys()])].filter((n) => now.get(n) !== this.known.get(n));
    this.known = now;
    return Object.fromEntries(changed.map((name) => [name, now.get(name) ?? null]));
  }

  /** All that matters is on the shelf, so a new worker can carry on. */
  private restart(why: Failure) {
    this.worker?.terminate();
    this.worker = undefined;
    this.known = new Map();
    this.listener?.fail(why);
    this.onRestart?.();
  }
}

export const crew = new Crew(() => new Engine(() => false));
export const oracle = new Engine(isRules, crew);
