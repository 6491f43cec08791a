// What covers the game while it loads, and if it fails.

const element = (id) => document.getElementById(id);
let hasFailed = false;

export function showProgress(received, total) {
  const mebibytes = (received / 2 ** 20).toFixed(1);
  element("status").textContent = `Loading… ${mebibytes} MiB`;
  if (total) {
    element("loaded").value = received / total;
  }
}

export function showStatus(text) {
  element("status").textContent = text;
}

export function show_game() {
  if (!hasFailed) {
    element("curtain").hidden = true;
    element("game").focus();
  }
}

// Only the first failure is the cause.
export function showFailure(text, cause = "") {
  if (hasFailed) {
    return;
  }
  hasFailed = true;
  showStatus(text);
  element("cause").textContent = cause;
  element("cause").hidden = !cause;
  element("loaded").hidden = true;
  element("curtain").hidden = false;
}

export function show_crash(cause) {
  showFailure("The game has crashed. Reload the page to go on from your last save.", cause);
}
