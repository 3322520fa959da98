import type { JSX } from "preact";
import { photoCount, resultSets } from "../state/library.ts";
import { drawerOpen } from "../state/window.ts";
import { Section } from "../widgets/sections.tsx";
import { originInWords } from "../widgets/wording.ts";
import { Collections } from "./collections.tsx";
import { Folders } from "./folders.tsx";
import { History } from "./history.tsx";
import { Place } from "./place.tsx";

export function Sidebar(): JSX.Element {
  const sets = resultSets.latest.value?.value ?? [];
  return (
    <nav class={drawerOpen.value ? "sidebar open" : "sidebar"} aria-label="Library">
      <div class="places">
        <Section title="Library">
          <Place widget="source.all" text="All photos" opens={{}} count={photoCount.latest.value?.value} />
          <Folders />
        </Section>
        <Section title="Collections">
          <Collections />
        </Section>
        {sets.length > 0 && (
          <Section title="Result sets">
            {sets.map(({ set, total, origin }) => (
              <Place
                key={set}
                widget={`set.${set}`}
                text={`${set} · ${originInWords(origin)}`}
                opens={{ set }}
                count={total}
              />
            ))}
          </Section>
        )}
      </div>
      <History />
    </nav>
  );
}
