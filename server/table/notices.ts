import type { Command } from "../../engine/runtime/command.ts";
import type { CommandRunner, RunOptions } from "../../engine/runtime/runner.ts";
import type { Place } from "./messages.ts";
import { libraryPlace } from "./places.ts";
import type { WindowCall, Windows } from "./windows.ts";

/** These move the library's place, and change nothing else. */
const ONLY_MOVES = /^(library\.(select|source)|view\.\w+)$/;

/** Tells the pages of each command that matters to them. */
export function announceCommands(runner: CommandRunner, windows: Windows): void {
  let lastPlace: string | undefined;
  const newPlace = async (): Promise<Place | undefined> => {
    const place = await libraryPlace((await runner.workspace()).catalog);
    const before = lastPlace;
    lastPlace = JSON.stringify(place);
    return lastPlace === before ? undefined : place;
  };

  const announce = async ({ id, title }: Command, call: RunOptions, mayHaveChanged: boolean): Promise<void> => {
    const { window, actor = "agent", clientName: client, activate } = call as RunOptions & Partial<WindowCall>;
    const moves = ONLY_MOVES.test(id) || id === "library.import" || activate;
    const place = moves ? await newPlace() : undefined;
    const changed = mayHaveChanged && !ONLY_MOVES.test(id) && id !== "photo.render";
    if (window && !changed && !place) return;
    windows.announce({ kind: "notice", command: id, title, actor, client, changed, window, place });
  };
  runner.watchers.add((...outcome) => void announce(...outcome).catch(console.error));
}
