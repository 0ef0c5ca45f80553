// Files in and out: chosen, dropped or pasted, and downloaded.
import { field, find, make, onControls } from "web/dom.js";

const MOST_BYTES = 64 << 20;

/**
 * Hands over whatever is chosen, dropped, or pasted into its dialog or outside any field.
 * @param {(files: Blob[]) => void} take
 */
export function onFiles(take) {
  const [chooser, pasted] = [field("chooser"), find("pasted", HTMLTextAreaElement)];
  /** @type {(event: Event, data: DataTransfer | null) => void} */
  const receive = (event, data) => {
    const [files, text] = [Array.from(data?.files ?? []), data?.getData("text/plain") ?? ""];
    const typing = /** @type {Element} */ (event.target).matches?.("textarea, [type=number], [type=text]");
    if (files.length === 0 && (typing || text.trim() === "")) return;
    event.preventDefault();
    take(files.length > 0 ? files : [new Blob([text])]);
  };
  addEventListener("dragover", (event) => event.preventDefault());
  addEventListener("drop", (event) => receive(event, event.dataTransfer));
  addEventListener("paste", (event) => receive(event, event.clipboardData));
  onControls(() => ({
    open: () => chooser.click(),
    "open-history": () => chooser.click(),
    "paste-open": () => take([new Blob([pasted.value])]),
    chooser() {
      const files = Array.from(chooser.files ?? []);
      chooser.value = "";
      if (files.length > 0) take(files);
    },
  }));
}

/**
 * A file as a question carries it. Its bytes are left for Rust to decode.
 * @param {Blob} file
 * @returns {Promise<{name: string, base64: string}>}
 */
export function encode(file) {
  const name = "name" in file ? String(file.name) : "Pasted text";
  return new Promise((resolve, reject) => {
    if (file.size > MOST_BYTES)
      throw new Error(`${name} is above a page's limit of ${MOST_BYTES >> 20} MiB.`);
    const reader = new FileReader();
    reader.onload = () => resolve({ name, base64: String(reader.result).split("base64,")[1] ?? "" });
    reader.onerror = () => reject(new Error(`The browser could not read ${name}.`));
    reader.readAsDataURL(file);
  });
}

/**
 * @param {string} name
 * @param {string} text
 */
export function download(name, text) {
  const href = URL.createObjectURL(new Blob([text], { type: "application/octet-stream" }));
  make("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}
