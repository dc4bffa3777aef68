/** A file as editors and shells save it: UTF-8, or UTF-16 with a byte order mark. */
export async function decodeText(bytes: Uint8Array): Promise<string> {
  const { legacyHookDecode } = await import('@exodus/bytes/encoding-lite.js');
  const text = legacyHookDecode(bytes, 'utf-8');
  if (/[\0\uFFFD]/.test(text)) throw new Error('it is not UTF-8 text. Save it as UTF-8');
  return text;
}
