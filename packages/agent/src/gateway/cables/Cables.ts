import { existsSync, FSWatcher, watch } from 'node:fs';
import { rm, writeFile } from 'node:fs/promises';
import { CableName } from '@atoll/broker';
import { CABLES, DIRECTORIES } from '../../kernel/layout';
import { linkNamed, Network } from '../../kernel/readNetwork';
import { Cable, PublicKeys } from './Cable';
import { GatewayKey } from './GatewayKey';
import { CHARON_SOCKET } from './ipsec/Charon';
import { IpsecCable } from './ipsec/IpsecCable';
import { VxlanCable } from './VxlanCable';
import { WireGuardCable } from './WireGuardCable';

/** The pod `atoll-tunnel-device` runs a cable's daemon while this file is there. */
const requestOf = ({ name }: Cable) => `${DIRECTORIES.untilReboot}/needs-${name}`;
const SOCKETS: Partial<Record<CableName, string>> = {
  wireguard: `${CABLES.wireguard.device}.sock`,
  ipsec: CHARON_SOCKET,
};

/** The cables that this gateway runs: the set's, and during a change the one before. */
export class Cables {
  readonly byName: Record<CableName, Cable>;
  /** The set's comes first. */
  running: Cable[] = [];
  readonly #watcher: FSWatcher;

  /** @param onDaemon Called when one has started or ended. */
  constructor(address: string, onDaemon: () => void) {
    this.byName = {
      wireguard: new WireGuardCable(),
      ipsec: new IpsecCable(),
      vxlan: new VxlanCable(address),
    };
    this.#watcher = watch(DIRECTORIES.untilReboot, (event, name) => {
      if (event === 'rename' && Object.values(SOCKETS).includes(name ?? '')) onDaemon();
    });
  }

  get keys(): GatewayKey[] {
    return this.running.flatMap(cable => cable.key ?? []);
  }

  get publicKeys(): PublicKeys {
    const keys: PublicKeys = {};
    for (const { name, key } of this.running) {
      const { keyField } = CABLES[name];
      if (keyField) keys[keyField] = key?.publicKey;
    }
    return keys;
  }

  /** Has their keys made and their daemons started. */
  async run(names: CableName[], keyRevision?: string): Promise<void> {
    const cables = names.map(name => this.byName[name]);
    for (const cable of cables) {
      await cable.key?.load(keyRevision);
      if (cable.key && !existsSync(requestOf(cable))) await writeFile(requestOf(cable), '');
    }
    this.running = cables;
  }

  /** Those that are left from before the set changed its cable. */
  async removeOthers(network: Network): Promise<void> {
    for (const cable of Object.values(this.byName)) {
      const files = [requestOf(cable), ...(cable.key ? [cable.key.file] : [])];
      const isThere =
        linkNamed(network, CABLES[cable.name].device) ?? files.some(file => existsSync(file));
      if (isThere && !this.running.includes(cable)) await this.#remove(cable);
    }
  }

  async removeAll(network: Network): Promise<void> {
    this.running = [];
    await this.removeOthers(network);
  }

  stop(): void {
    this.#watcher.close();
  }

  async #remove(cable: Cable): Promise<void> {
    await rm(requestOf(cable), { force: true });
    await cable.key?.remove();
    await cable.remove();
    // charon never removes its own, and wireguard-go not when it is killed.
    const socket = SOCKETS[cable.name];
    if (socket) await rm(`${DIRECTORIES.untilReboot}/${socket}`, { force: true });
  }
}
