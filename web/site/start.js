// Checks the browser, downloads the game, and starts it.

import { show_crash, showFailure, showProgress, showStatus } from "./curtain.js";
import init, * as game from "./dwemthy.js";
import { runThreadsWith } from "./threads.js";

// The smallest module that uses a vector.
const SIMD_MODULE = [0, 97, 115, 109, 1, 0, 0, 0, 1, 5, 1, 96, 0, 1, 123];
// A browser would act on these too. It keeps those that copy, paste and reload.
const GAME_KEYS = /^(Tab| |F1|Arrow.*|Backspace|\/|')$/;

function whatIsLacking() {
  const context = document.createElement("canvas").getContext("webgl2");
  if (!context) {
    return "The game needs WebGL2, which this browser lacks or has turned off.";
  }
  context.getExtension("WEBGL_lose_context")?.loseContext();
  if (!globalThis.WebAssembly?.Suspending || !WebAssembly.validate(new Uint8Array(SIMD_MODULE))) {
    return "The game needs a newer browser: one with WebAssembly's SIMD and promise integration (JSPI).";
  }
  return null;
}

// It is compressed beforehand, since not every host would do so.
async function download() {
  const response = await fetch("dwemthy.wasm.gzip");
  if (!response.ok) {
    throw new Error(`${response.status} ${response.statusText}`);
  }
  const total = Number(response.headers.get("Content-Length"));
  let received = 0;
  const counter = new TransformStream({
    transform(chunk, output) {
      received += chunk.length;
      showProgress(received, total);
      output.enqueue(chunk);
    },
    flush: () => showStatus("Starting…"),
  });
  const module = response.body.pipeThrough(counter).pipeThrough(new DecompressionStream("gzip"));
  return WebAssembly.compileStreaming(new Response(module, { headers: { "Content-Type": "application/wasm" } }));
}

function guardCanvas(canvas) {
  canvas.addEventListener("webglcontextlost", () => show_crash("The browser took the graphics away."));
  canvas.addEventListener("contextmenu", (event) => event.preventDefault());
  canvas.addEventListener("wheel", (event) => event.preventDefault(), { passive: false });
  canvas.addEventListener("keydown", (event) => {
    const isShortcut = (event.ctrlKey || event.metaKey) && !"cvxr".includes(event.key.toLowerCase());
    if (GAME_KEYS.test(event.key) || (isShortcut && /^[a-z0-9]$/i.test(event.key))) {
      event.preventDefault();
    }
  });
}

async function start() {
  const lack = whatIsLacking();
  if (lack) {
    return showFailure(lack);
  }
  let module;
  try {
    module = await download();
  } catch (error) {
    return showFailure("The game couldn't be downloaded. Reload the page to try again.", String(error));
  }

  addEventListener("error", (event) => event.error && show_crash(String(event.error)));
  addEventListener("unhandledrejection", (event) => {
    if (event.reason instanceof WebAssembly.RuntimeError || event.reason instanceof RangeError) {
      show_crash(String(event.reason));
    }
  });
  // A link that is pasted over this page's address changes only the fragment.
  addEventListener("hashchange", () => location.reload());
  guardCanvas(document.getElementById("game"));
  runThreadsWith(game.run_thread);
  await init({ module_or_path: module }).catch((error) => show_crash(String(error)));
}

start();
