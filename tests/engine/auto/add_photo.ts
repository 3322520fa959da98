import type { Agent } from "../../support/agent.ts";

/** Imports one file, and gives its id. */
export async function add(agent: Agent, path: string): Promise<number> {
  const { set } = await agent.tool("import", { paths: [path] });
  return (await agent.tool("get_set", { set })).photos[0].id;
}
