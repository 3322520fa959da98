import assert from "node:assert/strict";
import { join } from "node:path";
import { AppBridge, getToolUiResourceUri, isToolVisibilityAppOnly } from "@modelcontextprotocol/ext-apps/app-bridge";
import { startRig, writePhoto } from "../../lightroom/rig.ts";
import { httpAgent, SHOWS_APPS, stdioAgent } from "../../support/agent.ts";
import { launchBrowser, widget, withoutBrowser } from "../../support/browser.ts";
import { eventually } from "../../support/eventually.ts";
import { serveLibrary } from "../../support/lighthand.ts";
import { scratchFolder } from "../../support/scratch.ts";

const HTML = '<img src=x onerror="document.title=1"></script><b>bold</b>';

/** A chat client: the app in a sandboxed frame, joined to the agent's connection by the package's own host bridge. */
async function showInChat(page, { client }, args, hostContext = {}) {
  const tool = (await client.listTools()).tools.find(({ name }) => name === "review_photos");
  const { contents: [{ text: html }] } = await client.readResource({ uri: getToolUiResourceUri(tool) });
  const heard = { context: "", messages: [], height: 0 };
  // The specification's own capabilities. It has none for messages or the model's context.
  const capabilities = { serverTools: {} };
  const bridge = new AppBridge(client, { name: "chat", version: "1" }, capabilities, { hostContext });
  bridge.onsizechange = ({ height }) => heard.height = height;
  bridge.onupdatemodelcontext = ({ content }) => (heard.context = content[0].text, Promise.resolve({}));
  bridge.onmessage = ({ content }) => (heard.messages.push(content[0].text), Promise.resolve({}));
  bridge.oninitialized = async () => {
    await bridge.sendToolInput({ arguments: args });
    await bridge.sendToolResult(await client.callTool({ name: "review_photos", arguments: args }));
  };
  const transport = {
    start: () => Promise.resolve(),
    close: () => Promise.resolve(),
    send: (message) => page.evaluate((it) => frames[0].postMessage(it, "*"), message).catch(() => {}),
  };
  await page.exposeFunction("toBridge", (message) => transport.onmessage(message));
  await bridge.connect(transport);
  await page.setContent('<iframe sandbox="allow-scripts" width="720" height="680"></iframe>');
  await page.evaluate((html) => {
    addEventListener("message", ({ data }) => toBridge(data));
    document.querySelector("iframe").srcdoc = html;
  }, html);
  return { app: page.frameLocator("iframe"), heard, bridge };
}

async function review(browser, agent) {
  const { set, photos } = await agent.run("catalog.query", { filter: {}, sort: { key: "fileName", ascending: true } });
  const [first, second] = photos.map(({ id }) => id);
  const details = async (id) => (await agent.tool("get_photo_details", { id })).photos[0];
  const exposure = async (id) => (await agent.run("develop.get", { id })).settings.light.exposure;
  await agent.tool("update_photos", { ids: [first, second], caption: HTML, rating: 0, flag: "none" });
  const before = await exposure(first);
  await agent.run("develop.set", { ids: [first, second], values: { "light.exposure": before + 1 } });
  const { tools } = await agent.client.listTools();
  assert.deepEqual(tools.filter(isToolVisibilityAppOnly).map(({ name }) => name), ["review_action"]);

  await using page = await browser.newPage();
  page.setDefaultTimeout(30_000);
  const problems = [];
  page.on("pageerror", (error) => problems.push(error.stack));
  page.on("request", (request) => problems.push(request.url()));
  page.on("console", (entry) => /Security Policy/.test(entry.text()) && problems.push(entry.text()));
  const { app, heard } = await showInChat(page, agent, { set });
  await eventually(async () => assert.equal(await app.locator(".thumbnail img").count(), photos.length));
  await app.getByText(HTML).waitFor();

  await widget(app, `photo.${second}`).click();
  await page.keyboard.press("4");
  await widget(app, "mark.pick").click();
  await eventually(() => assert.match(heard.context, new RegExp(`Photo ${second}: rating 4, flag pick`)));
  assert.partialDeepStrictEqual(await details(second), { rating: 4, flag: "pick" });
  assert.partialDeepStrictEqual((await agent.run("edit.history")).steps[0], { actor: "person", client: "some-chat" });

  const shape = () =>
    app.locator(".large img").evaluate((it) => it.decode().then(() => it.naturalWidth / it.naturalHeight));
  await widget(app, `photo.${first}`).dblclick();
  assert(Math.abs(await shape() - 1.5) < 0.02);
  await widget(app, "view.compare").click();
  assert(Math.abs(await shape() - 1.5) > 0.5);
  await widget(app, "undo").click();
  await eventually(() => assert.match(heard.context, new RegExp(`undid your step \\d+ in photo ${first}`)));
  assert.deepEqual([await exposure(first), await exposure(second)], [before, before + 1]);
  await widget(app, "redo").click();
  await eventually(async () => assert.equal(await exposure(first), before + 1));

  await widget(app, "send").click();
  await eventually(() => assert.deepEqual(heard.messages, [heard.context]));
  assert.doesNotMatch(heard.context, /bold|\.jpg/);
  assert.deepEqual(problems, []);
}

