import { expect, test } from 'vitest';
import { decodeText } from './decodeText';

const text = 'name: café\r\n';
const wide = Buffer.from(`\uFEFF${text}`, 'utf16le');

test.each([
  ['UTF-8', Buffer.from(text)],
  ['UTF-8 with a mark', Buffer.from(`\uFEFF${text}`)],
  ['UTF-16, as Windows PowerShell writes it', wide],
  ['UTF-16, big-endian', Buffer.from(wide).swap16()],
])('%s is read', async (_, bytes) => expect(await decodeText(bytes)).toBe(text));

test.each(['latin1', 'utf16le'])('%s with no mark is refused', encoding =>
  expect(decodeText(Buffer.from(text, encoding))).rejects.toThrow('Save it as UTF-8'),
);
