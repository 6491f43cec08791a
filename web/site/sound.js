// Plays the samples that the game mixes. A browser allows that only after a click or a key.

// Long enough to outlast a slow frame, and short enough to keep time with the picture.
const QUEUED_SECONDS = 0.15;

let context;
// When the queue runs out, on the clock that `now` reads.
let queueEnd = 0;
let wasAudible = false;

for (const gesture of ["pointerup", "keydown"]) {
  const allow = () => (context ??= new AudioContext()).resume();
  addEventListener(gesture, allow, { capture: true });
}

const isAudible = () => context?.state === "running";
// Until it can be heard, sound is mixed at the same pace and dropped.
const now = () => (isAudible() ? context.currentTime : performance.now() / 1000);

export function samples_wanted(sampleRate) {
  if (wasAudible !== isAudible() || queueEnd < now()) {
    wasAudible = isAudible();
    queueEnd = now();
  }
  return Math.max(0, Math.floor((now() + QUEUED_SECONDS - queueEnd) * sampleRate));
}

export function queue_samples(samples, sampleRate) {
  if (wasAudible && samples.length > 0) {
    const buffer = new AudioBuffer({ length: samples.length, sampleRate });
    buffer.copyToChannel(samples, 0);
    const source = new AudioBufferSourceNode(context, { buffer });
    source.connect(context.destination);
    source.start(queueEnd);
  }
  queueEnd += samples.length / sampleRate;
}
