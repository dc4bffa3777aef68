#!/bin/bash
# Takes out of the kernel what a killed charon has left there: its keys, and then its policies.
# Only the policies say which keys are Atoll's, since a CNI may have some of its own.
set -e
inner=241.254.0.0/16
template='tmpl src ([0-9.]+) dst ([0-9.]+).* reqid ([0-9]+)'

ip -oneline xfrm policy list dst $inner | while read -r policy; do
  [[ $policy =~ $template ]] || continue
  ip xfrm state deleteall src "${BASH_REMATCH[1]}" dst "${BASH_REMATCH[2]}" proto esp reqid "${BASH_REMATCH[3]}"
done
ip xfrm policy deleteall dst $inner
