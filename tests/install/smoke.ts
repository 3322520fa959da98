// Runs every embedded part of an installed Lighthand, from another folder. Too slow for `deno task test`:
//   LIGHTHAND_EXECUTABLE=/full/path/to/lighthand deno test -A --no-check tests/install/smoke.ts
import assert from "node:assert/strict";
import { chmodSync, existsSync, mkdirSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { VERSION } from "../../engine/version.ts";
import { REVIEW_APP } from "../../server/mcp/review.ts";
import { pageFile, reviewPage } from "../../server/table/page_files.ts";
import { writeColourModel } from "../engine/vision/colour_model.ts";
import { connection } from "../lightroom/install.ts";
import { stdioAgent } from "../support/agent.ts";
import { meanBrightness } from "../support/brightness.ts";
import { lighthand, lighthandCommand, serveLibrary } from "../support/lighthand.ts";
import { PROJECT, sharedPhoto, withoutShared } from "../support/shared.ts";
import { agentFrom, assertFirstEdit, newUser, openLightroom } from "./installed.ts";

const cursorEntry = (user) => JSON.parse(readFileSync(user.at(".cursor", "mcp.json"), "utf8")).mcpServers.lighthand;

async function assertPicture(agent, tool, args) {
  const brightness = await meanBrightness((await agent.image(tool, args)).bytes);
  assert(brightness > 10 && brightness < 245, `${tool} gave a blank picture`);
}

async function succeed(args, { launch }) {
  const { code, stdout, stderr } = await lighthand(args, launch);
  assert.equal(code, 0, `lighthand ${args.join(" ")}: ${stdout}${stderr}`);
  return stdout;
}

Deno.test("it has the project's version", async () => {
  using user = newUser();
  assert.equal((await succeed(["--version"], user)).trim(), VERSION);
});

Deno.test("it draws a contact sheet, culls, and writes and reads AVIF and XMP", async () => {
  using user = newUser();
  await using agent = await stdioAgent(["--demo"], user.launch);
  await assertPicture(agent, "contact_sheet", { set: "all" });
  const { picks, failed } = await agent.tool("cull_photos", { set: "all" });
  assert(picks && !failed?.length);
  await agent.tool("export", { id: 1, path: user.at("small.avif"), longEdge: 200 });
  assert.equal((await agent.tool("import", { paths: [user.at("small.avif")] })).imported, 1);
  await assertPicture(agent, "render_preview", {});
  await agent.run("photo.rate", { rating: 3 });
  await agent.run("photo.saveMetadata");
  assert(readdirSync(user.at()).some((name) => name.endsWith(".xmp")));
});

Deno.test("it reads a raw, a HEIC and an old preset, and exports a DNG", { ignore: withoutShared }, async () => {
  using user = newUser();
  await using agent = await stdioAgent(["--library", user.at("library")], user.launch);
  for (const path of ["formats/iphone-xr-rotated.heic", "raw/car-bayer-synthetic.dng"]) {
    assert.equal((await agent.tool("import", { paths: [sharedPhoto(path)] })).imported, 1);
    await assertPicture(agent, "render_preview", {});
  }
  await agent.tool("export", { id: 2, path: user.at("out.dng") });
  await succeed(["render", "out.dng", "-o", "out.jpg", "--size", "200"], user);
  assert(await meanBrightness(readFileSync(user.at("out.jpg"))) > 10);
  await agent.run("preset.import", { paths: [sharedPhoto("xmp/sharpen.lrtemplate")] });
});

Deno.test("it corrects a lens from the database that it carries", { ignore: withoutShared }, async () => {
  using user = newUser();
  await using agent = await stdioAgent([sharedPhoto("camera/canon-450d-12mp.jpg")], user.launch);
  const plain = await agent.image("render_preview", { id: 1, max_side: 200 });
  await agent.run("develop.set", { id: 1, values: { "optics.lensProfile": 1 } });
  const corrected = await agent.image("render_preview", { id: 1, max_side: 200 });
  assert.equal(corrected.info.warnings, undefined);
  assert.notDeepEqual(corrected.bytes, plain.bytes);
});

Deno.test("it runs ONNX models and a tokenizer", async () => {
  using user = newUser();
  writeColourModel(user.at());
  const env = { ...user.launch.env, LIGHTHAND_MODELS: user.at() };
  await using agent = await stdioAgent(["--demo"], { ...user.launch, env });
  await agent.tool("analyze_photos", { set: "all", tasks: ["embeddings"] });
  const { photos } = await agent.tool("search_photos", { query: "sky" });
  assert(photos[0].score > photos.at(-1).score);
});

Deno.test("it finds a face with the models that it carries", { ignore: withoutShared }, async () => {
  using user = newUser();
  await using agent = await stdioAgent(["--library", user.at("library")], user.launch);
  await agent.tool("import", { paths: [sharedPhoto("../samples/people/two-people.jpg")] });
  const shapes = [{ kind: "person", part: "face" }];
  assert((await agent.run("mask.add", { id: 1, shapes, adjust: { exposure: 0.3 } })).coverage > 0.01);
});

Deno.test("it hands out the light table and the app for a chat, as a checkout does", async () => {
  using user = newUser();
  await using server = await serveLibrary(["--library", user.at("library")], user.launch);
  for (const path of ["", "page.js", "page.css"]) {
    assert(await (await fetch(`${server.origin}/table/${path}`)).text() === (await pageFile(path)).text, path);
  }
  await using agent = await stdioAgent(["--connect"], user.launch);
  const { contents } = await agent.client.readResource({ uri: REVIEW_APP.uri });
  assert(contents[0].text === await reviewPage());
});

Deno.test("setup installs a plug-in that starts its own server, and the client's entry makes an edit", async () => {
  using user = newUser();
  mkdirSync(user.at(".cursor"));
  const where = ["--modules", user.at("Modules"), "--port", `${user.port}`];
  await succeed(["setup", "--yes", ...where], user);
  const plugin = user.at("Modules", "Lighthand.lrplugin");
  await using app = await openLightroom(plugin, user);
  await connection(app);
  assert.match(app.commandLines.at(-1), /Lighthand\.lrplugin.bin.(lighthand|deno)/);
  assert(cursorEntry(user).command.startsWith(plugin));
  await using agent = await agentFrom(cursorEntry(user), user);
  await assertFirstEdit(agent, app);
  assert.match(await succeed(["doctor", ...where], user), /Registered with Cursor; the last call[^]*side works/);
  assert.match((await lighthand(["setup", ...where], user.launch)).stderr, /^There is nothing to change/);
});

Deno.test("setup --library gives a client a library", async () => {
  using user = newUser();
  mkdirSync(user.at(".cursor"));
  await succeed(["setup", "--yes", "--library", "Photos"], user);
  await using agent = await agentFrom(cursorEntry(user), user);
  assert.equal((await agent.tool("query_photos")).total, 0);
  assert(existsSync(user.at("Photos", "library.db")));
});

Deno.test("a read-only folder is named, with the fix", { ignore: Deno.build.os === "windows" }, async () => {
  using user = newUser();
  mkdirSync(user.at("Modules"), { mode: 0o555 });
  const { command, args } = lighthandCommand(["setup", "--yes", "--modules", "Modules", "--port", `${user.port}`]);
  // Root may write anywhere until it gives up that power.
  const humble = Deno.uid() === 0 ? ["setpriv", "--bounding-set=-dac_override", "--inh-caps=-dac_override"] : [];
  const [program, ...rest] = [...humble, command, ...args];
  const env = { ...user.launch.env, LIGHTHAND_HOME: user.launch.home };
  const { code, stderr } = await new Deno.Command(program, { args: rest, cwd: user.at(), env }).output();
  chmodSync(user.at("Modules"), 0o755);
  assert.equal(code, 1);
  assert.match(new TextDecoder().decode(stderr), /permission denied[^]*See that you may write to .*Modules/i);
});

Deno.test("the set-up commands that the manual shows work", async () => {
  using user = newUser();
  for (const client of [".cursor", ".codex"]) mkdirSync(user.at(client));
  const manual = readFileSync(join(PROJECT, "docs", "setup.md"), "utf8");
  const lines = [...manual.matchAll(/^(?:\.\/)?lighthand ((?:setup|doctor)[^#\r\n]*)/gm)];
  assert(lines.length > 3);
  for (const [, line] of lines) {
    const args = line.trim().split(" ");
    if (!args.includes("--library")) args.push("--modules", "Modules", "--port", `${user.port}`);
    await succeed(args[0] === "setup" ? [...args, "--yes"] : args, user);
  }
});
