import * as dns from 'dns-packet';
import { Directory, recordsAt } from './recordsAt';
import { SOA, ZONE } from './zone';

export type Transport = 'udp' | 'tcp';

const RCODE = { ok: 0, formatError: 1, serverFailure: 2, noName: 3, notImplemented: 4, refused: 5 };
const HEADER_BYTES = 12;
const RESPONSE_BIT = 0x8000;
const OPCODE_BITS = 0x7800;
const CLASSIC_UDP_BYTES = 512;
// The largest datagram that no usual path fragments.
const MAX_UDP_BYTES = 1232;
const MAX_TCP_BYTES = 65535;

const EDNS: dns.OptAnswer = {
  type: 'OPT',
  name: '.',
  udpPayloadSize: MAX_UDP_BYTES,
  extendedRcode: 0,
  ednsVersion: 0,
  flags: 0,
  flag_do: false,
  options: [],
};

const BAD_VERSION: dns.OptAnswer = { ...EDNS, extendedRcode: 1 };

/**
 * The reply to one message, or `undefined` when it deserves none. It never throws.
 * @param directory `undefined` until the imports are known.
 */
export function respond(
  message: Buffer,
  transport: Transport,
  directory: Directory | undefined,
): Buffer | undefined {
  if (message.length < HEADER_BYTES) return undefined;
  const queryFlags = message.readUInt16BE(2);
  // Answering a response could start an endless exchange with another server.
  if (queryFlags & RESPONSE_BIT) return undefined;

  const echoed = queryFlags & (OPCODE_BITS | dns.RECURSION_DESIRED);
  const encode = ({ flags = 0, ...sections }: dns.Packet) =>
    dns.encode({
      ...sections,
      type: 'response',
      id: message.readUInt16BE(0),
      flags: echoed | flags,
    });
  if (queryFlags & OPCODE_BITS) return encode({ flags: RCODE.notImplemented });

  try {
    const { questions = [], additionals = [] } = dns.decode(message);
    const [question] = questions;
    if (!question || questions.length > 1) return encode({ flags: RCODE.formatError });

    const [edns, second] = additionals.filter(record => record.type === 'OPT');
    if (second) return encode({ flags: RCODE.formatError });
    if (edns?.ednsVersion) return encode({ questions, additionals: [BAD_VERSION] });
    const frame = { questions, additionals: edns ? [EDNS] : [] };
    const result = answer(question, directory);
    const whole = encode({ ...frame, ...result });
    const udpBytes = Math.min(
      Math.max(edns?.udpPayloadSize ?? 0, CLASSIC_UDP_BYTES),
      MAX_UDP_BYTES,
    );
    if (whole.length <= (transport === 'udp' ? udpBytes : MAX_TCP_BYTES)) return whole;
    if (transport === 'udp')
      return encode({ ...frame, flags: result.flags | dns.TRUNCATED_RESPONSE });

    // There is nothing larger to retry on, and some endpoints serve a client better than none.
    let { answers = [] } = result;
    while (dns.encodingLength({ ...frame, answers }) > MAX_TCP_BYTES) {
      answers = answers.slice(0, Math.floor(answers.length * 0.9));
    }
    return encode({ ...frame, ...result, answers });
  } catch {
    return encode({ flags: RCODE.formatError });
  }
}

function answer(question: dns.Question, directory?: Directory): dns.Packet & { flags: number } {
  const name = question.name.toLowerCase();
  const isOurs = question.class === 'IN' && (name === ZONE || name.endsWith(`.${ZONE}`));
  if (!isOurs || /^[AI]XFR$/.test(question.type)) return { flags: RCODE.refused };
  if (!directory) return { flags: RCODE.serverFailure };

  const records = recordsAt(name, directory);
  const answers = (records ?? [])
    .filter(record => record.type === question.type || String(question.type) === 'ANY')
    .map(record => ({ ...record, name: question.name }));
  return {
    flags: dns.AUTHORITATIVE_ANSWER | (records ? RCODE.ok : RCODE.noName),
    answers,
    authorities: answers.length ? [] : [SOA],
  };
}
