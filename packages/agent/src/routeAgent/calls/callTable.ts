import { STAMPS } from '../../kernel/layout';
import { DESTINATION, SOURCE, TARGET_TYPE, TO_NO_PORT } from '../../kernel/nft';

/** The number of a caller that is in no project. */
export const NOBODY = 'a700:0';

const BY_CALLER = `classid . ${TARGET_TYPE}`;
const counting = (name: string) =>
  `set ${name} { type ${BY_CALLER}; size 65535; flags dynamic, timeout; timeout 5m; }`;
const hook = (name: string) => `
    chain ${name}-calls {
      type filter hook ${name} priority -10;
      meta priority vmap { ${STAMPS.leaving} : goto leaving, ${STAMPS.arriving} : goto arriving }
    }`;

/**
 * Judges each packet between this node's pods or processes and other members. The route agent's other
 * table stamps those packets, so this one does nothing once an older agent has replaced that.
 *
 * No rule depends on the grants or the pods: a lookup puts the caller's number into the packet's
 * priority, and a second finds that number with the target. A caller is known by its address together
 * with its device, since the address alone may be forged or pass to another pod. Pods on a bridge share
 * that device, and are told apart by their hardware addresses.
 *
 * A reply must belong to a connection that this node has seen open. Unlike a gateway, the pod's own
 * node sees every connection from its start.
 */
export const CALL_TABLE = `
    map by-device { type ipv4_addr . ifname : classid; }
    map by-hardware { type ipv4_addr . ifname . ether_addr : classid; }
    map by-address { type ipv4_addr : classid; }
    map members { type ipv4_addr : classid; flags interval; }
    set open { type ${TARGET_TYPE}; }
    set limited { type ${TARGET_TYPE}; }
    set granted { type ${BY_CALLER}; }
    set serving { type ${TARGET_TYPE}; }
    set served { type ${BY_CALLER}; }
    ${counting('called')}
    ${counting('refused')}
    chain pass {
      meta priority set ${STAMPS.checked}
    }
    chain admit {
      update @called { meta priority . ${DESTINATION} counter }
      goto pass
    }
    chain refuse {
      update @refused { meta priority . ${DESTINATION} counter }
      drop
    }
    chain leaving {
      ct direction reply ${SOURCE} @serving goto pass
      meta priority set ${NOBODY}
      meta priority set ip saddr . iifname map @by-device
      meta priority set ip saddr . iifname . ether saddr map @by-hardware
      meta priority . ${DESTINATION} @granted goto admit
      ${DESTINATION} @open goto admit
      ${DESTINATION} @limited goto refuse
      ${SOURCE} @serving drop
      ${TO_NO_PORT}
      goto pass
    }
    chain answered {
      ${SOURCE} @open goto pass
      meta priority set ip daddr map @by-address
      meta priority . ${SOURCE} @granted goto pass
    }
    chain arriving {
      ct direction reply jump answered
      meta priority ${STAMPS.checked} accept
      meta l4proto icmp ct state related goto pass
      meta priority set ip saddr map @members
      meta priority . ${DESTINATION} @served goto pass
      drop
    }
    ${['forward', 'input', 'output'].map(hook).join('')}`;

/**
 * Only a bridge knows which of its ports a frame came by. A frame that has one pod's hardware address and
 * another's port loses that address on its way to the node. Nothing is dropped, so the cluster's own traffic
 * goes on. It does not look for an IP header, which VLAN tags could hide.
 */
export const PORT_TABLE = `
    set hardware { type ether_addr; }
    set ports { type ifname . ether_addr; }
    chain to-the-node {
      type filter hook input priority -10;
      ether saddr @hardware iifname . ether saddr != @ports ether saddr set 00:00:00:00:00:00
    }`;
