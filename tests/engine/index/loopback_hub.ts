/** A server for HF_ENDPOINT. `answer` gets the path and the first byte wanted, which `requests` also records. */
export function loopbackHub(answer: (path: string, from: number) => Response) {
  const requests: [string, number][] = [];
  const stop = new AbortController();
  const server = Deno.serve({ hostname: "127.0.0.1", port: 0, signal: stop.signal, onListen: () => {} }, (request) => {
    requests.push([new URL(request.url).pathname, Number(/\d+/.exec(request.headers.get("Range") ?? "0"))]);
    return answer(...requests.at(-1)!);
  });
  const url = `http://127.0.0.1:${server.addr.port}`;
  return {
    url,
    /** For a program that is to find no model anywhere else. */
    env: { HF_ENDPOINT: url, LIGHTHAND_MODELS: "" },
    requests,
    [Symbol.asyncDispose]: () => (stop.abort(), server.finished),
  };
}
