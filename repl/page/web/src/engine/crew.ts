// Helpers for a long sweep: one worker for each spare core. repl/page/internal/host/crew.go says what they do.
import type { Engine } from "./engine";
import type { Job, Part } from "./protocol";

/** A sweep is cut into eight parts. */
const mostMembers = 8;
/** Not every browser tells. There is a worker for each gigabyte at most. */
const gigabytes = (navigator as { deviceMemory?: number }).deviceMemory ?? 4;
/** A worker never gives memory back, so helpers are let go after so long with nothing to do. */
const idleTime = 60_000;

export class Crew {
  readonly helpers: Engine[];
  private stopping?: AbortController;
  private idle?: number;

  constructor(newHelper: () => Engine) {
    const members = Math.min(navigator.hardwareConcurrency, gigabytes, mostMembers);
    this.helpers = Array.from({ length: Math.floor(members) - 1 }, newHelper);
  }

  /** The leader needs no helper, so one that fails is only missed. */
  call(leader: Engine, job: Job) {
    clearTimeout(this.idle);
    const { signal } = (this.stopping = new AbortController());
    this.helpers.forEach((helper, i) => {
      const onPart = (part: Part) => signal.aborted || this.pass(part, helper, leader);
      helper.call("help", { ...job, member: i + 1 }, { signal, onPart }).catch(() => undefined);
    });
  }

  pass(part: Part, from: Engine, leader: Engine) {
    for (const member of [leader, ...this.helpers]) if (member !== from) member.tell(part);
  }

  dismiss() {
    if (!this.stopping) return;
    this.stopping.abort();
    this.stopping = undefined;
    this.idle = window.setTimeout(() => this.helpers.forEach((helper) => helper.release()), idleTime);
  }
}
