import assert from "node:assert/strict";
import { join } from "node:path";
import { stdioAgent } from "../../support/agent.ts";
import { scratchFolder } from "../../support/scratch.ts";
import { samplePhotos, searchModels } from "./borrowed.ts";
import { loadScene, writeFrame } from "./frames.ts";
import { loopbackHub } from "./loopback_hub.ts";

const [samples, models] = [await samplePhotos(), await searchModels()];
const [CAT, COFFEE, MOTORCYCLE, ROCKET, SAME_CAT] = [1, 2, 3, 4, 5];
const FILES = ["chelsea.png", "coffee.png", "motorcycle_left.png", "rocket.jpg"];

/** The files have plain numbers for names, so that only their content can match. */
async function photosIn(folder: string): Promise<string[]> {
  const scenes = await Promise.all(FILES.map((name) => loadScene(join(samples!, name))));
  const takes = [
    ...scenes.map((scene) => [scene, {}] as const),
    [scenes[0], { shift: [0.04, 0.04], stops: -1 }] as const,
  ];
  return await Promise.all(takes.map(([scene, take], at) => writeFrame(join(folder, `${at}.jpg`), scene, take)));
}

const agentFor = (home: string, models: string, hub: string) =>
  stdioAgent(["--library", join(home, "library")], { home, env: { LIGHTHAND_MODELS: models, HF_ENDPOINT: hub } });
const ids = ({ photos }) => photos.map(({ id }) => id);

Deno.test("search by meaning, with SigLIP", { ignore: !models || !samples }, async (t) => {
  using dir = scratchFolder();
  await using hub = loopbackHub(() => new Response(null, { status: 404 }));
  await using agent = await agentFor(dir.path, models!, hub.url);
  await agent.tool("import", { paths: await photosIn(dir.path) });
  const search = (query: string, more = {}) => agent.tool("search_photos", { query, ...more });

  await t.step("a description finds its photo, and the answer names the model and what it has not seen", async () => {
    await agent.tool("analyze_photos", { ids: [CAT, COFFEE, MOTORCYCLE, ROCKET] });
    const found = await search("a kitten");
    assert.deepEqual([ids(found)[0], found.total, found.notIndexed], [CAT, 1, 1]);
    assert.equal(found.model, "siglip-base-patch16-224");
    assert.equal(ids(await search("a cup of coffee"))[0], COFFEE);
    assert.equal(ids(await search("a motorbike"))[0], MOTORCYCLE);
    assert.deepEqual((await agent.run("app.status")).index, { embeddings: 4, faces: 0, species: 0, cull: 4 });
    assert.deepEqual(hub.requests, []);
  });

  await t.step("a query that matches nothing says so, unless poor matches are asked for", async () => {
    const found = await search("a snowy mountain");
    assert.equal(found.total, 0);
    assert.match(found.note, /No photo matches/);
    assert.equal((await search("a snowy mountain", { minScore: -1 })).total, 4);
  });

  await t.step("a photo analysed later is found by content at once", async () => {
    await agent.tool("analyze_photos", { set: "all", tasks: ["embeddings"] });
    const found = await agent.tool("find_similar_photos", { id: CAT });
    assert.deepEqual([found.by, ids(found)[0], found.total, found.notIndexed], ["content", SAME_CAT, 4, 0]);
  });

  await t.step("a filter narrows a search, and a caption's words come first", async () => {
    await agent.tool("update_photos", {
      each: [{ id: ROCKET, caption: "Kitten, a rocket", rating: 2 }, { id: COFFEE, rating: 2 }],
    });
    const found = await search("kitten", { top: 3 });
    assert.deepEqual([ids(found)[0], ids(found).slice(1).sort()], [ROCKET, [CAT, SAME_CAT]]);
    assert.deepEqual(ids(await search("kitten", { filter: { ratingMin: 1 }, minScore: -1 })), [ROCKET, COFFEE]);
    assert.match(await agent.refusal("search_photos", { query: "x ".repeat(100) }), /Shorten it/);
  });

  await t.step("a species is suggested for the cat, and none for the coffee", async () => {
    const asked = { ids: [CAT, COFFEE], tasks: ["species"], species: ["cat", "horse", "swan", "tulip"] };
    const { species } = await agent.tool("analyze_photos", asked);
    assert.deepEqual(species.map(({ name, surest }) => [name, surest[0].id]), [["cat", CAT], ["none", COFFEE]]);
    const known = (await agent.tool("get_photo_details", { id: CAT })).photos[0].index.species;
    assert(known.name === "cat" && known.confidence >= 0.5);
  });
});

Deno.test("one broad word finds its photos", { ignore: !models || !samples }, async () => {
  using dir = scratchFolder();
  await using hub = loopbackHub(() => new Response(null, { status: 404 }));
  await using agent = await agentFor(dir.path, models!, hub.url);
  const astronaut = await writeFrame(join(dir.path, "5.jpg"), await loadScene(join(samples!, "astronaut.png")));
  await agent.tool("import", { paths: [...(await photosIn(dir.path)).slice(0, 4), astronaut] });
  await agent.tool("analyze_photos", { set: "all", tasks: ["embeddings"] });
  for (const [query, id] of Object.entries({ person: 5, Animals: CAT, vehicle: MOTORCYCLE })) {
    assert.equal(ids(await agent.tool("search_photos", { query }))[0], id, query);
  }
});

Deno.test("WebAssembly, which Intel Macs use, gives the same scores", { ignore: !models || !samples }, async () => {
  const scores = [];
  for (const runtime of ["native", "wasm"]) {
    using dir = scratchFolder();
    const env = { LIGHTHAND_MODELS: models!, LIGHTHAND_ONNX: runtime };
    await using agent = await stdioAgent([join(samples!, FILES[0])], { home: dir.path, env });
    await agent.tool("analyze_photos", { id: 1, tasks: ["embeddings"] });
    scores.push((await agent.tool("search_photos", { query: "a kitten" })).photos[0].score);
  }
  assert(Math.abs(scores[0] - scores[1]) < 0.002, String(scores));
});
