import assert from "node:assert/strict";
import { join } from "node:path";
import { addFile } from "../../lightroom/fill.ts";
import { startRig } from "../../lightroom/rig.ts";
import { faceModels, gatherModels, orlFaces, samplePhotos, searchModels } from "./borrowed.ts";
import { loadScene, writeFrame, writePortraits } from "./frames.ts";

const needs = [await searchModels(), await faceModels(), await orlFaces(), await samplePhotos()];

Deno.test("search and people work on Lightroom, in the simulator", { ignore: !needs.every(Boolean) }, async () => {
  const [siglip, faces, orl, samples] = needs as string[];
  await using rig = await startRig({
    async prepare(app) {
      app.env.LIGHTHAND_MODELS = gatherModels(join(app.folder, "models"), siglip, faces);
      await addFile(
        app.catalog,
        await writeFrame(join(app.folder, "0.jpg"), await loadScene(join(samples, "coffee.png"))),
      );
      await addFile(app.catalog, await writePortraits(join(app.folder, "1.jpg"), orl, [[5, 1]]));
    },
  });
  const [coffee, portrait] = await rig.ids();
  await rig.agent.tool("analyze_photos", { set: "all", tasks: ["embeddings", "faces"] });
  assert.equal((await rig.agent.tool("search_photos", { query: "a cup of coffee" })).photos[0].id, coffee);
  const { people: [{ groups: [person] }] } = await rig.agent.tool("list_people");
  await rig.agent.run("people.name", { person, name: "Anna" });
  const found = await rig.agent.tool("find_photos_in_catalog", { filter: { person: "Anna" } });
  assert.partialDeepStrictEqual(found, { total: 1, photos: [{ id: portrait }] });
  rig.assertClean();
});
