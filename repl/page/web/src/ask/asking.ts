// The question that is on show, and the ruleset that it is put to.
import { batch, computed, effect, signal, untracked } from "@preact/signals";
import { crew, oracle } from "../engine/engine";
import { shownOf } from "../engine/failure";
import type { Command, Description, Draft, Shown } from "../engine/protocol";
import { draft, isTyped, opening, question, ruleset, view } from "../keeping/settings";
import { edition } from "../keeping/shelf";
import { save } from "../parts/download";

export const description = signal<Description | undefined>();
export const answer = signal<Shown | undefined>();
export const explanation = signal<Shown | undefined>();

let asking = new AbortController();
/** The rules that the description is of. */
let described = "";
const rulesNow = () => `${edition.value} ${ruleset.value}`;

/** The rules that the answer is under. */
const answered = signal("");
export const isOutdated = computed(() => answer.value?.line !== question.value || answered.value !== rulesNow());

/** Resolves once the answer, which says what files it needs, is that of the rules as they are. */
export const settled = () =>
  new Promise<void>((resolve) => {
    const stop = effect(() => {
      if (isOutdated.value) return;
      resolve();
      queueMicrotask(() => stop());
    });
  });

/** A newer question stops this one. If this one finishes anyway it is still shown, so that a drag moves the chart. */
async function ask(command: Command): Promise<Shown | undefined> {
  asking.abort();
  const { signal } = (asking = new AbortController());
  const asked = ruleset.peek();
  const rules = rulesNow();
  const onWrote = (line: string) => {
    if (!signal.aborted) question.value = line;
  };
  const shown = await oracle.call("ask", { ruleset: asked, ...command }, { signal, onWrote }).catch(shownOf);
  if (asked !== ruleset.peek() || (signal.aborted && (shown.isStopped || shown.isError))) return;
  batch(() => {
    answer.value = signal.aborted ? shown : { ...shown, line: question.value };
    answered.value = rules;
    explanation.value = undefined;
  });
  performance.mark("engine answered");
  void crew.rehearse(opening.bundled.map(([name]) => name));
  return shown;
}

export function askForm(filled: Draft) {
  draft.value = filled;
  isTyped.value = false;
  void ask({ draft: filled });
}

/** Only what the user has typed may save a file or change the ruleset, and never a question from a link. */
export async function askLine(line: string) {
  if (/^(why|write)\b/i.test(line)) return explain(line);
  isTyped.value ||= line !== question.value;
  question.value = line;
  const shown = await ask({ line });
  shown?.downloads.forEach(save);
  if (shown?.ruleset && shown.ruleset !== ruleset.value) {
    if (shown.isOdds) ruleset.value = shown.ruleset;
    else chooseRuleset(shown.ruleset);
  }
}

/** Follows the answer up, and leaves it on show. */
export async function explain(line: string) {
  const shown = await oracle.call("ask", { ruleset: ruleset.value, line, isAside: true }).catch(shownOf);
  shown.downloads.forEach(save);
  explanation.value = shown;
}

/** With no question, the ruleset opens on one of its own. */
export function chooseRuleset(name: string, line = "", filled?: Draft) {
  batch(() => {
    ruleset.value = name;
    question.value = line;
    draft.value = filled;
    isTyped.value = line !== "" && !filled;
    description.value = answer.value = explanation.value = undefined;
    void catchUp();
  });
}

async function catchUp() {
  asking.abort();
  const rules = (described = rulesNow());
  const { signal } = (asking = new AbortController());
  try {
    const found = await oracle.call("describe", { ruleset: ruleset.value, wantsFirst: !draft.value });
    if (rules !== described) return;
    description.value = found;
    draft.value ??= found.first;
    if (signal.aborted) return;
    if (question.value) await ask({ line: question.value });
    else if (draft.value) askForm(draft.value);
    else await askLine(found.ideas[0]?.question ?? "odds 3d6");
  } catch {
    if (rules !== described) return;
    description.value = undefined;
    await ask({ line: question.value }); // which says what is wrong
  }
}

/** Keeps the answer in step with the rules, whenever it can be seen. */
export function startAsking() {
  if (ruleset.value === opening.ruleset) {
    description.value = opening.description;
    if (question.value === opening.shown.line) answer.value = opening.shown;
    answered.value = rulesNow();
  }
  effect(() => {
    const isSeen = view.value === "ask" || view.value === "share";
    if (rulesNow() !== described && (isSeen || !question.peek())) untracked(() => void catchUp());
  });
}
