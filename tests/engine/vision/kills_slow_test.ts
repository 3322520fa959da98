// The program is killed while it downloads a model, and while a model runs. Asking again must finish the work.
import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { sizeOf } from "../../../engine/vision/download.ts";
import { MODEL_FILES, placeOf } from "../../../engine/vision/model_files.ts";
import { eventually } from "../../support/eventually.ts";
import { lighthand, spawnLighthand } from "../../support/lighthand.ts";
import { scratchFolder } from "../../support/scratch.ts";
import { pngOf } from "../develop/local/scenes.ts";
import { maskModels } from "../index/borrowed.ts";
import { loopbackHub } from "../index/loopback_hub.ts";
import { writeFile } from "../library/photos.ts";

const models = await maskModels();
const SAM = placeOf(MODEL_FILES.sam);
const FIRST_BYTES = 5_000_000;
const BALL = { id: 1, shapes: [{ kind: "object", box: [0.33, 0.25, 0.67, 0.75] }], adjust: { exposure: 1 } };
const ADD_MASK = ["mask.add", JSON.stringify(BALL)];

/** A library whose one photo shows a ball, and ways to run steps on it. */
async function libraryWithBall(home: string, env: Record<string, string>) {
  const ball = await pngOf((x, y) => Math.hypot(x - 300, y - 200) < 90 ? [0.8, 0.1, 0.1] : 0.1);
  const argsFor = (steps: string[]) => ["run", "--library", join(home, "library"), ...steps];
  const run = async (...steps: string[]) => (await lighthand(argsFor(steps), { home, env })).lines.at(-1).result;
  await run("library.import", JSON.stringify({ paths: [writeFile(join(home, "ball.png"), ball)] }));
  return {
    async killAddingMask(moment: () => Promise<unknown>) {
      const child = spawnLighthand(argsFor(ADD_MASK), { home, env }, "piped");
      const output = child.output();
      await moment().finally(() => child.kill("SIGKILL"));
      assert.equal((await output).stdout.length, 0, "it ended before it could be killed");
      await child.stdin.close().catch(() => {});
    },
    async assertStartsAfresh() {
      assert.equal((await run("develop.get", "id=1")).settings.masks, undefined);
      assert.equal((await run("edit.history")).steps.length, 1);
      const { coverage } = await run(...ADD_MASK);
      assert(Math.abs(coverage - Math.PI * 90 ** 2 / 600 / 400) < 0.01, `${coverage}`);
    },
  };
}

Deno.test("a download that was killed goes on from where it stopped", { ignore: !models }, async () => {
  using dir = scratchFolder();
  const weights = Deno.readFileSync(join(models, SAM));
  const stalling = new ReadableStream({ start: (stream) => stream.enqueue(weights.slice(0, FIRST_BYTES)) });
  await using hub = loopbackHub((_, from) =>
    from ? new Response(weights.slice(from), { status: 206 }) : new Response(stalling)
  );
  const lib = await libraryWithBall(dir.path, hub.env);
  const target = join(dir.path, "models", SAM);
  await lib.killAddingMask(() => eventually(() => assert.equal(sizeOf(`${target}.part`), FIRST_BYTES), 60_000));
  assert(!existsSync(target));
  await lib.assertStartsAfresh();
  assert.deepEqual(hub.requests.map(([, from]) => from), [0, FIRST_BYTES]);
});

Deno.test("a kill while a mask is worked out leaves no mask and no step", { ignore: !models }, async () => {
  using dir = scratchFolder();
  await using hub = loopbackHub(() => new Response(Deno.readFileSync(join(models, SAM))));
  const lib = await libraryWithBall(dir.path, hub.env);
  await lib.killAddingMask(async () => {
    // The model starts once its file is whole, and takes seconds.
    await eventually(() => assert(existsSync(join(dir.path, "models", SAM))), 60_000);
    await sleep(500);
  });
  await lib.assertStartsAfresh();
  assert.equal(hub.requests.length, 1);
});
