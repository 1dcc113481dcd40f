// Runs once for the kit's form. Its colours and its files' digests are part of Studio's draft.
// The files are too large for that, and lie in IndexedDB under their digests.

const KEPT_FILES = 12;
const problem = element.querySelector(".notice");
const transparent = element.querySelector('[type="checkbox"]');
const files = new Map();
const kit = () => studio.kit();

const settled = (request) =>
  new Promise((resolve, reject) => Object.assign(request, { onsuccess: () => resolve(request.result), onerror: reject }));

// A browser that refuses storage still has the files until the page closes.
async function stored(work) {
  try {
    const opening = indexedDB.open("emphasis-studio");
    opening.onupgradeneeded = () => opening.result.createObjectStore("kit", { keyPath: "digest" });
    return await work((await settled(opening)).transaction("kit", "readwrite").objectStore("kit"));
  } catch {
    return undefined;
  }
}

async function keep(file) {
  files.set(file.digest, file);
  await stored(async (store) => {
    store.put({ ...file, time: Date.now() });
    const inUse = Object.values(kit().files);
    const newestFirst = (await settled(store.getAll())).sort((a, b) => b.time - a.time);
    for (const old of newestFirst.slice(KEPT_FILES)) if (!inUse.includes(old.digest)) store.delete(old.digest);
  });
}

async function recall(digest) {
  if (!files.has(digest)) files.set(digest, await stored((store) => settled(store.get(digest))));
  return files.get(digest);
}

const toBlob = async (address) => (await fetch(address)).blob();

function toAddress(blob) {
  const reader = new FileReader();
  reader.readAsDataURL(blob);
  return new Promise((resolve) => (reader.onloadend = () => resolve(reader.result ?? "")));
}

function say(message) {
  Object.assign(problem, { textContent: message, hidden: !message });
}

// Gives the server's answer, or says why there is none.
function accepted(answer) {
  if (!answer || answer.problem) say(answer?.problem ?? "The server cannot be reached. Try again.");
  return answer && !answer.problem ? answer : null;
}

const send = async (call, key, { name, blob }) => accepted(await call({ key, name, address: await toAddress(blob) }, null));

async function addFile(key, name, blob) {
  element.querySelector(`[data-file="${key}"] span`).textContent = "Reading…";
  const answer = await send(server.add, key, { name, blob });
  if (!answer) return null;
  await keep({ digest: answer.digest, name, blob, preview: answer.preview && (await toBlob(answer.preview)) });
  return answer.digest;
}

async function loadKit(file) {
  const answer = await send(server.from_toml, "kit", { name: file.name, blob: file });
  if (!answer) return;
  const digests = {};
  for (const [key, address] of Object.entries(answer.files)) {
    digests[key] = await addFile(key, `From ${file.name}`, await toBlob(address).catch(() => new Blob()));
    if (!digests[key]) return;
  }
  Object.assign(kit(), { colours: answer.colours, files: digests });
  if (answer.named.length) say(`The kit only names ${answer.named.join(", ")}. Choose each file with its button above.`);
}

async function choose(key, input) {
  const [file] = input.files;
  if (!file) return;
  const blob = new Blob([await file.slice(0, input.dataset.limit).arrayBuffer()]);
  input.value = "";
  if (file.size > blob.size) return say(`${file.name} is over the limit of ${blob.size / 1e6} MB. Choose a smaller file.`);
  if (key === "kit") return loadKit(file);
  const digest = await addFile(key, file.name, blob);
  if (!digest) return;
  kit().files[key] = digest;
  delete kit().colours[key];
}

let shownPhoto = { digest: undefined, address: "" };

// The preview leaves the photo to the browser, so that no keystroke has to carry it.
function showPhoto(file) {
  if (file?.digest === shownPhoto.digest) return;
  URL.revokeObjectURL(shownPhoto.address);
  shownPhoto = { digest: file?.digest, address: file ? URL.createObjectURL(file.preview) : "" };
  document.body.style.setProperty("--photo", file ? `url("${shownPhoto.address}") center / cover` : "");
}

async function show() {
  const { colours, files: digests } = kit();
  transparent.checked = colours.background === "transparent";
  for (const row of element.querySelectorAll("[data-colour]")) {
    row.querySelector("button").hidden = !colours[row.dataset.colour]?.startsWith("#");
  }
  for (const row of element.querySelectorAll("[data-file]:has(span)")) {
    const key = row.dataset.file;
    const file = digests[key] && (await recall(digests[key]));
    if (digests[key] && !file) {
      delete digests[key];
      say("This browser no longer has one of the kit's files. Choose it again.");
    }
    row.querySelector("span").textContent = file?.name ?? "";
    row.querySelector("button").hidden = !file;
    if (key === "background") showPhoto(file);
  }
}

function setColour(key, value) {
  delete kit().files[key];
  if (value) kit().colours[key] = value;
  else delete kit().colours[key];
}

async function change(edit) {
  say("");
  await edit();
  await show();
  studio.kitChanged();
}

element.addEventListener("input", ({ target }) => {
  const { colour, file } = target.closest("div").dataset;
  if (colour) change(() => setColour(colour, target.value));
  else if (file) change(() => choose(file, target));
  else change(() => setColour("background", target.checked && "transparent"));
});

element.addEventListener("click", async ({ target }) => {
  if (target.matches("[data-clear]")) {
    const { colour, file } = target.closest("div").dataset;
    change(() => setColour(colour ?? file, null));
  } else if (target.matches("[data-save]")) {
    const answer = accepted(await brandKit.withFiles(() => server.to_toml(kit(), null)));
    if (answer) saveFile(new Blob([answer.toml]), "kit.toml");
  }
});

window.brandKit = {
  show,

  // The pickers show the colours in use, also those that the look gave.
  showColours(colours) {
    for (const [key, colour] of Object.entries(colours)) {
      const picker = element.querySelector(`[data-colour="${key}"] input`);
      if (picker !== document.activeElement) picker.value = colour;
    }
  },

  // Calls the server, and once more after sending any file that it has forgotten.
  async withFiles(call = () => server.missing(kit(), null)) {
    const answer = await call();
    if (!answer?.missing) return answer;
    for (const key of answer.missing) {
      const file = await recall(kit().files[key]);
      if (file) await send(server.add, key, file);
    }
    return call();
  },
};
window.announceKit();
