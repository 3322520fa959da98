import type { JSX } from "preact";
import { useLayoutEffect, useState } from "preact/hooks";
import { forPeople } from "../widgets/wording.ts";
import { picture, type PictureKind } from "./host.ts";
import { photoOf } from "./review.ts";

/** Each thumbnail is a call through the chat client, so they go a few at a time. */
const lanes: Promise<unknown>[] = Array.from({ length: 3 }, () => Promise.resolve());
const thumbnails = new Map<string, string>();

async function load(kind: PictureKind, id: number, look: string, wanted: AbortSignal): Promise<string | undefined> {
  if (kind !== "thumbnail") return await picture(kind, id);
  const key = `${id} ${look}`;
  if (thumbnails.has(key)) return thumbnails.get(key);
  const turn = lanes.shift()!.then(async () => wanted.aborted || thumbnails.set(key, await picture(kind, id)));
  lanes.push(turn.catch(() => {}));
  await turn;
  return thumbnails.get(key);
}

export function Picture({ kind, id }: { kind: PictureKind; id: number }): JSX.Element {
  const [shown, setShown] = useState<{ url?: string; error?: string }>({});
  const photo = photoOf(id);
  // The picture may have changed whenever the agent's steps have.
  const look = photo && `${photo.done?.id} ${photo.undone?.id} ${photo.edited}`;
  useLayoutEffect(() => {
    if (!look) return;
    const wanted = new AbortController();
    load(kind, id, look, wanted.signal).then(
      (url) => wanted.signal.aborted || setShown({ url }),
      (error) => setShown({ error: forPeople(error.message) }),
    );
    return () => wanted.abort();
  }, [look]);
  const instead = kind === "thumbnail" ? shown.error && "Unavailable" : shown.error ?? "Rendering…";
  return (
    <div class="picture" title={shown.error}>
      {shown.url ? <img src={shown.url} alt="" draggable={false} /> : <span>{instead}</span>}
    </div>
  );
}
