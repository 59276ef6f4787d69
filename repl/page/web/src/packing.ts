// Text as gzip in base64, for the parts of the page and for links. gzip's checksum shows up any damage.

export function fromBase64(text: string): Uint8Array<ArrayBuffer> {
  const binary = atob(text);
  const bytes = new Uint8Array(binary.length);
  for (let i = 0; i < bytes.length; i++) bytes[i] = binary.charCodeAt(i);
  return bytes;
}

export function toBase64(bytes: Uint8Array): string {
  const step = 0x4000;
  let binary = "";
  for (let at = 0; at < bytes.length; at += step) binary += String.fromCharCode(...bytes.subarray(at, at + step));
  return btoa(binary);
}

export async function pack(text: string): Promise<string> {
  const packed = new Blob([text]).stream().pipeThrough(new CompressionStream("gzip"));
  return toBase64(new Uint8Array(await new Response(packed).arrayBuffer()));
}

/** Gives up past a size, as a short link could unpack to gigabytes. */
export async function unpack(text: string, mostBytes = 16 << 20): Promise<string> {
  const reader = new Response(fromBase64(text)).body?.pipeThrough(new DecompressionStream("gzip")).getReader();
  const decoder = new TextDecoder();
  let unpacked = "";
  for (let chunk = await reader?.read(); chunk?.value; chunk = await reader?.read()) {
    unpacked += decoder.decode(chunk.value, { stream: true });
    if (unpacked.length > mostBytes) throw new RangeError("too large");
  }
  return unpacked;
}

/** The text of one of the elements in page.html. */
export const part = (id: string): string => document.getElementById(id)?.textContent ?? "";
