// Runs once for the batch preview. Pins are kept here, by text and word, and sent with each request.
window.batchPins = {};

function pin(event) {
  const word = event.target.closest("[data-place]");
  if (!word || (event.type === "keydown" && event.key !== "Enter" && event.key !== " ")) return;
  event.preventDefault();
  if (word.dataset.place in batchPins) delete batchPins[word.dataset.place];
  else batchPins[word.dataset.place] = word.ariaPressed !== "true";
  trigger("pinned");
}

element.addEventListener("click", pin);
element.addEventListener("keydown", pin);
