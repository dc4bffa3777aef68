#!/busybox sh
# The guest's first process. It runs the scripts that arrive on the serial port, one at a time.
set -e
for module in /modules/*; do /busybox insmod "$module"; done
# Nothing changes these under the guest, so it may cache them.
for folder in usr kernel app; do
  /busybox mount -t 9p -o ro,trans=virtio,version=9p2000.L,cache=loose,msize=512000 $folder /$folder
done
export PATH=/app/bin:/usr/sbin:/usr/bin
/busybox mount -t proc proc /proc
/busybox mount -t sysfs sysfs /sys
/busybox mount -t devtmpfs devtmpfs /dev
ln -s /proc/self/fd/0 /dev/stdin
ln -s /proc/self/fd /dev/fd

# As on a real node, a module is loaded when something first needs it.
printf '#!/bin/sh\nexec /usr/sbin/modprobe --dirname /kernel "$@"\n' >/modprobe
chmod +x /modprobe
echo /modprobe >/proc/sys/kernel/modprobe

# strongSwan lies beside the kernel.
/modprobe overlay
/busybox mount -t overlay -o lowerdir=/kernel/usr:/usr overlay /usr
cp /app/strongswan.conf /etc

exec 3<>"$(echo /dev/vport*)"
echo 'The guest is up'
while read -r script <&3; do
  echo "$script" | base64 --decode >/script
  # A new file each time, since what an earlier script left running may still write to the old one.
  rm -f /output
  code=0
  /bin/sh -e /script </dev/null >/output 2>&1 3>&- || code=$?
  echo "$code $(base64 --wrap=0 /output)" >&3
done
