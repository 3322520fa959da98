import { lighthandHome, privateFolder, userPath } from "../../engine/home.ts";
import type { Command } from "../../engine/runtime/command.ts";
import type { Workspace } from "../../engine/runtime/context.ts";
import { CommandRunner } from "../../engine/runtime/runner.ts";
import { allCommands } from "./all_commands.ts";
import { libraryOfSources, noteLibrary, noteSources, requireLibraryDrive } from "./library_places.ts";

export interface LibraryChoice {
  library?: string;
  demo?: boolean;
  /** Imported when the library is opened. */
  files?: string[];
  /** Without `library`, keep nothing, even of `files`. */
  throwaway?: boolean;
  /** Someone is going to look at pictures, so the darkroom gets ready as the library opens. */
  interactive?: boolean;
}

interface LibraryRunner extends AsyncDisposable {
  runner: CommandRunner;
  folder: string;
  throwaway: boolean;
}

/** A runner whose library is opened at its first command: some clients start a spare copy that must not take the lock. */
export function libraryRunner(choice: LibraryChoice, commands: Command[] = allCommands()): LibraryRunner {
  const home = lighthandHome();
  const files = (choice.files ?? []).map(userPath);
  const throwaway = !choice.library && Boolean(choice.throwaway || (choice.demo && files.length === 0));
  const folder = throwaway ? Deno.makeTempDirSync({ prefix: "lighthand-" }) : lastingFolder(home, choice, files);

  const open = async (): Promise<Workspace> => {
    const [{ Darkroom }, { LocalLibrary }] = await Promise.all([
      import("../../engine/develop/darkroom.ts"),
      import("../../engine/library/local_library.ts"),
    ]);
    if (choice.library) requireLibraryDrive(home, folder);
    else privateFolder(folder);
    const darkroom = new Darkroom({ home });
    const catalog = await LocalLibrary.open(folder, { darkroom, named: Boolean(choice.library), throwaway });
    if (choice.library) await noteLibrary(home, folder);
    else if (!throwaway) await noteSources(folder, files, Boolean(choice.demo));
    if (choice.interactive) darkroom.warmUp();
    const workspace = { catalog, darkroom, home };
    try {
      const demo = choice.demo && await catalog.count() === 0 ? await writeDemo(folder) : [];
      await importAtStart(workspace, commands, [...demo, ...files]);
      return workspace;
    } catch (error) {
      await catalog.close();
      await darkroom.close();
      throw error;
    }
  };

  const runner = new CommandRunner({ host: "library", commands, open });
  return {
    runner,
    folder,
    throwaway,
    async [Symbol.asyncDispose]() {
      await runner.close();
      if (throwaway) await Deno.remove(folder, { recursive: true });
    },
  };
}

function lastingFolder(home: string, { library, demo = false }: LibraryChoice, files: string[]): string {
  return library ? userPath(library) : libraryOfSources(home, files, demo);
}

async function writeDemo(folder: string): Promise<string[]> {
  const { writeDemoPhotos } = await import("../../engine/develop/demo/demo_photos.ts");
  return await writeDemoPhotos(privateFolder(folder, "Originals", "Demo"));
}

/** The person asked for this import, so an agent's undo passes over it. What they removed stays removed. */
async function importAtStart(workspace: Workspace, commands: Command[], paths: string[]): Promise<void> {
  if (paths.length === 0) return;
  const opening = new CommandRunner({ host: "library", commands, open: () => Promise.resolve(workspace) });
  const result = await opening.run("library.import", { paths, skipRemoved: true }, {
    actor: "person",
    onProgress: () => {},
  });
  const { failed = [], warnings = [] } = result as { failed?: { path: string; reason: string }[]; warnings?: string[] };
  for (const warning of warnings) console.error(`lighthand: ${warning}`);
  for (const { path, reason } of failed) console.error(`lighthand: ${path} was not imported: ${reason}`);
  if (failed.length > 0 && await workspace.catalog.count() === 0) {
    throw new Error(`Nothing could be imported. ${failed[0].path}: ${failed[0].reason}`);
  }
}
