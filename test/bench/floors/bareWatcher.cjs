// The least that an agent on Node can be: it keeps what some watches send, with no library.
const { server, ca, token, clientCertificate, clientKey, paths } = JSON.parse(
  process.env.ATOLL_AGENT_SETTINGS,
);
const session = require('node:http2').connect(server, {
  ca,
  cert: clientCertificate,
  key: clientKey,
});
const objects = new Map();
for (const path of paths) {
  const input = session.request({
    ':path': `${path}?watch=1`,
    ...(token && { authorization: `Bearer ${token}` }),
  });
  require('node:readline')
    .createInterface({ input })
    .on('line', line => {
      const { object } = JSON.parse(line);
      delete object.metadata.managedFields;
      objects.set(object.metadata.uid, object);
    });
}
