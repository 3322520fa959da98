import assert from "node:assert/strict";
import { decodePixels } from "../../engine/develop/pixels.ts";
import { CommandRunner } from "../../../engine/runtime/runner.ts";
import { allCommands } from "../../../server/cli/all_commands.ts";
import { NAMED_TOOLS } from "../../../server/mcp/named_tools.ts";
import { RESOURCES } from "../../../server/mcp/resources.ts";
import { CommandTools } from "../../../server/mcp/command_tools.ts";
import { SHOWS_APPS, stdioAgent } from "../../support/agent.ts";
import { scratchFolder } from "../../support/scratch.ts";

function toolsOf(host: "library" | "lightroom", compact: boolean, servesWindow = false) {
  const runner = new CommandRunner({ host, commands: allCommands(), open: () => Promise.reject(new Error("closed")) });
  return new CommandTools(runner, { servesWindow }).list(compact);
}

Deno.test("every named tool has its command", () => {
  const ids = allCommands().map(({ id }) => id);
  assert.equal(new Set(ids).size, ids.length);
  assert.deepEqual(NAMED_TOOLS.filter(({ command }) => !ids.includes(command)), []);
});

Deno.test("tool lists fit the clients' limits", async () => {
  for (const [host, servesWindow] of [["library", false], ["library", true], ["lightroom", false]] as const) {
    const compact = await toolsOf(host, true, servesWindow);
    assert(compact.length <= 40, `${compact.length} tools`);
    assert(JSON.stringify(compact).length <= 40_000, `${JSON.stringify(compact).length} bytes`);
  }
  assert((await toolsOf("library", false, true)).length <= 128);
});

Deno.test("a full list has no tool that cannot run here, and no twin of a window tool", async () => {
  const names = async (servesWindow) => (await toolsOf("library", false, servesWindow)).map(({ name }) => name);
  const [plain, withWindow] = [await names(false), await names(true)];
  assert(plain.includes("cmd_photo_rate") && withWindow.includes("cmd_view_grid"));
  assert.deepEqual(plain.filter((name) => /^cmd_(ui|view|plugin)_|^cmd_app_logs/.test(name)), []);
  assert.deepEqual(withWindow.filter((name) => /^cmd_(ui|plugin)_/.test(name)), []);
});

