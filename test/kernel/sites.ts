function site(name, number, nodes) {
  const lan = `192.168.${number}`;
  return {
    ...{ name, number, lan },
    router: `${name}-router`,
    podCidr: `10.${10 + number}.0.0/16`,
    probeCidr: `241.255.${number}.0/28`,
    nodes: nodes.map((node, index) => {
      const pods = `10.${10 + number}.${index}`;
      const pod = node.pod && { name: node.pod, address: `${pods}.2` };
      return { ...node, address: `${lan}.${10 + index}`, pods, pod };
    }),
  };
}

/**
 * As few nodes as a failover needs, since one emulated processor runs all of their agents.
 * `lan` and `pods` are the first three numbers of a /24.
 */
export const SITES = [
  site('east', 1, [
    { name: 'east-gateway-1', gateway: true },
    { name: 'east-gateway-2', gateway: true },
    { name: 'east-worker-1', pod: 'client' },
  ]),
  site('west', 2, [{ name: 'west-gateway-1', gateway: true, pod: 'server' }]),
];
