import type { NamedPerson } from "../../engine/catalog/parts.ts";
import type { Session } from "../session.ts";

/** The people whom the user has named in Lightroom, or only the one of this name. */
export async function lightroomPeople({ records, send }: Session, name?: string): Promise<NamedPerson[]> {
  const people = await send("list_people", { name });
  return people.filter(({ uuids }) => uuids.length > 0).map(({ name, uuids }) => ({
    name,
    photos: records.ids(uuids),
  }));
}
