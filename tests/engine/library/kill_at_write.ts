import { DatabaseSync, StatementSync } from "node:sqlite";

/** The calls that change a file or the database. */
const WRITES = [
  [Deno, ["copyFile", "writeFile", "linkSync", "rename", "renameSync", "remove"]],
  [DatabaseSync.prototype, ["exec"]],
  [StatementSync.prototype, ["run"]],
];

/** What a kill in the middle of a call leaves behind. */
const HALF_DONE = {
  copyFile: (from, to) => HALF_DONE.writeFile(to, Deno.readFileSync(from)),
  writeFile: (path, bytes) => Deno.writeFileSync(path, bytes.subarray(0, bytes.length / 2)),
};

/**
 * Lets `count` writes happen, and kills this process at the next. A timer would seldom hit the writing, which is a small
 * part of the work, and would hit other parts on each machine.
 */
export function killAtWrite(count: number, onKill: (call: string) => void) {
  for (const [owner, calls] of WRITES) {
    for (const call of calls) {
      const write = owner[call];
      owner[call] = function (...args) {
        if (count-- > 0) return write.apply(this, args);
        HALF_DONE[call]?.(...args);
        onKill(call);
        Deno.kill(Deno.pid, "SIGKILL");
      };
    }
  }
}
