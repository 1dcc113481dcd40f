// The kit's form. The kit is a field of Studio's draft, so the history keeps what is cleared or replaced.

import { studioDrafts as drafts } from "../services/drafts.js";
import { fetchFile, keep, recall, sendFile, toBlob, useServer } from "../services/kit_files.js";
import { find, findAll, saveFile, targetOf } from "../widgets/dom.js";
import { isEmpty, isTransparent, showsPhoto, withColour, withFile, withPhotoShown, withReadFile, withTransparency } from "./kit_edits.js";

/** @typedef {import("./kit_edits.js").Kit} Kit */

/** @type {HTMLElement | undefined} */
let form;
/** @type {Kit | undefined} What Undo brings back. */
let replaced;
let shownPhoto = { digest: "", address: "" };
const kit = () => /** @type {Kit} */ (drafts.current.kit);
const part = (/** @type {string} */ selector) => find(/** @type {HTMLElement} */ (form), selector);

/** @param {import("../gradio_bridge.js").View} view */
export async function mount({ element, server }) {
  form = element;
  useServer(server);
  await drafts.opened;
  element.addEventListener("input", onInput);
  element.addEventListener("click", async (event) => {
    const { action } = targetOf(event, "button")?.dataset ?? {};
    const { colour, file } = targetOf(event, "div")?.dataset ?? {};
    if (action) say("");
    if (action === "remove") replace(colour ? withColour(kit(), colour, null) : withFile(kit(), String(file), null));
    if (action === "clear") replace(drafts.fields.defaults.kit, "[data-action=undo]");
    if (action === "undo" && replaced) drafts.replace({ kit: replaced });
    if (action === "save") {
      const answer = accepted(await fetchFile({ text: "", kit: kit() }, "toml"));
      if (answer?.blob) saveFile(answer.blob, "kit.toml");
    }
  });
  drafts.onChange((before) => {
    if (before.kit === kit()) return;
    replaced = undefined;
    void show();
  });
  await show();
}

/**
 * The pickers show the colours in use, also those that the look gave.
 * @param {Record<string, string>} colours
 */
export function showColours(colours) {
  for (const [key, colour] of form ? Object.entries(colours) : []) {
    const picker = part(`[data-colour="${key}"] input`);
    const own = kit().colours[key];
    if (picker !== document.activeElement) picker.value = own?.startsWith("#") ? own : colour;
  }
}

/** @param {Event} event */
function onInput(event) {
  const input = /** @type {HTMLInputElement} */ (event.target);
  const { colour, file } = input.closest("div")?.dataset ?? {};
  say("");
  if (input.name === "transparent") drafts.edit({ kit: withTransparency(kit(), input.checked) });
  else if (input.name === "photo") drafts.edit({ kit: withPhotoShown(kit(), input.checked) });
  else if (colour) drafts.edit({ kit: withColour(kit(), colour, input.value) });
  else if (file) void choose(file, input).then(show);
}

/**
 * A change that takes something out of the kit, and so can be undone.
 * @param {Kit} changed
 * @param {string} [focus] What takes the focus, if the button that was pressed goes away.
 */
function replace(changed, focus) {
  const before = kit();
  drafts.replace({ kit: isEmpty(changed) ? drafts.fields.defaults.kit : changed });
  replaced = isEmpty(before) ? undefined : before;
  void show().then(() => focus && part(focus).focus());
}

/**
 * @param {string} key
 * @param {HTMLInputElement} input
 */
async function choose(key, input) {
  const file = input.files?.[0];
  if (!file) return;
  const before = kit();
  const blob = new Blob([await file.slice(0, Number(input.dataset.limit)).arrayBuffer()]);
  input.value = "";
  if (file.size > blob.size) return say(`${file.name} is over the limit of ${blob.size / 1e6} MB. Choose a smaller file.`);
  if (key === "kit") return loadKit(file.name, blob);
  const digest = await addFile(key, file.name, blob);
  if (digest && kit().files[key]) replace(withReadFile(kit(), before, key, digest));
  else if (digest) drafts.edit({ kit: withReadFile(kit(), before, key, digest) });
}

/** @type {(key: string, name: string, blob: Blob) => Promise<string | undefined>} */
async function addFile(key, name, blob) {
  part(`[data-file="${key}"] span`).textContent = "Reading…";
  const answer = accepted(await sendFile(key, { name, blob }));
  if (answer) await keep({ digest: answer.digest, name, blob, preview: answer.preview && (await toBlob(answer.preview)) });
  return answer?.digest;
}

/** @type {(name: string, blob: Blob) => Promise<void>} */
async function loadKit(name, blob) {
  const answer = accepted(await sendFile("kit", { name, blob }));
  if (!answer) return;
  /** @type {Record<string, string>} */
  const files = {};
  for (const [key, address] of Object.entries(answer.files)) {
    const digest = await addFile(key, `From ${name}`, await toBlob(address).catch(() => new Blob()));
    if (!digest) return;
    files[key] = digest;
  }
  replace({ colours: answer.colours, files, transparent: answer.transparent, hides_photo: answer.hides_photo });
  if (answer.named.length) say(`The kit only names ${answer.named.join(", ")}. Choose each file with its button above.`);
}

async function show() {
  const shown = kit();
  const digests = Object.entries(shown.files);
  const files = Object.fromEntries(await Promise.all(digests.map(async ([key, digest]) => [key, await recall(digest)])));
  if (shown !== kit()) return; // The newer one is being shown.
  const [lost] = digests.find(([key]) => !files[key]) ?? [];
  if (lost) {
    say("This browser no longer has one of the kit's files. Choose it again.");
    return drafts.replace({ kit: withFile(kit(), lost, null) });
  }
  for (const row of findAll(part(".kit"), "[data-colour], [data-file]:has(span)")) {
    const { colour, file } = row.dataset;
    find(row, "button").hidden = colour ? !kit().colours[colour]?.startsWith("#") : !files[String(file)];
    if (file) find(row, "span").textContent = files[file]?.name ?? "";
  }
  part("[name=transparent]").checked = isTransparent(kit());
  part("[name=photo]").checked = showsPhoto(kit());
  part("div:has([name=photo])").hidden = !files.background;
  part("[data-action=clear]").hidden = isEmpty(kit());
  part("[data-action=undo]").hidden = !replaced;
  showPhoto(showsPhoto(kit()) ? files.background : undefined);
}

/**
 * The preview leaves the photo to the browser, so that no keystroke has to carry it.
 * @param {import("../services/kit_files.js").KitFile | undefined} file
 */
function showPhoto(file) {
  if ((file?.digest ?? "") === shownPhoto.digest) return;
  URL.revokeObjectURL(shownPhoto.address);
  shownPhoto = { digest: file?.digest ?? "", address: file?.preview ? URL.createObjectURL(file.preview) : "" };
  document.body.style.setProperty("--photo", file ? `url("${shownPhoto.address}") center / cover` : "");
}

/** @param {string} message */
function say(message) {
  Object.assign(part(".notice"), { textContent: message, hidden: !message });
}

/**
 * Gives the server's answer, or says why there is none.
 * @param {import("../gradio_bridge.js").Answer} answer
 */
function accepted(answer) {
  if (!answer || answer.problem) say(answer?.problem ?? "The server cannot be reached. Try again.");
  return answer?.problem ? undefined : answer;
}
