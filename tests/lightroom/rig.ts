// For tests: Lighthand's plug-in in a simulated Lightroom, the server that it starts, and an agent.
import assert from "node:assert/strict";
import { copyFileSync, mkdirSync } from "node:fs";
import { dirname, join } from "node:path";
import { httpAgent } from "../support/agent.ts";
import { eventually } from "../support/eventually.ts";
import { scratchFolder } from "../support/scratch.ts";
import { addFile, addSynthetic } from "./fill.ts";
import { bridgeState, connection, freePort, install } from "./install.ts";
import { Lightroom } from "./lightroom.ts";

/** A small JPEG of grey stripes, whose bytes differ with `seed`. */
export async function writePhoto(path, seed = 0) {
  const vips = await (writePhoto.vips ??= import("wasm-vips").then((it) => it.default({ dynamicLibraries: [] })));
  const pixels = Uint8Array.from({ length: 480 * 320 * 3 }, (_, at) => 60 + (Math.floor(at / 3) % 480 + seed * 7) % 90);
  using image = vips.Image.newFromMemory(pixels, 480, 320, 3, vips.BandFormat.uchar);
  mkdirSync(dirname(path), { recursive: true });
  Deno.writeFileSync(path, image.writeToBuffer(".jpg"));
  return path;
}

/**
 * `synthetic` rows and `files` real photos. `timing` shortens the protocol's intervals. `prepare(app, rig)` runs before
 * the launch; with `connect: false` the rig does not wait for the bridge.
 */
export async function startRig(options = {}) {
  const { synthetic = 0, files = 0, timing = {}, platform, version, prepare, connect = true } = options;
  const stack = new AsyncDisposableStack();
  const folder = join(stack.use(scratchFolder()).path, options.userName ?? "user");
  const app = stack.use(new Lightroom({ folder, platform, version }));
  const rig = {
    app,
    home: join(folder, "Lighthand"),
    port: freePort(),
    state: () => bridgeState(rig.port),
    runFile: () => JSON.parse(Deno.readTextFileSync(join(rig.home, "run", `${rig.port}.json`))),
    /** Waits for the bridge, and gives an agent. */
    async connect() {
      rig.access = await connection(app);
      return rig.agent = stack.use(await httpAgent(rig.access));
    },
    /** Lighthand's ids of these photos, or of all. Their file names must differ. */
    async ids(photos = app.catalog.photos) {
      const found = (await rig.agent.tool("find_photos_in_catalog", { limit: 1000 })).photos;
      return photos.map(({ path }) => found.find(({ fileName }) => path.endsWith(`/${fileName}`)).id);
    },
    doorbellWorks: () => eventually(async () => assert((await rig.state()).doorbell)),
    /** Waits until the server has heard of these permissions. */
    told: (permissions) => eventually(async () => assert.partialDeepStrictEqual(await rig.state(), { permissions })),
    /** Kills the server, and waits until the plug-in has registered with a new one. */
    async killServer() {
      const { pid } = rig.runFile();
      Deno.kill(pid, "SIGKILL");
      await eventually(async () => assert(rig.runFile().pid !== pid && (await rig.state()).registered));
    },
    /** The plug-in did nothing that Lightroom refuses, and the user saw no error. */
    assertClean: () => assert.deepEqual([app.refusals, app.crashes, app.dialogs], [[], [], []]),
    [Symbol.asyncDispose]: () => stack.disposeAsync(),
  };
  try {
    app.env.LIGHTHAND_BRIDGE_TIMING = JSON.stringify({ grace: 5000, ...timing });
    addSynthetic(app.catalog, synthetic);
    for (let number = 0; number < files; number++) {
      await addFile(app.catalog, await writePhoto(join(folder, "Shoot", `shot-${number}.jpg`), number));
    }
    rig.plugin = install(app, { ...options, home: rig.home, port: rig.port });
    await prepare?.(app, rig);
    await app.launch(rig.plugin);
    if (connect) await rig.connect();
    return rig;
  } catch (error) {
    await stack.disposeAsync();
    throw error;
  }
}

/** Adds `count` copies of the catalog's first real file. */
export async function addCopies(app, count) {
  const source = app.catalog.photos.find(({ path }) => path.startsWith(app.folder)).path;
  const photos = [];
  for (let number = 0; number < count; number++) {
    const path = join(dirname(source), `copy-${number}.jpg`);
    copyFileSync(source, path);
    photos.push(await addFile(app.catalog, path));
  }
  return photos;
}

/** Resolves when the plug-in reaches an SDK call, which then waits until it is released. */
export function trap(app, name) {
  const [reached, release] = [Promise.withResolvers(), Promise.withResolvers()];
  app.faults.call = (called) => {
    if (called !== name) return;
    app.faults.call = undefined;
    reached.resolve();
    return release.promise;
  };
  return { reached: reached.promise, release: release.resolve };
}
