import type { JSX } from "preact";
import { ImportEntry } from "../panels/folders.tsx";
import { photoCount } from "../state/library.ts";
import { listing, source } from "../state/listing.ts";
import { ui } from "../state/window.ts";
import { forPeople } from "../widgets/wording.ts";

/** What an empty grid says. */
export function NoPhotos(): JSX.Element | null {
  if (listing.error.value) return <p class="empty">{forPeople(listing.error.value)}</p>;
  if (!listing.current.value) return null;
  if (photoCount.latest.value?.value === 0) return <Welcome />;
  const isFiltered = ui.set.value || Object.keys(source.value?.filter ?? {}).length > 0;
  return <p class="empty">{isFiltered ? "No photos match." : "There are no photos here."}</p>;
}

function Welcome(): JSX.Element {
  return (
    <div class="welcome">
      <h3>Bring in your photos</h3>
      <p>Type or paste the path of a folder. Its photos stay where they are, and are never changed.</p>
      <ImportEntry widget="welcome.import" placeholder="~/Pictures" />
      <h3>Connect an agent</h3>
      <p>While Lighthand is running, add this command to your chat client as an MCP server:</p>
      <code>lighthand mcp --connect</code>
      <p>Whatever the agent then does shows here, and you can undo it.</p>
    </div>
  );
}
