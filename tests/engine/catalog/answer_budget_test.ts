import assert from "node:assert/strict";
import { BatchResult } from "../../../engine/runtime/batch.ts";
import { toolResult } from "../../../server/mcp/tool_result.ts";
import { scratchLibrary } from "../library/scratch_library.ts";

Deno.test("long captions and keywords stay within a model's budget, and paging reaches them all", async () => {
  await using lib = await scratchLibrary();
  await lib.add(...Array.from({ length: 12 }, (_, n) => `${n}.jpg`));
  const small = async (id: string, params: object) => {
    const answer = await lib.run(id, params);
    assert(JSON.stringify(answer).length < 40_000, id);
    return answer;
  };
  const allOf = async (id: string, list: string, params: object = {}) => {
    const items = [];
    for (let offset = 0; offset !== undefined;) {
      const page = await small(id, { ...params, offset });
      items.push(...page[list]);
      offset = page.nextOffset;
    }
    return items;
  };
  const caption = "word ".repeat(2000).trim();
  const addKeywords = Array.from({ length: 200 }, (_, n) => `${n} ${"long ".repeat(45)}`.trim());

  const { warnings } = await small("photo.update", { set: "all", caption, dryRun: true });
  assert.match(warnings[0], /Only the first \d of 12 changes/);
  await lib.run("photo.update", { set: "all", caption });
  assert.equal((await small("edit.undo", { dryRun: true })).changed, 12);
  assert.equal((await allOf("edit.history", "changes", { step: 2 })).length, 12);
  const photos = await allOf("photo.inspect", "photos", { set: "all" });
  assert.deepEqual(photos.map((photo) => photo.caption), Array(12).fill(caption));
  assert.equal((await lib.run("photo.inspect", { set: "all", limit: 12 })).photos.length, 12);
  await lib.run("photo.update", { id: 1, addKeywords });
  assert.equal((await allOf("keyword.list", "keywords")).length, 200);
});

Deno.test("a batch's answer stays under 1 MB, and still says that each step ran", () => {
  const result = { photos: Array(100).fill({ title: "東京", rating: 5 }) };
  const answer = toolResult(new BatchResult(Array(1000).fill({ id: "photo.inspect", ok: true, result })));
  assert(new TextEncoder().encode(JSON.stringify(answer)).length < 1_000_000);
  const { completed, results } = answer.structuredContent as { completed: number; results: { result: object }[] };
  assert.deepEqual([completed, results[0].result], [1000, result]);
  assert.match(JSON.stringify(results[999].result), /The step ran/);
});