/** What the MCP Apps specification asks of an app, beyond its tools. */
async function followsTheClient(browser, agent) {
  await using page = await browser.newPage();
  const safeAreaInsets = { top: 20, right: 0, bottom: 10, left: 0 };
  const { app, heard, bridge } = await showInChat(page, agent, { id: 1 }, {
    availableDisplayModes: ["inline", "fullscreen"],
    containerDimensions: { width: 720, maxHeight: 400 },
    safeAreaInsets,
  });
  const edges = (selector) => app.locator(selector).evaluate((it) => it.getBoundingClientRect().toJSON());
  const bottomBecomes = (bottom) => eventually(async () => assert.equal((await edges(".about")).bottom, bottom));
  await app.locator(".large img").waitFor();
  await eventually(() => assert.equal(heard.height, 400));
  await bottomBecomes(390);
  assert.equal((await edges(".review > .bar")).top, 20);

  // This client answers with the new mode, and announces nothing.
  bridge.onrequestdisplaymode = ({ mode }) => Promise.resolve({ mode });
  for (const bottom of [670, 390]) {
    await widget(app, "fullscreen").click();
    await bottomBecomes(bottom);
  }
  await bridge.sendHostContextChange({ containerDimensions: { width: 720, height: 680 } });
  await bottomBecomes(670);

  // The first mark is still on its way when the client closes the app, and the second waits behind it.
  const closing = Promise.withResolvers();
  bridge.oncalltool = (call) => closing.promise.then(() => agent.client.callTool(call));
  await widget(app, "mark.stars2").click();
  await widget(app, "mark.blue").click();
  const closed = bridge.teardownResource({}).then(() => heard.context);
  closing.resolve();
  assert.match(await closed, /Photo 1: rating 2, label blue/);
}

Deno.test("photos are reviewed in a chat", { ignore: withoutBrowser }, async (t) => {
  await using browser = await launchBrowser();
  using folder = scratchFolder();
  const home = folder.path;
  for (const seed of [1, 2, 3]) await writePhoto(join(home, "shoot", `${seed}.jpg`), seed);
  const library = ["--library", join(home, "library"), join(home, "shoot")];
  const as = { name: "some-chat", capabilities: SHOWS_APPS };
  const through = (name, connect) =>
    t.step(name, async () => {
      await using agent = await connect();
      await review(browser, agent);
    });

  await through("in a library, over stdio", () => stdioAgent([...library, "--compact"], { home }, false, as));
  await using server = await serveLibrary(library, { home });
  await through("in a library, over HTTP", () => httpAgent(server, true, as));
  await through("in a library, through the relay", () => stdioAgent(["--connect"], { home }, true, as));
  await t.step("it keeps to the client's room and display mode, and saves before it is closed", async () => {
    await using agent = await httpAgent(server, true, as);
    await followsTheClient(browser, agent);
  });
  await using rig = await startRig({ files: 3 });
  await through("in the simulated Lightroom, over HTTP", () => httpAgent(rig.access, false, as));
  await through(
    "in the simulated Lightroom, through the relay",
    () => stdioAgent(["--connect", String(rig.port)], { home: rig.home }, false, as),
  );
  rig.assertClean();
});
