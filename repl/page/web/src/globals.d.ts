/* eslint-disable no-var -- only a var is a member of globalThis */

/** The build fills these in. */
declare const WORKER_SOURCE: string;
declare const VERSION: string;

/** What boot.ts has started. The engine is compiled once, and all the workers share it. */
declare var workers: { address: string; first: Worker; compiled: Promise<WebAssembly.Module | undefined> };

/** The two ends of repl/page/engine. */
declare var toEngine: (message: string) => void;
declare var fromEngine: (message: string) => void;
declare var toLanguageServer: (message: string) => void;
declare var fromLanguageServer: (message: string) => void;

/** Go's own wasm_exec.js. */
declare module "go-loader";
