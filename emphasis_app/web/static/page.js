// Runs in the page's head. Gradio may announce that the page has loaded before studio.js has run.
window.studioReady = Promise.all([
  new Promise((resolve) => (window.announceStudio = resolve)),
  new Promise((resolve) => (window.announceKit = resolve)),
]).then(([studio]) => studio);

window.saveFile = (blob, name) => {
  const link = Object.assign(document.createElement("a"), { href: URL.createObjectURL(blob), download: name });
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60000);
};

// Gradio's lists open again when they hear the Tab key, after the focus has already left them.
addEventListener(
  "keydown",
  (event) => event.key === "Tab" && event.target.closest?.("[aria-expanded]") && event.stopPropagation(),
  true,
);
