// Runs once for the comparison. Gradio provides `element`, `props` and `server`.
const POLL_MS = 400;
const request = { model: "", text: "", off: [], also: [], word: null, findings: {}, problems: {} };
let drawings = 0;
let scoring = false;
let pause, poll;

// Only the latest drawing is shown. A row that is still to be scored then gets its turn.
async function draw() {
  const mine = ++drawings;
  clearTimeout(poll);
  const answer = await server.draw(request, null);
  if (mine !== drawings) return;
  element.toggleAttribute("data-stale", !answer || window.compared.text !== request.text);
  if (!answer || answer.downloading) poll = setTimeout(draw, answer ? POLL_MS : 5 * POLL_MS);
  if (!answer) return;
  props.value = answer.html;
  if (answer.pending && !scoring) score(answer.pending);
}

// One row at a time, so that rows fill in as they are ready and visitors take turns.
async function score(key) {
  const { findings, problems } = request;
  scoring = true;
  const answer = await server.score(request, key);
  scoring = false;
  if (answer?.findings) findings[key] = answer.findings;
  else problems[key] = answer?.problem ?? "The server did not answer. Press Enter to try again.";
  draw();
}

function takeSubject() {
  const { text, model } = window.compared;
  if (model !== request.model) request.off = [];
  if (model !== request.model || text !== request.text) {
    Object.assign(request, { model, text: text ?? "", word: null, findings: {} });
  }
  request.problems = {};
  draw();
}

function choose(word) {
  request.word = Number(word.dataset.word);
  draw();
}

window.addEventListener("compare", (event) => {
  clearTimeout(pause);
  if (window.compared.text !== request.text) element.toggleAttribute("data-stale", true);
  pause = setTimeout(takeSubject, event.detail.pause);
});

element.addEventListener("click", async (event) => {
  const target = event.target.closest("[data-tick], [data-word], [data-get], [data-cancel]");
  if (!target) return;
  const { tick, name, word, get, cancel } = target.dataset;
  if (word) return choose(target);
  if (tick) {
    const names = tick === "backbone" ? request.off : request.also;
    if (names.includes(name)) names.splice(names.indexOf(name), 1);
    else names.push(name);
  } else if (get !== undefined) {
    await server.download(request, get || null);
  } else {
    await server.cancel(request, cancel || null);
  }
  draw();
});

element.addEventListener("keydown", (event) => {
  const step = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
  if (!step || !event.target.dataset.word) return;
  const words = [...event.target.parentNode.querySelectorAll("[data-word]")];
  const next = words[words.indexOf(event.target) + step];
  event.preventDefault();
  next?.focus();
  if (next) choose(next);
});

if (window.compared) takeSubject();
