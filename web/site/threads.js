// Starts the game's threads, and lets them take turns with the browser.

import { show_crash } from "./curtain.js";

let runThread;
// A timer of 0 would soon be held to 4 milliseconds. A message isn't.
const channel = new MessageChannel();
const waiting = [];
channel.port1.onmessage = () => waiting.shift()();

export function runThreadsWith(run) {
  runThread = run;
}

export function start_thread(number) {
  Promise.resolve(number).then(runThread).catch((error) => show_crash(String(error)));
}

export function pause(milliseconds) {
  return new Promise((resume) => {
    if (milliseconds > 0) {
      setTimeout(resume, milliseconds);
    } else {
      waiting.push(resume);
      channel.port2.postMessage(null);
    }
  });
}
