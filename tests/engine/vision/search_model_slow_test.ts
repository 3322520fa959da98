import assert from "node:assert/strict";
import { join } from "node:path";
import { Vision } from "../../../engine/vision/vision.ts";
import { stdioAgent } from "../../support/agent.ts";
import { eventually } from "../../support/eventually.ts";
import { scratchFolder } from "../../support/scratch.ts";
import { PROJECT } from "../../support/shared.ts";
import { photoBytes, writeFile } from "../library/photos.ts";
import { writeColourModel } from "./colour_model.ts";

Deno.test("a user's own search model runs, and its vectors are never compared with another's", async () => {
  using dir = scratchFolder();
  const paths = ["a.jpg", "b.jpg"].map((name) => writeFile(join(dir.path, "in", name), photoBytes()));
  const agentWith = (description: object) => {
    writeColourModel(dir.path, description);
    return stdioAgent(["--library", join(dir.path, "library")], {
      home: dir.path,
      env: { LIGHTHAND_MODELS: dir.path },
    });
  };
  {
    await using agent = await agentWith({});
    await agent.tool("import", { paths });
    await agent.tool("analyze_photos", { set: "all", tasks: ["embeddings"] });
    assert.equal((await agent.tool("search_photos", { query: "sky" })).total, 2);
    assert.match((await agent.tool("search_photos", { query: "sky", minScore: 1 })).note, /No photo matches "sky"/);
  }
  {
    await using agent = await agentWith({ std: [0, 0, 0], maxTokens: 1e9 });
    assert.match(await agent.refusal("search_photos", { query: "sky" }), /cannot be used(?=[^]*std)(?=[^]*maxTokens)/);
  }
  await using agent = await agentWith({ vision: "words.json" });
  assert.partialDeepStrictEqual(await agent.tool("search_photos", { query: "sky" }), { total: 0, notIndexed: 2 });
  assert.match(await agent.refusal("analyze_photos", { id: 1, tasks: ["embeddings"] }), /not a usable ONNX model/);
});

Deno.test("a model leaves memory when it is idle, and is loaded again when it is needed", async () => {
  using dir = scratchFolder();
  writeColourModel(dir.path);
  const vision = new Vision(dir.path, 50);
  const graph = { path: join(dir.path, "vision.onnx") };
  await vision.run("load", graph);
  Deno.removeSync(graph.path);
  await vision.run("load", graph);
  await eventually(async () => {
    await new Promise((resolve) => setTimeout(resolve, 100));
    await assert.rejects(vision.run("load", graph), /not a usable ONNX model/);
  });
});

Deno.test("resting gives the native runtime's threads back", { ignore: Deno.build.os !== "linux" }, async () => {
  using dir = scratchFolder();
  writeColourModel(dir.path);
  // In a process of its own, where no other test starts threads.
  const script = `
    import { Vision } from ${JSON.stringify(import.meta.resolve("../../../engine/vision/vision.ts"))};
    const vision = new Vision(Deno.args[0], 10);
    const counts = [];
    for (let round = 0; round < 5; round++) {
      await vision.run("load", { path: Deno.args[0] + "/vision.onnx" });
      await new Promise((resolve) => setTimeout(resolve, 300));
      const nameOf = ({ name }) => Deno.readTextFile("/proc/self/task/" + name + "/comm").catch(() => "");
      const names = await Promise.all([...Deno.readDirSync("/proc/self/task")].map(nameOf));
      counts.push(names.filter((name) => name.startsWith("worker")).length);
    }
    console.log(JSON.stringify(counts));`;
  const { stdout } = await new Deno.Command(Deno.execPath(), { args: ["eval", script, dir.path], cwd: PROJECT })
    .output();
  const counts = JSON.parse(new TextDecoder().decode(stdout));
  assert(counts.at(-1) < counts[0] + 4, `${counts}`);
});
