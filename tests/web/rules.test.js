// The browser's side of edit-cases.json. test_edit_cases.py gives the same cases to the engine.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";

import { mended, preview } from "../../pages/web/reader/rules.js";

const cases = JSON.parse(readFileSync(new URL("edit-cases.json", import.meta.url)));

for (const [name, { imported, given, edit, origin, after }] of Object.entries(cases)) {
  test(name, () => {
    const isBlind = origin === "blind" || origin === "sample";
    const place = { reviewer: "reviewer1", origin, isBlind, allowsSeveral: "labels" in imported };
    assert.deepEqual(JSON.parse(JSON.stringify(preview(given, edit, place))), after);
  });
}

test("advice is one edit of the sentence as it stands", () => {
  for (const [own, judged, advised, offered] of [
    [[0, 1, 5], [0, 1], [2, 1], [2, 1, 5]],
    [[0, 1, 5], [0, 1], [1], [1, 5]],
    [[5], [0], [0, 2], [5, 2]],
    [[0, 5], [0], [0], undefined], // nothing was doubted
    [[5], [0], [2], undefined], // the doubted topic is gone
    [[0, 2, 5], [0], [0, 2], undefined], // done
    [[1, 0], [0, 1], [0, 1], [1, 0]],
  ])
    assert.deepEqual(mended({ topics: own }, judged, advised), offered);
});
