#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# Runs a command in a guest, under QEMU's software emulation. See Documentation/guests.md.
set -euo pipefail
# shellcheck source=lib.sh
source "$(dirname "$0")/lib.sh"

USAGE="usage: $0 [-c CPUS] [-m MODULE,...] [-o FOLDER] [-p] [-s FOLDER]... [-t SECONDS] [-u] KERNEL COMMAND...

  KERNEL  5.10, 6.1, 6.12, newest or arm64
  -c      the number of CPUs (1)
  -m      load these modules first
  -o      the guest's /out, where it can leave files
  -p      run the CPUs in parallel, and not in turns: this finds more races, but crawls on a busy host
  -s      share this folder too, read-only and under its own name
  -t      the time limit (900)
  -u      run the command as an ordinary user

The guest's perf is \$PERF, by default ./perf or build/arm64/perf. The output and the exit status are the command's."

KERNEL_OPTIONS=(quiet panic=-1
	# The host may pause a CPU at any time.
	no_timer_check tsc=reliable nosoftlockup rcupdate.rcu_cpu_stall_suppress=1
	# QEMU translates a program again for each address that it is loaded at.
	norandmaps
	# These only shorten the boot.
	mitigations=off cryptomgr.notests acpi=noirq rodata=off init_on_alloc=0)

cpus=1 threads=single modules='' out='' folders=() time_limit=900 as_user=''
while getopts c:m:o:ps:t:u option; do
	case $option in
	c) cpus=$OPTARG ;;
	m) modules=${OPTARG//,/ } ;;
	o) out=$(realpath -m "$OPTARG") ;;
	p) threads=multi ;;
	s) folders+=("$(realpath -e "$OPTARG")") ;;
	t) time_limit=$OPTARG ;;
	u) as_user=as-user ;;
	*) echo "$USAGE" >&2 && exit 2 ;;
	esac
done
shift $((OPTIND - 1))
(($# >= 2)) || { echo "$USAGE" >&2 && exit 2; }
name=$1 command=("${@:2}")

# Sets what depends on the architecture. $root is the folder whose /usr and /etc the guest gets.
choose_machine() {
	if [[ $arch == arm64 ]]; then
		need_packages qemu-system-aarch64 qemu-system-arm
		fetch_sysroot arm64
		emulator=(qemu-system-aarch64 -M virt -cpu 'max,pauth-impdef=on,sve=off')
		# The PMU counts instructions only if QEMU does, at 4 ns each. Several CPUs would then take turns.
		((cpus > 1)) || emulator+=(-icount shift=2)
		need_packages aarch64-linux-gnu-gcc gcc-aarch64-linux-gnu libc6-dev-arm64-cross
		compiler=(aarch64-linux-gnu-gcc --sysroot="$sysroot" -mbranch-protection=standard)
		console=ttyAMA0 root=$sysroot perf=${PERF:-$tree/build/arm64/perf}
	else
		need_packages qemu-system-x86_64 qemu-system-x86
		# These features are slow to emulate.
		emulator=(qemu-system-x86_64 -cpu 'max,la57=off,erms=off,fsrm=off')
		compiler=(gcc)
		console=ttyS0 root='' perf=${PERF:-$tree/perf}
	fi
	[[ -x $perf ]] || die "there is no $perf: build it first"
}

# share FOLDER PATH_IN_GUEST [rw]
share() {
	local tag=share$((nr_shares++)) mode=${3:-ro} readonly=on

	[[ $mode == ro ]] || readonly=off
	emulator+=(-virtfs "local,path=${1//,/,,},mount_tag=$tag,security_model=none,multidevs=remap,readonly=$readonly")
	echo "$tag $mode $2" >>"$initramfs/guest/shares"
}

share_folders() {
	local nr_shares=0 folder

	for folder in bin etc lib lib64 sbin usr; do
		[[ -L $root/$folder || ! -d $root/$folder ]] || share "$root/$folder" "/host/$folder"
	done
	share "$kernel/lib/modules" /lib/modules
	share "$work/bin" /guest/bin
	share "$work/result" /guest/result rw
	share "${out:-$work/out}" /out rw
	for folder in "$tree" "${folders[@]}"; do
		share "$folder" "$folder"
	done
}

# compile PROGRAM FLAG...
compile() {
	"${compiler[@]}" "${@:2}" -o "$work/bin/$1" "$tree/tests/programs/$1.c"
}

# A copy of perf cannot change under the guest. The link 'source' leads 'perf test' to the shell tests.
make_programs() {
	mkdir -m 755 "$work/bin"
	install "$perf" "$work/bin/perf"
	install "$tree/tests/guests/as-user.sh" "$work/bin/as-user"
	ln -s "$tree" "$work/bin/source"
	# Packages that were only unpacked have no alternatives.
	[[ -e $root/usr/bin/awk ]] || ln -s /usr/bin/mawk "$work/bin/awk"

	# The programs of tests/shell/guest.sh. A compiler is slow in a guest, and arm64's has none.
	compile fixed-work -O1 -fno-omit-frame-pointer -falign-functions=64
	compile future-python -O1
	compile known-calls
	compile report-calls -O0 -g -fno-omit-frame-pointer
	compile stacks -O2 -fomit-frame-pointer -pthread
}

make_initramfs() {
	cp "$kernel"/boot/* "$initramfs/guest/"
	install "$tree/tests/guests/init.sh" "$initramfs/init"
	cat >"$initramfs/guest/command" <<-END
		export PERF_GUEST=$name PERF=/guest/bin/perf
		${modules:+modprobe -a $modules || exit}
		exec $as_user ${command[*]@Q}
	END
	(cd "$initramfs" && find . | cpio -o -H newc -R 0:0 --quiet) >"$work/initramfs.cpio"
}

need_packages cpio cpio
fetch_kernel "$name"
choose_machine

umask 022
work=$(mktemp -d)
trap '[[ ! ${emulator_pid:-} ]] || kill "$emulator_pid"; rm -rf "$work"' EXIT
initramfs=$work/initramfs
mkdir -p "$initramfs/guest" "$work/result" "${out:-$work/out}"
make_programs
share_folders
make_initramfs

install -m 666 /dev/null "$work/result/output"
timeout --foreground "$time_limit" "${emulator[@]}" -accel "tcg,thread=$threads" -smp "$cpus" -m 1G -nodefaults \
	-nic none -display none -no-reboot -serial "file:$work/console" -kernel "$kernel/vmlinuz" \
	-initrd "$work/initramfs.cpio" -append "console=$console ${KERNEL_OPTIONS[*]}" &
emulator_pid=$!
tail -f -c +1 -s 0.1 --pid "$emulator_pid" "$work/result/output" &
wait
emulator_pid=

[[ -s $work/result/status ]] ||
	die "the guest stopped, or ran out of time, before the command ended. Its console:"$'\n'"$(tail -n 30 "$work/console")"
exit "$(<"$work/result/status")"
