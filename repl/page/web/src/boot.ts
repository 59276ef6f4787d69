// Starts the engine, and unpacks the page's script and runs it. The policy knows that by its hash.
import type { Post } from "./engine/protocol";
import { part, unpack } from "./packing";

const address = URL.createObjectURL(new Blob([WORKER_SOURCE], { type: "text/javascript" }));
const first = new Worker(address);
const compiled = new Promise<WebAssembly.Module | undefined>((resolve) => {
  first.addEventListener("error", () => resolve(undefined));
  first.addEventListener("message", ({ data }: MessageEvent<Post>) =>
    resolve("module" in data ? data.module : undefined),
  );
});
globalThis.workers = { address, first, compiled };

const engineSent = new Promise<void>((resolve) =>
  document.addEventListener("DOMContentLoaded", () => {
    first.postMessage({ packed: part("engine") } satisfies Post);
    resolve();
  }),
);

// The script holds up the reading of the engine. It goes first only if it has an answer ready to show.
const wasSentRules = location.hash !== "" || part("parcel") !== "";
void Promise.all([unpack(part("app")), wasSentRules && engineSent]).then(([source]) => {
  const script = document.createElement("script");
  script.textContent = source;
  document.head.append(script);
});
