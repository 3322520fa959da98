import assert from "node:assert/strict";
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { basename, join } from "node:path";
import { writeFile } from "../engine/library/photos.ts";
import { addFile } from "../lightroom/fill.ts";
import { startRig } from "../lightroom/rig.ts";
import { allTags, assertNoLeaks, CR2, plantSecrets, privateTags } from "../support/leaks.ts";
import { missingProgram, sharedPhoto, sharedSample, withoutShared } from "../support/shared.ts";

const ignore = missingProgram("exiftool") || withoutShared || !existsSync(CR2);

Deno.test("what Lightroom exports", { ignore }, async (t) => {
  const sources = ["odd/export/agency.jpg", "raw/canon-g2-chart.crw"].map(sharedSample);
  await using rig = await startRig({
    async prepare({ folder, catalog }) {
      const paths = [...sources, sharedPhoto("raw/lg-g4.dng"), CR2]
        .map((source) => writeFile(join(folder, "Shoot", basename(source)), readFileSync(source)));
      await plantSecrets(paths[0], paths[2], paths[3]);
      for (const path of paths) await addFile(catalog, path);
    },
  });
  const { agent, app } = rig;
  const [jpeg, crw, dng, cr2] = await rig.ids();
  const save = async (name, params) => {
    const dir = join(app.folder, name);
    const { failed } = await agent.tool("export", { dir, ...params });
    return { failed, paths: existsSync(dir) ? readdirSync(dir).map((file) => join(dir, file)) : [] };
  };

  await t.step("has no place, serial number or owner, in any format or sidecar", async () => {
    const made = [
      ...await Promise.all(["jpeg", "png", "tiff"].map((format) => save(format, { id: jpeg, format }))),
      await save("dng", { id: dng, format: "dng" }),
      await save("original", { ids: [jpeg, dng, cr2], format: "original" }),
    ];
    assert.deepEqual([made.flatMap(({ failed }) => failed), made.flatMap(({ paths }) => paths).length], [[], 8]);
    await assertNoLeaks(made.flatMap(({ paths }) => paths));
  });

  await t.step("has them when asked, but for a position that was cleared", async () => {
    const { paths: [located] } = await save("located", { id: jpeg, removeLocation: false });
    assert(privateTags((await allTags(located))[0]).length > 5);
    await agent.tool("update_photos", { id: dng, gps: null });
    const { paths: [cleared] } = await save("cleared", { id: dng, format: "dng", removeLocation: false });
    const names = privateTags((await allTags(cleared))[0]).map(([name]) => name).join();
    assert(/SerialNumber/.test(names) && !/GPS/i.test(names), names);
  });

  await t.step("is refused where it cannot be blanked", async () => {
    const { failed, paths } = await save("refused", { ids: [crw, jpeg], format: "original" });
    assert.deepEqual([failed.length, paths.length], [1, 1]);
    assert.match(failed[0].reason, /removeLocation: false/);
  });

  await t.step("keeps the creator with the copyright", async () => {
    await agent.tool("update_photos", { id: jpeg, creator: "Ada Example" });
    const { paths } = await save("credited", { id: jpeg, metadata: "copyright" });
    assert(
      Object.entries((await allTags(...paths))[0]).some(([name, value]) =>
        /dc:.*Creator$/.test(name) && value === "Ada Example"
      ),
    );
  });
  rig.assertClean();
});
