// Batch's review as a property: whatever a visitor does, and whatever fails, no pin is lost or misplaced.

import assert from "node:assert/strict";
import { test } from "node:test";

import { Review } from "../../../../emphasis_app/web/batch/review.js";
import { safeStorage } from "../../../../emphasis_app/web/services/storage.js";
import { FakeStorage } from "./browser.js";

const DEFAULTS = { sheet: "", header: "", column: "", separator: "", model: "fast", count: 3, output: "", tracked: false };
const MODELS = { pptx: "prose", csv: "fast" };
// Two have one name, as a file and its next version do.
const FILES = ["a.csv", "a.csv", "b.csv", "c.pptx", "d.pptx", "e.csv", "f.csv", "g.csv"].map((name, n) => ({ name, content: `Text ${n}` }));

/** A browser and a server, either of which can let the visitor down. */
class World {
  local = new FakeStorage();
  blobs = new Map();
  uploads = new Map();
  isOnline = true;

  load(session = new FakeStorage()) {
    const { blobs } = this;
    const review = new Review({
      lasting: safeStorage(() => this.local),
      session: safeStorage(() => session),
      blobs: { get: async (key) => blobs.get(key), put: (key, blob) => blobs.set(key, blob), remove: (key) => blobs.delete(key) },
      upload: async (name, blob) => {
        const upload = `${await blob.text()}/${name}`;
        return this.isOnline ? (this.uploads.set(upload, await blob.text()), { upload }) : undefined;
      },
      defaults: DEFAULTS,
      models: MODELS,
    });
    return Object.assign(review, { session });
  }

  /** What the server reads when the page asks about its file. */
  ask(review) {
    const answer = (upload) => (this.uploads.has(upload) ? { content: this.uploads.get(upload) } : { needs_upload: true });
    return review.withUpload(async (upload) => (this.isOnline ? answer(upload) : undefined));
  }
}

const choose = (review, { name, content }) => review.open(name, new TextEncoder().encode(content).buffer);

function seeded(seed) {
  let state = seed;
  return (items) => items[Math.floor(((state = (Math.imul(state, 1664525) + 1013904223) >>> 0) / 2 ** 32) * items.length)];
}

for (const tabCount of [1, 2]) {
  test(`in ${tabCount} browser tabs, each file keeps its own pins and settings through any sequence of actions`, async () => {
    for (let seed = 1; seed <= 25; seed++) {
      const [pick, world, done] = [seeded(seed), new World(), []];
      const tabs = Array.from({ length: tabCount }, () => ({ review: world.load(), file: null }));
      const made = new Map(FILES.map((file) => [file, { column: "", count: undefined, pins: { "": {}, back: {} } }]));
      for (let step = 0; step < 80; step++) {
        const tab = pick(tabs);
        const own = made.get(tab.file);
        const anyTime = {
          choose: () => choose(tab.review, (tab.file = pick(FILES))),
          reload: () => (tab.review = world.load(tab.review.session)),
          outage: () => (world.isOnline = !world.isOnline),
          restart: () => world.uploads.clear(),
        };
        const withFile = {
          pin(place = pick(["0:0", "0:1", "3:2", "14:0"]), on = pick([true, false])) {
            tab.review.pin(place, (own.pins[own.column][place] = on));
          },
          free(place = pick(["0:0", "0:1"])) {
            delete own.pins[own.column][place];
            tab.review.pin(place, null);
          },
          column: () => tab.review.edit({ column: (own.column = pick(["", "back"])) }),
          count: () => tab.review.edit({ count: (own.count = pick([1, 2, 5])) }),
          model: () => tab.review.edit({ model: pick(["fast", "prose", "runs/ours"]) }),
          clearAndUndo() {
            tab.review.clearPins();
            assert.deepEqual(tab.review.pins, {});
            anyTime.reload();
            tab.review.restorePins();
          },
          close: () => (tab.review.close(), (tab.file = null)),
        };
        const [name, act] = pick(Object.entries({ ...anyTime, ...(own && { ...withFile, pinAgain: withFile.pin }) }));
        done.push(name);
        act();
        for (const { review, file } of tabs) {
          const message = `seed ${seed}: ${done}`;
          assert.equal(review.name, file?.name ?? "", message);
          if (!file) continue;
          const { column, count, pins } = made.get(file);
          assert.deepEqual(review.pins, pins[column], message);
          assert.deepEqual([review.settings.column, review.settings.count], [column, count ?? review.settings.count], message);
          const answer = await world.ask(review);
          // Another tab may have cleared this file, or pushed it out with five others.
          if (tabCount > 1 && answer?.problem) assert.match(answer.problem, /Choose it again/, message);
          else assert.deepEqual(answer, world.isOnline ? { content: file.content } : undefined, message);
        }
      }
      assert.ok(world.blobs.size <= 5);
    }
  });
}

test("a new file gets its kind's model, unless another was chosen, and none of the last one's pins", () => {
  const review = new World().load();
  choose(review, FILES[3]);
  review.pin("0:0", true);
  review.edit({ count: 7, tracked: true });
  assert.equal(review.settings.model, "prose");
  choose(review, FILES[0]);
  assert.deepEqual([review.settings, review.pins], [{ ...DEFAULTS, count: 7, page: 1 }, {}]);
  review.edit({ model: "runs/ours" });
  choose(review, FILES[4]);
  assert.equal(review.settings.model, "runs/ours");
});

test("a new browser tab opens on the latest file", () => {
  const world = new World();
  choose(world.load(), FILES[2]);
  assert.equal(world.load().name, "b.csv");
});
