// The edits that can go to many photos at once.
import type { JSX } from "preact";
import { announcedChanges, liveQuery } from "../link/live_query.ts";
import { command } from "../link/server.ts";
import { allPages } from "../state/library.ts";
import { copied, copyEdit, pasteEdit, saveFor, targets } from "../state/targets.ts";
import { ui } from "../state/window.ts";
import { Button } from "../widgets/buttons.tsx";
import { Fold, Labelled } from "../widgets/sections.tsx";
import { byName, counted } from "../widgets/wording.ts";

function auto(): void {
  saveFor(targets.value, "develop.auto", {}, { taskTitle: targets.value.length > 1 ? "Auto-correct" : undefined });
}

function setMonochrome(enabled: boolean): void {
  const settings = { "bw.enabled": enabled };
  saveFor(targets.value, "develop.set", { settings, label: enabled ? "Black and white" : "Colour" }, { settings });
}

export function PhotoActions({ monochrome }: { monochrome?: boolean }): JSX.Element {
  const photos = counted(targets.value.length, "photo");
  return (
    <div class="choice" role="group" aria-label={`The whole of ${photos}`}>
      <Button widget="develop.auto" onClick={auto}>Auto</Button>
      <Button widget="develop.monochrome" pressed={monochrome} onClick={() => setMonochrome(!monochrome)}>
        B&amp;W
      </Button>
      <Button widget="develop.copy" name="Copy this photo's edit" onClick={copyEdit}>Copy</Button>
      <Button
        widget="develop.paste"
        name={copied.value && `Paste the edit of ${copied.value.fileName} on ${photos}`}
        disabled={!copied.value}
        onClick={pasteEdit}
      >
        Paste
      </Button>
      <Button widget="develop.reset" onClick={() => saveFor(targets.value, "develop.reset", {})}>Reset</Button>
    </div>
  );
}

const presets = liveQuery(
  () => ui.sections.value.includes("presets") || undefined,
  () => allPages(async (page) => (await command("presets.list", page)).presets),
  announcedChanges,
);

export function Presets(): JSX.Element {
  const groups = Map.groupBy(presets.latest.value?.value ?? [], ({ group }) => group);
  const apply = (preset: string): unknown => saveFor(targets.value, "preset.apply", { preset });
  return (
    <Fold section="presets">
      {[...groups].map(([group, members]) => (
        <Labelled key={group} name={group}>
          <div class="chips">
            {members.sort((a, b) => byName(a.name, b.name)).map(({ id, name }) => (
              <Button
                key={id}
                widget={`preset.${id}`}
                onClick={() => apply(id)}
              >
                {name}
              </Button>
            ))}
          </div>
        </Labelled>
      ))}
    </Fold>
  );
}
