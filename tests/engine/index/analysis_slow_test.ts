import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { join } from "node:path";
import { stdioAgent } from "../../support/agent.ts";
import { eventually } from "../../support/eventually.ts";
import { scratchFolder } from "../../support/scratch.ts";
import { photoBytes, writeFile } from "../library/photos.ts";
import { indexedLibrary } from "./indexed_library.ts";

const CULL_ALL = { set: "all", tasks: ["cull"] };
const numbered = (count: number) => Array.from({ length: count }, (_, at) => `in/${at}.jpg`);

Deno.test("status, details, people and search create no index, and search still matches whole words", async () => {
  await using lib = await indexedLibrary();
  await lib.add("one.jpg", "two.jpg", "three.jpg");
  const each = [{ id: 1, caption: "On vacation" }, { id: 2, addKeywords: ["Pets > Cats"] }];
  await lib.run("photo.update", { each });
  assert.deepEqual((await lib.run("app.status")).index, { embeddings: 0, faces: 0, species: 0, cull: 0 });
  assert.equal((await lib.run("photo.inspect", { id: 1 })).photos[0].index, undefined);
  assert.deepEqual(await lib.run("people.list"), { total: 0, people: [], notIndexed: 3 });
  assert.deepEqual(await lib.run("people.erase", { set: "all" }), { erased: 0 });
  await assert.rejects(lib.run("catalog.query", { filter: { person: "Anna" } }), /Nobody is named "Anna"/);
  await assert.rejects(lib.run("people.name", { person: 4, name: "Anna" }), /There is no group 4/);
  const found = await lib.run("index.search", { query: "a photo of a cat" });
  assert.partialDeepStrictEqual(found, { total: 1, photos: [{ id: 2, score: 1 }], notIndexed: 3 });
  assert.match(found.note, /analyze_photos/);
  assert.equal(found.model, undefined);
  assert(!existsSync(lib.at("library/index.db")));
});

Deno.test("a damaged index is named, and hides nothing that the catalog knows", async () => {
  await using lib = await indexedLibrary();
  await lib.add("one.jpg");
  lib.write("library/index.db", "not a database".repeat(100));
  assert.match((await lib.run("app.status")).index.problem, /index\.db/);
  assert.partialDeepStrictEqual(await lib.run("photo.inspect", { id: 1 }), { photos: [{ fileName: "one.jpg" }] });
  await assert.rejects(lib.run("index.cull", { id: 1 }), /index\.db.*delete/s);
});

Deno.test("progress rises to the total, and a cancelled analysis keeps what it finished", async () => {
  await using lib = await indexedLibrary();
  await lib.add(...numbered(90));
  const cancel = new AbortController();
  const onProgress = (done: number) => done > 0 && cancel.abort();
  await assert.rejects(lib.run("index.analyze", CULL_ALL, { signal: cancel.signal, onProgress }), /cancelled/);
  const kept = (await lib.run("app.status")).index.cull;
  assert(kept > 0 && kept < 90, `${kept} were kept`);
  const reports: number[][] = [];
  const rest = await lib.run("index.analyze", CULL_ALL, { onProgress: (...report) => reports.push(report) });
  assert.partialDeepStrictEqual(rest, { analysed: 90 - kept, upToDate: kept, notIndexed: 0 });
  assert.deepEqual([reports[0], reports.at(-1)], [[0, 90], [90, 90]]);
});

Deno.test("other calls are answered during an analysis, which goes on after a crash from where it was", async () => {
  using dir = scratchFolder();
  for (const name of numbered(200)) writeFile(join(dir.path, name), photoBytes());
  const start = () => stdioAgent(["--library", join(dir.path, "library")], { home: join(dir.path, "home") });
  await using first = await start();
  await first.tool("import", { paths: [join(dir.path, "in")] });
  const killed = assert.rejects(first.tool("analyze_photos", CULL_ALL));
  const seen = await eventually(async () => {
    const { index } = await first.run("app.status");
    assert(index.cull > 0);
    return index.cull;
  });
  Deno.kill(first.pid!, "SIGKILL");
  await killed;
  await using second = await start();
  const { analysed, upToDate } = await second.tool("analyze_photos", CULL_ALL);
  assert(analysed > 0 && upToDate >= seen);
  assert.equal(analysed + upToDate, 200);
});
