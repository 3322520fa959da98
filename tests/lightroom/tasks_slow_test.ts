// `deno task lightroom` and `deno task test:live`, as a developer runs them.
import assert from "node:assert/strict";
import { join } from "node:path";
import { runningServers } from "../../server/http/run_file.ts";
import { linesOf } from "../support/lighthand.ts";
import { scratchFolder } from "../support/scratch.ts";
import { PROJECT } from "../support/shared.ts";
import { FORCED, info, writePlugin } from "./bare.ts";

const task = (script, home, args, options) =>
  new Deno.Command(Deno.execPath(), {
    args: ["run", "-A", "--quiet", join(PROJECT, "tests", "lightroom", script), ...args],
    env: { LIGHTHAND_HOME: home },
    stdout: "piped",
    ...options,
  });

Deno.test("test:live passes against the simulator, which ends with all it started when stdin closes", async () => {
  using home = scratchFolder();
  await using simulator = task("main.ts", home.path, ["--port", "0"], { stdin: "piped" }).spawn();
  const { url, token } = JSON.parse((await linesOf(simulator.stdout).next()).value);
  assert.match(url, /^http:\/\/127\.0\.0\.1:\d+\/mcp$/);
  const live = async (...args) => {
    const { code, stdout } = await task("live.ts", home.path, ["--url", url, ...args]).output();
    return { code, said: new TextDecoder().decode(stdout) };
  };

  const reading = await live("--token", token);
  assert.match(reading.said, /\n\d\d passed, 0 failed, \d\d skipped\n/);
  assert.doesNotMatch(Deno.readTextFileSync(join(home.path, "logs", "plugin.log")), /change_catalog|run_write_tests/);
  const writing = await live("--token", token, "--writes");
  // The demo catalog has no named person and no raw to denoise.
  assert.match(writing.said, /\n\d\d passed, 0 failed, 2 skipped\n/);
  assert.deepEqual([reading.code, writing.code, (await live("--token", "wrong")).code], [0, 0, 2]);

  await simulator.stdin.close();
  assert.equal((await simulator.status).code, 0);
  assert.deepEqual(runningServers(home.path), []);
});

Deno.test("another plug-in is hosted until SIGTERM", async () => {
  using home = scratchFolder();
  const ran = join(home.path, "ran");
  const init = `local file = io.open([[${ran}]], "w") file:write(_PLUGIN.id) file:close()`;
  const plugin = writePlugin(join(home.path, "Other.lrplugin"), { "Info.lua": info(FORCED), "Init.lua": init });
  await using simulator = task("main.ts", home.path, ["--plugin", plugin, "--synthetic", "3"], { stdin: "null" })
    .spawn();
  assert.equal((await linesOf(simulator.stdout).next()).value, "{}");
  assert.equal(Deno.readTextFileSync(ran), "test.other");
  simulator.kill("SIGTERM");
  assert.equal((await simulator.status).code, 0);
});
