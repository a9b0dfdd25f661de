/** What the download scripts need beyond a world's basic tools. */
export const DOWNLOAD_TOOLS = ["curl", "gzip", "sha256sum", "shasum", "tar"];

/** Serves the files of a folder on loopback. Use with `await using`. */
export function serveFolder(folder: string) {
  const server = Deno.serve({ hostname: "127.0.0.1", port: 0, onListen() {} }, async ({ url }) => {
    const bytes = await Deno.readFile(folder + new URL(url).pathname).catch(() => null);
    return new Response(bytes, { status: bytes ? 200 : 404 });
  });
  return {
    url: `http://127.0.0.1:${server.addr.port}`,
    [Symbol.asyncDispose]: () => server.shutdown(),
  };
}
