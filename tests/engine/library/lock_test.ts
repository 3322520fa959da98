import assert from "node:assert/strict";
import { once } from "node:events";
import { scratchFolder } from "../../support/scratch.ts";
import { openLibrary } from "./scratch_library.ts";

const STARTING_PROGRAMS = "postMessage(0); setInterval(() => new Deno.Command('true').outputSync());";

Deno.test("a closed library is free at once, even while programs are being started", {
  ignore: Deno.build.os === "windows",
}, async () => {
  using dir = scratchFolder();
  const worker = new Worker(`data:text/javascript,${STARTING_PROGRAMS}`, { type: "module" });
  try {
    await once(worker, "message");
    for (let turn = 0; turn < 150; turn++) {
      await assert.doesNotReject(async () => await (await openLibrary(dir.path)).catalog.close());
    }
  } finally {
    worker.terminate();
  }
});