Deno.test("every tool is described, has all four hints, and has a schema that every client takes", async () => {
  const tools = [...await toolsOf("library", false, true), ...await toolsOf("lightroom", false)];
  for (const { name, title, description, annotations, inputSchema } of tools) {
    assert(title && description && /^\w{1,64}$/.test(name), name);
    assert.equal(Object.values(annotations!).filter((hint) => typeof hint === "boolean").length, 4, name);
    assert(inputSchema.type === "object" && !inputSchema.anyOf && !inputSchema.oneOf, name);
    assert.doesNotMatch(JSON.stringify(inputSchema), /"prefixItems"|"propertyNames"|"type":\[|"\$ref"/, name);
    if ("path" in inputSchema.properties!) assert(!annotations!.readOnlyHint, name);
  }
  assert(!tools.find(({ name }) => name === "export")!.annotations!.idempotentHint);
});

Deno.test("the tools that may download a model say so", async () => {
  const open = (await toolsOf("library", false)).filter(({ annotations }) => annotations!.openWorldHint);
  const names = open.map(({ name }) => name);
  for (const name of ["analyze_photos", "render_preview", "export", "cmd_develop_copy", "cmd_preset_apply"]) {
    assert(names.includes(name), name);
  }
  assert(!names.includes("query_photos"));
});

Deno.test("on a library", async (t) => {
  using home = scratchFolder();
  await using agent = await stdioAgent(["--demo"], { home: home.path }, true);

  await t.step("some tools make their photo the active one, and a preview does not", async () => {
    await agent.tool("get_develop", { id: 3 });
    await agent.image("render_preview", { id: 4, max_side: 64 });
    assert.equal((await agent.tool("doc_inspect")).active, 3);
    await agent.run("get_develop", { id: 2 });
    assert.equal((await agent.tool("doc_inspect")).active, 2);
    await agent.tool("command_batch", { steps: [{ id: "get_develop", params: { id: 3 } }] });
    assert.equal((await agent.tool("doc_inspect")).active, 3);
  });

  await t.step("data comes structured and as text; a picture comes first, with no structured form", async () => {
    const data = await agent.client.callTool({ name: "query_photos", arguments: { limit: "2" } });
    assert.deepEqual(data.content, [{ type: "text", text: JSON.stringify(data.structuredContent) }]);
    const picture = await agent.client.callTool({ name: "render_photo", arguments: { size: 64 } });
    assert.deepEqual([picture.content.map(({ type }) => type), picture.structuredContent], [
      ["image", "text"],
      undefined,
    ]);
  });

  await t.step("a client without MCP Apps gets a contact sheet, and neither the app nor its tool", async () => {
    assert.deepEqual((await agent.image("review_photos", { ids: [3, 1] })).info.ids, [3, 1]);
    const { tools } = await agent.client.listTools();
    assert(!tools.some(({ name, _meta }) => name === "review_action" || _meta));
    const asThePerson = { action: "mark", ids: [1], marks: { rating: 1 } };
    assert.match(await agent.refusal("review_action", asThePerson), /Only the app/);
  });

  await t.step("a client with MCP Apps is told of the extension and given the app, in both eras", async () => {
    for (const modern of [false, true]) {
      await using chat = await stdioAgent(["--demo"], { home: home.path }, modern, { capabilities: SHOWS_APPS });
      assert.deepEqual(chat.client.getServerCapabilities().extensions, { "io.modelcontextprotocol/ui": {} });
      const { _meta } = (await chat.client.listTools()).tools.find(({ name }) => name === "review_photos");
      const uri = "ui://lighthand/review.html";
      assert.deepEqual(_meta, { ui: { resourceUri: uri }, "ui/resourceUri": uri });
      const app = { uri, mimeType: "text/html;profile=mcp-app", _meta: { ui: { prefersBorder: true } } };
      assert.partialDeepStrictEqual((await chat.client.readResource({ uri })).contents, [app]);
      assert.partialDeepStrictEqual((await chat.client.listResources()).resources, [app]);
    }
  });

  await t.step("each resource is its command's answer", async () => {
    await agent.tool("select_photos", { ids: [3, 4] });
    assert.equal((await agent.client.listResources()).resources.length, RESOURCES.length);
    for (const { name, command } of RESOURCES) {
      const { contents } = await agent.client.readResource({ uri: `lighthand://${name}` });
      const params = name === "photo/active" ? { id: 3 } : {};
      const expected = command ? await agent.run(command, params) : await agent.tool("command_list");
      assert.deepEqual(
        { ...JSON.parse((contents[0] as { text: string }).text), set: 0 },
        { ...expected, set: 0 },
        name,
      );
    }
  });

  await t.step("the prompts and instructions name only tools and commands that exist", async () => {
    const known = [
      ...(await agent.client.listTools()).tools.map(({ name }) => name),
      ...allCommands().map(({ id }) => id),
    ];
    const { prompts } = await agent.client.listPrompts();
    assert.equal(prompts.length, 5);
    const texts = await Promise.all(prompts.map(({ name }) => agent.client.getPrompt({ name })));
    const named = JSON.stringify([texts.map(({ messages }) => messages), agent.client.getInstructions()]).replaceAll(
      "\\n",
      " ",
    ).match(
      /\b[a-z]+([._][a-z]+)+\b/g,
    )!;
    assert.deepEqual(named.filter((name) => !known.includes(name)), []);
  });

  await t.step("a batch stops at an error unless told not to, and each edit is its own step", async () => {
    const steps = [{ id: "photo.rate", params: { id: 1, rating: 2 } }, { id: "photo.rat" }, {
      id: "photo.flag",
      params: { id: 1, flag: "pick" },
    }];
    const stopped = await agent.tool("command_batch", { steps });
    assert.deepEqual([stopped.completed, stopped.failed], [1, 1]);
    assert.match(stopped.results[1].error, /Did you mean "photo.rate"/);
    assert.equal((await agent.tool("command_batch", { steps, stop_on_error: false })).completed, 2);
    assert.deepEqual((await agent.tool("undo", { steps: 9 })).undone.map(({ label }: { label: string }) => label), [
      "Flag as pick",
      "Rate 2 stars",
    ]);
  });

  await t.step("a tool's name runs its command, alone or in a batch", async () => {
    const steps = [{ id: "crop", params: { id: 1, aspect: 1 } }, { id: "get_develop", params: { id: 1 } }];
    const { results: [cropped, read] } = await agent.tool("command_batch", { steps });
    assert.deepEqual([cropped.id, read.result.settings.crop.rect], ["crop.set", cropped.result.rect]);
    assert.equal((await agent.tool("command_run", { id: "undo" })).undone[0].label, "Crop");
    const preview = await agent.image("command_run", { id: "render_preview", params: { id: 1, max_side: 64 } });
    assert.equal((await decodePixels(preview.bytes)).width, 64);
  });

  await t.step("Lightroom's names for the same tools work here too", async () => {
    assert.equal((await agent.tool("find_photos_in_catalog")).total, (await agent.tool("query_photos")).total);
    await agent.tool("apply_develop_settings", { id: 2, values: { "light.exposure": 0.25 } });
    assert.equal((await agent.tool("get_develop_settings", { id: 2 })).settings.light.exposure, 0.25);
    assert.equal((await decodePixels((await agent.image("view_photo", { id: 2, size: 64 })).bytes)).width, 64);
    assert.match(await agent.refusal("run_plugin_tests"), /Lightroom/);
  });

  await t.step("a photographer's words find their commands, and a miss says what to try", async () => {
    for (const [filter, wanted] of [["dust", "spot.add"], ["black and white", "photo.virtualCopy"]]) {
      const { commands } = await agent.tool("command_list", { filter });
      assert(commands.some(({ id }: { id: string }) => id === wanted), filter);
    }
    assert.match((await agent.tool("command_list", { filter: "dust bunnies" })).note, /Try one word/);
  });

  await t.step("what the host cannot do is listed with the reason, and a window tool says how to get one", async () => {
    const [listed] = (await agent.tool("command_list", { filter: "plugin.test" })).commands;
    const broad = await agent.tool("command_list", { filter: "photo" });
    assert(JSON.stringify(broad).length < 40_000 && broad.commands[0].params && broad.warnings);
    assert(!listed.enabled && listed.reason && listed.params);
    assert.match(await agent.refusal("screenshot"), /lighthand serve --library DIR --open/);
  });
});
