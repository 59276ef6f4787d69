// Bundles the source, and sets it in one file under a policy that lets only those scripts run.
import { build } from "esbuild";
import { createHash } from "node:crypto";
import { readFileSync } from "node:fs";
import { gzipSync } from "node:zlib";

/**
 * @param {string} entry
 * @param {import("esbuild").BuildOptions} [options]
 */
export async function bundle(entry, options) {
  const { outputFiles } = await build({
    entryPoints: [entry],
    bundle: true,
    minify: true,
    legalComments: "none", // the notices have them whole
    target: ["chrome120", "firefox121", "safari17"],
    loader: { ".woff2": "dataurl" },
    ...options,
    write: false,
  });
  return outputFiles.map((file) => file.text).join("");
}

/** @param {string} loader */
export const bundleWorker = (loader) => bundle("src/engine/worker.ts", { alias: { "go-loader": loader } });

/** @param {string} script */
const hash = (script) => `'sha256-${createHash("sha256").update(script).digest("base64")}'`;

/** @param {string} text */
const packed = (text) => gzipSync(text, { level: 9 }).toString("base64");

/** @param {{engine: string, opening: string, loader: string, notices: string, version: string}} parts */
export async function page({ engine, opening, loader, notices, version }) {
  const app = await bundle("src/main.tsx", { define: { VERSION: JSON.stringify(version) } });
  const boot = await bundle("src/boot.ts", { define: { WORKER_SOURCE: JSON.stringify(await bundleWorker(loader)) } });
  const policy = [
    "default-src 'none'",
    `script-src ${hash(boot)} ${hash(app)} 'wasm-unsafe-eval'`,
    "worker-src blob:",
    "style-src 'unsafe-inline'", // for the editor and the handout
    "font-src data:",
    "img-src data:",
    "connect-src data:", // the decompressor reads its own code that way
    "base-uri 'none'",
    "form-action 'none'",
  ];
  /** @type {Record<string, string>} */
  const slots = {
    policy: policy.join("; "),
    icon: encodeURIComponent(readFileSync("src/icon.svg", "utf8")),
    style: await bundle("src/style/index.css"),
    opening: opening.replaceAll("<", "\\u003c"),
    app: packed(app),
    notices: packed(notices),
    boot,
    engine,
  };
  return readFileSync("src/page.html", "utf8").replace(
    /\[\[(\w+)\]\]/g,
    (_, /** @type {string} */ name) => slots[name] ?? "",
  );
}
