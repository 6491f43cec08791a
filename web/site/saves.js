// The data folder, kept in the browser's storage, and the dialog that exports and imports its files.

import { download, pick_files } from "./files.js";

const PREFIX = "dwemthy/";
// By the kind that a file's header states, so that a download may have been renamed.
const NAMES = new Map([
  ["progress", "progress.json"],
  ["battles", "battles.json"],
  ["save", "autosave.json"],
  ["expedition", "expedition.json"],
  ["history", "history.json"],
  ["lab", "lab.json"],
  ["sandbox", "sandbox.json"],
]);
const element = (id) => document.getElementById(id);

// Storage that is denied holds nothing. The first write then says so.
export function stored(name) {
  try {
    return localStorage.getItem(PREFIX + name) ?? undefined;
  } catch {
    return undefined;
  }
}

// Returns why it couldn't be done.
export function store(name, text) {
  try {
    if (text === undefined) {
      localStorage.removeItem(PREFIX + name);
    } else {
      localStorage.setItem(PREFIX + name, text);
    }
    return undefined;
  } catch (error) {
    return error.name === "QuotaExceededError"
      ? "the browser's storage is full; make room under Saves, on the title screen"
      : "the browser denies this page any storage";
  }
}

function storedNames() {
  try {
    const keys = Object.keys(localStorage).filter((key) => key.startsWith(PREFIX));
    return keys.map((key) => key.slice(PREFIX.length)).sort();
  } catch {
    return [];
  }
}

function button(label, act) {
  const made = document.createElement("button");
  made.textContent = label;
  made.onclick = act;
  return made;
}

function listSaves() {
  const rows = storedNames().map((name) => {
    const row = document.createElement("li");
    row.append(button(`Export ${name}`, () => download(name, stored(name))));
    if (![...NAMES.values()].includes(name)) {
      const remove = () => confirm(`Delete ${name}?`) && (store(name, undefined), listSaves());
      row.append(button("Delete", remove));
    }
    return row;
  });
  element("saved-files").replaceChildren(...rows);
  element("saves-status").textContent = rows.length ? "" : "Nothing is saved yet.";
}

// What it replaces is kept as a backup. Returns why it couldn't be done.
function importFile(file) {
  const text = new TextDecoder().decode(file.bytes);
  let name;
  try {
    name = NAMES.get(JSON.parse(text).dwemthy);
  } catch {
    // It is refused below.
  }
  if (!name) {
    return "it is none of the files of a data folder";
  }

  const old = stored(name);
  let number = 1;
  while (stored(`${name}.${number}.bak`) !== undefined) {
    number += 1;
  }
  const failure = old === undefined || old === text ? undefined : store(`${name}.${number}.bak`, old);
  return failure ?? store(name, text);
}

async function importFiles() {
  const lines = (await pick_files()).map((file) => {
    const failure = importFile(file);
    if (!failure) {
      // The game reads its saves as it starts.
      element("saves").addEventListener("close", () => location.reload());
    }
    return failure ? `${file.name} wasn't imported: ${failure}.` : `${file.name} is imported.`;
  });
  listSaves();
  element("saves-status").textContent = lines.join(" ");
}

export function show_saves() {
  element("import").onclick = importFiles;
  listSaves();
  element("saves").showModal();
}
