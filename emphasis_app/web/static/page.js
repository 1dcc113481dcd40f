// Runs in the page's head. Gradio may announce that the page has loaded before studio.js has run.
window.studioReady = new Promise((resolve) => (window.announceStudio = resolve));

// Gradio's lists open again when they hear the Tab key, after the focus has already left them.
addEventListener(
  "keydown",
  (event) => event.key === "Tab" && event.target.closest?.("[aria-expanded]") && event.stopPropagation(),
  true,
);
