import { track } from "../link/pending.ts";
import { request } from "../link/server.ts";

const KEPT = 1500;
/** A browser opens six connections to a server. The rest are for commands. */
const AT_ONCE = 3;

interface Wish {
  key: string;
  id: number;
  large: boolean;
  wanted: AbortSignal;
  done: PromiseWithResolvers<string | undefined>;
}

const urls = new Map<string, string>();
const wishes: Wish[] = [];
let loading = 0;

/** The address of a photo's thumbnail. One that is no longer wanted when its turn comes is never fetched. */
export function thumbnail(id: number, look: string, large: boolean, wanted: AbortSignal): Promise<string | undefined> {
  const key = `${id} ${look} ${large}`;
  if (urls.has(key)) return Promise.resolve(urls.get(key));
  const done = Promise.withResolvers<string | undefined>();
  wishes.push({ key, id, large, wanted, done });
  if (loading < AT_ONCE) load();
  return track(done.promise);
}

async function load(): Promise<void> {
  loading++;
  for (let wish = wishes.shift(); wish; wish = wishes.shift()) {
    if (wish.wanted.aborted || urls.has(wish.key)) wish.done.resolve(urls.get(wish.key));
    else await fetchOne(wish).then(wish.done.resolve, wish.done.reject);
  }
  loading--;
}

async function fetchOne({ key, id, large }: Wish): Promise<string> {
  const { bytes, headers } = await request(`thumbnails/${id}${large ? "?large=true" : ""}`, undefined, "low");
  urls.set(key, URL.createObjectURL(new Blob([bytes], { type: headers.get("Content-Type")! })));
  if (urls.size > KEPT) {
    const [oldest, url] = urls.entries().next().value!;
    urls.delete(oldest);
    URL.revokeObjectURL(url);
  }
  return urls.get(key)!;
}
