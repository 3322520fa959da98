// deno task demo [FOLDER]: does an agent's main job through a real MCP client, and shows each step.
import { join, resolve } from "node:path";
import { type Agent, stdioAgent } from "./support/agent.ts";
import { lighthandCommand } from "./support/lighthand.ts";
import { scratchFolder } from "./support/scratch.ts";

// `deno task` runs in the project's folder, and says where it was called from.
const folder = Deno.args[0] && resolve(Deno.env.get("INIT_CWD") ?? ".", Deno.args[0]);
const MOST_PHOTOS = 20;
const output = await Deno.makeTempDir({ prefix: "lighthand-demo-" });

async function step<T>(title: string, work: () => Promise<T>, tell: (result: T) => string): Promise<T> {
  const start = performance.now();
  const result = await work();
  console.log(`${title.padEnd(16)}${`${Math.round(performance.now() - start)} ms`.padStart(8)}  ${tell(result)}`);
  return result;
}

function look(agent: Agent, tool: string, args: Record<string, unknown>, name: string) {
  return step(tool, async () => {
    const { bytes } = await agent.image(tool, args);
    await Deno.writeFile(join(output, name), bytes);
  }, () => name);
}

{
  using home = scratchFolder();
  await using agent = await stdioAgent(folder ? ["--library", join(home.path, "library")] : ["--demo"], {
    home: home.path,
  });
  const call = (
    tool: string,
    args: Record<string, unknown>,
    tell: (result: Awaited<ReturnType<Agent["tool"]>>) => string,
  ) => step(tool, () => agent.tool(tool, args), tell);

  if (folder) {
    const { imported, failed } = await call(
      "import",
      { paths: [folder] },
      ({ imported }) => `${imported} photos, left where they are`,
    );
    if (imported === 0) throw new Error(`No photo could be imported from ${folder}. ${failed?.[0]?.reason ?? ""}`);
  }
  const { set } = await call(
    "query_photos",
    { limit: 0 },
    ({ total }) => `${total} photos${folder ? "" : ", generated and imported"}`,
  );
  const ids = (await agent.tool("get_set", { set, limit: MOST_PHOTOS })).photos.map(({ id }: { id: number }) => id);

  const { picks, rejects, counts } = await call(
    "cull_photos",
    { ids },
    ({ counts }) => `${counts.picks} picks, ${counts.rejects} rejects, ${counts.undecided} for you to decide`,
  );
  if (counts.rejects > 0) await call("update_photos", { set: rejects, flag: "reject" }, () => "rejects flagged");
  if (counts.picks > 0) await call("update_photos", { set: picks, flag: "pick" }, () => "picks flagged");
  await look(agent, "contact_sheet", { ids }, "contact-sheet.jpg");

  const keepers = counts.picks > 0 ? { set: picks } : { ids };
  await look(agent, "contact_sheet", keepers, "before.jpg");
  await call("command_run", { id: "develop.auto", params: keepers }, (it) => `develop.auto: ${it.changed} corrected`);
  await call("crop", { ...keepers, angle: "auto" }, ({ changed }) => `${changed} levelled`);
  const values = { "effects.clarity": 15, "color.vibrance": 20 };
  await call("set_develop", { ...keepers, values }, () => JSON.stringify(values));
  await look(agent, "contact_sheet", keepers, "after.jpg");
  await call(
    "export",
    { ...keepers, dir: join(output, "gallery"), longEdge: 2048, gallery: true },
    ({ files }) => `gallery/index.html, with ${files.length} photos for a client to choose from`,
  );
}

const { command, args } = lighthandCommand(["mcp", folder || "--demo"]);
// The Deno that npx fetched lives in a cache, so its path may not last.
const program = command.includes("_npx") ? ["npx", "-y", "deno"] : [command];
const quoted = [...program, ...args].map((word) => /^[\w/.:-]+$/.test(word) ? word : `"${word}"`).join(" ");
console.log(`\nThe pictures, before.jpg and after.jpg among them, are in ${output}`);
console.log(`\nTo hand these photos to Claude Code:\n  claude mcp add lighthand -- ${quoted}`);
