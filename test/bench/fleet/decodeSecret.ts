import protobuf from 'protobufjs';

const { root } = protobuf.parse(`syntax = "proto3";
message Envelope { Secret secret = 2; }
message Secret { Metadata metadata = 1; map<string, bytes> data = 2; string type = 3; }
message Metadata { string name = 1; string namespace = 3; map<string, string> labels = 11; }`);
const envelope = root.lookupType('Envelope');

/** Helm sends the Secret of a release in Kubernetes' protobuf, after four bytes that mark the format. */
export function decodeSecret(bytes) {
  const { secret } = envelope.toObject(envelope.decode(bytes.subarray(4)), { bytes: String });
  return { apiVersion: 'v1', kind: 'Secret', ...secret };
}
