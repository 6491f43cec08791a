// All that the game asks of the page. src/platform/browser/page.rs declares it.

export { show_crash, show_game } from "./curtain.js";
export { ask_for_file, download, next_drop, pick_files } from "./files.js";
export { show_saves, store, stored } from "./saves.js";
export { queue_samples, samples_wanted } from "./sound.js";
export { pause, start_thread } from "./threads.js";

export function address() {
  return location.href.split("#")[0];
}

export function take_fragment() {
  const fragment = location.hash.slice(1);
  history.replaceState(null, "", address());
  return fragment;
}
