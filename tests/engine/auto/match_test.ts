import assert from "node:assert/strict";
import { testOnBothHosts } from "../../support/both_hosts.ts";
import { paintPng } from "../develop/pixels.ts";
import { add } from "./add_photo.ts";

/** Dark and blue on the left, bright and amber on the right, so that any crop has another light than the whole. */
const scene = (x: number, y: number) => [40 + x * 0.6, 50 + x * 0.35 + y * 0.2, 130 - x * 0.2].map(Math.round);

testOnBothHosts("a match does not take a crop for other light", async (agent, at) => {
  const reference = await add(agent, await paintPng(at(""), 300, 200, scene));
  const { ids: [id] } = await agent.run("photo.virtualCopy", { id: reference });
  await agent.tool("crop", { id: reference, rect: [0.5, 0.1, 0.95, 0.9] });
  for (const rect of [[0, 0, 1, 1], [0.1, 0, 0.8, 1]]) {
    await agent.run("develop.reset", { id });
    await agent.tool("crop", { id, rect });
    await agent.run("develop.set", { id, values: { "light.exposure": -0.6 } });
    const { photos: [{ values: { "light.exposure": exposure = 0, ...others } }] } = await agent.run("develop.match", {
      id,
      reference,
    });
    assert(Math.abs(exposure) < 0.1, `exposure ${exposure}`);
    assert(Object.values(others).every((it) => Math.abs(Number(it)) < 8), JSON.stringify(others));
  }
});
