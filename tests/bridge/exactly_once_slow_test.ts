import assert from "node:assert/strict";
import { setTimeout as sleep } from "node:timers/promises";
import * as fc from "fast-check";
import { startRig } from "../lightroom/rig.ts";
import { stdioAgent } from "../support/agent.ts";
import { eventually } from "../support/eventually.ts";

const WRITES = 520;
const SEED = Number(Deno.env.get("SEED") ?? 1839);

// Each fault strikes at one of these moments of a write.
const MOMENTS = ["Simulator.enterGate", "start", "edit", "Simulator.leaveGate", "result"];
const plan = fc.record({
  photo: fc.nat(5),
  develop: fc.boolean(),
  moment: fc.constantFrom(...MOMENTS),
  fault: fc.oneof(
    ...Object.entries({ none: 30, "lose answer": 25, "lose request": 15, reload: 12, busy: 15, jammed: 1, kill: 2 })
      .map(([name, weight]) => ({ arbitrary: fc.constant(name), weight })),
  ),
  losses: fc.integer({ min: 1, max: 4 }),
});

Deno.test(`${WRITES} writes under random faults: none is applied twice, and none that was reported is missing`, async () => {
  await using rig = await startRig({ synthetic: 6, timing: { ping: 400, start: 1500 } });
  await using agent = await stdioAgent(["--connect"], { home: rig.home });
  const { app } = rig;
  const ids = await rig.ids();
  const before = JSON.stringify(
    app.catalog.photos.map(({ text, develop }) => [text.title ?? "", develop.Texture ?? 0]),
  );
  const applied = new Map();
  const struck = new Map();
  let strike = () => {};
  app.faults.call = (name, [, key, value]) => {
    const isEdit = name === "LrPhoto.setRawMetadata" || name === "LrPhoto.applyDevelopSettings";
    const mark = isEdit && (key === "title" ? value : value.replace("Lighthand: ", ""));
    if (mark) applied.set(mark, (applied.get(mark) ?? 0) + 1);
    strike(isEdit ? "edit" : name);
  };
  app.faults.http = ({ url, body }) =>
    strike(body?.includes('"start"') ? "start" : body?.includes('"problems"') ? "result" : url, true);

  const outcomes = [];
  const plans = await fc.sample(plan, { seed: SEED, numRuns: WRITES, unbiased: true });
  for (const [number, { photo, develop, moment, fault, losses }] of plans.entries()) {
    const mark = `w${number}`;
    const { pid } = rig.runFile();
    let [left, killed] = [fault.startsWith("lose") ? losses : 1, false];
    let release = () => {};
    strike = (now, isHttp) => {
      // Messages are lost at the two moments that are messages, and otherwise among the claims.
      const due = fault.startsWith("lose")
        ? isHttp && (["start", "result"].includes(moment) ? now === moment : now.includes("/commands"))
        : now === (["busy", "jammed"].includes(fault) ? "Simulator.enterGate" : moment);
      if (!due || left-- <= 0) return;
      struck.set(fault, (struck.get(fault) ?? 0) + 1);
      if (fault === "reload") queueMicrotask(() => app.reload({ shutdown: losses % 2 === 0 }));
      if (fault === "kill") killed = !Deno.kill(pid, "SIGKILL");
      if (fault === "busy" || fault === "jammed") release = app.holdGate();
      if (fault === "busy") sleep(losses * 8).then(release);
      return fault;
    };
    const call = develop
      ? agent.tool("apply_develop_settings", { id: ids[photo], values: { Texture: 0.125 * (number + 1) }, label: mark })
      : agent.tool("update_photos", { id: ids[photo], title: mark });
    const outcome = await call.then(({ changed }) => changed === 1 ? "done" : "unchanged", (error) => error.message);
    outcomes.push({ mark, outcome, fault, moment });
    strike = () => {};
    release();
    if (killed) await eventually(() => assert.notEqual(rig.runFile().pid, pid));
    if (outcome !== "done") await eventually(() => agent.tool("get_photo_details", { id: ids[0] }));
  }

  for (const fault of ["lose answer", "lose request", "reload", "busy", "jammed", "kill"]) {
    assert(struck.get(fault) > 0, `seed ${SEED} never tried ${fault}`);
  }
  for (const { mark, outcome, fault, moment } of outcomes) {
    const times = applied.get(mark) ?? 0;
    const allowed = outcome === "done" ? [1] : fault === "kill" ? [0, 1] : [0];
    assert(allowed.includes(times), `${mark} (${fault} at ${moment}) was applied ${times} times, and said: ${outcome}`);
  }
  assert(outcomes.filter(({ outcome }) => outcome === "done").length > WRITES * 0.85);
  assert.equal(app.catalog.undoSteps.length, applied.size, "each write is one gate that landed");
  rig.assertClean();

  // The journal has exactly the writes that happened, those whose answer died with the server too.
  await agent.tool("undo", { dryRun: true });
  assert.equal((await agent.run("edit.history", { limit: 1000 })).steps.length, applied.size);
  app.faults.call = undefined;
  for (let left = applied.size; left > 0; left -= 100) {
    assert.equal((await agent.tool("undo", { steps: Math.min(left, 100) })).left, undefined);
  }
  const after = JSON.stringify(app.catalog.photos.map(({ text, develop }) => [text.title ?? "", develop.Texture ?? 0]));
  assert.equal(after, before);
});
