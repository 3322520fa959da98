import assert from "node:assert/strict";
import { createHash } from "node:crypto";
import { existsSync } from "node:fs";
import { join } from "node:path";
import { UNWATCHED } from "../../../engine/catalog/task.ts";
import { workCounter } from "../../../engine/index/progress.ts";
import { download } from "../../../engine/vision/download.ts";
import { MODEL_FILES } from "../../../engine/vision/model_files.ts";
import { ModelStore } from "../../../engine/vision/model_store.ts";
import { stdioAgent } from "../../support/agent.ts";
import { lighthand } from "../../support/lighthand.ts";
import { scratchFolder } from "../../support/scratch.ts";
import { photoBytes, writeFile } from "../library/photos.ts";
import { loopbackHub } from "../index/loopback_hub.ts";

const CONTENT = new Uint8Array(300_000).map((_, at) => at * at % 251);
const sha256 = createHash("sha256").update(CONTENT).digest("hex");
const FILE = { repository: "maker/model", path: "onnx/model.onnx", bytes: CONTENT.length, sha256 };

function downloading(answer: Parameters<typeof loopbackHub>[0]) {
  const stack = new AsyncDisposableStack();
  const [dir, hub] = [stack.use(scratchFolder()), stack.use(loopbackHub(answer))];
  const target = join(dir.path, "model.onnx");
  const fetchIt = (options = {}) =>
    download(FILE, target, { endpoint: hub.url, signal: new AbortController().signal, onBytes: () => {}, ...options });
  const assertWhole = () => assert.deepEqual(Deno.readFileSync(target), CONTENT);
  return { hub, target, fetchIt, assertWhole, [Symbol.asyncDispose]: () => stack.disposeAsync() };
}

const ranged = (from: number) => new Response(CONTENT.slice(from), { status: from ? 206 : 200 });
const stalling = () =>
  new Response(new ReadableStream({ start: (stream) => stream.enqueue(CONTENT.slice(0, 100_000)) }));

Deno.test("a download that stalls is given up, and the next goes on from where it stopped", async () => {
  await using it = downloading((_, from) => from ? ranged(from) : stalling());
  await assert.rejects(it.fetchIt({ silenceMs: 1000 }), /stopped answering/);
  assert(!existsSync(it.target));
  const counts: number[] = [];
  await it.fetchIt({ onBytes: (bytes) => counts.push(bytes) });
  it.assertWhole();
  const path = "/maker/model/resolve/main/onnx/model.onnx";
  assert.deepEqual(it.hub.requests, [[path, 0], [path, 100_000]]);
  assert.equal(counts.at(-1), CONTENT.length);
});

Deno.test("a download resumes through a redirect to another server, which is how the hub serves weights", async () => {
  await using store = loopbackHub((_, from) => ranged(from));
  await using it = downloading(() => Response.redirect(`${store.url}/weights`));
  Deno.writeFileSync(`${it.target}.part`, CONTENT.slice(0, 5000));
  await it.fetchIt();
  it.assertWhole();
  assert.deepEqual(store.requests, [["/weights", 5000]]);
});

Deno.test("a download can be cancelled", async () => {
  await using it = downloading(stalling);
  const cancel = new AbortController();
  await assert.rejects(
    it.fetchIt({ signal: cancel.signal, onBytes: () => cancel.abort(new Error("Enough")) }),
    /Enough/,
  );
});

Deno.test("a damaged part, a damaged file, and a server that ignores ranges all end in the right file", async () => {
  for (const [suffix, answer] of [[".part", ranged], ["", ranged], [".part", () => ranged(0)]] as const) {
    await using it = downloading((_, from) => answer(from));
    Deno.writeFileSync(it.target + suffix, new Uint8Array(5000));
    await it.fetchIt();
    it.assertWhole();
  }
});

Deno.test("wrong bytes, too many and too few are never kept", async () => {
  for (const body of [CONTENT.toReversed(), new Uint8Array(900_000), "<html>Sign in to the hotel's network"]) {
    await using it = downloading(() => new Response(body));
    await assert.rejects(it.fetchIt(), /checksum/);
    assert(!existsSync(it.target) && !existsSync(`${it.target}.part`));
  }
});

Deno.test("two downloads of one file fetch it once", async () => {
  await using it = downloading((_, from) => ranged(from));
  await Promise.all([it.fetchIt(), it.fetchIt()]);
  it.assertWhole();
  assert.equal(it.hub.requests.length, 1);
});

Deno.test("a download states its size before it starts, and a cancel changes nothing", async () => {
  using dir = scratchFolder();
  await using hub = loopbackHub(stalling);
  const photo = writeFile(join(dir.path, "one.jpg"), photoBytes());
  await using agent = await stdioAgent([photo], { home: dir.path, env: hub.env });
  await agent.tool("query_photos");
  const cancel = new AbortController();
  const onprogress = ({ message }) => message && cancel.abort(new Error(message));
  const call = { name: "analyze_photos", arguments: { id: 1, tasks: ["embeddings"] } };
  await assert.rejects(
    agent.client.callTool(call, { onprogress, signal: cancel.signal }),
    /Downloading 816 MB.*siglip/,
  );
  assert.equal((await agent.run("app.status")).index.embeddings, 0);
});

Deno.test("when the hub refuses or a model is damaged, the answer says what to do and the other tasks run", async () => {
  using dir = scratchFolder();
  await using hub = loopbackHub(() => new Response("No", { status: 403 }));
  const photo = writeFile(join(dir.path, "one.jpg"), photoBytes());
  const damaged = writeFile(join(dir.path, "models", MODEL_FILES.yunet.path), "damaged");
  const env = { HF_ENDPOINT: `${hub.url}/`, LIGHTHAND_MODELS: join(dir.path, "models") };
  const steps = ["index.analyze", "set=all", "index.analyze", "set=all", 'tasks=["faces"]', "index.cull", "set=all"];
  const { lines } = await lighthand(["run", "--import", photo, "--keep-going", ...steps], { home: dir.path, env });
  const [partly, faces, culled] = lines.slice(-3);
  assert.partialDeepStrictEqual(partly.result, { analysed: 1, notIndexed: 1 });
  assert.match(partly.result.unavailable.embeddings, /answered 403.*HF_ENDPOINT.*LIGHTHAND_MODELS/);
  assert.match(faces.error, /2023mar\.onnx is damaged.*Replace it/);
  assert.equal(Deno.readTextFileSync(damaged), "damaged");
  assert(culled.ok);
  const pinned = "/google/siglip-base-patch16-224/resolve/7fd15f0689c79d79e38b1c2e2e2370a7bf2761ed";
  assert.deepEqual(hub.requests, [[`${pinned}/model.safetensors`, 0]]);
});

Deno.test("a model that the disk has no room for is not started", async () => {
  using dir = scratchFolder();
  using restore = new DisposableStack();
  // No folder that LIGHTHAND_MODELS may name has a file of this name.
  const { bytes, path } = MODEL_FILES.dino;
  restore.defer(() => Object.assign(MODEL_FILES.dino, { bytes, path }));
  Object.assign(MODEL_FILES.dino, { bytes: 1e18, path: "huge.safetensors" });
  const obtained = new ModelStore(dir.path).obtain(["dino"], workCounter(UNWATCHED, 0));
  await assert.rejects(obtained, /The models need \d+ MB in .*Make room/);
  assert.deepEqual([...Deno.readDirSync(join(dir.path, "models"))], []);
});
