// Write gates. Changes are staged, and land only when the gate's function ends without an error.
import { yielding } from "../machine.ts";
import { rememberForUndo } from "./undo.ts";

/** Stages `change`, or refuses the call named `what` outside a gate. */
export function stage(app, what, change) {
  if (app.gate?.kind !== "write") throw new Error(`${what}: must be called from within withWriteAccessDo`);
  app.gate.changes.push(change);
}

/** Stages a change to a photo that `LrUndo` can take back. */
export function stagePhoto(app, what, photo, change) {
  stage(app, what, () => {
    rememberForUndo(app, photo);
    change();
  });
}

/** Stages a new object. Until the gate ends it is `unborn`, and cannot be read. */
export function stageBirth(app, what, object, add) {
  stage(app, what, () => {
    object.unborn = false;
    add();
  });
  app.gate.births.push(object);
  return Object.assign(object, { unborn: true, localIdentifier: app.catalog.nextId++ });
}

export function refuseInReadGate(app, what) {
  if (app.readGates) throw new Error(`${what} inside withReadAccessDo would hang Lightroom.`);
}

export function refuseInGate(app, what) {
  if (app.gate?.changes) throw new Error(`${what} must not be called inside a write gate.`);
}

export function gateSdk(app) {
  app.readGates = 0;
  return {
    Simulator: {
      enterGate: yielding(async (kind, name, task, timeout) => {
        if (app.gate && app.gate.task === task) throw new Error("Write access calls cannot be nested.");
        if (app.gate && timeout === undefined) {
          throw new Error(
            `LrCatalog:withWriteAccessDo: could not execute action '${name}'. ` +
              "It was blocked by another write access call, and no timeout parameters were provided.",
          );
        }
        for (const until = Date.now() + timeout * 1000; app.gate; await app.wait(5)) {
          if (Date.now() >= until) return false;
        }
        app.gate = { kind, name, task, changes: [], births: [] };
        return true;
      }),
      leaveGate(ok) {
        const { name, changes } = app.gate;
        app.gate = undefined;
        if (!ok || !changes.length) return;
        for (const change of changes) change();
        app.catalog.undoSteps.push(name);
      },
      readGate: (depth) => void (app.readGates += depth),
    },
  };
}
