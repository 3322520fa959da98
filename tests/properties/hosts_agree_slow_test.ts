// deno-lint-ignore-file no-explicit-any
import assert from "node:assert/strict";
import { join } from "node:path";
import * as fc from "fast-check";
import { addDemoPhotos } from "../lightroom/fill.ts";
import { startRig } from "../lightroom/rig.ts";
import { type Agent, stdioAgent } from "../support/agent.ts";
import { anyWrite, COLLECTIONS, KEYWORDS, runWrites, wholeState, WORDS } from "./catalog_changes.ts";

const oneOf = fc.constantFrom;

function anyFilter(photos: any[]): fc.Arbitrary<object> {
  const known = (key: string) => photos.map((photo) => photo[key]).filter(Boolean);
  const date = oneOf(...known("captured")).chain((at) => oneOf(at.slice(0, 4), at.slice(0, 7), at.slice(0, 10)));
  const part = (key: string) =>
    oneOf(...known(key)).chain((text) => oneOf(text, text.toUpperCase().slice(1, 8), text.slice(-3)));
  const fields: Record<string, fc.Arbitrary<unknown>> = {
    text: fc.subarray([...WORDS, "trips", "DEEP", "_01", "%", "o"], { minLength: 1, maxLength: 2 }).map((words) =>
      words.join(" ")
    ),
    ratingMin: fc.nat(5),
    ratingMax: fc.nat(5),
    flag: oneOf("pick", "reject", "none"),
    label: oneOf("red", "blue", "none"),
    keywords: fc.subarray([...KEYWORDS, "ünï", "Rom", "Lucca"], { maxLength: 2 }),
    folder: oneOf(
      "demo",
      "Dem",
      join(photos[0].path, ".."),
      join(photos[0].path, "../.."),
      join(photos[0].path, "../../Dem"),
    ),
    collection: oneOf(...COLLECTIONS),
    dateFrom: date,
    dateTo: date,
    camera: part("camera"),
    lens: part("lens"),
    fileName: part("fileName"),
    fileType: oneOf("jpeg", "JPG", "raw", "png"),
    edited: fc.boolean(),
    hasGps: fc.boolean(),
    missing: fc.subarray(["title", "caption", "keywords"]),
    isoMin: oneOf(0, ...known("iso")),
    isoMax: oneOf(0, ...known("iso")),
  };
  return fc.subarray(Object.entries(fields), { minLength: 1, maxLength: 3 }).chain((chosen) =>
    fc.record(Object.fromEntries(chosen))
  );
}

Deno.test("after the same writes, both hosts agree on any filter, and undo restores Lightroom", async () => {
  await using rig = await startRig({ prepare: (app) => addDemoPhotos(app.catalog, join(app.folder, "Demo")) });
  await using library = await stdioAgent([join(rig.app.folder, "Demo")], { home: join(rig.app.folder, "other") });
  const hosts: Agent[] = [library, rig.agent];
  const byName = { filter: {}, sort: { key: "fileName", ascending: true } };
  const ids: number[][] = await Promise.all(
    hosts.map(async (agent) => (await agent.run("catalog.query", byName)).photos.map(({ id }: any) => id)),
  );
  const filters = anyFilter((await library.run("photo.inspect", { set: "all" })).photos);
  const before = await wholeState(rig.agent);

  let steps = 0;
  for (const seed of [1, 2, 3]) {
    for (const [host, agent] of hosts.entries()) {
      const made = await runWrites(agent, await fc.sample(anyWrite(ids[host].slice(0, 8)), { seed, numRuns: 40 }));
      if (agent === rig.agent) steps += made;
    }
    for (const filter of await fc.sample(filters, { seed, numRuns: 80 })) {
      const [ours, theirs] = await Promise.all(
        hosts.map((agent) =>
          agent.run("catalog.query", { filter }).then(
            ({ photos }) => photos.map((photo: any) => ({ ...photo, id: 0 })),
            () => "refused",
          )
        ),
      );
      assert.deepEqual(theirs, ours, JSON.stringify(filter));
    }
  }

  await rig.agent.run("edit.undo", { steps });
  assert.deepEqual(await wholeState(rig.agent), before);
  rig.assertClean();
});
