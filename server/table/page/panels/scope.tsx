import type { JSX } from "preact";
import { selection } from "../state/selection.ts";
import { toWholeSelection } from "../state/targets.ts";
import { ui } from "../state/window.ts";
import { Choice } from "../widgets/buttons.tsx";
import { Labelled } from "../widgets/sections.tsx";

/** Where several photos are selected but one is on show, says which of them a change goes to. */
export function Scope({ changes }: { changes: string }): JSX.Element | null {
  const { size } = selection.value;
  if (size < 2 || ui.view.value === "grid") return null;
  return (
    <Labelled name={`${changes} go to`}>
      <Choice
        widget="scope"
        name={`${changes} go to`}
        options={{ photo: "This photo only", selection: `All ${size.toLocaleString("en")} selected` }}
        value={toWholeSelection.value ? "selection" : "photo"}
        onChange={(scope) => toWholeSelection.value = scope === "selection"}
      />
    </Labelled>
  );
}
