// Wrote storage.json, in a checkout of d371680. kit.toml is what its `Kit.to_toml` gave.

import { writeFileSync } from "node:fs";

import { Browser, FIELDS, write } from "../../../app/web/scripts/browser.js";

const kit = { colours: {}, files: {}, transparent: false, hides_photo: false };
const settings = { mode: "auto", count: 3, percent: 15, look: "editorial", shape: "square", size: "1200x630" };
FIELDS.defaults = { ...settings, kit, text: "", model: "fast", pins: [] };

const browser = new Browser();
const drafts = browser.open();
write(drafts, "🎉 Dream big today");
drafts.edit({ pins: [{ start: 9, word: "big", on: true }, { start: 13, word: "today", on: false, taken: true }] });
drafts.edit({ look: "dusk", shape: "custom", size: "600x200", mode: "count", count: 1, model: "prose" });
drafts.replace({ text: "Closed on Sunday", pins: [] });
drafts.edit({ kit: { ...kit, colours: { background: "#001133" }, files: { background: "a1", logo: "b2" }, hides_photo: true } });
drafts.replace({ text: "Open on Monday\nFrom seven" });
drafts.edit({ pins: [{ start: 8, word: "Monday", on: true }], kit: { ...kit, colours: { background: "transparent" } } });
writeFileSync(new URL("storage.json", import.meta.url), `${JSON.stringify({ local: browser.local, session: drafts.session }, null, 1)}\n`);
