// Runs once for the heatmap. Gradio provides `element`, `trigger` and `watch`.
const BUTTON = ".word[data-index]";
let pinnedByKey = null;

function pin(word) {
  trigger("click", { index: Number(word.dataset.index) });
}

element.addEventListener("click", (event) => {
  const word = event.target.closest(BUTTON);
  if (word) pin(word);
});

element.addEventListener("keydown", (event) => {
  const word = event.target.closest(BUTTON);
  if (!word) return;
  const step = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
  if (step) {
    const words = [...element.querySelectorAll(BUTTON)];
    words[words.indexOf(word) + step]?.focus();
  } else if (event.key === "Enter" || event.key === " ") {
    pinnedByKey = word.dataset.index;
    pin(word);
  } else {
    return;
  }
  event.preventDefault();
});

// A new heatmap may replace the focused word; keyboard users keep their place.
watch("value", () => {
  if (pinnedByKey !== null && document.activeElement === document.body) {
    element.querySelector(`[data-index="${pinnedByKey}"]`)?.focus();
  }
  pinnedByKey = null;
});
