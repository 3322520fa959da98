import type { ComponentChildren, JSX } from "preact";
import { show, ui } from "../state/window.ts";
import { Button } from "./buttons.tsx";
import { titled } from "./wording.ts";

export function Section({ title, children }: { title: string; children: ComponentChildren }): JSX.Element {
  return (
    <section aria-label={title}>
      <h2>{title}</h2>
      {children}
    </section>
  );
}

export function Fold({ section, children }: { section: string; children: ComponentChildren }): JSX.Element {
  const others = ui.sections.value.filter((each) => each !== section);
  const open = others.length < ui.sections.value.length;
  return (
    <section class="fold" aria-label={titled(section)}>
      <Button
        widget={`section.${section}`}
        expanded={open}
        onClick={() => show({ sections: open ? others : [...others, section] })}
      >
        {titled(section)}
      </Button>
      {open && children}
    </section>
  );
}

export function Labelled({ name, children }: { name: string; children: ComponentChildren }): JSX.Element {
  return (
    <div class="labelled">
      <span>{name}</span>
      {children}
    </div>
  );
}
