import assert from "node:assert/strict";
import { join } from "node:path";
import { withVips } from "../../../engine/image/vips.ts";
import { stdioAgent } from "../../support/agent.ts";
import { scratchFolder } from "../../support/scratch.ts";
import { sharedPhoto, withoutShared } from "../../support/shared.ts";
import { faceModels, gatherModels, maskModels, samplePhotos } from "../index/borrowed.ts";

const [models, faces, samples] = [await maskModels(), await faceModels(), await samplePhotos()];
const [CAIRN, COFFEE, ASTRONAUT, TRAIN, TWO_PEOPLE] = [1, 2, 3, 4, 5];

Deno.test(
  "masks by content, with the real models",
  { ignore: !models || !faces || !samples || withoutShared },
  async (t) => {
    using dir = scratchFolder();
    const env = { LIGHTHAND_MODELS: gatherModels(join(dir.path, "models"), models!, faces!) };
    await using agent = await stdioAgent(["--library", join(dir.path, "library")], { home: dir.path, env });
    const paths = [
      sharedPhoto("camera/oppo-r7-13mp.jpg"),
      join(samples!, "coffee.png"),
      join(samples!, "astronaut.png"),
      sharedPhoto("camera/nikon-d5000-small.jpg"),
      sharedPhoto("../samples/people/two-people.jpg"),
    ];
    for (const path of paths) await agent.tool("import", { paths: [path] });

    /** For each point, whether the mask's overlay changes it. */
    async function covered(id: number, mask: number, points: number[][]): Promise<boolean[]> {
      const [plain, shown] = await Promise.all([undefined, mask].map(async (overlay) => {
        const { bytes } = await agent.image("render_preview", { id, overlay, max_side: 256, format: "png" });
        return await withVips((vips) => {
          const image = vips.Image.newFromBuffer(bytes);
          return points.map(([x, y]) => image.getpoint(Math.floor(x * image.width), Math.floor(y * image.height)));
        });
      }));
      return plain.map((colour, at) => colour.some((level, channel) => Math.abs(level - shown[at][channel]) > 12));
    }
    async function assertSelects(id: number, shape: object, inside: number[][], outside: number[][]) {
      const { mask } = await agent.run("mask.add", { id, shapes: [shape], adjust: {} });
      const wanted = [...inside.map(() => true), ...outside.map(() => false)];
      assert.deepEqual(await covered(id, mask, [...inside, ...outside]), wanted, JSON.stringify(shape));
    }

    await t.step("sky, subject and background", async () => {
      const [sky, stone, ground] = [[0.7, 0.1], [0.28, 0.29], [0.85, 0.7]];
      await assertSelects(CAIRN, { kind: "sky" }, [sky], [stone, ground]);
      await assertSelects(CAIRN, { kind: "subject" }, [stone], [sky, ground]);
      await assertSelects(CAIRN, { kind: "background" }, [sky, ground], [stone]);
    });

    await t.step("an object, by its box or by points", async () => {
      const [cup, table] = [[0.48, 0.12], [0.95, 0.1]];
      await assertSelects(COFFEE, { kind: "object", box: [0.28, 0.04, 0.69, 0.77] }, [cup], [table, [0.2, 0.65]]);
      await assertSelects(COFFEE, { kind: "object", points: [table], exclude: [cup] }, [table], [cup]);
    });

    await t.step("a photo without the thing says so and gains no mask", async () => {
      const before = await agent.tool("get_develop", { id: COFFEE });
      for (const kind of ["sky", "person"]) {
        assert.match(await agent.refusal("mask.add", { id: COFFEE, shapes: [{ kind }], adjust: {} }), /It has no/);
      }
      const { changed, skipped } = await agent.run("mask.add", {
        ids: [COFFEE, CAIRN],
        shapes: [{ kind: "sky" }],
        adjust: {},
      });
      assert.deepEqual([changed, skipped.map(({ id }) => id)], [1, [COFFEE]]);
      assert.deepEqual(await agent.tool("get_develop", { id: COFFEE }), before);
    });

    await t.step("a person, and a face", async () => {
      const [face, suit, flag] = [[0.44, 0.25], [0.3, 0.6], [0.05, 0.1]];
      await assertSelects(ASTRONAUT, { kind: "person" }, [face, suit], [flag]);
      await assertSelects(ASTRONAUT, { kind: "person", part: "face" }, [face], [suit, flag]);
    });

    await t.step("one of two people, by a point and by name", async () => {
      const [left, right] = [[0.25, 0.7], [0.78, 0.7]];
      await assertSelects(TWO_PEOPLE, { kind: "person", points: [right] }, [right], [left]);
      await agent.tool("analyze_photos", { id: TWO_PEOPLE, tasks: ["faces"] });
      const { people } = await agent.tool("list_people");
      await agent.run("people.name", {
        person: people.find(({ face }) => face.region[0] < 0.5).groups[0],
        name: "Left",
      });
      await assertSelects(TWO_PEOPLE, { kind: "person", name: "Left" }, [left], [right]);
      assert.match(
        await agent.refusal("mask.add", { id: TWO_PEOPLE, shapes: [{ kind: "person", name: "Zoe" }], adjust: {} }),
        /Nobody is named/,
      );
    });

    await t.step("a copied sky is found afresh", async () => {
      await agent.run("develop.set", {
        id: CAIRN,
        settings: { masks: [{ id: 1, shapes: [{ kind: "sky" }], adjust: { exposure: -1 } }] },
      });
      await agent.run("develop.copy", { from: CAIRN, id: TRAIN, groups: ["masks"] });
      assert.deepEqual(await covered(TRAIN, 1, [[0.5, 0.2], [0.95, 0.25], [0.5, 0.8]]), [true, false, false]);
    });
  },
);
