// Runs in the page's head. Gradio may announce that the page has loaded before studio.js has run.
window.studioReady = new Promise((resolve) => (window.announceStudio = resolve));
