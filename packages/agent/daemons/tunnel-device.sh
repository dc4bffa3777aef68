#!/bin/bash
# Runs the daemon of each cable that the gateway agent asks for. They are in a pod of their own, so
# that the agent can be restarted or replaced without them. Node would take 20 times the memory.
run_dir=${1:-/run/atoll}
declare -A pids said

say() {
  [[ ${said[$1]} == "$2" ]] || printf '%(%FT%TZ)T %s\n' -1 "$2"
  said[$1]=$2
}
has_wireguard_device() { [[ -e /proc/sys/net/ipv4/conf/atoll-wg ]]; }

# Only a kernel's clear "no" leads to a daemon outside it. Any other failure may pass.
start_wireguard() {
  # In an upgrade, the wireguard-go of the pod before this one still has the name.
  has_wireguard_device && return
  if answer=$(ip link add atoll-wg type wireguard 2>&1); then
    say wireguard "Using the kernel's WireGuard"
  elif [[ $answer =~ 'Unknown device type'|'Operation not supported' ]]; then
    say wireguard "Using wireguard-go, since the kernel says: $answer"
    # Unlike --foreground, this also drops a banner which claims that every Linux has WireGuard.
    WG_PROCESS_FOREGROUND=1 wireguard-go atoll-wg &
    pids[wireguard]=$!
  else
    say wireguard "Waiting for atoll-wg: $answer"
  fi
}

start_ipsec() {
  # No policy leads to this association, so it carries nothing.
  local sample=(src 241.254.0.0 dst 241.254.0.0 proto esp spi 4807) config
  ip xfrm state delete "${sample[@]}" 2>/dev/null
  if answer=$(ip xfrm state add "${sample[@]}" mode tunnel encap espinudp 4500 4500 0.0.0.0 \
    aead 'rfc4106(gcm(aes))' "0x$(printf %072d 0)" 128 2>&1); then
    ip xfrm state delete "${sample[@]}"
    say ipsec "Using the kernel's ESP"
    config=/etc/strongswan.conf
  elif [[ $answer =~ 'not supported'|'not found'|'not implemented'|'cryptographic operations' ]]; then
    say ipsec "Using strongSwan's own ESP, since the kernel says: $answer"
    config=/app/strongswan-userspace.conf
  else
    say ipsec "Waiting for ESP: $answer"
    return
  fi
  (
    # In an upgrade, the pod before this one holds the lock until its daemon has ended.
    exec 8<"$run_dir"
    until flock --timeout 0.2 8; do :; done
    # One that was killed has left these behind.
    rm -f /run/charon.pid
    bash "${0%/*}/forget-sessions.sh"
    STRONGSWAN_CONF=$config exec /usr/lib/ipsec/charon
  ) &
  pids[ipsec]=$!
}

# A gateway agent of 0.1.0 asks for nothing, and needs the device that it has.
if has_wireguard_device && ! compgen -G "$run_dir/needs-*" >/dev/null; then
  : >"$run_dir/needs-wireguard"
fi

trap 'kill $(jobs -p) 2>/dev/null; wait; exit 0' TERM INT
# Reading a pipe that nobody writes to is a pause that starts no process.
exec 9<> <(:)
while :; do
  for cable in wireguard ipsec; do
    if [[ ${pids[$cable]} ]] && kill -0 "${pids[$cable]}" 2>/dev/null; then
      [[ -e $run_dir/needs-$cable ]] || kill "${pids[$cable]}"
    else
      [[ ${pids[$cable]} ]] && say $cable "The daemon for $cable has ended"
      pids[$cable]=
      [[ -e $run_dir/needs-$cable ]] && "start_$cable"
    fi
  done
  read -rt 0.2 -u 9
done
