// Each test fails if an upgrade takes away what a workaround relies on, or makes the workaround needless.
import assert from "node:assert/strict";
import { once } from "node:events";
import { Worker } from "node:worker_threads";
import { InMemoryTransport, ResourceNotFoundError, Server } from "@modelcontextprotocol/server";
import { WorkerPool } from "../../../engine/image/worker_pool.ts";
import { openFont } from "../../../engine/workarounds/imagescript_font.ts";
import { startLibheif } from "../../../engine/workarounds/libheif_module.ts";
import { startLibRaw } from "../../../engine/workarounds/libraw_module.ts";
import { LegacyServer } from "../../../engine/workarounds/mcp_legacy_server.ts";
import { seal } from "../../../engine/workarounds/sealed_message.ts";
import { startSilentVips, vipsError } from "../../../engine/workarounds/vips_runtime.ts";
import { scratchFolder } from "../../support/scratch.ts";
import { WIDTH, writeDng } from "../image/synthetic_dng.ts";

const THREADS = { sanitizeOps: false, sanitizeResources: false };

Deno.test("libvips gets its threads from the pool, and takes those that were started early", THREADS, async () => {
  for (const early of [false, true]) {
    const pool = new WorkerPool(new URL("./vips_worker.ts", import.meta.url), 1);
    const { started, unused } = await pool.run("threadsAfterEncoding", early);
    pool.close();
    assert(started > 0, "libvips no longer starts threads through the global Worker");
    assert.equal(unused, 0, "Emscripten's thread options have changed");
  }
});

Deno.test("libvips frees a job's images, has its warnings off, and gives readable errors", THREADS, async () => {
  const instance = await startSilentVips([]);
  const { vips } = instance;
  const image = vips.Image.black(8, 8);
  assert(!image.isDeleted());
  instance.freeImages();
  assert(image.isDeleted());
  assert.equal(vips.ENV.VIPS_WARNING, "0");
  assert.throws(
    () => vips.Image.newFromBuffer(new Uint8Array(64)),
    (thrown) => /known format/.test(vipsError(thrown).message),
  );
});

Deno.test("Deno steps through a worker's message, but not through a sealed one", async () => {
  // The search adds Node's methods to the ports that it finds.
  const source = `const { parentPort } = require("node:worker_threads");
    parentPort.on("message", (ports) => {
      parentPort.postMessage([ports.plain, ports.sealed.get("value")].map((port) => Object.keys(port).length > 0));
    });`;
  const worker = new Worker(source, { eval: true });
  const { port1, port2 } = new MessageChannel();
  worker.postMessage({ plain: port1, sealed: seal(port2) }, [port1, port2]);
  const [wereFound] = await once(worker, "message");
  await worker.terminate();
  assert.deepEqual(wereFound, [true, false]);
});

Deno.test("LibRaw's inner module opens a raw, and throws something that is no Error", async () => {
  using dir = scratchFolder();
  const { LibRaw } = await startLibRaw();
  const raw = new LibRaw();
  raw.open(Deno.readFileSync(writeDng(dir.path)), {});
  assert.equal(raw.metadata(true).width, WIDTH);
  assert.equal(raw.rawImageData().raw_width, WIDTH);
  assert.throws(() => new LibRaw().open(new Uint8Array(4096), {}), (thrown) => !(thrown instanceof Error));
});

Deno.test("libheif's binding has the functions that decode more than 8 bits", async () => {
  const heif = await startLibheif();
  const needed = [
    "heif_js_decode_image2",
    "heif_image_handle_is_primary_image",
    "heif_image_release",
    "heif_context_free",
  ];
  for (const name of needed) assert.equal(typeof heif[name], "function", name);
  assert(heif.heif_chroma.heif_chroma_interleaved_RRGGBB_LE);
});

Deno.test("ImageScript's font module still wants Deno.core, and draws once it has it", async () => {
  const read = (specifier: string) => Deno.readFileSync(new URL(import.meta.resolve(specifier)));
  assert.match(new TextDecoder().decode(read("imagescript/wasm/node/font.js")), /Deno\.core/);
  const font = await openFont(read("dejavu-fonts-ttf/ttf/DejaVuSans.ttf"));
  assert(font.rasterize("A", 20).buffer.some((ink) => ink > 200));
});

Deno.test("an older MCP client gets the older code for an unknown resource, which the SDK does not send", async () => {
  const codeFrom = async (Kind: typeof Server) => {
    const server = new Kind({ name: "test", version: "1" }, { capabilities: { resources: {} } });
    server.setRequestHandler("resources/read", ({ params }) => Promise.reject(new ResourceNotFoundError(params.uri)));
    const [ours, theirs] = InMemoryTransport.createLinkedPair();
    await server.connect(ours);
    const reply = new Promise((resolve) => theirs.onmessage = resolve);
    await theirs.send({ jsonrpc: "2.0", id: 1, method: "resources/read", params: { uri: "test://none" } });
    const { error } = await reply;
    await server.close();
    return error.code;
  };
  assert.deepEqual([await codeFrom(LegacyServer), await codeFrom(Server)], [-32002, -32602]);
});
