// The user's files: picked, dropped and downloaded.

// The game refuses a file of this size, so no more of a larger one is read.
const MOST_BYTES = 512 * 2 ** 20 + 1;

// A folder, or a file that has gone, is left out.
async function contentsOf(files) {
  const read = async (file) => ({
    name: file.name,
    bytes: new Uint8Array(await file.slice(0, MOST_BYTES).arrayBuffer()),
  });
  const results = await Promise.allSettled([...files].map(read));
  return results.flatMap((result) => result.value ?? []);
}

export function pick_files() {
  return new Promise((resolve) => {
    const input = document.createElement("input");
    input.type = "file";
    input.multiple = true;
    input.onchange = () => resolve(contentsOf(input.files));
    input.oncancel = () => resolve([]);
    try {
      input.showPicker();
    } catch {
      // Too long has passed since a click.
      resolve([]);
    }
  });
}

// Whatever is chosen takes the name that was asked for.
export async function ask_for_file(name) {
  const dialog = document.getElementById("asking");
  document.getElementById("asked-name").textContent = name;
  dialog.returnValue = "";
  dialog.showModal();
  await new Promise((resolve) => dialog.addEventListener("close", resolve, { once: true }));

  const files = dialog.returnValue ? await pick_files() : [];
  return files.length === 1 ? [{ name, bytes: files[0].bytes }] : files;
}

addEventListener("dragover", (event) => event.preventDefault());
addEventListener("drop", (event) => event.preventDefault());

export function next_drop() {
  return new Promise((resolve) => {
    addEventListener("drop", (event) => resolve(contentsOf(event.dataTransfer.files)), { once: true });
  });
}

export function download(name, contents) {
  const link = document.createElement("a");
  link.href = URL.createObjectURL(new Blob([contents], { type: "application/octet-stream" }));
  link.download = name;
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
}
