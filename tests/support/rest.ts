/** Runs commands by posting to `url` and their id. Gives the data or a picture's bytes, and throws a refusal's message. */
export function posting(url: string, headers: Record<string, string>) {
  return async (id: string, params: object) => {
    const response = await fetch(url + id, { method: "POST", headers, body: JSON.stringify(params) });
    if (!response.ok) throw new Error((await response.json()).error);
    return response.headers.has("Lighthand-Result") ? await response.bytes() : await response.json();
  };
}

export function restCaller({ origin, token }: { origin: string; token: string }) {
  return posting(`${origin}/v1/commands/`, { Authorization: `Bearer ${token}` });
}
