import assert from "node:assert/strict";
import * as fc from "fast-check";
import { type Agent, stdioAgent } from "../support/agent.ts";
import { scratchFolder } from "../support/scratch.ts";
import { anyWrite, runWrites, wholeState, type Write } from "./catalog_changes.ts";

async function checkUndoAndRedo(agent: Agent, writes: fc.Arbitrary<Write>, numRuns: number) {
  for (const run of await fc.sample(fc.array(writes, { minLength: 12, maxLength: 25 }), { seed: 3, numRuns })) {
    const before = await wholeState(agent);
    const steps = await runWrites(agent, run);
    const after = await wholeState(agent);
    assert(steps > 0);
    await agent.run("edit.undo", { steps });
    assert.deepEqual(await wholeState(agent), before, JSON.stringify(run));
    await agent.run("edit.redo", { steps });
    assert.deepEqual(await wholeState(agent), after, JSON.stringify(run));
  }
}

Deno.test("in a library, as many undos as writes restore everything, and as many redos bring it back", async () => {
  using home = scratchFolder();
  await using agent = await stdioAgent(["--demo"], { home: home.path });
  const photos = [1, 2, 3, 4, 5, 6];
  const ids = fc.subarray(photos, { minLength: 1, maxLength: 2 });
  const own = fc.oneof(
    fc.tuple(
      fc.constantFrom("photo.virtualCopy", "photo.remove", "photo.restore", "photo.restore", "photo.rotate"),
      fc.record({ ids }),
    ),
    fc.tuple(fc.constant("photo.rename"), fc.record({ ids, template: fc.constantFrom("{seq}", "x-{name}") })),
  );
  await checkUndoAndRedo(
    agent,
    fc.oneof({ arbitrary: anyWrite(photos), weight: 4 }, { arbitrary: own, weight: 1 }),
    12,
  );
});
