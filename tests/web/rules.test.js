// The browser's side of edit-cases.json. test_edit_cases.py gives the same cases to the engine.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";

import { preview } from "../../pages/web/reader/rules.js";

const cases = JSON.parse(readFileSync(new URL("edit-cases.json", import.meta.url)));

for (const [name, { imported, given, edit, origin, after }] of Object.entries(cases)) {
  test(name, () => {
    const isBlind = origin === "blind" || origin === "sample";
    const place = { reviewer: "reviewer1", origin, isBlind, allowsSeveral: "labels" in imported };
    assert.deepEqual(JSON.parse(JSON.stringify(preview(given, edit, place))), after);
  });
}
