/** Works on a library without pause until it is killed, and prints each answer as it gets it. */
import { join } from "node:path";
import { killAtWrite } from "./kill_at_write.ts";
import { openLibrary } from "./scratch_library.ts";

const [folder, round, writes] = Deno.args;
const tell = (data: object) => Deno.stdout.writeSync(new TextEncoder().encode(`${JSON.stringify(data)}\n`));
const { run, catalog } = await openLibrary(join(folder, "library"));
killAtWrite(Number(writes), (killedAt) => tell({ killedAt }));

const works: Record<string, (turn: string) => Promise<object>> = {
  edit: async (caption) => {
    await run("photo.update", { set: "all", caption, addKeywords: [`Turns > ${caption}`] });
    return { caption };
  },
  move: async (turn) => {
    const { moved } = await run("library.import", { paths: [join(folder, "cards", round)], mode: "move", album: turn });
    return { moved: moved.length, count: await catalog.count() };
  },
  rename: async (renamed) => {
    await run("photo.rename", { set: "all", template: `${renamed}_{seq}` });
    return { renamed };
  },
  export: async (turn) => {
    const { files } = await run("app.export", {
      ids: [1, 2, 3],
      dir: join(folder, "out", round),
      format: "original",
      // The test knows each photo by its serial number, which only an exact copy keeps.
      removeLocation: false,
      naming: `${turn}_{seq}`,
    });
    return { exported: files.flatMap(({ path, sidecar }: Record<string, string>) => [path, sidecar]) };
  },
};

const names = Object.keys(works);
for (let turn = Number(round);; turn++) {
  const doing = names[turn % names.length];
  tell({ doing, turn: `${round}-${turn}` });
  tell(await works[doing](`${round}-${turn}`));
}
