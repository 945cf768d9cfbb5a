#!/guest/busybox sh
# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=sh
# A guest's first process. It puts a root together from the host's folders, runs /guest/command, and powers off.
set -e
trap '/guest/busybox reboot -f' EXIT
busybox=/guest/busybox

$busybox mkdir -p /bin /dev /lib /proc /root /sbin /sys /tmp /var/tmp
$busybox chmod 755 /
$busybox chmod 1777 /tmp /var/tmp
$busybox mount -t proc proc /proc
$busybox mount -t sysfs sysfs /sys
$busybox mount -t devtmpfs dev /dev
$busybox mkdir /dev/pts /dev/shm
$busybox mount -t devpts devpts /dev/pts
$busybox mount -t tmpfs shm /dev/shm
$busybox mount -t cgroup2 cgroup2 /sys/fs/cgroup
$busybox ln -s /proc/self/fd /dev/fd
$busybox ln -s fd/0 /dev/stdin
$busybox ln -s fd/1 /dev/stdout
$busybox ln -s fd/2 /dev/stderr

for module in /guest/*.ko; do
	$busybox insmod "$module"
done
while read -r tag mode path; do
	if [ "$mode" = ro ]; then cache=loose; else cache=none; fi
	$busybox mkdir -p "$path"
	$busybox mount -t 9p -o "$mode,trans=virtio,version=9p2000.L,msize=262144,cache=$cache" "$tag" "$path"
done </guest/shares

# /lib cannot be the host's own, since it has this kernel's modules. Where the host's is a link, it leads into /usr.
$busybox mkdir -p /usr /etc /lib64
$busybox mount --bind /host/usr /usr
$busybox mount --bind /host/etc /etc
for folder in bin sbin lib64; do
	if [ -d /host/$folder ]; then
		$busybox mount --bind /host/$folder /$folder
	elif [ -d /usr/$folder ]; then
		$busybox rmdir /$folder
		$busybox ln -s usr/$folder /$folder
	fi
done
if [ -d /host/lib ]; then libraries=/host/lib; else libraries=/usr/lib; fi
$busybox ln -s "$libraries"/* /lib/ 2>/dev/null || true

# Debian's kernels start with 3, which lets an ordinary user do nothing. Other distributions' have 2.
echo 2 >/proc/sys/kernel/perf_event_paranoid
# An emulated interrupt takes so long that the kernel would keep lowering the highest rate.
echo 0 >/proc/sys/kernel/perf_cpu_time_max_percent

export HOME=/root PATH=/guest/bin:/usr/local/bin:/usr/bin:/bin:/usr/sbin:/sbin
cd "$HOME"

# The output goes to a file, since perf would write a recording to a pipe, and start a pager on a terminal.
status=0
bash /guest/command </dev/null >>/guest/result/output 2>&1 || status=$?
echo $status >/guest/result/status
