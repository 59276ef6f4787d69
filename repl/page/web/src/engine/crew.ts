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
  private isCalled = false;
  private idle?: number;

  constructor(newHelper: () => Engine) {
    const members = Math.min(navigator.hardwareConcurrency, gigabytes, mostMembers);
    this.helpers = Array.from({ length: Math.floor(members) - 1 }, newHelper);
  }

  /**
   * A browser makes code quick only once it has been busy, and then for all the workers. So a helper that has nothing
   * to do yet answers a question or two from each ruleset, which halves the time that the user's first ones take.
   */
  async rehearse(rulesets: string[]) {
    const [helper] = this.helpers;
    if (!helper || this.stopping) return;
    const signal = this.begin();
    try {
      for (const ruleset of rulesets) {
        const { first, ideas } = await helper.call("describe", { ruleset, wantsFirst: true }, { signal });
        if (first) await helper.call("ask", { ruleset, draft: first }, { signal });
        if (ideas[0]) await helper.call("ask", { ruleset, line: ideas[0].question }, { signal });
      }
      signal.throwIfAborted();
      this.rest();
      performance.mark("rehearsed");
    } catch {
      // There is real work to do.
    }
  }

  /** The leader needs no helper, so one that fails is only missed. */
  call(leader: Engine, job: Job) {
    const signal = this.begin();
    this.isCalled = true;
    this.helpers.forEach((helper, i) => {
      const onPart = (part: Part) => signal.aborted || this.pass(part, helper, leader);
      helper.call("help", { ...job, member: i + 1 }, { signal, onPart }).catch(() => undefined);
    });
  }

  pass(part: Part, from: Engine, leader: Engine) {
    for (const member of [leader, ...this.helpers]) if (member !== from) member.tell(part);
  }

  dismiss() {
    if (this.isCalled) this.rest();
    this.isCalled = false;
  }

  private begin() {
    clearTimeout(this.idle);
    this.stopping?.abort();
    return (this.stopping = new AbortController()).signal;
  }

  private rest() {
    this.stopping?.abort();
    this.idle = window.setTimeout(() => this.helpers.forEach((helper) => helper.release()), idleTime);
  }
}
