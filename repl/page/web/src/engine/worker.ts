// A worker runs one copy of the engine. The first also unpacks and compiles it, for all the others.
import "go-loader";
import { ZSTDDecoder } from "zstddec";
import { fromBase64 } from "../packing";
import type { Post } from "./protocol";

const post = (message: Post) => self.postMessage(message);

async function compile(packed: string) {
  const decoder = new ZSTDDecoder();
  await decoder.init();
  const module = await WebAssembly.compile(decoder.decode(fromBase64(packed)) as Uint8Array<ArrayBuffer>);
  post({ module });
  return module;
}

let markStarted: () => void;
const started = new Promise<void>((resolve) => (markStarted = resolve));

async function run(module: WebAssembly.Module) {
  globalThis.fromEngine = (engine) => post({ engine });
  globalThis.fromLanguageServer = (languageServer) => post({ languageServer });
  const go = new Go();
  const ended = go.run(await WebAssembly.instantiate(module, go.importObject));
  markStarted();
  await ended;
  post({ crashed: true });
}

async function hear(message: Post) {
  if ("packed" in message) return run(await compile(message.packed));
  if ("module" in message) return run(message.module);
  await started;
  if ("engine" in message) toEngine(message.engine);
  if ("languageServer" in message) toLanguageServer(message.languageServer);
}

self.onmessage = (event: MessageEvent<Post>) => hear(event.data).catch(() => post({ crashed: true }));
