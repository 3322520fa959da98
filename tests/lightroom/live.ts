// deno task test:live: the plug-in's own tests and the contract, through MCP, against any running Lighthand.
import { program } from "commander";
import { lighthandHome } from "../../engine/home.ts";
import { CONTRACT, runCase } from "../contract/contract.ts";
import { httpAgent, stdioAgent } from "../support/agent.ts";

const options = program.name("deno task test:live")
  .description("Tests a running Lighthand. Get the owner's consent before you point it at a working catalog.")
  .option("--url <url>", "the server's /mcp address (default: this user's Lightroom, through the relay)")
  .option("--token <token>", "the agent token, with --url (default: LIGHTHAND_TOKEN)")
  .option("--writes", "also run the tests that change the catalog and put it back")
  .parse().opts();

async function run() {
  const { url, token = Deno.env.get("LIGHTHAND_TOKEN"), writes = false } = options;
  await using agent = url
    ? await httpAgent({ url, token })
    : await stdioAgent(["--connect"], { home: lighthandHome() });
  const tally = { passed: 0, failed: 0, skipped: 0 };
  let reportPath;
  const report = (outcome, name, detail) => {
    tally[outcome]++;
    console.log(`${outcome === "failed" ? "FAILED " : outcome.padEnd(7)} ${name}${detail ? `: ${detail}` : ""}`);
    // The details of a contract test can quote the catalog, so they stay out of a report that may be sent on.
    if (reportPath) Deno.writeTextFileSync(reportPath, `${outcome.toUpperCase()}: ${name}\n`, { append: true });
  };

  if ((await agent.run("app.status")).host === "lightroom") {
    const { results, report: path } = await agent.tool("run_plugin_tests", { writes });
    for (const { name, error, skipped } of results) {
      report(error ? "failed" : skipped ? "skipped" : "passed", `plug-in: ${name}`, error ?? skipped);
    }
    reportPath = path;
  }
  for (const entry of CONTRACT) {
    if (entry.writes && !writes) report("skipped", entry.name, "needs --writes");
    else {
      await runCase(agent, entry)
        .then(() => report("passed", entry.name), (error) => report("failed", entry.name, error.message));
    }
  }
  if (reportPath) console.log(`The report is in ${reportPath}`);
  console.log(`${tally.passed} passed, ${tally.failed} failed, ${tally.skipped} skipped`);
  return tally.failed > 0 ? 1 : 0;
}

Deno.exit(
  await run().catch((error) => {
    console.error(`test:live: ${error.message}`);
    return 2;
  }),
);
