import { join } from "node:path";
import { startRig } from "../lightroom/rig.ts";
import { type Agent, stdioAgent } from "./agent.ts";
import { scratchFolder } from "./scratch.ts";

type Host = "library" | "lightroom";

/** One test for each host, with an agent on an empty catalog. `at` gives paths in a scratch folder. */
export function testOnBothHosts(
  name: string,
  check: (agent: Agent, at: (name: string) => string, host: Host, t: Deno.TestContext) => Promise<void>,
  { ignore = false } = {},
) {
  Deno.test(`${name}, in a library`, { ignore }, async (t) => {
    using dir = scratchFolder();
    const at = (name: string) => join(dir.path, name);
    await using agent = await stdioAgent(["--library", at("library"), "--compact"], { home: at("home") });
    await check(agent, at, "library", t);
  });
  Deno.test(`${name}, in the simulated Lightroom`, { ignore }, async (t) => {
    using dir = scratchFolder();
    await using rig = await startRig();
    await check(rig.agent, (name) => join(dir.path, name), "lightroom", t);
    rig.assertClean();
  });
}
